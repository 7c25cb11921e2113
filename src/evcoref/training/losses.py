"""Losses. Equation numbers are those of Xu, Li and Zhu 2023."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from evcoref.encoder.tags import IGNORED


def circle_loss(cosines: Tensor, coreferent: Tensor, scale: float) -> Tensor:
    """Equation 11. Its sum over all positive and negative pairs factors into two sums."""
    if coreferent.all() or not coreferent.any():
        return cosines.sum() * 0
    positives, negatives = scale * cosines[coreferent], scale * cosines[~coreferent]
    return functional.softplus(negatives.logsumexp(0) + (-positives).logsumexp(0))


def pair_loss(logits: Tensor, pairs: Mapping[str, Tensor]) -> Tensor:
    """Each mention counts about the same, as in the scores, however long its chain is. Pairs that
    are plainly apart count little, and those within a document, which are few, count double.

    The weights come from the logits and not from the labels, so the scores stay probabilities.
    """
    scores, mentions = logits.detach().sigmoid(), pairs["pairs"]
    totals = 1 + torch.bincount(mentions.flatten(), scores.repeat_interleave(2))
    weights = (1.0 + pairs["within"]) * (scores + 0.02) / totals[mentions].prod(1).sqrt()
    labels = pairs["coreferent"].float()
    return functional.binary_cross_entropy_with_logits(logits, labels, weights / weights.mean())


def label_loss(logits: Tensor, labels: Tensor, smoothing: float = 0) -> Tensor:
    """Mean cross entropy over the positions that have a label; zero if none has."""
    total = functional.cross_entropy(
        logits.float().flatten(0, -2),
        labels.flatten(),
        ignore_index=IGNORED,
        reduction="sum",
        label_smoothing=smoothing,
    )
    return total / (labels != IGNORED).sum().clamp(min=1)
