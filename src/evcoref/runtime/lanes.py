"""Sharing the cores among calls to a transformer.

Several threads on one call spend part of their time waiting for each other, and for the Python
between two calls. So when there are calls enough, each gets one core: a lane.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from threading import Lock, Thread, get_ident
from typing import Any, TypeVar

Item = TypeVar("Item")
_Call = tuple[Future, Callable[[int], Any], int]

_MAX_LANES = 8
"""One thread of Python cannot feed more, and each takes memory."""


def lane_count(cores: int) -> int:
    return min(cores, _MAX_LANES)


class Lanes:
    """Runs calls in threads, and shares the cores among them.

    The threads that submit calls take turns, so one with many does not hold up another. Each
    thread's own calls start in order.

    No thread outlives its work, so a fork loses none. A `ThreadPoolExecutor` would also refuse all
    work once the program's main thread has ended.
    """

    def __init__(self, cores: int) -> None:
        self.cores, self.count = cores, lane_count(cores)
        self._waiting: dict[int, deque[tuple[Future, Callable[[int], Any]]]] = {}
        """By the thread that submitted them. The first has the next turn."""
        self._running: list[int] = []
        """How many threads each running call uses."""
        self._lock = Lock()

    def submit(self, work: Callable[[int], Item]) -> Future[Item]:
        """`work` is told how many threads it may use."""
        future: Future[Item] = Future()
        with self._lock:
            self._waiting.setdefault(get_ident(), deque()).append((future, work))
            self._fill()
        return future

    def _next(self) -> _Call | None:
        """Take the next waiting call, if there are cores for it."""
        while self._waiting:
            calls = sum(map(len, self._waiting.values())) + len(self._running)
            crowded = 2 * calls > self.count
            threads = 1 if crowded else self.cores
            if sum(self._running) + threads > self.cores or len(self._running) == self.count:
                break
            future, work = self._take_turn()
            if future.set_running_or_notify_cancel():
                self._running.append(threads)
                return future, work, threads
        return None

    def _take_turn(self) -> tuple[Future, Callable[[int], Any]]:
        submitter = next(iter(self._waiting))
        own = self._waiting.pop(submitter)
        if len(own) > 1:
            self._waiting[submitter] = own
        return own.popleft()

    def _fill(self) -> None:
        while call := self._next():
            Thread(target=self._work, args=[call], name="evcoref-lane").start()

    def _work(self, call: _Call | None) -> None:
        while call:
            future, work, threads = call
            try:
                finish = partial(future.set_result, work(threads))
            except BaseException as error:
                finish = partial(future.set_exception, error)
            with self._lock:
                self._running.remove(threads)
                call = self._next()
                self._fill()
            finish()  # Last, so that the caller's next call finds these cores free.


def ahead(items: Iterable[Item], count: int) -> Iterator[Item]:
    """Yield `items`, reading `count` ahead. If reading fails, the earlier items come out first."""
    drawn: deque[Item] = deque()
    try:
        for item in items:
            drawn.append(item)
            if len(drawn) > count:
                yield drawn.popleft()
    except Exception:
        yield from drawn
        raise
    yield from drawn
