"""What travels between a client and the `evcoref` model."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from evcoref.document import Document, Scope
from evcoref.errors import InputError, explain
from evcoref.files import decode
from evcoref.runtime.limits import accepted

MODEL, REQUEST, RESPONSE = "evcoref", "REQUEST", "RESPONSE"

REQUEST_BYTES = 64_000_000
REQUEST_ROWS = 64


class _Row(BaseModel):
    model_config = ConfigDict(extra="forbid")

    documents: list[Any]
    scope: Scope | None = None


def check_request_size(size: int) -> None:
    if size > REQUEST_BYTES:
        raise InputError(
            f"the request has {size:,} bytes, and the limit is {REQUEST_BYTES:,}. Send fewer "
            "documents at a time."
        )


def write_request(documents: Iterable[bytes], scope: Scope) -> bytes:
    """`documents` are JSON already, for the client has measured them."""
    return b'{"documents":[%s],"scope":%s}' % (b",".join(documents), json.dumps(scope).encode())


def read_request(row: bytes) -> tuple[list[Document], Scope]:
    try:
        request = _Row.model_validate_json(decode(row, REQUEST))
    except ValidationError as error:
        raise InputError(
            f'{REQUEST}: {explain(error)}. Send {{"documents": [...], "scope": "document"}}.'
        ) from None
    return accepted(request.documents), request.scope or "document"


def write_response(documents: Iterable[Document]) -> bytes:
    return b'{"documents":[%s]}' % b",".join(document.to_json().encode() for document in documents)


def read_response(row: bytes) -> list[Document]:
    return [Document.model_validate(data) for data in json.loads(row)["documents"]]
