"""Event embeddings and their comparison. Equation numbers are those of Xu, Li and Zhu 2023."""

import torch
from torch import Tensor, nn

from evcoref.judges.prompt.input import FIRST, FIRST_MARKER, SECOND, SECOND_MARKER


class EventPooling(nn.Module):
    """Equations 3 and 4: attention over a trigger's tokens and its markers."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.weight = nn.Linear(hidden, 1, bias=False)

    def forward(self, states: Tensor, events: Tensor) -> Tensor:
        """[batch, tokens, hidden], [batch, tokens] -> [batch, 2, hidden]"""
        shared = events == FIRST + SECOND
        in_first = (events == FIRST) | (events == FIRST_MARKER) | shared
        in_second = (events == SECOND) | (events == SECOND_MARKER) | shared
        inside = torch.stack([in_first, in_second], 1)  # [batch, 2, tokens]
        scores = self.weight(states).transpose(1, 2)
        return torch.where(inside, scores, -1e4).softmax(-1) @ states


class Matching(nn.Module):
    """Equation 5: the element-wise product, and a cosine under each of several weightings."""

    def __init__(self, hidden: int, size: int, perspectives: int, rank: int) -> None:
        super().__init__()
        self.project = nn.Linear(hidden, size)
        # The [perspectives, size] weights are the product of these two.
        self.left = nn.Parameter(nn.init.xavier_uniform_(torch.empty(perspectives, rank)))
        self.right = nn.Parameter(nn.init.xavier_uniform_(torch.empty(rank, size)))
        self.size = hidden + perspectives

    def forward(self, pair: Tensor) -> Tensor:
        """[batch, 2, hidden] -> [batch, hidden + perspectives]"""
        weighted = self.project(pair)[:, :, None] * (self.left @ self.right)
        unit = nn.functional.normalize(weighted, dim=-1)  # [batch, 2, perspectives, size]
        cosines = (unit[:, 0] * unit[:, 1]).sum(-1)
        return torch.cat([pair[:, 0] * pair[:, 1], cosines], -1)


class MaskUpdate(nn.Module):
    """Equations 7 to 9: one matrix applied to a mask's state and its matching features.

    The matrix is kept as two blocks. The state's block starts as the identity, so the language
    model's own prediction is the first guess. The features' block starts small but not at zero,
    which would pass no gradient back to pooling and matching.
    """

    def __init__(self, hidden: int, features: int) -> None:
        super().__init__()
        self.of_state = nn.Linear(hidden, hidden, bias=False)
        self.of_features = nn.Linear(features, hidden, bias=False)
        nn.init.eye_(self.of_state.weight)
        # So small because RoBERTa has a few large channels, whose products reach about 100.
        nn.init.normal_(self.of_features.weight, std=2e-4)

    def forward(self, state: Tensor, features: Tensor) -> Tensor:
        """[batch, hidden], [batch, features] -> [batch, hidden]"""
        return self.of_state(state) + self.of_features(features)
