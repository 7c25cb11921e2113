"""Cutting a document of any length into the windows that the encoder reads."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from evcoref.features.tokens import Ints, SpecialIds, Tokens, padded_ids

_SMALL_BATCH = 160
"""Below this many tokens, one more call costs more than padding does."""


def cut_windows(tokens: Tokens, size: int, packed: bool) -> list[range]:
    """A window for each sentence or, if `packed`, for as many as fit in `size` tokens.

    A longer sentence is cut in equal parts.
    """
    windows: list[range] = []
    for start, end in pairwise(tokens.sentences.tolist()):
        if packed and windows and end - windows[-1].start <= size:
            windows[-1] = range(windows[-1].start, end)
        else:
            parts = -(-(end - start) // size)
            cuts = (start + (end - start) * n // parts for n in range(parts + 1))
            windows += [range(*pair) for pair in pairwise(cuts)]
    return windows


def windows_over(windows: Sequence[range], needed: Sequence[range]) -> list[range]:
    """The windows that hold a token of `needed`: the others need not be read."""
    wanted = np.zeros(windows[-1].stop, dtype=bool)
    for tokens in needed:
        wanted[tokens.start : tokens.stop] = True
    return [window for window in windows if wanted[window.start : window.stop].any()]


def window_inputs(pieces: Sequence[Ints], special: SpecialIds) -> dict[str, Ints]:
    """The `encoder` graph's inputs. Token n of a piece is at column n + 1."""
    return padded_ids([[special.first, *ids, special.separator] for ids in pieces], special)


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
