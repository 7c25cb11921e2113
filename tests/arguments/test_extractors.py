import json
import shutil

import pytest

from evcoref.arguments.stored import stored_arguments
from evcoref.config import Params
from evcoref.corpora import jsonl
from evcoref.errors import InputError
from evcoref.pipeline.arguments import arguments
from evcoref.pipeline.check_judge import check_judge
from evcoref.pipeline.evaluate import evaluate
from evcoref.pipeline.undersample import undersample
from evcoref.pipeline.workspace import Corpus, Workspace, read_json
from evcoref.schema.document import Argument
from tests.builders.documents import marked


@pytest.fixture
def work(trained, tmp_path):
    return Workspace(shutil.copytree(trained.root, tmp_path / "artifacts"), tmp_path)


def run(work, **settings):
    params = Params.model_validate({"arguments": settings})
    arguments(params, work)
    return found_in(work.arguments)


def found_in(file):
    return [m.arguments for document in Corpus.read(file).documents for m in document.mentions]


def store(work, name, documents, field, entries):
    lines = (json.dumps({"doc_id": d.id, "document": d.text, field: entries(d)}) for d in documents)
    (work.source / name).write_text("\n".join(lines))


def first_word_as(role):
    def entries(document):
        word, m = document.text.split()[0], document.mentions[0]
        argument = {"start": 0, "end": len(word) - 1, "mention": word, "role": role}
        span = {"start": m.start, "end": m.end - 1, "trigger": document.text[m.start : m.end]}
        return [span | {"arguments": [argument]}]

    return entries


def test_the_encoders_arguments_owe_nothing_to_the_gold_ones(work):
    predicted = run(work, extractor="encoder")
    documents = Corpus.read(work.corpus).documents
    bare = [
        d.replace(mentions=tuple(m.replace(arguments=()) for m in d.mentions)) for d in documents
    ]
    assert any(predicted) and predicted != found_in(work.corpus)
    jsonl.write(work.corpus, bare)
    assert run(work, extractor="encoder") == predicted


def test_gold_arguments_are_labelled_as_an_oracle(work):
    assert run(work, extractor="gold") == found_in(work.corpus)
    settings = {"precision": "fp32", "triggers": ["gold"], "scopes": ["document"]}
    evaluate(
        Params.model_validate({"arguments": {"extractor": "gold"}, "evaluate": settings}), work
    )
    assert read_json(work.evaluation / "scores.json")["arguments"] == "gold (oracle)"


def test_none_leaves_no_arguments(work):
    assert not any(run(work, extractor="none"))


@pytest.mark.parametrize(("role", "counts"), [("Attacker", (64, 0)), ("Sidekick", (0, 64))])
def test_stored_roles_are_mapped_or_counted_as_unknown(work, role, counts):
    store(work, "args.json", Corpus.read(work.corpus).documents, "event_args", first_word_as(role))
    run(work, extractor="stored", stored=["args.json"])
    metrics = read_json(work.metrics("arguments"))
    assert (metrics.get("participant", 0), metrics["unknown_role"]) == counts


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda documents: documents[1:], "lack 1 documents"),
        (lambda documents: [d.replace(text=d.text + " ") for d in documents], "another text"),
    ],
)
def test_stored_predictions_for_other_documents_are_refused(work, change, message):
    documents = change(Corpus.read(work.corpus).documents)
    store(work, "args.json", documents, "event_args", first_word_as("Place"))
    with pytest.raises(InputError, match=message):
        run(work, extractor="stored", stored=["args.json"])


def test_stored_triggers_are_scored_by_their_start(work):
    def first_letters(document):
        return [
            {"trigger": document.text[m.start], "start": m.start} for m in document.mentions[:2]
        ]

    test = Corpus.read(work.corpus)["test"]
    store(work, "triggers.json", test, "pred_label", first_letters)
    settings = {"precision": "fp32", "triggers": ["stored"], "match": "start"}
    params = Params.model_validate(
        {"arguments": {"stored_triggers": ["triggers.json"]}, "evaluate": settings}
    )
    arguments(params, work)
    evaluate(params, work)
    scores = read_json(work.evaluation / "scores.json")["test"]["stored"]["document"]["triggers"]
    recall = 100 * 2 * len(test) / sum(len(document.mentions) for document in test)
    assert (scores["precision"], scores["recall"]) == (100, pytest.approx(recall))


def test_a_trigger_gets_the_arguments_stored_for_its_own_extent():
    gold, predicted = marked("Prices <went up> in Ede."), marked("Prices <went> up in Ede.")
    prices, ede = Argument(start=0, end=6, role="entity"), Argument(start=18, end=21, role="place")
    stored = [
        document.replace(mentions=(document.mentions[0].replace(arguments=(argument,)),))
        for document, argument in ((gold, prices), (predicted, ede))
    ]
    assert stored_arguments([gold, predicted], stored) == [[(prices,)], [(ede,)]]


def test_without_a_judge_the_encoder_does_not_run(work):
    params = Params(judge=None)
    shutil.rmtree(work.encoder)
    for stage in (check_judge, arguments, undersample):
        stage(params, work)
    assert len(found_in(work.arguments)) == len(found_in(work.corpus))
    assert not any(found_in(work.arguments))
    assert not list(work.pairs.iterdir())
