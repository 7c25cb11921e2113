"""The feeding flow's work, with a real S3 server."""

import json

import pytest

from evcoref import EventStore
from evcoref.registry.errors import RegistryError
from evcoref.registry.registry import Registry
from evcoref.registry.store import open_store
from flows.feeding_run import Settings, feed_and_upgrade
from tests.builders.s3 import new_bucket, s3_server
from tests.flows.killed_run import directly
from tests.store.states import briefs

ARTICLES = briefs("market-bombing")


@pytest.fixture(params=["folder", "s3"])
def source(request, tmp_path):
    if request.param == "folder":
        yield open_store(tmp_path / "incoming")
    else:
        with s3_server(tmp_path / "s3") as client:
            yield open_store(f"s3://{new_bucket(client)}/incoming")


def test_a_run_adds_only_new_files_and_follows_the_live_version(source, bundle, stricter, tmp_path):
    places = {name: str(tmp_path / name) for name in ("store", "registry", "models")}
    settings = Settings(source=str(source), **places)
    registry = Registry(open_store(settings.registry), create=True)

    def promote(model):
        registry.move(
            registry.pointer(), registry.pointer().promoted(registry.publish(model).number)
        )

    def deliver(key, text):
        source.swap(key, source.read(key), text.encode())

    with pytest.raises(RegistryError, match="no live version"):
        feed_and_upgrade(settings, directly)
    promote(bundle)
    deliver("monday/wire.jsonl", "\n".join([*map(json.dumps, ARTICLES), "{broken"]))
    deliver("monday/ferry.txt", "A ferry sank.")
    deliver("monday/photo.jpg", "no article")
    outcome = feed_and_upgrade(settings, directly)
    assert (outcome.added.new, outcome.upgraded) == (len(ARTICLES) + 1, None)
    assert f"monday/wire.jsonl:{len(ARTICLES) + 1}: not valid JSON" in outcome.summary

    with EventStore(settings.store) as store:
        store.remove(ARTICLES[0]["id"])
    deliver("monday/ferry.txt", "A ferry sank on Monday.")
    promote(stricter)
    outcome = feed_and_upgrade(settings, directly)
    assert outcome.summary.startswith("0 new, 1 corrected, 0 unchanged.\nNow on version 2")
    with EventStore(settings.store) as store:
        assert store.model.digest == store.model_digest == registry.version(2).digest
        ids = {document.id for document in store.documents()}
    assert ids == {"monday/ferry.txt", *(article["id"] for article in ARTICLES[1:])}
    assert feed_and_upgrade(settings, directly).summary == "0 new, 0 corrected, 0 unchanged."
