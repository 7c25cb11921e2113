"""A client's decisions without its waiting, so that the blocking and the async one share them."""

import logging
import random
import time
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from tritonclient.grpc import InferInput
from tritonclient.utils import InferenceServerException

from evcoref.errors import InputError, OnError, ServerError
from evcoref.runtime.screening import accepted, check_threshold, screened
from evcoref.schema.document import Document, Scope
from evcoref.serving import protocol
from evcoref.serving.connection import UnknownModel, explain, is_transient
from evcoref.serving.protocol import MODEL, version_model
from evcoref.text.cut_words import warning_of_cut_words

log = logging.getLogger(__name__)

CHUNK_DOCUMENTS = 32
CHUNK_BYTES = 100_000
"""Seconds of work, so that other clients get their turn and a timeout suits any amount of input."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 4.0


class VersionGone(ServerError):
    """The version that answered the first part of an input was removed before the last."""


@dataclass
class Call:
    """Wait `pause` seconds, call tritonclient's `infer` with `arguments`, and set `result`."""

    pause: float
    arguments: dict[str, Any]
    result: Any = None
    """What it returned or raised."""


@dataclass(frozen=True)
class Answer:
    version: int
    """Of the bundle that resolved all of `documents`."""
    documents: list[Document]
    set_aside: list[str] = field(default_factory=list)
    """Why the server left out each of the others."""


Steps = Iterator[Call | Answer]


@dataclass(frozen=True)
class Exchange:
    address: str
    timeout: float | None
    retries: int
    version: int | None
    threshold: float | None = None

    def with_threshold(self, threshold: float | None) -> "Exchange":
        return replace(self, threshold=check_threshold(threshold))

    def whole(self, inputs: Any, scope: Scope, on_error: OnError | None = None) -> Steps:
        """One Answer for all. Nothing is given out before, so it can start again."""
        documents = list(warning_of_cut_words(accepted(inputs, on_error=on_error)))
        set_aside = on_error is not None
        try:
            yield from _reporting(_joined(self._send(documents, scope, set_aside)), on_error)
        except VersionGone:
            yield from _reporting(_joined(self._send(documents, scope, set_aside)), on_error)

    def parts(
        self, documents: Iterable[Document], scope: Scope, on_error: OnError | None = None
    ) -> Steps:
        """An Answer for each request, all of the version that answered the first."""
        checked = warning_of_cut_words(screened(documents, on_error=on_error))
        return _reporting(self._send(checked, scope, on_error is not None), on_error)

    def _send(self, documents: Iterable[Document], scope: Scope, set_aside: bool) -> Steps:
        model = MODEL if self.version is None else version_model(self.version)
        first = None
        encoded = (document.to_json().encode() for document in documents)
        for chunk in _chunks(encoded) if scope == "document" else [list(encoded)]:
            protocol.check_limit(len(chunk), "documents")
            row = protocol.write_request(chunk, scope, set_aside, self.threshold)
            protocol.check_limit(len(row), "bytes")
            if first is None and model == MODEL and len(row) > 2 * CHUNK_BYTES:
                # Long work goes past the ensemble, which would not drop it if this client left.
                live = yield from self._ask(MODEL, protocol.write_request([], scope))
                model = version_model(live.version)
            try:
                answer = yield from self._ask(model, row)
            except UnknownModel:
                if model == MODEL or self.version is not None:
                    raise
                model = MODEL  # The version was discarded, or the server has no ensemble.
                answer = yield from self._ask(model, row)
            if first is None:
                first, model = answer.version, version_model(answer.version)
            elif answer.version != first:
                raise VersionGone(
                    f"the server at {self.address} changed to another model partway through the "
                    "input, and no longer has the first. Run it again."
                )
            yield answer

    def _ask(self, model: str, row: bytes) -> Generator[Call, None, Answer]:
        tensor = InferInput(protocol.REQUEST, [1, 1], "BYTES")
        tensor.set_data_from_numpy(np.array([[row]], dtype=object))
        start, pause, left = time.monotonic(), 0.0, self.timeout
        for attempt in range(self.retries + 1):
            call = Call(pause, {"model_name": model, "inputs": [tensor], "client_timeout": left})
            yield call
            if not isinstance(result := call.result, InferenceServerException):
                response = protocol.read_response(result.as_numpy(protocol.RESPONSE)[0, 0])
                return Answer(int(result.get_response().model_version), *response)
            # Spread, so that clients do not all come back at once.
            pause = min(_FIRST_PAUSE * 2**attempt, _LONGEST_PAUSE) * random.uniform(1, 1.25)
            if self.timeout is not None:
                left = self.timeout - (time.monotonic() - start) - pause
            if not is_transient(result) or (left is not None and left <= 0):
                break
            if attempt == 0 < self.retries:
                log.warning("The server at %s is not answering. Trying again.", self.address)
        raise explain(result, self.address)


def _joined(steps: Steps) -> Steps:
    answers = []
    for step in steps:
        if isinstance(step, Call):
            yield step
        else:
            answers.append(step)
    documents = [document for answer in answers for document in answer.documents]
    set_aside = [message for answer in answers for message in answer.set_aside]
    yield Answer(answers[0].version, documents, set_aside)


def _reporting(steps: Steps, on_error: OnError | None) -> Steps:
    for step in steps:
        if isinstance(step, Answer) and on_error is not None:
            for message in step.set_aside:
                on_error(InputError(message))
        yield step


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
