import pytest

from evcoref.config import EncoderParams
from evcoref.encoder.train import EncoderTask, train_encoder
from evcoref.errors import ConfigError
from evcoref.linking.features.spec import HEAD, current_spec
from evcoref.linking.linker import Linker
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.training import loop
from evcoref.training.trained import trained_encoder
from tests.builders.models import sample_documents


def train(folder, documents=None, **params):
    train, dev = (
        [d for d in documents or sample_documents() if d.split == s] for s in ("train", "dev")
    )
    settings = EncoderParams(epochs=1, head_steps=10, **params)
    train_encoder(
        train, dev, settings, folder / "encoder", loop.TrainingFolders.of(folder, "encoder")
    )
    return (folder / "encoder/model.safetensors").read_bytes()


def test_a_killed_encoder_run_ends_with_the_weights_of_an_unbroken_one(
    tiny_model, tmp_path, monkeypatch
):
    unbroken = train(tmp_path / "unbroken", model=tiny_model("bert"))
    forward, batches = EncoderTask.forward, []

    def dying_once(task, batch):
        batches.append(batch)
        if len(batches) == 5:
            raise KeyboardInterrupt
        return forward(task, batch)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(EncoderTask, "forward", dying_once)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, model=tiny_model("bert"))
    assert train(tmp_path, model=tiny_model("bert")) == unbroken
    assert len(batches) == 9 + 1  # 36 documents in fours, and the step that died.
    assert not (tmp_path / "checkpoints/encoder").exists()


def test_a_corpus_without_types_or_arguments_gives_a_model_that_invents_none(tiny_model, tmp_path):
    bare = [
        d.replace(mentions=tuple(m.replace(type=None, arguments=()) for m in d.mentions))
        for d in sample_documents()
    ]
    train(tmp_path, bare, model=tiny_model("bert"))
    with trained_encoder(tmp_path / "encoder") as reader:
        mentions = next(reader.read(bare)).mentions
    assert {(m.type, m.arguments) for m in mentions} == {(None, ())}
    assert all("status" not in mention.model_dump() for mention in mentions)


def test_status_is_learnt_and_a_users_own_comes_back(tiny_model, tmp_path):
    planned = [
        d.replace(mentions=tuple(m.with_status("planned") for m in d.mentions))
        for d in sample_documents()
    ]
    train(tmp_path, planned, model=tiny_model("bert"), head_learning_rate=0.02)
    first, second, third, *_ = (article := sample_documents()[0]).mentions
    given = first, second.replace(status="negated"), third.replace(status="checked")
    with trained_encoder(tmp_path / "encoder") as reader:
        linker = Linker(reader.backend, current_spec([HEAD]), reader.parts.idf)
        encodings = list(reader.read([article.replace(mentions=given)]))
        [resolved] = linker.link(encodings, "document", LinkSettings(threshold=0.5))
    statuses = [mention.model_dump()["status"] for mention in resolved.mentions]
    assert statuses == ["planned", "negated", "checked"]


def test_a_missing_model_or_too_long_a_window_is_named(tiny_model, tmp_path):
    with pytest.raises(ConfigError, match="cannot load the pretrained model"):
        train(tmp_path, model=str(tmp_path))
    # RoBERTa's positions start after its padding id, which is 0 here.
    with pytest.raises(ConfigError, match="at most 513 tokens, not 514"):
        train(tmp_path, model=tiny_model("roberta"), window=514)
