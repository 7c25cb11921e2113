import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

# Tiny models gain nothing from threads, and threads that wait spin away the servers' cores.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Some tests compare weights bit for bit, which CUDA does not repeat.
os.environ["CUDA_VISIBLE_DEVICES"] = ""
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of third-party `corpora/` and `formats/`; see docs/development.md."""
    folder = os.environ.get("EVCOREF_TEST_DATA")
    if not folder:
        pytest.skip("EVCOREF_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """`tiny_model("bert")` is the folder of a tiny pretrained model of that family."""
    from tests.builders.models import write_model

    return cache(lambda family: write_model(tmp_path_factory.mktemp(family), family))


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny_model):
    """The workspace of one whole run on the sample, with tiny models. Do not write to it."""
    from evcoref.pipeline.train import train
    from evcoref.pipeline.workspace import Workspace
    from tests.builders.params import tiny_params

    work = Workspace(tmp_path_factory.mktemp("trained"), None)
    train(tiny_params(tiny_model("roberta"), tiny_model("roberta")), work)
    return work


@pytest.fixture(scope="session")
def bundle(trained):
    """A bundle with a judge that runs."""
    return trained.model


@pytest.fixture(scope="session")
def triton():
    """Triton's environment, in the user's real cache: it takes a download to install."""
    from evcoref.errors import ServerError
    from evcoref.serving.environment import check_platform, prepare

    try:
        check_platform()
    except ServerError as error:
        pytest.skip(str(error))
    return prepare()
