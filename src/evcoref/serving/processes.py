"""One server's processes, known by the name of its shared memory on their command lines."""

import logging
import re
from contextlib import suppress
from pathlib import Path

from evcoref.serving.command import RESTRICTED

log = logging.getLogger(__name__)

_ARGUMENTS_START = 45
"""Of the fields after the name in /proc/PID/stat; see proc(5)."""


def processes_with(*words: str) -> list[Path]:
    """Folders in /proc. A process that has died has no command line."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            line = (process / "cmdline").read_bytes()
            if all(word.encode() in line for word in words):
                found.append(process)
    return found


def hide_keys(region: str) -> None:
    """Triton takes keys only as arguments, which every user can read. It has copied them by now,
    so the arguments can be overwritten, as database clients do with their own."""
    keys = re.compile(RESTRICTED.encode() + rb"[^=]+=([^\0]+)")
    for triton in processes_with(region, RESTRICTED):
        try:
            start = int(
                (triton / "stat").read_bytes().rpartition(b")")[2].split()[_ARGUMENTS_START]
            )
            with (triton / "mem").open("r+b", buffering=0) as memory:
                for key in keys.finditer((triton / "cmdline").read_bytes()):
                    memory.seek(start + key.start(1))
                    memory.write(b"*" * len(key[1]))
        except OSError:
            log.warning("Other users of this machine can read the server's key with `ps`.")
