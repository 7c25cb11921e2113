import pytest
import torch

from evcoref.arguments.omnievent_model import ArgumentWriter
from evcoref.config import Params, Seq2SeqParams
from evcoref.corpora import jsonl
from evcoref.errors import ConfigError, InputError
from evcoref.pipeline.arguments import arguments
from evcoref.pipeline.omnievent import omnievent_arguments
from evcoref.pipeline.workspace import Corpus, Workspace, read_json
from tests.builders.seq2seq import ARTICLES, marked, write_like_omnievent, write_mt5

DOCUMENTS = [marked(source, str(n)) for n, source in enumerate(ARTICLES)]
GOLD = [[mention.arguments for mention in document.mentions] for document in DOCUMENTS]


def bare(document):
    return document.replace(mentions=tuple(m.replace(arguments=()) for m in document.mentions))


def workspace(root, documents):
    """The same texts in every split: a tiny model can only learn them by heart."""
    work = Workspace(root, None)
    splits = ["train"] * 30 + ["dev"]
    labelled = [
        d.replace(id=f"{n}/{d.id}", split=split)
        for n, split in enumerate(splits)
        for d in documents
    ]
    jsonl.write(work.corpus, [*labelled, *(bare(d).replace(split="test") for d in documents)])
    return work


def tuning(model, **changes):
    training = {"model": str(model), "epochs": 10, "batch_size": 5, "learning_rate": 1e-2}
    return Seq2SeqParams(fine_tune=training | changes, beams=2, max_new_tokens=60)


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    return write_mt5(tmp_path_factory.mktemp("mt5") / "pretrained")


@pytest.fixture(scope="module")
def tuned(tmp_path_factory, pretrained):
    work = workspace(tmp_path_factory.mktemp("tuned"), DOCUMENTS)
    settings = {"extractor": "omnievent", "omnievent": tuning(pretrained)}
    arguments(Params(arguments=settings), work)
    return work


def run(folder, documents, **params):
    return omnievent_arguments(
        documents, Seq2SeqParams(model=str(folder), **params), Workspace(folder, None)
    )


def test_the_stage_fine_tunes_a_model_and_maps_the_roles_that_it_writes(tuned):
    found = [
        [(a.role, document.text[a.start : a.end]) for a in mention.arguments]
        for document in Corpus.read(tuned.arguments)["test"]
        for mention in document.mentions
    ]
    assert found == [
        [("participant", "Red rebels"), ("place", "Port Ede"), ("time", "10:30")],
        [("participant", "Two men")],
        [("participant", "Zoë"), ("place", "Port Ede")],
        [],
        [("participant", "police"), ("participant", "Two men")],
    ]
    assert read_json(tuned.metrics("arguments"))["unknown_role"] == 0
    curve = (tuned.root / "curves/omnievent/plots/metrics/dev/score.tsv").read_text()
    assert float(curve.split()[-1]) == 100


@pytest.mark.parametrize("batch_size", [1, 3])
def test_the_saved_folder_gives_each_mention_its_arguments_in_the_given_order(tuned, batch_size):
    documents = [bare(d.replace(mentions=d.mentions[::-1])) for d in DOCUMENTS]
    documents.insert(1, marked(""))
    expected = [GOLD[0][::-1], [], GOLD[1][::-1], GOLD[2]]
    assert run(tuned.root / "omnievent", documents, batch_size=batch_size) == expected


def test_a_folder_laid_out_like_omnievents_loads(tuned, pretrained, tmp_path):
    folder = write_like_omnievent(tmp_path / "s2s-mt5-eae", pretrained, tuned.root / "omnievent")
    assert run(folder, list(map(bare, DOCUMENTS))) == GOLD


def test_gold_arguments_are_not_read_and_invented_words_are_reported(tuned, caplog):
    document = marked("[victim Two boats] [* died], police said.")
    assert run(tuned.root / "omnievent", [document]) == [[()]]
    assert "'not in the sentence': 1" in caplog.text


def test_unlinked_entities_teach_the_nearest_as_arguments(pretrained, tmp_path):
    document = marked("[participant Zoë] [* left] [place Port Ede].")
    entities = document.mentions[0].arguments
    work = workspace(tmp_path, [bare(document).replace(entities=entities)])
    params = tuning(pretrained, epochs=1, batch_size=1, learning_rate=3e-2, frozen_layers=1)
    assert omnievent_arguments([bare(document)], params, work) == [[entities]]


def test_new_tokens_leave_the_pretrained_output_layer_as_it_was(pretrained):
    before = torch.load(pretrained / "pytorch_model.bin")["lm_head.weight"]
    after = ArgumentWriter.to_fine_tune(str(pretrained), Seq2SeqParams()).transformer.lm_head.weight
    assert len(after) == len(before) + 5
    assert torch.equal(after[: len(before)], before)


def test_a_corpus_without_arguments_cannot_be_learnt_from(pretrained, tmp_path):
    work = workspace(tmp_path, list(map(bare, DOCUMENTS)))
    with pytest.raises(InputError, match=r"no arguments or entities.*Name a trained `model`"):
        omnievent_arguments(DOCUMENTS, tuning(pretrained), work)


def test_a_model_must_be_named_or_trained(tmp_path):
    with pytest.raises(ConfigError, match=r"omnievent\.model.*omnievent\.fine_tune"):
        omnievent_arguments(DOCUMENTS, Seq2SeqParams(), Workspace(tmp_path, None))


def test_a_model_of_another_format_or_none_at_all_is_refused(pretrained, tmp_path):
    with pytest.raises(ConfigError, match=r"lacks <event>, </event>.*fine_tune"):
        run(pretrained, DOCUMENTS)
    (tmp_path / "config.json").write_text('{"model_type": "bart"}')
    with pytest.raises(ConfigError, match="is a bart model"):
        run(tmp_path, DOCUMENTS)
    with pytest.raises(ConfigError, match="cannot load the pretrained model"):
        run(tmp_path / "missing", DOCUMENTS)
