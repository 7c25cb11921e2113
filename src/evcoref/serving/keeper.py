"""The process between evcoref and Triton, which clears up even if evcoref is killed.

    python keeper.py PARENT_ID SECONDS REGION

Each line of standard input is a command as JSON, which takes the place of the one before. When it
ends, the parent is gone or a signal comes, Triton has SECONDS to stop. Last go its stubs, the files
/dev/shm/REGION*, and the working folder.
"""

import ctypes
import json
import os
import select
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def keep(parent: int, seconds: float, region: str) -> int:
    """Triton's exit status, as a shell gives it."""
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))
    prctl, folder = ctypes.CDLL(None).prctl, Path.cwd()
    prctl(_PR_SET_CHILD_SUBREAPER, 1)  # The stubs of a crashed Triton become ours to wait for.
    status, command = 0, sys.stdin.readline()
    while command:
        triton = subprocess.Popen(
            json.loads(command),
            stdin=subprocess.DEVNULL,
            process_group=0,
            preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
        )
        command = ""
        while triton.poll() is None and not signals and os.getppid() == parent:
            if select.select([sys.stdin], [], [], 0.1)[0]:
                command = sys.stdin.readline()
                break
        status = _stop(triton, 0 if command else seconds, region)
    shutil.rmtree(folder, ignore_errors=True)
    return status if status >= 0 else 128 - status


def _stop(triton: "subprocess.Popen[bytes]", seconds: float, region: str) -> int:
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
    return status


if __name__ == "__main__":
    sys.exit(keep(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3]))
