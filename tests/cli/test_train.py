"""`evcoref train` on a researcher's own corpus. tests/install trains on larger ones."""

import re
from operator import attrgetter
from pathlib import Path

import pytest
import yaml

from evcoref import Resolver
from evcoref.config import Params, Source
from evcoref.corpora import jsonl
from evcoref.files import write_text
from evcoref.pipeline.ingest import ingest
from evcoref.pipeline.stages import STAGES, Stage
from evcoref.pipeline.workspace import Workspace
from tests.builders.documents import marked
from tests.builders.params import shrunk
from tests.cli.running import evcoref

# As many corpora come: no splits, and chain names that restart in each document.
MINE = [
    marked(f"A <fire|1> hit {town}. The <fire|1> <killed|2> two.", town)
    for town in ("Alden", "Brook", "Corby")
]
TRAIN = "train", "--out", "model", "--corpus", "mine.jsonl"
OWN_CHAINS = "-o", "global_chains=false"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jsonl.write(Path("mine.jsonl"), MINE)


def names():
    return {path.name for path in Path().iterdir()}


def test_three_documents_without_splits_or_shared_events_make_a_bundle(tiny_model):
    params = shrunk({"encoder": {}, "judge": None}, tiny_model("bert", layers=1), None)
    Path("p.yaml").write_text(yaml.safe_dump(params))
    said = evcoref(*TRAIN, *OWN_CHAINS, "--params", "p.yaml").stderr
    assert "1 train, 1 dev, 1 test" in said and "no collection scope" in said
    assert re.search(r"CoNLL F1 in document scope, from raw text.*: \d.*\n.*gold mentions", said)
    [found] = Resolver.load("model").resolve(MINE[0])
    assert [mention.cluster[:6] for mention in found.mentions] == ["Alden#"] * 3
    assert names() == {"mine.jsonl", "p.yaml", "model", "model.report"}
    assert {d.split for d in jsonl.read([Path("model.report")])} == {"train", "dev", "test"}
    assert Path("model.report/evaluation.html").read_text().lower().startswith("<!doctype html")


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        (MINE, (), "join 3 documents into one story.*global_chains=false"),
        (MINE[:2], OWN_CHAINS, "takes 3 separate stories.*has 2. Label more documents"),
        ([d.replace(mentions=None) for d in MINE], (), "Label the events in `mentions`"),
    ],
)
def test_a_corpus_that_cannot_be_split_says_what_to_do(documents, options, message):
    jsonl.write(Path("mine.jsonl"), documents)
    assert re.search(message, evcoref(*TRAIN, *options, code=1).stderr)
    assert names() == {"mine.jsonl"}


def test_files_that_are_named_for_their_splits_keep_them():
    for document, name in zip(MINE, ["ecb_train", "validation", "test.en"], strict=True):
        jsonl.write(Path(f"corpus/{name}.jsonl"), [document])
    work = Workspace(Path("work"), Path("corpus"))
    ingest(Params(ingest={"sources": [Source(format="jsonl")]}), work)
    splits = {document.id: document.split for document in jsonl.read([work.corpus])}
    assert splits == {"Alden": "train", "Brook": "dev", "Corby": "test"}


@pytest.mark.parametrize(
    ("file", "corpus", "message"),
    [
        ("model/notes.txt", "mine.jsonl", "not just a bundle"),
        ("model.work/corpus.jsonl", "mine.jsonl", "holds files of yours"),
        ("model.work/finished.txt", "model.work/finished.txt", "holds files of yours"),
        ("model.report/corpus.jsonl", "mine.jsonl", "holds files of yours"),
        ("data/notes.txt", ".", "lies in the corpus"),
    ],
)
def test_no_file_of_the_users_is_replaced_or_removed(file, corpus, message):
    Path(file).parent.mkdir()
    Path(file).write_text("mine")
    assert message in evcoref("train", "--out", "model", "--corpus", corpus, code=1).stderr
    assert Path(file).read_text() == "mine"


def test_a_rerun_repeats_only_the_stages_that_failed_or_whose_input_changed(monkeypatch):
    ran = []

    def run(stage, params, work):
        """Writes what it read, so that a change reaches the stages that read its outputs."""
        ran.append(stage.name)
        if stage.name in ("ingest", "check_judge"):
            real_run(stage, params, work)
            return
        if stage.name == "evaluate":
            raise KeyboardInterrupt
        read = [(work.root / name).read_text() for name in stage.inputs]
        for name in stage.outputs:
            write_text(work.root / name, str(hash((*read, *map(str, sections(stage, params))))))

    def sections(stage, params):
        return [attrgetter(key)(params) for key in stage.params]

    def stages_run(params):
        ran.clear()
        Path("p.yaml").write_text(params)
        evcoref(*TRAIN, *OWN_CHAINS, "--params", "p.yaml", code=130)
        assert ran[0] == "ingest"
        return ran[1:]

    real_run = Stage.run
    monkeypatch.setattr(Stage, "run", run)
    every_stage = [stage.name for stage in STAGES]
    until_evaluate = every_stage[1 : every_stage.index("evaluate") + 1]
    assert stages_run("") == until_evaluate
    assert stages_run("") == ["evaluate"]
    assert stages_run("evaluate: {threshold: 0.5}") == ["evaluate"]
    assert stages_run("judge: {seed: 1}") == [
        "check_judge",
        "train_judge",
        "export_graphs",
        "evaluate",
    ]
    Path("model.work/graphs").unlink()
    assert stages_run("judge: {seed: 1}") == ["export_graphs", "evaluate"]
    jsonl.write(Path("mine.jsonl"), MINE[::-1])
    assert stages_run("") == until_evaluate
