import shutil

import pytest

from evcoref.pipeline.workspace import Corpus
from evcoref.serving.client import Client
from evcoref.serving.server import serve


@pytest.fixture(scope="session")
def server(triton, bundle):
    with serve(bundle, metrics_port=0) as running:
        yield running


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture(scope="session")
def articles(trained):
    return Corpus.read(trained.corpus)["test"]


@pytest.fixture
def own_bundle(bundle, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(bundle, tmp_path / "model")
