"""Child processes that end with their parent, even when it is killed outright.

Beside each child runs a watcher, which is this module as a program. It reads from a pipe that only
the parent can write to. When the pipe closes, the parent is gone, and the watcher stops the child.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

GRACE_SECONDS = 10
"""How long a child has to end after SIGTERM, before it gets SIGKILL."""


@contextmanager
def tethered(
    command: Sequence[str | Path], scratch: Sequence[Path] = (), **options: Any
) -> Iterator["subprocess.Popen[str]"]:
    """Start `command`. It and its descendants end with the block, or with this process.

    If this process is killed, the watcher also removes its temporary files (see `evcoref.scratch`)
    from the folders in `scratch`. The other `options` are those of `subprocess.Popen`.
    """
    # The watcher leads a new process group, which the child joins. Ctrl-C does not reach them.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *scratch],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        bufsize=0,
        process_group=0,
    ) as watcher:
        assert watcher.stdin
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
            process_group=watcher.pid,
            **options,
        ) as child:
            try:
                watcher.stdin.write(str(child.pid).encode())
                yield child
            finally:
                if child.poll() is None:
                    _ask_to_end(watcher.pid, lambda: child.poll() is None)
                os.killpg(watcher.pid, signal.SIGKILL)


def _ask_to_end(group: int, child_is_running: Callable[[], bool]) -> None:
    """Send SIGTERM to the process group, and give the child time to end."""
    os.killpg(group, signal.SIGTERM)
    deadline = time.monotonic() + GRACE_SECONDS
    while child_is_running() and time.monotonic() < deadline:
        time.sleep(0.05)


def _exists(process: int) -> bool:
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def _watch(scratch: Sequence[str]) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    child = sys.stdin.read()  # It is empty if the parent died before it could write the id.
    try:
        _ask_to_end(os.getpid(), lambda: bool(child) and _exists(int(child)))
        from evcoref.scratch import remove_abandoned  # Late, for most watchers never get here.

        for folder in scratch:
            remove_abandoned(Path(folder))
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    _watch(sys.argv[1:])
