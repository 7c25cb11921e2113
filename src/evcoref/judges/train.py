"""Training a judge of any kind on sampled pairs."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from evcoref.config import JudgeParams
from evcoref.encoder.batching import stack_rows
from evcoref.files import replacing
from evcoref.judges.judging import Judge
from evcoref.judges.model import JudgeModel
from evcoref.judges.registry import model_class, row_builder
from evcoref.judges.sampling.pairs import Pair
from evcoref.judges.sides import Article, PairSide
from evcoref.judges.weights import save_judge
from evcoref.metrics.coreference import Score
from evcoref.runtime.bundle.parts import JudgeParts, JudgeSpec
from evcoref.schema.document import Document
from evcoref.text.language import DEFAULT, stated_language
from evcoref.training.checkpoints import Checkpoints
from evcoref.training.descent import Task
from evcoref.training.loop import TrainingFolders, fit
from evcoref.training.pretrained import load_transformer, load_vocabulary
from evcoref.training.torch_backend import TorchBackend, tensors


@dataclass(frozen=True)
class JudgeData:
    documents: Sequence[Document]
    """With predicted arguments, and gold types."""
    train: Sequence[Pair]
    dev: Sequence[Pair]
    given_arguments: bool
    """Whether the arguments came from another extractor than the encoder."""


def train_judge(data: JudgeData, params: JudgeParams, out: Path, folders: TrainingFolders) -> None:
    task = judge_task(data, params)
    inputs = [params, *data.documents, *data.train, *data.dev]
    checkpoints = Checkpoints(folders.checkpoints, inputs)
    fit(task, params, checkpoints, folders.curves)
    with replacing(out) as folder:
        save_judge(task.model, task.parts, folder)
    checkpoints.clear()


def judge_task(data: JudgeData, params: JudgeParams) -> "JudgeTask":
    """An untrained judge on its pretrained transformer, with its data."""
    torch.manual_seed(params.seed)
    judge_class = model_class(params.prompt.kind)
    pretrained = load_transformer(judge_class.loader, params.model, params.attention_dropout)
    vocabulary = load_vocabulary(params.model, pretrained.base_model, params.prompt.max_length)
    spec = JudgeSpec(
        special=vocabulary.special, prompt=params.prompt, given_arguments=data.given_arguments
    )
    parts = JudgeParts(spec, vocabulary)
    train = [document for document in data.documents if document.split == "train"]
    recipe = judge_class.recipe_class.of(params, train)
    return JudgeTask(judge_class(pretrained, parts, recipe), parts, data)


class JudgeTask(Task):
    """A judge and its pairs, as the training loop needs them."""

    def __init__(self, model: JudgeModel, parts: JudgeParts, data: JudgeData) -> None:
        super().__init__()
        self.model, self.parts, self.data = model, parts, data
        self._batch_size = model.recipe.params.batch_size
        self._build_row = row_builder(parts.spec.prompt, parts.vocabulary)
        self._sides_by_id = {}
        for document in data.documents:
            article = Article(document, stated_language(document) or DEFAULT, parts.vocabulary)
            for mention in document.mentions or ():
                self._sides_by_id[document.id, mention.id] = PairSide(article, mention)

    def pretrained(self) -> list[torch.nn.Parameter]:
        return self.model.pretrained()

    def batches(self, rng: random.Random) -> list[Sequence[Pair]]:
        shuffled, size = rng.sample(self.data.train, len(self.data.train)), self._batch_size
        return [shuffled[first : first + size] for first in range(0, len(shuffled), size)]

    def dev_score(self) -> float:
        """F1 of the coreferent pairs."""
        judge = Judge(self.parts, TorchBackend({"judge": self.model}))
        predicted = judge.score(map(self._sides, self.data.dev)) > 0.5
        gold = np.array([pair.coreferent for pair in self.data.dev], dtype=bool)
        correct = (predicted & gold).sum()
        return Score.of(correct, gold.sum(), correct, predicted.sum()).f1

    def forward(self, batch: Sequence[Pair]) -> dict[str, Tensor]:
        inputs, labels = tensors(self.inputs(batch), self), tensors(self._labels(batch), self)
        return self.model.losses(inputs, labels)

    def inputs(self, batch: Sequence[Pair]) -> dict[str, np.ndarray]:
        rows = [self._build_row(*self._sides(pair)) for pair in batch]
        return stack_rows(rows, self.parts.spec.special)

    def _labels(self, batch: Sequence[Pair]) -> dict[str, np.ndarray]:
        rows = []
        for pair in batch:
            first, second = self._sides(pair)
            rows.append(self.model.labels(first.mention, second.mention, pair.coreferent))
        return {task: np.array([row[task] for row in rows], np.int64) for task in rows[0]}

    def _sides(self, pair: Pair) -> tuple[PairSide, PairSide]:
        return self._sides_by_id[pair.first], self._sides_by_id[pair.second]
