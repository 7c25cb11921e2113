"""Starting Triton, following its log, and starting it again when the live model dies."""

import logging
import re
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NoReturn

from evcoref.errors import ServerError
from evcoref.scratch import remove_abandoned, scratch_prefix
from evcoref.serving import crashes
from evcoref.serving.command import MODELS, Settings, link_run_folder, triton_command
from evcoref.serving.control_socket import OWNER_ONLY, SOCKET, is_open
from evcoref.serving.protocol import MODEL
from evcoref.serving.repository import live_front, models_of, read_live
from evcoref.tether import tethered

log = logging.getLogger(__name__)

SHARED_MEMORY = Path("/dev/shm")

_REQUEST_NOTES = "requests"
_START_SECONDS = 600
_ERROR = re.compile(r"[EF]\d{4} \S+ +\d+ \S+\] (.*)")
_NOISE = re.compile(r"[IW]\d{4} |[+| ]|At:|$|.*(CudaDriverHelper|CUDA driver|no CUDA-capable)")
"""Triton's other lines, its tables, the frames of tracebacks, and that there is no GPU."""


class Server:
    """Triton, running in `folder`, which holds its model repository as `models`."""

    def __init__(self, folder: Path, environment: Path, settings: Settings) -> None:
        host, metrics_port = settings.host, settings.metrics_port
        self.address = f"{host}:{settings.grpc_port}"
        self.metrics_url = metrics_port and f"http://{host}:{metrics_port}/metrics"
        self._folder, self._environment, self._settings = folder, environment, settings
        self._repository = folder / MODELS
        self._variables = link_run_folder(folder, environment)
        self._variables[crashes.VARIABLE] = _REQUEST_NOTES
        (folder / _REQUEST_NOTES).mkdir()
        self._running = ExitStack()
        self._unfinished_line = ""
        self._errors: deque[str] = deque(maxlen=12)

    def start(self) -> None:
        """Start Triton with the live version, and wait until it is ready."""
        live = read_live(self._repository)
        models = [] if live is None else [MODEL, *models_of(self._repository, live)]
        enter, log_file = self._running.enter_context, self._folder / "triton.log"
        output = enter(log_file.open("wb"))
        self._log = enter(log_file.open(encoding="utf-8", errors="replace"))
        remove_abandoned(SHARED_MEMORY)
        self._prefix = enter(scratch_prefix(SHARED_MEMORY))
        self._running.callback((self._repository / SOCKET).unlink, missing_ok=True)
        self._triton = enter(
            tethered(
                triton_command(self._environment, self._settings, models, self._prefix),
                scratch=[self._folder.parent, SHARED_MEMORY],
                cwd=self._folder,
                env=self._variables,
                stdout=output,
                stderr=output,
                umask=OWNER_ONLY,
            )
        )
        # Readiness is read from its log: an answer on the port could be another server's.
        last = "Started Metrics Service" if self.metrics_url else "Started GRPCInferenceService"
        self._wait_until(lambda: any(last in line for line in self._new_lines()))
        if self._settings.takes_rollouts:
            self._wait_until(lambda: is_open(self._repository))

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            if self._triton.poll() is not None:
                self._fail("Triton could not start")
            if time.monotonic() > deadline:
                self._fail(f"Triton was not ready after {_START_SECONDS} seconds")
            time.sleep(0.1)

    def close(self) -> None:
        """Stop Triton, and remove its shared memory."""
        self._running.close()

    def wait(self) -> NoReturn:
        """Pass on Triton's errors to the log, and recover if the live model's process dies.

        Raises ServerError if Triton itself ends, or cannot start again.
        """
        while (status := self._triton.poll()) is None:
            for error in filter(None, map(_error_in, self._new_lines())):
                log.warning("Triton: %s", error)
            # Asked twice, for the processes are also too few for a moment during a rollout.
            died = self._model_died()
            time.sleep(0.5)
            if died and self._model_died() and self._triton.poll() is None:
                self._restart()
        self._fail(f"Triton ended with {f'signal {-status}' if status < 0 else f'status {status}'}")

    def _restart(self) -> None:
        log.warning("The model's process died, perhaps for lack of memory. Restarting.")
        survivors = _processes_with(self._prefix)
        self._triton.kill()  # It would wait in vain for the dead model to unload.
        self.close()
        crashes.blame(self._folder / _REQUEST_NOTES, survivors)
        self.start()
        log.info("Ready again.")

    def _model_died(self) -> bool:
        """Count the live model's processes, for Triton goes on calling a dead model ready."""
        front, instances = live_front(self._repository)
        return len(_processes_with(self._prefix, f"{MODELS}/{front}/")) < instances

    def _new_lines(self) -> list[str]:
        *lines, self._unfinished_line = (self._unfinished_line + self._log.read()).split("\n")
        self._errors.extend(filter(None, map(_error_in, lines)))
        return lines

    def _fail(self, what: str) -> NoReturn:
        self._new_lines()
        errors = "".join(f"\n  {error}" for error in dict.fromkeys(self._errors))
        raise ServerError(f"{what}. Its log says:{errors}" if errors else f"{what}.")


def _processes_with(*words: str) -> set[int]:
    """The ids of the processes whose command line has all of `words`. A dead one has none."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command_line = (process / "cmdline").read_bytes()
            if all(word.encode() in command_line for word in words):
                found.add(int(process.name))
    return found


def _error_in(line: str) -> str | None:
    if _NOISE.match(line):
        return None
    error = _ERROR.match(line)
    return error[1].strip('"').split("\\n")[0] if error else line
