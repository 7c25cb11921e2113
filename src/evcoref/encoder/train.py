"""Training the one-pass encoder."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from torch import Tensor

from evcoref.arguments.roles import labelled_arguments
from evcoref.config import EncoderParams
from evcoref.encoder.batching import pad
from evcoref.encoder.encoding import DocumentEncoder
from evcoref.encoder.examples import Example
from evcoref.encoder.mentions import mention_inputs
from evcoref.encoder.model import Encoder, shares_rows
from evcoref.encoder.pair_head import full_precision
from evcoref.encoder.tags import IGNORED
from evcoref.encoder.training_data import Batch, EncoderData, training_schemes
from evcoref.encoder.warm_start import warm_start
from evcoref.encoder.windows import window_batches, window_inputs
from evcoref.evaluation.epochs import encoder_score, some_stories
from evcoref.files import replacing
from evcoref.linking.features.candidates import VIEWS
from evcoref.linking.gold import story_families
from evcoref.runtime.bundle.parts import EncoderParts, EncoderSpec
from evcoref.schema.document import Document
from evcoref.text.language import DEFAULT, language_of, stated_language
from evcoref.text.words import Idf, lemmas
from evcoref.training.checkpoints import Checkpoints
from evcoref.training.descent import Task
from evcoref.training.loop import TrainingFolders, fit
from evcoref.training.losses import circle_loss, label_loss, pair_loss
from evcoref.training.pretrained import load_transformer, load_vocabulary, save_weights
from evcoref.training.torch_backend import TorchBackend, tensors

_BATCH_TOKENS = 8192
_LOSS_WEIGHTS = {"triggers": 1, "types": 0.3, "statuses": 0.7, "roles": 2}


def train_encoder(
    train: Sequence[Document],
    dev: Sequence[Document],
    params: EncoderParams,
    out: Path,
    run: TrainingFolders,
) -> None:
    torch.manual_seed(params.seed)
    transformer = load_transformer(transformers.AutoModel, params.model, params.attention_dropout)
    vocabulary = load_vocabulary(params.model, transformer, params.window)
    languages = tuple(sorted({stated_language(document) or DEFAULT for document in train}))
    labelled = list(zip(train, training_schemes(train, params), strict=True))
    typed = [document for document, scheme in labelled if scheme.types]
    spec = EncoderSpec(
        special=vocabulary.special,
        window=params.window - 2,  # Less the first token and the separator.
        packed=params.packed,
        shared_rows=shares_rows(transformer),
        types=tuple(sorted({m.type for d in typed for m in d.mentions or () if m.type})),
        languages=languages,
        arguments=any(any(labelled_arguments(d, s.arguments) or ()) for d, s in labelled),
        argument_confidence=params.argument_confidence,
        statuses=any(scheme.statuses for _, scheme in labelled),
    )
    idf = Idf.count(
        [lemmas(train[n].text, language_of(train[n], languages)) for n in story]
        for story in story_families(train)
    )
    parts = EncoderParts(spec, vocabulary, idf)
    data, dev = EncoderData(train, parts, params), some_stories(dev, params.dev_documents)
    task = EncoderTask(Encoder(transformer, spec), parts, data, dev, params)
    checkpoints = Checkpoints(run.checkpoints, [params, *train, *dev])
    fit(task, params, checkpoints, run.curves)
    with replacing(out) as folder:
        parts.save(folder)
        save_weights(task.model, folder)
    checkpoints.clear()


class EncoderTask(Task):
    def __init__(
        self,
        model: Encoder,
        parts: EncoderParts,
        data: EncoderData,
        dev: Sequence[Document],
        params: EncoderParams,
    ) -> None:
        super().__init__()
        self.model, self.parts, self.data, self.dev, self.params = model, parts, data, dev, params

    def begin(self) -> None:
        warm_start(self.model, self.parts, self.data, self.params)

    def batches(self, rng: random.Random) -> list[Batch]:
        return self.data.batches(rng)

    def dev_score(self) -> float:
        backend = TorchBackend(self.model.graphs())
        return encoder_score(DocumentEncoder(self.parts, backend), self.dev)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        examples = [self.data.examples[n] for n in batch.documents]
        offsets = np.cumsum([0, *(len(example.tags) for example in examples)]).tolist()
        hidden = (torch.rand(offsets[-1]) < self.params.word_dropout).numpy()
        states, trigger_loss = self._read(examples, offsets, hidden)
        losses = {"triggers": trigger_loss}
        losses |= dict.fromkeys(("types", "statuses", "roles", "circle", "pairs"), trigger_loss * 0)
        sites = [s.shifted(at) for e, at in zip(examples, offsets, strict=False) for s in e.sites]
        if sites:
            output = self.model.mentions(states, **tensors(mention_inputs(sites), self))
            types = np.array([kind for example in examples for kind in example.types])
            roles = pad([tags for example in examples for tags in example.roles], IGNORED)
            statuses = np.array([status for example in examples for status in example.statuses])
            labels = tensors({"types": types, "statuses": statuses, "roles": roles}, self)
            losses |= {name: label_loss(getattr(output, name), own) for name, own in labels.items()}
            seen = np.array([not hidden[site.trigger].any() for site in sites])
            losses |= self._pair_losses(output.vectors, output.kinds, batch, seen)
        weights = {
            **_LOSS_WEIGHTS,
            "circle": self.params.circle_weight,
            "pairs": self.params.pair_weight,
        }
        total = torch.stack([weights[name] * loss for name, loss in losses.items()]).sum()
        return {"loss": total, **losses}

    def _read(
        self, examples: list[Example], offsets: list[int], hidden: np.ndarray
    ) -> tuple[Tensor, Tensor]:
        """The states of all tokens of all examples in a row, and the trigger loss."""
        token_ids = np.concatenate([example.token_ids for example in examples])
        token_ids[hidden] = self.parts.spec.special.mask
        windows = [
            range(window.start + offset, window.stop + offset)
            for example, offset in zip(examples, offsets, strict=False)
            for window in example.windows
        ]
        places, read, triggers = [], [], []
        for rows in window_batches(windows, _BATCH_TOKENS, self.parts.spec.shared_rows):
            inputs, place = window_inputs({"input_ids": token_ids}, rows, self.parts.spec.special)
            output = self.model.tokens(**tensors(inputs, self))
            inner = torch.as_tensor(place >= 0)
            places.append(place[place >= 0])
            read.append(output.states[inner].float())
            triggers.append(output.triggers[inner])
        place = np.concatenate(places)
        tags = np.concatenate([example.tags for example in examples])[place]
        given = tensors({"place": place, "tags": tags}, self)
        states = read[0].new_zeros(offsets[-1], read[0].shape[-1])
        states = states.index_copy(0, given["place"], torch.cat(read))
        return states, label_loss(torch.cat(triggers), given["tags"], self.params.label_smoothing)

    @full_precision
    def _pair_losses(
        self, vectors: Tensor, kinds: Tensor, batch: Batch, seen: np.ndarray
    ) -> dict[str, Tensor]:
        """Over the pairs of `seen` mentions: a hidden trigger would teach distrust of cosines."""
        arrays = self.data.pairs(batch, vectors.detach().cpu().numpy())
        keep = seen[arrays["pairs"]].all(axis=1)
        given = tensors({name: array[keep] for name, array in arrays.items()}, self)
        pairs = given["pairs"]
        if not len(pairs):
            return {}
        # The first features again, this time with a gradient.
        views = vectors.transpose(0, 1)
        cosines = (views @ views.transpose(1, 2))[:, pairs[:, 0], pairs[:, 1]].T
        features = torch.cat([cosines, given["features"][:, len(VIEWS) :]], -1)
        return {
            "pairs": pair_loss(self.model.pairs(features, kinds[pairs]).logits, given),
            "circle": circle_loss(cosines[:, 0], given["coreferent"], self.params.circle_scale),
        }
