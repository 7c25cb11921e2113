"""A collection's readings, kept on disk while it is linked."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from evcoref.encoder.encoding import Reading

_IN_MEMORY = 32_000_000


class _Spool(Sequence[Reading]):
    def __init__(self, file: IO[bytes], readings: Iterable[Reading]) -> None:
        self._file, self._starts = file, []
        for reading in readings:
            self._starts.append(file.tell())
            pickle.dump(reading, file)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, number: Any) -> Any:
        self._file.seek(self._starts[number])
        return pickle.load(self._file)


class Selection(Sequence[Reading]):
    def __init__(self, readings: Sequence[Reading], numbers: Sequence[int]) -> None:
        self._readings, self._numbers = readings, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: Any) -> Any:
        return self._readings[self._numbers[number]]


@contextmanager
def spooled(readings: Iterable[Reading]) -> Iterator[Sequence[Reading]]:
    """The file has no name: no one else reads or writes it, and it goes when the process does."""
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        yield _Spool(file, readings)
