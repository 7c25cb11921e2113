import os
import runpy
from functools import partial
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

# Tiny models gain nothing from threads, and threads that wait spin away the servers' cores.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Some tests compare weights bit for bit, which CUDA does not repeat.
os.environ["CUDA_VISIBLE_DEVICES"] = ""
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# Or each of hundreds of processes would compile evcoref, and in tests/install every library.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

STARTUP = Path(__file__).with_name("startup")
runpy.run_path(str(STARTUP / "sitecustomize.py"))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STARTUP), os.getenv("PYTHONPATH")]))

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest file goes first. It needs no `trained`, which another worker builds meanwhile."""
    items.sort(key=lambda item: item.path.name != "test_retraining.py")


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """`built_once(name, build)` is a folder that `build(folder)` has filled, for all workers."""
    own = tmp_path_factory.getbasetemp()
    root = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "built"

    def built(name, build):
        folder, mark = root / name, root / f"{name}.done"
        with FileLock(root / f"{name}.lock"):
            if not mark.exists():
                folder.mkdir(exist_ok=True)
                build(folder)
                mark.touch()
        return folder

    return built


@pytest.fixture(scope="session")
def reference_data():
    """The folder of third-party `corpora/` and `formats/`; see docs/development.md."""
    folder = os.environ.get("EVCOREF_TEST_DATA")
    if not folder:
        pytest.skip("EVCOREF_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def tiny_model(built_once):
    """`tiny_model("bert")` is the folder of a tiny pretrained model of that family.

    Exporting takes seconds for each layer, so a test that judges no scores asks for `layers=1`.
    """
    from tests.builders.models import write_model

    def written(family, layers=2):
        write = partial(write_model, family=family, layers=layers)
        return str(built_once(f"{family}-{layers}", write))

    return written


@pytest.fixture(scope="session")
def trained(built_once, tiny_model):
    """The workspace of one whole run on the sample, with tiny models. Do not write to it."""
    from evcoref.pipeline.train import train
    from evcoref.pipeline.workspace import Workspace
    from tests.builders.params import tiny_params

    params = tiny_params(tiny_model("roberta"), tiny_model("roberta"))
    return Workspace(built_once("trained", lambda root: train(params, Workspace(root, None))), None)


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
