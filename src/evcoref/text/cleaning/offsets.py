"""A text that is edited step by step, and remembers where each character came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str = ""


@dataclass(frozen=True)
class EditedText:
    text: str
    origins: NDArray[np.int32] | None = None  # [2, characters]
    """Each character's start and end in the text as given. None while nothing has been edited."""

    def to_given(self, start: int, end: int) -> tuple[int, int]:
        if self.origins is None:
            return start, end
        return int(self.origins[0, start]), int(self.origins[1, end - 1])

    def from_given(self, start: int, end: int) -> tuple[int, int]:
        """What is left of a span of the text as given. It is empty if all was deleted."""
        if self.origins is None:
            return start, end
        starts, ends = self.origins
        # A needle of another type would make NumPy convert the whole array for each search.
        first = int(ends.searchsorted(np.int32(start), "right"))
        return first, max(first, int(starts.searchsorted(np.int32(end))))

    def edited(self, edits: Iterable[Edit], keep: Sequence[tuple[int, int]] = ()) -> "EditedText":
        """Apply `edits`, which are in text order and do not overlap.

        An edit that would erase one of the given text's spans in `keep` is not made.
        """
        changes = [edit for edit in edits if self.text[edit.start : edit.end] != edit.replacement]
        if changes and keep:
            changes = _sparing(changes, [self.from_given(*span) for span in keep], len(self.text))
        if not changes:
            return self
        old = self.origins
        if old is None:
            old = np.arange(len(self.text), dtype=np.int32) + np.array([[0], [1]], np.int32)
        growth = sum(len(replacement) - (end - start) for start, end, replacement in changes)
        origins = np.empty((2, len(self.text) + growth), np.int32)
        parts, read, written = [], 0, 0
        for start, end, replacement in changes:
            parts += [self.text[read:start], replacement]
            middle = written + start - read
            origins[:, written:middle] = old[:, read:start]
            read, written = end, middle + len(replacement)
            if len(replacement) == end - start:
                origins[:, middle:written] = old[:, start:end]
            elif replacement:
                origins[0, middle:written] = old[0, start]
                origins[1, middle:written] = old[1, end - 1]
        origins[:, written:] = old[:, read:]
        return EditedText("".join([*parts, self.text[read:]]), origins)


def _sparing(edits: list[Edit], spans: Sequence[tuple[int, int]], size: int) -> list[Edit]:
    """Without the deletions that, alone or together, would leave nothing of one of `spans`."""
    deleted, spared = np.zeros(size, bool), np.zeros(size, bool)
    for start, end, replacement in edits:
        deleted[start:end] = not replacement
    for start, end in spans:
        spared[start:end] |= deleted[start:end].all()
    return [edit for edit in edits if not spared[edit.start : edit.end].any()]
