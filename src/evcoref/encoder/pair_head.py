"""The encoder's pair head: a small network that gives each pair of mentions its first score."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from evcoref.linking.features.mention_pairs import HEAD_FEATURES

F = TypeVar("F", bound=Callable)

KINDS = 8
_HIDDEN = 96


class PairOutput(NamedTuple):
    logits: Tensor  # [pairs]


def full_precision(function: F) -> F:
    """Keeps bf16 out of `function`: cosines need more than its three digits."""
    return torch.autocast("cpu", enabled=False)(torch.autocast("cuda", enabled=False)(function))


class Standardize(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("scale", torch.ones(size))

    def fit(self, rows: Tensor) -> None:
        """A feature that never varies in `rows` is switched off: nothing can be learnt of it."""
        spread = rows.std(0, correction=0)
        self.mean, self.scale = rows.mean(0), (spread > 1e-5) / spread.clamp(min=0.05)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) * self.scale


class PairHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.standardize = Standardize(len(HEAD_FEATURES))
        size = len(HEAD_FEATURES) + 2 * KINDS
        self.score = nn.Sequential(nn.Linear(size, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 1))

    @full_precision
    def forward(self, features: Tensor, kinds: Tensor) -> PairOutput:
        """[pairs, features], [pairs, 2, KINDS]"""
        left, right = kinds.unbind(1)
        inputs = torch.cat([self.standardize(features), left * right, left + right], -1)
        return PairOutput(self.score(inputs)[:, 0])
