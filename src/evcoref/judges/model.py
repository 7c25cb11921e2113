"""The base class of every judge's model."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import transformers
from torch import Tensor, nn

from evcoref.config import JudgeParams, Section
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.schema.document import Document, Mention
from evcoref.training.losses import label_loss


class Recipe(Section):
    """What is needed to build a judge's model again. It is saved beside the weights.

    A judge whose shape depends on the training data adds fields in a subclass.
    """

    params: JudgeParams

    @classmethod
    def of(cls, params: JudgeParams, train: Sequence[Document]) -> Self:
        return cls(params=params)


class JudgeOutput(NamedTuple):
    logits: Tensor  # [batch], of the pair being coreferent


class JudgeModel(nn.Module):
    """A subclass defines `answers`. One with auxiliary tasks also defines `labels` and `losses`."""

    loader: ClassVar[Any] = transformers.AutoModel
    """The transformers class that loads the pretrained model."""
    recipe_class: ClassVar[type[Recipe]] = Recipe
    transformer: Any

    def __init__(self, pretrained: Any, parts: JudgeParts, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.transformer = pretrained.base_model
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None

    def answers(self, **inputs: Tensor) -> dict[str, Tensor]:
        """Logits [batch, labels] for each task. `coreference` has the labels no and yes."""
        raise NotImplementedError

    def forward(self, **inputs: Tensor) -> JudgeOutput:
        """What the exported graph computes."""
        logits = self.answers(**inputs)["coreference"]
        return JudgeOutput(logits[:, 1] - logits[:, 0])

    def labels(self, first: Mention, second: Mention, coreferent: bool) -> dict[str, int]:
        """One training pair's label for each task."""
        return {"coreference": int(coreferent)}

    def losses(
        self, inputs: Mapping[str, Tensor], labels: Mapping[str, Tensor]
    ) -> dict[str, Tensor]:
        """A batch's losses by name. Training minimises `loss`, and plots the others."""
        return {"loss": label_loss(self.answers(**inputs)["coreference"], labels["coreference"])}

    def pretrained(self) -> list[nn.Parameter]:
        """The weights that train at `learning_rate`. The rest train at `head_learning_rate`."""
        return list(self.transformer.parameters())
