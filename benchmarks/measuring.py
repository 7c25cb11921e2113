"""The time of a call, and the time and memory of a command."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

# A child's peak memory starts at its parent's, so a small process stands between.
_WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024e-9)
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    """The most that the process held."""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(
    ways: Sequence[Callable[[], object]], before: Callable[[], object] = tuple, rounds: int = 3
) -> list[float]:
    """The median seconds of each way. A change in the machine's load falls on them all."""
    times: list[list[float]] = [[] for _ in ways]
    for _ in range(rounds):
        for way, own in zip(ways, times, strict=True):
            before()
            own.append(seconds(way))
    return list(map(median, times))


def python(*arguments: object, folder: Path | None = None) -> Cost:
    """Run `python -m ...` in a new process, without its output."""
    command = [sys.executable, "-c", _WATCH, sys.executable, "-m", *map(str, arguments)]
    return Cost(*map(float, subprocess.check_output(command, cwd=folder).split()))
