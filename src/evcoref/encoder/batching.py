"""Rows of different lengths as batches."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from evcoref.text.tokens import Ints, SpecialIds

Row = Mapping[str, Sequence[int] | Ints]
"""One window or prompt: `input_ids`, and whatever else the model takes for each token."""

_SMALL_BATCH = 160
"""Below this many tokens, one more call costs more than padding does."""


def pad(rows: Sequence[Sequence[int] | Ints], value: int) -> Ints:
    table = np.full((len(rows), max(map(len, rows))), value, dtype=np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table


def stack_rows(rows: Sequence[Row], special: SpecialIds) -> dict[str, Ints]:
    columns = {name: pad([row[name] for row in rows], -1) for name in rows[0]}
    mask = columns["input_ids"] >= 0
    padded = {
        name: np.where(mask, column, special.padding if name == "input_ids" else 0)
        for name, column in columns.items()
    }
    return padded | {"attention_mask": mask.astype(np.int64)}


def batch_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in batches of at most `budget` tokens, with little padding."""
    batch: list[int] = []
    for n in sorted(range(len(lengths)), key=lambda n: -lengths[n]):
        width = lengths[batch[0]] if batch else 0
        size = width * (len(batch) + 1)
        if size > budget or (size > _SMALL_BATCH and lengths[n] < 0.8 * width):
            yield batch
            batch = []
        batch.append(n)
    if batch:
        yield batch
