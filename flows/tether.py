"""Child processes that end with this one, even when it is killed outright."""

import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

_GRACE_SECONDS = 10
# The shell leads a new process group, and its input ends when this process does.
_WATCH = f"trap '' TERM; read _; kill -TERM 0; sleep {_GRACE_SECONDS}; kill -KILL 0"


@contextmanager
def tethered(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[str]"]:
    """Leaving the block also ends the command and its descendants, if it still runs."""
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    watch = ["sh", "-c", _WATCH]
    with subprocess.Popen(watch, stdin=subprocess.PIPE, process_group=0, **quiet) as watcher:
        options |= {"encoding": "utf-8", "errors": "replace", "process_group": watcher.pid}
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(watcher.pid, signal.SIGTERM)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_GRACE_SECONDS)
                os.killpg(watcher.pid, signal.SIGKILL)
