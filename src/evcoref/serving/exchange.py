"""A client's retry and splitting logic, without I/O. The blocking and the async client share it."""

import logging
import random
import time
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

import numpy as np
from tritonclient.grpc import InferInput
from tritonclient.utils import InferenceServerException

from evcoref.errors import InputError, OnError, ServerError
from evcoref.runtime.screening import accepted, check_threshold, screened
from evcoref.schema.document import Document, Scope
from evcoref.serving import protocol
from evcoref.serving.connection import Outage, UnknownModel, explain, is_unknown_model, outage_of
from evcoref.serving.protocol import MODEL, version_model
from evcoref.text.cut_words import warning_of_cut_words

log = logging.getLogger(__name__)

CHUNK_DOCUMENTS = 32
CHUNK_BYTES = 100_000
"""A few seconds of work, so that other clients get a turn and one timeout suits any input."""

_ENSEMBLE_BYTES = 5_000
"""A longer request goes straight to the live version's model. The ensemble in front of that model
does not pass on that a client has given up, so the work would run to its end."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 4.0


class VersionGone(ServerError):
    """The version that answered the first part of an input was removed before the last."""


@dataclass
class Call:
    """Wait `pause` seconds, call tritonclient's `method` with `arguments`, and set `result`."""

    pause: float
    method: str
    arguments: dict[str, Any]
    result: Any = None
    """What it returned or raised."""


@dataclass(frozen=True)
class Answer:
    version: int
    """The version that resolved all of `documents`."""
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
        """One Answer for all of `inputs`. If their version is removed midway, it starts again."""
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
        first_version = None
        encoded = (document.to_json().encode() for document in documents)
        for chunk in _chunks(encoded) if scope == "document" else [list(encoded)]:
            protocol.check_limit(len(chunk), "documents")
            row = protocol.write_request(chunk, scope, set_aside, self.threshold)
            protocol.check_limit(len(row), "bytes")
            answer = yield from self._route(row, first_version)
            if first_version is None:
                first_version = answer.version
            elif answer.version != first_version:
                raise VersionGone(
                    f"the server at {self.address} changed to another model partway through the "
                    "input, and no longer has the first. Run it again."
                )
            yield answer

    def _route(self, row: bytes, preferred: int | None) -> Generator[Call, None, Answer]:
        """Send one request to the `preferred` version if the server has it, or to the live one."""
        if self.version is not None:
            return (yield from self._infer(version_model(self.version), row))
        if preferred is None and len(row) > _ENSEMBLE_BYTES:
            preferred = yield from self._live_version()
        if preferred is not None:
            # The version may have been discarded, or the server may have no model for each version.
            with suppress(UnknownModel):
                return (yield from self._infer(version_model(preferred), row, optional=True))
        return (yield from self._infer(MODEL, row))

    def _live_version(self) -> Generator[Call, None, int | None]:
        """The version behind the ensemble. None if the server has no ensemble."""
        model = yield from self._call("get_model_metadata", {"model_name": MODEL})
        return max(map(int, model.versions), default=None) if model.platform == "ensemble" else None

    def _infer(
        self, model: str, row: bytes, optional: bool = False
    ) -> Generator[Call, None, Answer]:
        tensor = InferInput(protocol.REQUEST, [1, 1], "BYTES")
        tensor.set_data_from_numpy(np.array([[row]], dtype=object))
        # The id lets the server tell a retry from a new call with the same documents.
        arguments = {"model_name": model, "inputs": [tensor], "request_id": uuid4().hex}
        result = yield from self._call("infer", arguments, optional)
        response = protocol.read_response(result.as_numpy(protocol.RESPONSE)[0, 0])
        return Answer(int(result.get_response().model_version), *response)

    def _call(
        self, method: str, arguments: dict[str, Any], optional: bool = False
    ) -> Generator[Call, None, Any]:
        """Call with retries, and return the result. An `optional` model is not waited for.

        A restart is several outages in a row, and each kind has its own count of retries.
        """
        outages: Counter[Outage] = Counter()
        start, pause, time_left = time.monotonic(), 0.0, self.timeout
        while True:
            call = Call(pause, method, arguments | {"client_timeout": time_left})
            yield call
            if not isinstance(error := call.result, InferenceServerException):
                return call.result
            outage = outage_of(error)
            if outage is None or (optional and is_unknown_model(error)):
                raise explain(error, self.address)
            outages[outage] += 1
            pause = _pause(outages[outage])
            if self.timeout is not None:
                time_left = self.timeout - (time.monotonic() - start) - pause
            # A request during which the server went away twice may well be the cause.
            retries = min(self.retries, 1) if outage is Outage.DROPPED else self.retries
            if outages[outage] > retries or (time_left is not None and time_left <= 0):
                raise explain(error, self.address, outages)
            if outages.total() == 1:
                log.warning("The server at %s is not answering. Trying again.", self.address)


def _pause(retry: int) -> float:
    """Seconds before a retry, counted from 1. Spread, so that clients do not return all at once."""
    return min(_FIRST_PAUSE * 2 ** (retry - 1), _LONGEST_PAUSE) * random.uniform(1, 1.25)


def _joined(steps: Steps) -> Steps:
    """The same calls, and then one Answer in place of all the answers."""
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
    """Split documents into requests. A document above `CHUNK_BYTES` goes alone.

    Empty input gives one empty chunk, so that a wrong address or scope is still an error.
    """
    chunk: list[bytes] = []
    size = 0
    for document in documents:
        if chunk and (len(chunk) == CHUNK_DOCUMENTS or size + len(document) > CHUNK_BYTES):
            yield chunk
            chunk, size = [], 0
        chunk.append(document)
        size += len(document)
    yield chunk
