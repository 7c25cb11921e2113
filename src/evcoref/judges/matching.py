"""Event embeddings and their comparison. Equation numbers are those of Xu, Li and Zhu 2023."""

import torch
from torch import Tensor, nn

from evcoref.judges.prompt.input import FIRST, SECOND


class EventPooling(nn.Module):
    """Equations 3 and 4: attention over a trigger's tokens."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.weight = nn.Linear(hidden, 1, bias=False)

    def forward(self, states: Tensor, events: Tensor) -> Tensor:
        """[batch, tokens, hidden], [batch, tokens] -> [batch, 2, hidden]"""
        both = events == FIRST + SECOND
        inside = torch.stack([(events == FIRST) | both, (events == SECOND) | both], 1)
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
        return torch.cat([pair[:, 0] * pair[:, 1], (unit[:, 0] * unit[:, 1]).sum(-1)], -1)
