"""The articles that a run over many leaves out, so that it can finish."""

import logging
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from evcoref.errors import InputError

if TYPE_CHECKING:
    from evcoref.schema.document import Document

log = logging.getLogger(__name__)


class SetAside:
    """An `OnError` that names each fault once, as soon as some other article is known to be good.

    If none is, the run fails with those messages and writes nothing.
    """

    def __init__(self) -> None:
        self._messages: dict[str, None] = {}
        self._written = 0

    def __call__(self, error: InputError) -> None:
        if self._written and str(error) not in self._messages:
            log.warning("Set aside: %s", error)
        self._messages[str(error)] = None

    def counting(self, results: "Iterable[Document]") -> "Iterator[Document]":
        for document in results:
            for message in () if self._written else self._messages:
                log.warning("Set aside: %s", message)
            self._written += 1
            yield document
        if self._messages and not self._written:
            raise InputError("\n".join(self._messages))

    def fail_if_any(self) -> None:
        """Call it once the output is whole."""
        if self._messages:
            raise InputError(
                f"{len(self._messages):,} article(s) or file(s) were set aside, as named above. "
                f"The results of the other {self._written:,} article(s) were written."
            )
