"""Several sources in one corpus."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import pytest
import yaml

from evcoref.config import parse_params
from evcoref.corpora import jsonl
from evcoref.corpora.download import DOWNLOADS
from evcoref.corpora.standoff import text_digest
from evcoref.errors import ConfigError
from evcoref.pipeline.ingest import ingest
from evcoref.pipeline.validate import validate
from evcoref.pipeline.workspace import Corpus, Workspace
from evcoref.schema.label_scheme import LabelScheme
from tests.builders.documents import marked
from tests.builders.project import ROOT, shipped_params
from tests.builders.ucdcr import write_folder
from tests.builders.web import serving

SPLITS = ("train", "dev", "test")


@pytest.fixture
def ingested(tmp_path, monkeypatch):
    """Ingests sources from a folder with across.jsonl, whose chains cross documents, and
    within.jsonl, whose chains do not."""
    monkeypatch.chdir(tmp_path)
    across = [marked(f"A <fire|{s}> {n}", f"{s}{n}", split=s) for s in SPLITS for n in (1, 2)]
    jsonl.write(tmp_path / "across.jsonl", across)
    jsonl.write(tmp_path / "within.jsonl", [marked("A <flood|w>. <It|w> ended.", "flood")])

    def run(*sources):
        work = Workspace(tmp_path / "artifacts", tmp_path)
        sources = [{"format": "jsonl", **source} for source in sources]
        ingest(parse_params({"ingest": {"sources": sources}}, "params.yaml"), work)
        return {document.id: document for document in Corpus.read(work.corpus).documents}

    return run


def test_a_source_is_inferred_from_its_own_documents_alone(ingested):
    corpus = ingested({"path": "across.jsonl"}, {"path": "within.jsonl"})
    assert corpus["dev1"].label_scheme == LabelScheme(source="jsonl", links="collection")
    assert corpus["flood"].label_scheme == LabelScheme(source="jsonl-2", links="document")


def test_what_a_source_declares_overrules_what_is_inferred(ingested):
    declared = {"weight": 0.5, "triggers": "some", "links": "document", "types": "mine"}
    corpus = ingested({"path": "across.jsonl", "name": "wire", **declared})
    assert {d.label_scheme for d in corpus.values()} == {LabelScheme(source="wire", **declared)}


def test_an_ingested_corpus_keeps_its_sources_when_it_is_read_again(ingested):
    first = ingested({"path": "across.jsonl", "triggers": "some"}, {"path": "within.jsonl"})
    assert ingested({"path": "artifacts/corpus.jsonl"}) == first


def test_a_default_name_gives_way_to_a_stated_one_and_stated_ones_must_differ(ingested):
    corpus = ingested({"path": "across.jsonl"}, {"path": "within.jsonl", "name": "jsonl"})
    assert [corpus[id].label_scheme.source for id in ("dev1", "flood")] == ["jsonl-2", "jsonl"]
    with pytest.raises(ConfigError, match="two sources are named 'wire'"):
        ingested({"name": "wire"}, {"name": "wire"})


def test_a_relabelled_twin_has_its_own_id_and_chains_and_the_same_split(ingested, tmp_path):
    mention = {"id": "m1", "start": 0, "end": 6, "cluster": "dev"}
    labels = {"id": "dev1", "sha256": text_digest("A fire 1"), "mentions": [mention]}
    (tmp_path / "ours.jsonl").write_text(json.dumps(labels))
    twins = {"path": "across.jsonl", "labels": "ours.jsonl", "prefix": "ours/"}
    corpus = ingested({"path": "across.jsonl"}, twins)
    gold, twin = corpus["dev1"], corpus["ours/dev1"]
    assert len(corpus) == 7
    assert (twin.text, twin.split) == (gold.text, "dev")
    assert [d.mentions[0].cluster for d in (gold, twin)] == ["dev", "ours/dev"]


def test_without_a_corpus_a_public_source_is_downloaded(tmp_path, monkeypatch):
    for name in ("train", "val", "test"):
        sentences = ["2016-05-03", f"Man shot|{name} in {name}"]
        write_folder(tmp_path / "site" / name, {f"0/1/{name}": sentences})
    work = Workspace(tmp_path / "artifacts", None)
    with serving(tmp_path / "site") as url:
        unpinned = dict.fromkeys(DOWNLOADS["gvc"].files)
        monkeypatch.setitem(DOWNLOADS, "gvc", replace(DOWNLOADS["gvc"], url=url, files=unpinned))
        ingest(parse_params({"ingest": {"sources": [{"format": "gvc"}]}}, "params.yaml"), work)
    documents = Corpus.read(work.corpus).documents
    assert {d.id: d.split for d in documents} == {"train": "train", "val": "dev", "test": "test"}
    assert {d.label_scheme for d in documents} == {LabelScheme(source="gvc", triggers="some")}


def test_dvc_tracks_the_label_files_of_the_news_profile():
    tracked = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]["ingest"]["deps"]
    sources = shipped_params()["news"]["ingest"]["sources"]
    folders = {source["labels"].split("/")[0] for source in sources if "labels" in source}
    assert folders == {"labels"} and "labels" in tracked


def sizes_of_news(work):
    params = parse_params(shipped_params()["news"], "news")
    ingest(params, work)
    validate(params, work)
    return Counter((d.label_scheme.source, d.split) for d in Corpus.read(work.corpus).documents)


def test_the_news_profile_passes_validation(reference_data, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    sizes = sizes_of_news(Workspace(tmp_path, reference_data / "corpora"))
    by_source = {source: [sizes[source, split] for split in SPLITS] for source, _ in sizes}
    assert by_source.pop("ecbplus") == [574, 196, 206]
    assert by_source.pop("gvc") == [356, 78, 74]
    assert by_source.pop("meantime") == [30, 30, 30]
    assert by_source.pop("series") == [46 * 6, 22 * 6, 0]  # Stories of six articles each.
    for source, file in {"ecbplus-whole": "ecbplus.jsonl", "wikinews": "wikinews.jsonl"}.items():
        lines = (ROOT / "labels" / file).read_bytes().splitlines()
        labelled = Counter(json.loads(line)["split"] for line in lines)
        assert by_source.pop(source) == [labelled[split] for split in SPLITS]
    assert not by_source


def test_the_news_profile_downloads_files_with_the_pinned_digests(
    reference_data, tmp_path, monkeypatch
):
    """Of GVC and MEANTIME, only the `val` folders are at hand as published."""
    monkeypatch.chdir(ROOT)
    copies = {
        "ecbplus": "corpora/ecbplus",
        "wikinews": "corpora/wikinews",
        "gvc/val": "formats/ucdcr/gvc-dev",
        "meantime/val": "formats/ucdcr/meantime-dev",
    }
    site = tmp_path / "site"
    for target, source in copies.items():
        shutil.copytree(reference_data / source, site / target)
    with serving(site) as url:
        for name, real in list(DOWNLOADS.items()):
            files = {file: sha for file, sha in real.files.items() if (site / name / file).exists()}
            monkeypatch.setitem(DOWNLOADS, name, replace(real, url=f"{url}/{name}", files=files))
        sizes = sizes_of_news(Workspace(tmp_path / "artifacts", None))
    assert (sizes["gvc", "dev"], sizes["meantime", "dev"], sizes["ecbplus", "dev"]) == (78, 30, 196)
