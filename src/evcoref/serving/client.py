"""`Resolver`'s interface, over gRPC."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
import tritonclient.grpc as triton
from tritonclient.utils import InferenceServerException

from evcoref.document import Document, Scope
from evcoref.errors import ConfigError, InputError, ServerError
from evcoref.runtime.limits import accepted, check_size
from evcoref.serving.protocol import (
    MODEL,
    REQUEST,
    RESPONSE,
    check_request_size,
    read_response,
    write_request,
)

CHUNK_DOCUMENTS = 32
CHUNK_BYTES = 100_000
"""Seconds of work, so that other clients get their turn and a timeout suits any amount of input."""


class Client:
    def __init__(self, address: str, timeout: float | None = 600) -> None:
        """`address` is HOST:PORT. `timeout` is in seconds, for each request."""
        parts = re.fullmatch(r"([^/\s]+):(\d{1,5})", address)
        if not parts or not 0 < int(parts[2]) < 2**16:
            raise ConfigError(
                f"server address {address!r} is not HOST:PORT. Write it like 127.0.0.1:8001."
            )
        self.address, self.timeout = address, timeout
        local = re.fullmatch(r"localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]", parts[1])
        options = {
            "grpc.max_receive_message_length": -1,  # The default is 4 MB.
            # gRPC would send even a call to this machine through `http_proxy`.
            "grpc.enable_http_proxy": int(not local),
            # Or a new client would sit out the pause after another's failure to connect.
            "grpc.use_local_subchannel_pool": 1,
        }
        self._triton = triton.InferenceServerClient(address, channel_args=list(options.items()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._triton.close()

    def resolve(
        self, texts_or_documents: str | Document | Iterable[Any], scope: Scope = "document"
    ) -> list[Document]:
        """The documents in their given order, with a `cluster` on each mention.

        With `scope="collection"` chains also run between documents.
        """
        return list(self.stream(accepted(texts_or_documents), scope))

    def stream(self, documents: Iterable[Document], scope: Scope) -> Iterator[Document]:
        """`resolve` for parsed documents with distinct ids. In document scope it holds one chunk
        at a time. A collection is one request."""
        encoded = map(_encode, documents)
        for chunk in _chunks(encoded) if scope == "document" else [encoded]:
            yield from read_response(self._call(write_request(chunk, scope)))

    def _call(self, row: bytes) -> bytes:
        check_request_size(len(row))
        tensor = triton.InferInput(REQUEST, [1, 1], "BYTES")
        tensor.set_data_from_numpy(np.array([[row]], dtype=object))
        try:
            result = self._triton.infer(MODEL, [tensor], client_timeout=self.timeout)
        except InferenceServerException as error:
            raise self._explain(error) from None
        return result.as_numpy(RESPONSE)[0, 0]

    def _explain(self, error: InferenceServerException) -> Exception:
        server, cause = f"the server at {self.address}", error.message()
        match (error.status() or "").removeprefix("StatusCode."):
            case "INVALID_ARGUMENT":
                return InputError(cause)
            case "DEADLINE_EXCEEDED":
                return ServerError(
                    f"{server} gave no answer in {self.timeout:g} seconds. Send fewer documents "
                    "at a time, or raise the client's timeout."
                )
            case "UNAVAILABLE":
                return ServerError(
                    f"cannot reach {server} ({cause}). Check the address, or start one with "
                    "`evcoref serve --model DIR` and wait until it is ready."
                )
            case "NOT_FOUND" | "UNIMPLEMENTED":
                return ServerError(f"{server} does not serve evcoref ({cause}). Check the address.")
        return ServerError(f"{server} failed: {cause}")


def _encode(document: Document) -> bytes:
    check_size(document)
    return document.to_json().encode()


def _chunks(documents: Iterable[bytes]) -> Iterator[list[bytes]]:
    """A document above `CHUNK_BYTES` goes alone. No input is one empty chunk, so that a wrong
    address or scope is still an error."""
    chunk: list[bytes] = []
    size = 0
    for document in documents:
        if chunk and (len(chunk) == CHUNK_DOCUMENTS or size + len(document) > CHUNK_BYTES):
            yield chunk
            chunk, size = [], 0
        chunk.append(document)
        size += len(document)
    yield chunk
