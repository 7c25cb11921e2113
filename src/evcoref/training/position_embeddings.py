"""Discourse embeddings (De Langhe, De Clercq and Hoste 2023, section 3.2.2)."""

from collections.abc import Mapping

from torch import Tensor, nn


class PlaceEmbeddings(nn.Module):
    def __init__(self, depths: Mapping[str, int], size: int) -> None:
        super().__init__()
        self.depths = depths
        self.tables = nn.ModuleDict({kind: nn.Embedding(n, size) for kind, n in depths.items()})
        for weight in self.parameters():
            nn.init.normal_(weight, std=0.02)  # As BERT's own embeddings begin.

    def forward(self, words: Tensor, places: Mapping[str, Tensor]) -> Tensor:
        """Add to word embeddings [batch, tokens, size]. A place deeper than any in training counts
        as the deepest."""
        for kind, table in self.tables.items():
            words = words + table(places[kind].clamp(0, self.depths[kind] - 1))
        return words
