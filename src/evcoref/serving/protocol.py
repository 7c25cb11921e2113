"""The request and response formats of the `evcoref` model, and their limits."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from evcoref.errors import InputError, explain
from evcoref.files import decode
from evcoref.runtime.screening import accepted, check_threshold
from evcoref.schema.document import Document, Scope

MODEL, REQUEST, RESPONSE = "evcoref", "REQUEST", "RESPONSE"

REQUEST_ROWS = 64
LIMITS = {"bytes": 32_000_000, "documents": 20_000, "mentions": 200_000}
"""The most that one request may hold, in all its rows together."""


class _Row(BaseModel):
    model_config = ConfigDict(extra="forbid")

    documents: list[Any]
    scope: Scope | None = None
    threshold: Any = None
    set_aside: bool = False


class Request(NamedTuple):
    documents: list[Document]
    scope: Scope
    threshold: float | None
    faults: list[InputError] | None
    """Why each document was set aside. None if one bad document is to fail the request."""


def version_model(version: int) -> str:
    """The model that runs one bundle. `MODEL` passes its requests on to the live one."""
    return f"{MODEL}_v{version}"


def check_limit(size: int, unit: str) -> None:
    if size > LIMITS[unit]:
        raise InputError(
            f"the request has {size:,} {unit}, and the limit is {LIMITS[unit]:,}. Send fewer "
            "documents at a time."
        )


def write_request(
    documents: Iterable[bytes],
    scope: Scope,
    set_aside: bool = False,
    threshold: float | None = None,
) -> bytes:
    """A request row. Each of `documents` is already encoded as JSON."""
    options = b'"scope":%s' % json.dumps(scope).encode() + b',"set_aside":true' * set_aside
    if threshold is not None:
        options += b',"threshold":%s' % json.dumps(threshold).encode()
    return b'{"documents":[%s],%s}' % (b",".join(documents), options)


def read_request(rows: list[bytes]) -> list[Request]:
    """Parse and check a request. The sizes come first, so that too large a one fails quickly."""
    check_limit(sum(map(len, rows)), "bytes")
    places = [f"row {number}: " if len(rows) > 1 else "" for number in range(len(rows))]
    parsed = list(map(_parse, rows, places))
    check_limit(sum(len(row.documents) for row in parsed), "documents")
    given = (d.get("mentions") for row in parsed for d in row.documents if isinstance(d, dict))
    check_limit(sum(len(mentions) for mentions in given if isinstance(mentions, list)), "mentions")
    return list(map(_accept, parsed, places))


def write_response(documents: Iterable[Document], faults: list[InputError] | None = None) -> bytes:
    """A response row. `faults` is read last, for it grows while `documents` are resolved."""
    row = b'"documents":[%s]' % b",".join(document.to_json().encode() for document in documents)
    if faults:
        row += b',"set_aside":%s' % json.dumps(list(map(str, faults))).encode()
    return b"{%s}" % row


def read_response(row: bytes) -> tuple[list[Document], list[str]]:
    """The documents, and why any others were set aside."""
    response = json.loads(row)
    return list(map(Document.model_validate, response["documents"])), response.get("set_aside", [])


def _parse(row: bytes, place: str) -> _Row:
    try:
        return _Row.model_validate_json(decode(row, place + REQUEST))
    except ValidationError as error:
        raise InputError(
            f'{place}{REQUEST}: {explain(error)}. Send {{"documents": [...], "scope": "document"}}.'
        ) from None


def _accept(row: _Row, place: str) -> Request:
    faults: list[InputError] = []
    try:
        scope, threshold = row.scope or "document", check_threshold(row.threshold)
        documents = accepted(row.documents, on_error=faults.append if row.set_aside else None)
        return Request(documents, scope, threshold, faults if row.set_aside else None)
    except InputError as error:
        raise InputError(f"{place}{error}") from None
