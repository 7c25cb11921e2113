"""Training a judge of any kind on sampled pairs."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from evcoref.config import JudgeParams
from evcoref.encoder.batching import stack_rows
from evcoref.encoder.tags import IGNORED
from evcoref.files import replacing
from evcoref.judges.inputs import row_builder
from evcoref.judges.judging import Judge
from evcoref.judges.model import JudgeModel, Recipe
from evcoref.judges.registry import judge_class, save_judge
from evcoref.judges.sampling.pairs import Pair
from evcoref.judges.sides import Article, PairSide
from evcoref.metrics.coreference import Score
from evcoref.runtime.bundle.parts import JudgeParts, JudgeSpec
from evcoref.schema.document import Document
from evcoref.text.discourse_positions import depths
from evcoref.text.language import DEFAULT, stated_language
from evcoref.training.checkpoints import Checkpoints
from evcoref.training.loop import Task, TrainingFolders, fit
from evcoref.training.losses import judge_loss, label_loss
from evcoref.training.pretrained import load_transformer, load_vocabulary
from evcoref.training.torch_backend import TorchBackend, tensors

OTHER = "other"


@dataclass(frozen=True)
class JudgeData:
    documents: Sequence[Document]
    """With predicted arguments, and gold types."""
    train: Sequence[Pair]
    dev: Sequence[Pair]
    given_arguments: bool


def train_judge(data: JudgeData, params: JudgeParams, out: Path, run: TrainingFolders) -> None:
    task = judge_task(data, params)
    checkpoints = Checkpoints(run.checkpoints, [params, *data.documents, *data.train, *data.dev])
    fit(task, params, checkpoints, run.curves)
    with replacing(out) as folder:
        save_judge(task.model, task.parts, task.recipe, folder)
    checkpoints.clear()


def judge_task(data: JudgeData, params: JudgeParams) -> "JudgeTask":
    torch.manual_seed(params.seed)
    kind = judge_class(params)
    pretrained = load_transformer(kind.loader, params.model, params.attention_dropout)
    vocabulary = load_vocabulary(params.model, pretrained.base_model, params.prompt.max_length)
    spec = JudgeSpec(
        special=vocabulary.special, prompt=params.prompt, given_arguments=data.given_arguments
    )
    parts = JudgeParts(spec, vocabulary)
    train = [document for document in data.documents if document.split == "train"]
    types = set(params.types or (m.type for d in train for m in d.mentions or () if m.type))
    recipe = Recipe(
        params=params,
        types=(*sorted(types - {OTHER}), OTHER),
        depths=depths(train, params.prompt.structure),
    )
    return JudgeTask(kind(pretrained, parts, recipe), parts, recipe, data)


class JudgeTask(Task):
    def __init__(
        self, model: JudgeModel, parts: JudgeParts, recipe: Recipe, data: JudgeData
    ) -> None:
        super().__init__()
        self.model, self.parts, self.recipe, self.data = model, parts, recipe, data
        self.params = recipe.params
        self._types = {name: n for n, name in enumerate(recipe.types)}
        self._build = row_builder(recipe.params.prompt, parts.vocabulary)
        self._events = {}
        for document in data.documents:
            article = Article(document, stated_language(document) or DEFAULT, parts.vocabulary)
            for mention in document.mentions or ():
                self._events[document.id, mention.id] = PairSide(article, mention)

    def pretrained(self) -> list[torch.nn.Parameter]:
        return self.model.pretrained()

    def batches(self, rng: random.Random) -> list[Sequence[Pair]]:
        pairs, size = rng.sample(self.data.train, len(self.data.train)), self.params.batch_size
        return [pairs[first : first + size] for first in range(0, len(pairs), size)]

    def dev_score(self) -> float:
        """F1 of the coreferent pairs."""
        judge = Judge(self.parts, TorchBackend({"judge": self.model}))
        said = judge.score(map(self._sides, self.data.dev)) > 0.5
        gold = np.array([pair.coreferent for pair in self.data.dev], dtype=bool)
        return Score.of((said & gold).sum(), gold.sum(), (said & gold).sum(), said.sum()).f1

    def forward(self, batch: Sequence[Pair]) -> dict[str, Tensor]:
        inputs = tensors(self.inputs(batch), self)
        labels = tensors(self._labels(batch), self)
        views = [inputs]
        if self.params.trigger_masking and self.params.prompt.kind == "corefprompt":
            views.append(mask_triggers(inputs, self.parts.spec.special.mask))
        both = {name: torch.cat([view[name] for view in views]) for name in inputs}
        answers = {task: z.chunk(len(views)) for task, z in self.model.answers(**both).items()}
        losses = [
            {task: label_loss(logits[n], labels[task]) for task, logits in answers.items()}
            for n in range(len(views))
        ]
        return {"loss": torch.stack(list(map(judge_loss, losses))).mean(), **losses[0]}

    def inputs(self, batch: Sequence[Pair]) -> dict[str, np.ndarray]:
        return stack_rows([self._build(*self._sides(p)) for p in batch], self.parts.spec.special)

    def _sides(self, pair: Pair) -> tuple[PairSide, PairSide]:
        return self._events[pair.first], self._events[pair.second]

    def _labels(self, batch: Sequence[Pair]) -> dict[str, np.ndarray]:
        names = [[event.mention.type for event in self._sides(pair)] for pair in batch]
        other = self._types[OTHER]
        types = np.array([[self._types.get(n, other) if n else IGNORED for n in p] for p in names])
        coreferent = np.array([pair.coreferent for pair in batch], dtype=np.int64)
        typed = (types != IGNORED).all(axis=1)
        return {
            "coreference": coreferent,
            "argument_match": coreferent,  # Section 3.4: it has no labels of its own.
            "type_match": np.where(typed, types[:, 0] == types[:, 1], IGNORED),
            "first_type": types[:, 0],
            "second_type": types[:, 1],
        }


def mask_triggers(inputs: Mapping[str, Tensor], mask: int) -> dict[str, Tensor]:
    """Section 3.5: the same prompts with every occurrence of both triggers hidden."""
    return {**inputs, "input_ids": inputs["input_ids"].masked_fill(inputs["events"] > 0, mask)}
