"""What earlier releases stored still opens, and still gives the results that it gave."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from evcoref import Resolver, list_events
from evcoref.corpora import jsonl
from evcoref.export.probes import Recorder
from evcoref.registry.folder import Folder
from evcoref.registry.registry import Registry
from tests.builders.documents import marked


@pytest.fixture(params=["6152bcd"])
def release(request, reference_data):
    """A folder with a `bundle`, a `registry` that holds it, and the bundle's `resolved.jsonl`."""
    return reference_data / "released" / request.param


@pytest.fixture
def result(release):
    return list(jsonl.read([release / "resolved.jsonl"]))


def mentions(documents):
    fields = {"id", "start", "end", "trigger", "type", "cluster"}
    return [[m.model_dump(include=fields) for m in d.mentions] for d in documents]


def confidences(documents):
    return [mention.confidence for document in documents for mention in document.mentions]


def assert_arguments_are_the_stored_ones_trimmed(resolved, result):
    """Arguments no longer end in a function word, and one that is nothing else is left out."""
    for document, stored_document in zip(resolved, result, strict=True):
        for mention, stored in zip(document.mentions, stored_document.mentions, strict=True):
            expected = []
            for argument in stored.arguments:
                words = document.text[argument.start : argument.end]
                if trimmed := re.sub(r"\s*\b(the|of)$", "", words):
                    expected.append((argument.start, trimmed, argument.role))
            found = [(a.start, document.text[a.start : a.end], a.role) for a in mention.arguments]
            assert found == expected


def assert_gives(bundle, result):
    raw = [{"id": document.id, "text": document.text} for document in result]
    resolved = Resolver.load(bundle).resolve(raw, "collection")
    assert mentions(resolved) == mentions(result)
    assert_arguments_are_the_stored_ones_trimmed(resolved, result)
    # They are rounded to two places, and int8 arithmetic differs a little between processors.
    assert confidences(resolved) == pytest.approx(confidences(result), abs=0.02)


def test_the_result_opens_and_lists_its_events(result):
    chains = {mention.cluster for document in result for mention in document.mentions}
    assert len(list_events(result)) == len(chains) > 1


def test_the_bundle_gives_the_stored_result(release, result):
    assert_gives(release / "bundle", result)


def test_the_registrys_live_version_gives_the_stored_result(release, result, tmp_path):
    registry = Registry(Folder(shutil.copytree(release / "registry", tmp_path / "registry")))
    assert [version.number for version in registry.versions()] == [registry.pointer().live]
    with registry.pulled(registry.pointer().live) as bundle:
        assert_gives(bundle, result)


def test_the_bundle_gets_the_pair_features_that_its_release_computed(release):
    """The file has some texts, and the mean and deviation of each column by the release's code."""
    stored = json.loads((Path(__file__).parent / f"features_{release.name}.json").read_text())
    documents = [marked(text, str(n), language="en") for n, text in enumerate(stored["texts"])]
    recorder = Recorder(Resolver.load(release / "bundle", "fp32").backend)
    resolver = Resolver.load(release / "bundle", backend=recorder)
    resolver.resolve(documents, "collection")
    for graph, expected in stored["columns"].items():
        features = np.concatenate([inputs["features"] for inputs, _ in recorder.calls[graph]])
        columns = zip(resolver.linker.features.names[graph], features.T, expected, strict=True)
        for name, values, mean_and_deviation in columns:
            assert [values.mean(), values.std()] == pytest.approx(mean_and_deviation, abs=1e-3), (
                name
            )
