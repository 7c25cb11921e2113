"""What travels between a client and the `evcoref` model."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from evcoref.errors import InputError, explain
from evcoref.files import decode
from evcoref.runtime.limits import accepted
from evcoref.schema.document import Document, Scope

MODEL, REQUEST, RESPONSE = "evcoref", "REQUEST", "RESPONSE"

REQUEST_ROWS = 64
LIMITS = {"bytes": 32_000_000, "documents": 20_000, "mentions": 200_000}
"""For a request, all rows together."""


class _Row(BaseModel):
    model_config = ConfigDict(extra="forbid")

    documents: list[Any]
    scope: Scope | None = None


def version_model(version: int) -> str:
    """The model that runs one bundle. `MODEL` passes its requests on to the live one."""
    return f"{MODEL}_v{version}"


def check_limit(size: int, unit: str) -> None:
    if size > LIMITS[unit]:
        raise InputError(
            f"the request has {size:,} {unit}, and the limit is {LIMITS[unit]:,}. Send fewer "
            "documents at a time."
        )


def write_request(documents: Iterable[bytes], scope: Scope) -> bytes:
    """`documents` are JSON already, for the client has measured them."""
    return b'{"documents":[%s],"scope":%s}' % (b",".join(documents), json.dumps(scope).encode())


def read_request(rows: list[bytes]) -> list[tuple[list[Document], Scope]]:
    """The cheap checks come first, so that an oversized request is refused quickly."""
    check_limit(sum(map(len, rows)), "bytes")
    places = [f"row {number}: " if len(rows) > 1 else "" for number in range(len(rows))]
    parsed = list(map(_parse, rows, places))
    check_limit(sum(len(row.documents) for row in parsed), "documents")
    given = (d.get("mentions") for row in parsed for d in row.documents if isinstance(d, dict))
    check_limit(sum(len(mentions) for mentions in given if isinstance(mentions, list)), "mentions")
    return list(map(_accept, parsed, places))


def write_response(documents: Iterable[Document]) -> bytes:
    return b'{"documents":[%s]}' % b",".join(document.to_json().encode() for document in documents)


def read_response(row: bytes) -> list[Document]:
    return [Document.model_validate(data) for data in json.loads(row)["documents"]]


def _parse(row: bytes, place: str) -> _Row:
    try:
        return _Row.model_validate_json(decode(row, place + REQUEST))
    except ValidationError as error:
        raise InputError(
            f'{place}{REQUEST}: {explain(error)}. Send {{"documents": [...], "scope": "document"}}.'
        ) from None


def _accept(row: _Row, place: str) -> tuple[list[Document], Scope]:
    try:
        return accepted(row.documents), row.scope or "document"
    except InputError as error:
        raise InputError(f"{place}{error}") from None
