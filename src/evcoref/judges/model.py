"""What all judges have in common."""

from typing import Any, ClassVar

import transformers
from torch import Tensor, nn

from evcoref.config import JudgeParams, Section
from evcoref.encoder.pair_head import PairOutput
from evcoref.runtime.bundle.parts import JudgeParts


class Recipe(Section):
    """All that a judge's shape depends on."""

    params: JudgeParams
    types: tuple[str, ...]
    depths: dict[str, int]
    """How many values of each structure embedding training has seen."""


class JudgeModel(nn.Module):
    loader: ClassVar[Any] = transformers.AutoModel
    """Builds the `pretrained` model."""
    transformer: Any

    def __init__(self, pretrained: Any, parts: JudgeParts, recipe: Recipe) -> None:
        super().__init__()
        self.transformer = pretrained.base_model
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None

    def answers(self, **inputs: Tensor) -> dict[str, Tensor]:
        """Logits [batch, labels] for each task. `coreference` has the labels no and yes."""
        raise NotImplementedError

    def forward(self, **inputs: Tensor) -> PairOutput:
        logits = self.answers(**inputs)["coreference"]
        return PairOutput(logits[:, 1] - logits[:, 0])

    def pretrained(self) -> list[nn.Parameter]:
        return list(self.transformer.parameters())
