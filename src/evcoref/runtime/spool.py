"""A collection's readings, kept on disk while it is linked."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile, gettempdir
from typing import IO, Any

from evcoref.encoder.encoding import EncodedDocument
from evcoref.errors import naming_full_disk

_IN_MEMORY = 32_000_000


class _Spool(Sequence[EncodedDocument]):
    def __init__(self, file: IO[bytes], encodings: Iterable[EncodedDocument]) -> None:
        self._file, self._starts = file, []
        for encoded in encodings:
            self._starts.append(file.tell())
            pickle.dump(encoded, file)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, number: Any) -> Any:
        self._file.seek(self._starts[number])
        return pickle.load(self._file)


class Selection(Sequence[EncodedDocument]):
    def __init__(self, encodings: Sequence[EncodedDocument], numbers: Sequence[int]) -> None:
        self._readings, self._numbers = encodings, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: Any) -> Any:
        return self._readings[self._numbers[number]]


@contextmanager
def spooled(encodings: Iterable[EncodedDocument]) -> Iterator[Sequence[EncodedDocument]]:
    """The file has no name: no one else reads or writes it, and it goes when the process does."""
    with naming_full_disk(gettempdir()), SpooledTemporaryFile(_IN_MEMORY) as file:
        yield _Spool(file, encodings)
