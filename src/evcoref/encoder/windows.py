"""Cutting a document of any length into the windows that the encoder reads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

import numpy as np

from evcoref.encoder.batching import batch_by_length, pad
from evcoref.schema.document import Document
from evcoref.text.discourse_positions import token_places
from evcoref.text.tokens import Ints, SpecialIds, Tokens

_FIRST, _LAST = -2, -3
_SLACK = 60
"""About how much wider than its longest window a batch may be."""
_EVEN_WIDTH = 900
"""In a row this wide, attention would take as long as all the rest."""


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


def token_columns(document: Document, tokens: Tokens, structure: Iterable[str]) -> dict[str, Ints]:
    """Each token's id and, for a format 1 bundle that takes them, its discourse positions."""
    kinds = list(structure)
    places = token_places(document, tokens) if kinds else {}
    return {"input_ids": tokens.ids} | {kind: places[kind] for kind in kinds}


def window_inputs(
    columns: Mapping[str, Ints], rows: Sequence[Sequence[range]], special: SpecialIds
) -> tuple[dict[str, Ints], Ints]:
    """The `encoder` graph's inputs, and the document's token at each place or else -1.

    A row holds one window or several, and `attention_mask` numbers them from 1.
    """
    places = pad([[at for w in row for at in (_FIRST, *w, _LAST)] for row in rows], -1)
    firsts, lasts = places == _FIRST, places == _LAST
    # The two special tokens stand where their neighbours do in the article.
    near = np.where(firsts, np.roll(places, -1, 1), np.where(lasts, np.roll(places, 1, 1), places))
    inputs = {name: column[near] * (near >= 0) for name, column in columns.items()}
    ids = special.first, special.separator, special.padding
    inputs["input_ids"] = np.select([firsts, lasts, near < 0], ids, inputs["input_ids"])
    return inputs | {"attention_mask": firsts.cumsum(axis=1) * (near >= 0)}, places.clip(min=-1)


def window_batches(
    windows: Sequence[range], budget: int, shared: bool
) -> Iterator[list[list[range]]]:
    """Rows of windows, in batches of about `budget` tokens with little padding."""
    if not shared:
        for batch in batch_by_length([len(window) + 2 for window in windows], budget):
            yield [[windows[n]] for n in batch]
        return
    longest_first = sorted(windows, key=len, reverse=True)
    ends = np.cumsum([len(window) + 2 for window in longest_first])
    total = ends.max(initial=1)
    turns = (ends - 1) * -(-total // budget) // total
    for _, numbered in groupby(enumerate(longest_first), lambda item: turns[item[0]]):
        yield _pack([window for _, window in numbered])


def _pack(longest_first: Sequence[range]) -> list[list[range]]:
    """Wider rows fill better, but attention costs the square of the width."""
    least, total = len(longest_first[0]) + 2, sum(len(window) + 2 for window in longest_first)
    packings = {}
    for count in range(total // (least + _SLACK) + 1, total // least + 2):
        width = max(least, -(-total // count))
        while len(rows := _first_fit(longest_first, width)) > count:
            width += 1
        packings[len(rows) * width * (_EVEN_WIDTH + width)] = rows
    return packings[min(packings)]


def _first_fit(windows: Sequence[range], width: int) -> list[list[range]]:
    rows: list[list[range]] = []
    room: list[int] = []
    for window in windows:
        size = len(window) + 2
        n = next((n for n, left in enumerate(room) if left >= size), len(rows))
        if n == len(rows):
            rows.append([])
            room.append(width)
        rows[n].append(window)
        room[n] -= size
    return rows
