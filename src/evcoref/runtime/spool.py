"""A collection's encoded documents, kept on disk while it is linked."""

import pickle
import weakref
from collections.abc import Iterable, Sequence
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any

from evcoref.encoder.encoding import EncodedDocument
from evcoref.errors import naming_full_disk

_IN_MEMORY = 32_000_000


class Spool(Sequence[EncodedDocument]):
    """Its file has no name: no one else reads or writes it, and it goes when the spool does."""

    def __init__(self, encodings: Iterable[EncodedDocument]) -> None:
        self._file, self._starts = SpooledTemporaryFile(_IN_MEMORY), []  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._latest: dict[int, EncodedDocument] = {}
        """The one last used, by its place. A second copy of a long one could take a gigabyte."""
        with naming_full_disk(gettempdir()):
            for encoded in encodings:
                self._starts.append(self._file.tell())
                self._latest = {self._starts[-1]: encoded}
                pickle.dump(encoded, self._file)
            self._file.flush()

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, number: Any) -> Any:
        start = self._starts[number]
        if start not in self._latest:
            self._latest.clear()
            self._file.seek(start)
            self._latest[start] = pickle.load(self._file)
        return self._latest[start]


class Selection(Sequence[EncodedDocument]):
    def __init__(self, encodings: Sequence[EncodedDocument], numbers: Sequence[int]) -> None:
        self._encodings, self._numbers = encodings, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: Any) -> Any:
        return self._encodings[self._numbers[number]]
