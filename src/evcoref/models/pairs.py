"""The encoder's small heads over mention pairs."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from evcoref.features.pairs import FEATURES
from evcoref.features.support import SUPPORT_FEATURES

F = TypeVar("F", bound=Callable)

VIEWS = 3
_KINDS = 8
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
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.standardize = Standardize(VIEWS + FEATURES)
        # What kind of event a mention is: "said" seldom corefers, and "quake" nearly always.
        self.kind = nn.Sequential(nn.Dropout(0.5), nn.Linear(hidden, _KINDS), nn.Tanh())
        size = VIEWS + FEATURES + 2 * _KINDS
        self.score = nn.Sequential(nn.Linear(size, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 1))

    def measure(self, vectors: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """Each pair's cosines and features."""
        views = vectors.transpose(0, 1)
        # One matrix product costs less than gathering two wide rows for each pair.
        cosines = (views @ views.transpose(1, 2)).permute(1, 2, 0)[pairs[:, 0], pairs[:, 1]]
        return torch.cat([cosines, features], -1)

    @full_precision
    def forward(self, vectors: Tensor, pairs: Tensor, features: Tensor) -> PairOutput:
        measures = self.measure(vectors, pairs, features)
        kinds = self.kind(4 * vectors[:, 1])
        left, right = kinds[pairs[:, 0]], kinds[pairs[:, 1]]
        inputs = torch.cat([self.standardize(measures), left * right, left + right], -1)
        return PairOutput(self.score(inputs)[:, 0])


class SupportHead(nn.Module):
    """Corrects a pair's logit by `support_features`. Until it is trained it changes nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.standardize = Standardize(SUPPORT_FEATURES)
        self.hidden = nn.Sequential(nn.Linear(SUPPORT_FEATURES, 32), nn.GELU())
        self.change = nn.Linear(32, 1, bias=False)
        nn.init.zeros_(self.change.weight)

    @full_precision
    def forward(self, features: Tensor) -> PairOutput:
        change = self.change(self.hidden(self.standardize(features)))
        return PairOutput(features[:, 0] + change[:, 0])
