"""Fine-tuning a model of OmniEvent's format on a corpus's arguments."""

import logging
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor

from evcoref.arguments.omnievent import Query, written_role
from evcoref.arguments.omnievent_model import ArgumentWriter
from evcoref.arguments.roles import labelled_arguments, links_arguments
from evcoref.config import Seq2SeqParams, TrainingParams
from evcoref.encoder.batching import pad
from evcoref.encoder.tags import IGNORED
from evcoref.errors import InputError
from evcoref.files import replacing
from evcoref.metrics.coreference import Score
from evcoref.schema.document import Argument, Document, Split
from evcoref.schema.label_scheme import schemes_of
from evcoref.training.checkpoints import Checkpoints
from evcoref.training.descent import Task
from evcoref.training.loop import TrainingFolders, fit
from evcoref.training.torch_backend import tensors

log = logging.getLogger(__name__)

Labelled = Sequence[tuple[Document, Sequence[Sequence[Argument]]]]
"""Documents with the gold arguments of each mention."""


def train_omnievent(
    documents: Sequence[Document],
    params: Seq2SeqParams,
    training: TrainingParams,
    out: Path,
    folders: TrainingFolders,
) -> None:
    train, dev = list(_labelled(documents, "train")), list(_labelled(documents, "dev"))
    if not any(any(arguments) for _, arguments in train):
        raise InputError(
            "arguments.omnievent.fine_tune: the train split has no arguments or entities to learn "
            "from. Name a trained `model` instead, or choose another arguments.extractor."
        )
    if not any(any(arguments) for _, arguments in dev):
        log.warning("the dev split has no arguments to choose an epoch by, so the last is kept")
    torch.manual_seed(training.seed)
    task = ArgumentTask(ArgumentWriter.to_fine_tune(training.model, params), training, train, dev)
    checkpoints = Checkpoints(folders.checkpoints, [params, training, *documents])
    fit(task, training, checkpoints, folders.curves)
    with replacing(out) as folder:
        task.model.save(folder)
    checkpoints.clear()


class ArgumentTask(Task):
    """The argument model and its examples, as the training loop needs them."""

    def __init__(
        self, model: ArgumentWriter, params: TrainingParams, train: Labelled, dev: Labelled
    ) -> None:
        super().__init__()
        self.model, self.params = model, params
        answers = [(q, *model.format.answer(q, gold)) for q, gold in self._examples(train)]
        if left_out := sum(count for _, _, count in answers):
            log.warning(
                "%d train arguments are not learnt: they are outside their trigger's sentence, or "
                "past max_length or max_new_tokens",
                left_out,
            )
        self._train = [(query, ids) for query, ids, _ in answers]
        self._dev = list(self._examples(dev))

    def begin(self) -> None:
        # `frozen_layers` counts the encoder's layers. The decoder has the format to learn.
        self.model.transformer.get_decoder().block.requires_grad_(True)

    def batches(self, rng: random.Random) -> list[Sequence[tuple[Query, list[int]]]]:
        """Random batches of sentences that are about as long."""
        shuffled, size = rng.sample(self._train, len(self._train)), self.params.batch_size
        ordered = sorted(shuffled, key=lambda example: len(example[0].ids) * rng.uniform(1, 1.5))
        batches = [ordered[first : first + size] for first in range(0, len(ordered), size)]
        return rng.sample(batches, len(batches))

    def dev_score(self) -> float:
        """F1 of the arguments, by span and role."""
        found, _ = self.model.extract([query for query, _ in self._dev])
        gold, predicted = _keys([arguments for _, arguments in self._dev]), _keys(found)
        correct = len(gold & predicted)
        return Score.of(correct, len(gold), correct, len(predicted)).f1

    def forward(self, batch: Sequence[tuple[Query, list[int]]]) -> dict[str, Tensor]:
        inputs = self.model.inputs([query for query, _ in batch])
        labels = tensors({"labels": pad([ids for _, ids in batch], IGNORED)}, self)
        return {"loss": self.model.transformer(**inputs, **labels, use_cache=False).loss}

    def _examples(self, labelled: Labelled) -> Iterator[tuple[Query, Sequence[Argument]]]:
        for document, arguments in labelled:
            yield from zip(self.model.queries(document), arguments, strict=True)


def _labelled(
    documents: Sequence[Document], split: Split
) -> Iterator[tuple[Document, Sequence[Sequence[Argument]]]]:
    """Linked arguments keep the corpus's own roles, as in OmniEvent."""
    for document, scheme in zip(documents, schemes_of(documents), strict=True):
        if document.split != split or scheme.arguments == "none":
            continue
        if links_arguments([document]):
            yield document, [mention.arguments for mention in document.mentions or ()]
        elif (arguments := labelled_arguments(document, scheme.arguments)) is not None:
            yield document, arguments


def _keys(found: Sequence[Sequence[Argument]]) -> set[tuple[int, int, int, str]]:
    """Each argument as its mention's number, its span and its role."""
    return {(n, a.start, a.end, written_role(a)) for n, own in enumerate(found) for a in own}
