"""Discourse embeddings (De Langhe, De Clercq and Hoste 2023, section 3.2.2)."""

from collections.abc import Mapping

from torch import Tensor, nn


class DiscourseEmbeddings(nn.Module):
    """A table for each kind of discourse position, with `depths[kind]` rows."""

    def __init__(self, depths: Mapping[str, int], size: int) -> None:
        super().__init__()
        self.depths = depths
        self.tables = nn.ModuleDict({kind: nn.Embedding(n, size) for kind, n in depths.items()})
        for weight in self.parameters():
            nn.init.normal_(weight, std=0.02)  # As BERT's own embeddings begin.

    def forward(self, words: Tensor, positions: Mapping[str, Tensor]) -> Tensor:
        """Add to word embeddings [batch, tokens, size]. A position beyond any in training counts
        as the last."""
        for kind, table in self.tables.items():
            words = words + table(positions[kind].clamp(0, self.depths[kind] - 1))
        return words
