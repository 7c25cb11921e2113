"""`Resolver`'s interface over gRPC, blocking and for asyncio."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any, Self

import tritonclient.grpc
import tritonclient.grpc.aio
from tritonclient.utils import InferenceServerException

from evcoref.errors import ConfigError, OnError
from evcoref.schema.document import Document, Scope
from evcoref.serving.connection import connection_options
from evcoref.serving.exchange import Answer, Exchange, Steps
from evcoref.serving.tls import Tls

Inputs = str | Document | Iterable[Any]


class _BaseClient:
    _connect: Any

    def __init__(
        self,
        address: str,
        timeout: float | None = 600,
        *,
        retries: int = 6,
        tls: Tls | None = None,
        version: int | None = None,
    ) -> None:
        """`address` is HOST:PORT. `timeout` is in seconds, for each request with its `retries`.

        Calls go to the live version, unless `version` names one that is staged.
        """
        if retries < 0 or (timeout is not None and not timeout > 0):
            raise ConfigError("the timeout must be above 0, and retries 0 or more.")
        self._exchange = Exchange(address, timeout, retries, version)
        self._triton = self._connect(**connection_options(address, tls))


class Client(_BaseClient):
    """A blocking client. Threads may share one."""

    _connect = tritonclient.grpc.InferenceServerClient

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._triton.close()

    def resolve(
        self,
        texts_or_documents: Inputs,
        scope: Scope = "document",
        *,
        threshold: float | None = None,
        on_error: OnError | None = None,
    ) -> list[Document]:
        """The documents in their given order, with a `cluster` on each mention.

        With `scope="collection"` chains also run between documents. A document at fault refuses
        them all, unless there is `on_error`: that gets the error, and the document is left out.

        A higher `threshold`, from 0 to 1, makes fewer and surer links. The default is the model's.
        """
        answer = self.answer(texts_or_documents, scope, threshold=threshold, on_error=on_error)
        return answer.documents

    def answer(
        self,
        texts_or_documents: Inputs,
        scope: Scope = "document",
        *,
        threshold: float | None = None,
        on_error: OnError | None = None,
    ) -> Answer:
        """`resolve`, with the version that answered."""
        exchange = self._exchange.with_threshold(threshold)
        return next(self._run(exchange.whole(texts_or_documents, scope, on_error)))

    def stream(
        self,
        documents: Iterable[Document],
        scope: Scope,
        *,
        threshold: float | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Document]:
        """`resolve` for parsed documents with distinct ids. In document scope it holds one chunk
        at a time. A collection is one request."""
        exchange = self._exchange.with_threshold(threshold)
        for answer in self._run(exchange.parts(documents, scope, on_error)):
            yield from answer.documents

    def _run(self, steps: Steps) -> Iterator[Answer]:
        for step in steps:
            if isinstance(step, Answer):
                yield step
                continue
            time.sleep(step.pause)
            try:
                step.result = getattr(self._triton, step.method)(**step.arguments)
            except InferenceServerException as error:
                step.result = error


class AsyncClient(_BaseClient):
    """`Client` for asyncio. Make it inside the loop that will use it."""

    _connect = tritonclient.grpc.aio.InferenceServerClient

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._triton.close()

    async def resolve(
        self,
        texts_or_documents: Inputs,
        scope: Scope = "document",
        *,
        threshold: float | None = None,
        on_error: OnError | None = None,
    ) -> list[Document]:
        answer = self.answer(texts_or_documents, scope, threshold=threshold, on_error=on_error)
        return (await answer).documents

    async def answer(
        self,
        texts_or_documents: Inputs,
        scope: Scope = "document",
        *,
        threshold: float | None = None,
        on_error: OnError | None = None,
    ) -> Answer:
        exchange = self._exchange.with_threshold(threshold)
        (answer,) = [
            a async for a in self._run(exchange.whole(texts_or_documents, scope, on_error))
        ]
        return answer

    async def stream(
        self,
        documents: Iterable[Document],
        scope: Scope,
        *,
        threshold: float | None = None,
        on_error: OnError | None = None,
    ) -> AsyncIterator[Document]:
        exchange = self._exchange.with_threshold(threshold)
        async for answer in self._run(exchange.parts(documents, scope, on_error)):
            for document in answer.documents:
                yield document

    async def _run(self, steps: Steps) -> AsyncIterator[Answer]:
        for step in steps:
            if isinstance(step, Answer):
                yield step
                continue
            await asyncio.sleep(step.pause)
            try:
                step.result = await getattr(self._triton, step.method)(**step.arguments)
            except InferenceServerException as error:
                step.result = error
