"""Cutting a document of any length into the windows that the encoder reads."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from evcoref.document import Document
from evcoref.features.places import token_places
from evcoref.features.rows import stack_rows
from evcoref.features.tokens import Ints, SpecialIds, Tokens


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
    """What the encoder takes for each token: its id, and any of its places in the article."""
    kinds = list(structure)
    places = token_places(document, tokens) if kinds else {}
    return {"input_ids": tokens.ids} | {kind: places[kind] for kind in kinds}


def window_inputs(
    columns: Mapping[str, Ints], windows: Sequence[range], special: SpecialIds
) -> dict[str, Ints]:
    """The `encoder` graph's inputs. Token n of a window is at position n + 1."""
    rows = []
    for window in windows:
        row = {name: column[[window[0], *window, window[-1]]] for name, column in columns.items()}
        row["input_ids"][[0, -1]] = special.first, special.separator
        rows.append(row)
    return stack_rows(rows, special)
