"""The process between evcoref and Triton, which clears up even if evcoref is killed.

    python keeper.py PARENT_ID SECONDS REGION COMMAND...

It runs COMMAND until that ends, the parent is gone or a signal comes. Triton then has SECONDS to
stop. Last go its stubs, the files /dev/shm/REGION*, and the working folder.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def keep(parent: int, seconds: float, region: str, command: Sequence[str]) -> int:
    """Triton's exit status, as a shell gives it."""
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))
    prctl, folder = ctypes.CDLL(None).prctl, Path.cwd()
    prctl(_PR_SET_CHILD_SUBREAPER, 1)  # The stubs of a crashed Triton become ours to wait for.
    triton = subprocess.Popen(
        command, process_group=0, preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    )
    while triton.poll() is None and not signals and os.getppid() == parent:
        time.sleep(0.1)

    triton.terminate()
    with suppress(subprocess.TimeoutExpired):
        triton.wait(seconds)
    with suppress(ProcessLookupError):
        os.killpg(triton.pid, signal.SIGKILL)
    status = triton.wait()
    with suppress(ChildProcessError):
        while True:
            os.wait()
    for file in Path("/dev/shm").glob(f"{region}*"):
        file.unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(keep(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3], sys.argv[4:]))
