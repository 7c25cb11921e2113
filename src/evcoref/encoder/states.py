"""Where the encoder's state for each token waits until the mentions are known."""

import tempfile
import weakref

import numpy as np

from evcoref.text.tokens import Floats, Ints

MOST_BYTES_IN_MEMORY = 100_000_000
"""A token's state takes 6 kB, so an article stays in memory and a book does not."""


class StatesOnDisk:
    """Rows of an array in a temporary file without a name.

    Each access maps the file anew, for the pages of a lasting map would count as our memory.
    """

    def __init__(self, tokens: int, width: int) -> None:
        self.shape, self.size = (tokens, width), tokens * width
        self._file = tempfile.TemporaryFile()  # noqa: SIM115  It lives as long as this object.
        weakref.finalize(self, self._file.close)
        # Written out, because a full disk is an error here but a crash in a mapped file.
        for _ in range(tokens):
            self._file.write(bytes(4 * width))
        self._file.flush()

    def __getitem__(self, rows: Ints) -> Floats:
        return np.array(self._mapped()[rows])

    def __setitem__(self, rows: Ints, states: Floats) -> None:
        self._mapped()[rows] = states

    def _mapped(self) -> np.memmap:
        return np.memmap(self._file, np.float32, "r+", shape=self.shape)


States = Floats | StatesOnDisk


def zero_states(tokens: int, width: int) -> States:
    if 4 * tokens * width > MOST_BYTES_IN_MEMORY:
        return StatesOnDisk(tokens, width)
    return np.zeros((tokens, width), np.float32)
