"""CorefPrompt's fine-tuning baseline (section 4.2): two trigger embeddings into an MLP."""

from typing import Any

import torch
from torch import Tensor, nn

from evcoref.judges.model import JudgeModel, Recipe
from evcoref.judges.prompt.matching import EventPooling
from evcoref.runtime.bundle.parts import JudgeParts


class PairwiseJudge(JudgeModel):
    def __init__(self, pretrained: Any, parts: JudgeParts, recipe: Recipe) -> None:
        super().__init__(pretrained, parts, recipe)
        hidden = pretrained.config.hidden_size
        self.pooling = EventPooling(hidden)
        self.classify = nn.Sequential(
            nn.Linear(3 * hidden, hidden), nn.GELU(), nn.Linear(hidden, 2)
        )

    def answers(self, **inputs: Tensor) -> dict[str, Tensor]:
        states = self.transformer(inputs["input_ids"], attention_mask=inputs["attention_mask"])[0]
        first, second = self.pooling(states, inputs["events"]).unbind(1)
        return {"coreference": self.classify(torch.cat([first, second, first * second], -1))}
