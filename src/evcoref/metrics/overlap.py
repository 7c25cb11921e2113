"""How many mentions each key chain shares with each response chain."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

M = TypeVar("M", bound=Hashable)


@dataclass(frozen=True)
class OverlapTable:
    """Key chains are rows and response chains are columns. Only cells with an overlap are held."""

    row_sizes: NDArray  # [key chains]
    column_sizes: NDArray  # [response chains]
    rows: NDArray  # [cells]
    columns: NDArray  # [cells]
    overlap: NDArray  # [cells]
    row_of_mention: NDArray  # [key mentions]
    column_of_mention: NDArray  # [response mentions]
    cell_of_mention: NDArray  # [mentions that both have], in the key's order

    @classmethod
    def of(cls, key: Mapping[M, Hashable], response: Mapping[M, Hashable]) -> Self:
        """From two maps from mention to chain."""
        row_of, column_of = _chain_numbers(key), _chain_numbers(response)
        row_of_mention = np.fromiter(row_of.values(), np.int64)
        column_of_mention = np.fromiter(column_of.values(), np.int64)
        width = max(len(response), 1)
        # A cell's row and column as one number, which `unique` can count.
        codes = np.fromiter(
            (row_of[m] * width + column_of[m] for m in key if m in response), np.int64
        )
        cells, cell_of_mention, overlap = np.unique(codes, return_inverse=True, return_counts=True)
        return cls(
            row_sizes=np.bincount(row_of_mention).astype(float),
            column_sizes=np.bincount(column_of_mention).astype(float),
            rows=cells // width,
            columns=cells % width,
            overlap=overlap.astype(float),
            row_of_mention=row_of_mention,
            column_of_mention=column_of_mention,
            cell_of_mention=cell_of_mention,
        )

    def transposed(self) -> "OverlapTable":
        """With key and response swapped. The cells keep their order."""
        return OverlapTable(
            row_sizes=self.column_sizes,
            column_sizes=self.row_sizes,
            rows=self.columns,
            columns=self.rows,
            overlap=self.overlap,
            row_of_mention=self.column_of_mention,
            column_of_mention=self.row_of_mention,
            cell_of_mention=self.cell_of_mention,
        )


def _chain_numbers(chains: Mapping[M, Hashable]) -> dict[M, int]:
    """For each mention, the number of its chain in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return {mention: numbers.setdefault(chain, len(numbers)) for mention, chain in chains.items()}
