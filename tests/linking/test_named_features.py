"""A bundle names its features, and is run with those or not at all."""

import json
import shutil

import pytest

from evcoref import Resolver
from evcoref.config import Params
from evcoref.errors import BundleError
from evcoref.export.probes import Recorder
from evcoref.linking import lexical, linker
from evcoref.linking.features.feature import Feature
from evcoref.linking.features.mention_pairs import PAIR_FEATURES
from evcoref.pipeline.stages import stage_named
from evcoref.pipeline.workspace import Workspace
from evcoref.runtime.bundle.manifest import MANIFEST, read_manifest
from tests.builders.documents import marked
from tests.builders.models import sample_documents


def characters_apart(batch):
    first, second = batch.candidates.start[batch.pairs].T
    return abs(first - second)


@pytest.fixture
def add_toy_feature(monkeypatch):
    return lambda: monkeypatch.setitem(PAIR_FEATURES, "toy", Feature(characters_apart))


def test_a_new_pair_feature_is_one_entry(trained, add_toy_feature, tmp_path, monkeypatch):
    add_toy_feature()
    # From a finished run, whose encoder is kept.
    work = Workspace(shutil.copytree(trained.root, tmp_path / "work"), None)
    shutil.rmtree(work.judge)
    params = Params.model_validate(read_manifest(trained.model).params)
    for stage in ("train_linker", "export_graphs", "export"):
        stage_named(stage).run(params, work)

    manifest = read_manifest(work.model)
    names = manifest.features.names["rescorer"]
    assert manifest.graphs["rescorer"].inputs[0].shape == (-1, len(names))
    monkeypatch.setattr(linker, "RESCORED_ABOVE", -1)
    recorder = Recorder(Resolver.load(work.model).backend)
    Resolver.load(work.model, backend=recorder).resolve(marked("A <fire> and a <blaze> <hit>."))
    [(inputs, _)] = recorder.calls["rescorer"]
    assert inputs["features"][:, names.index("toy")].tolist() == [11, 17, 6]


def test_a_new_pair_feature_does_not_change_a_stored_bundle(bundle, add_toy_feature):
    documents = sample_documents()[:6]
    before = Resolver.load(bundle).resolve(documents, "collection")
    add_toy_feature()
    assert Resolver.load(bundle).resolve(documents, "collection") == before


@pytest.mark.parametrize("graph", ["pairs", "stories", "rescorer"])
def test_a_bundle_that_needs_an_unknown_feature_is_refused(bundle, tmp_path, graph):
    folder = shutil.copytree(bundle, tmp_path / "model")
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["features"]["names"][graph][-1] = "moon_phase"
    (folder / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(BundleError, match=r"model: .* lacks: moon_phase\. .* or train it again"):
        Resolver.load(folder)


def test_a_bundle_whose_features_had_another_constant_is_refused(bundle, monkeypatch):
    trained_with = lexical.CONTEXT_WORDS
    monkeypatch.setattr(lexical, "CONTEXT_WORDS", 3)
    message = rf"context_words = {trained_with}, and this evcoref uses 3\. .* or train it again"
    with pytest.raises(BundleError, match=message):
        Resolver.load(bundle)
