"""Which documents go on to the model. One that is at fault need not stop the others."""

from collections.abc import Callable, Iterable, Iterator
from numbers import Real
from typing import Any

from evcoref.errors import InputError, OnError, reraise
from evcoref.runtime.limits import check_size
from evcoref.schema.document import Document, as_documents

Check = Callable[[Document], Document]

_MOST_NAMED = 100


def screened(
    documents: Iterable[Document], check: Check = check_size, on_error: OnError | None = None
) -> Iterator[Document]:
    """What `check` makes of each document. Without `on_error`, the first fault is raised."""
    for document in documents:
        try:
            checked = check(document)
        except InputError as error:
            (on_error or reraise)(error)
        else:
            yield checked


def accepted(
    texts_or_documents: str | Document | Iterable[Any],
    check: Check = check_size,
    on_error: OnError | None = None,
) -> list[Document]:
    """What `resolve` was given. Without `on_error`, any fault refuses all before any work."""
    faults: list[InputError] = []
    report = on_error or faults.append
    documents = list(screened(as_documents(texts_or_documents, report), check, report))
    if faults:
        more = [f"And {len(faults) - _MOST_NAMED:,} more."] if faults[_MOST_NAMED:] else []
        raise InputError("\n".join([*map(str, faults[:_MOST_NAMED]), *more]))
    return documents


def check_threshold(threshold: object) -> float | None:
    """A caller's `threshold` as a plain float. None stands for the model's own."""
    if threshold is None:
        return None
    if isinstance(threshold, bool) or not (
        isinstance(threshold, Real) and 0 <= float(threshold) <= 1
    ):
        raise InputError(
            f"the threshold must be a number from 0 to 1, not {threshold!r:.40}. Leave it out for "
            "the model's own."
        )
    return float(threshold)
