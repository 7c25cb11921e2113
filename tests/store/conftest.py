import shutil
from functools import cache

import pytest

from benchmarks.store_agreement import empty_store
from evcoref import EventStore
from evcoref.runtime.bundle.manifest import read_manifest, write_manifest
from evcoref.store.model import Model
from tests.builders.postgres import postgres_server

_load_once = cache(Model.load)


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def server(request):
    """What `empty_store` takes."""
    return request.getfixturevalue("postgres") if request.param == "postgresql" else None


@pytest.fixture
def location(server):
    with empty_store(server) as location:
        yield location


@pytest.fixture
def store(location, bundle):
    with EventStore(location, bundle) as store:
        yield store


@pytest.fixture(scope="session")
def stricter(bundle, tmp_path_factory):
    """Another model: it links less than `bundle`."""
    folder = shutil.copytree(bundle, tmp_path_factory.mktemp("stricter") / "model")
    manifest = read_manifest(folder)
    settings = manifest.linking["collection"].model_copy(update={"threshold": 0.95})
    linking = manifest.linking | {"collection": settings}
    write_manifest(folder, manifest.model_copy(update={"linking": linking}))
    return folder


@pytest.fixture(autouse=True)
def each_model_is_loaded_once(monkeypatch):
    monkeypatch.setattr(Model, "load", _load_once)
    monkeypatch.setenv("EVCOREF_THREADS", "1")  # A forked child would lack the model's threads.
