"""Starting Triton, following its log, and starting it again when the live model dies."""

import json
import logging
import re
import subprocess
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO, NoReturn

from evcoref.errors import ServerError
from evcoref.serving.command import MODELS, Settings, arguments
from evcoref.serving.processes import hide_keys, processes_with
from evcoref.serving.protocol import MODEL
from evcoref.serving.repository import live_front, models_of, read_live

log = logging.getLogger(__name__)

_START_SECONDS = 600
_ERROR = re.compile(r"[EF]\d{4} \S+ +\d+ \S+\] (.*)")
_NOISE = re.compile(r"[IW]\d{4} |[+| ]|At:|$|.*(CudaDriverHelper|CUDA driver|no CUDA-capable)")
"""Triton's other lines, its tables, the frames of tracebacks, and that there is no GPU."""


class Server:
    def __init__(
        self,
        keeper: "subprocess.Popen[bytes]",
        lines: IO[str],
        environment: Path,
        repository: Path,
        settings: Settings,
    ) -> None:
        host, metrics_port = settings.host, settings.metrics_port
        self.address = f"{host}:{settings.grpc_port}"
        self.metrics_url = metrics_port and f"http://{host}:{metrics_port}/metrics"
        self._keeper, self._lines, self._settings = keeper, lines, settings
        self._environment, self._repository = environment, repository
        self._unfinished = ""
        self._errors: deque[str] = deque(maxlen=12)

    def start(self) -> None:
        """Start Triton with the live version, in place of any that runs, and wait for it."""
        live = read_live(self._repository)
        models = [] if live is None else [MODEL, *models_of(self._repository, live)]
        command = arguments(self._environment, self._settings, models)
        assert self._keeper.stdin
        with suppress(BrokenPipeError):  # Not as arguments, which every user can read.
            self._keeper.stdin.write(json.dumps(command).encode() + b"\n")
        # By its own log: an answer on the port could be another server's.
        last = "Started Metrics Service" if self.metrics_url else "Started GRPCInferenceService"
        deadline = time.monotonic() + _START_SECONDS
        while not any(last in line for line in self._new_lines()):
            if self._keeper.poll() is not None:
                self._fail("Triton could not start")
            if time.monotonic() > deadline:
                self._fail(f"Triton was not ready after {_START_SECONDS} seconds")
            time.sleep(0.1)
        hide_keys(self._settings.region)

    def wait(self) -> NoReturn:
        """Pass on Triton's errors to the log, and recover if the live model's process dies.

        Raises ServerError if Triton itself ends, or cannot start again.
        """
        while (status := self._keeper.poll()) is None:
            for error in filter(None, map(_error_in, self._new_lines())):
                log.warning("Triton: %s", error)
            # The pause tells a dead model from a dead Triton, whose keeper is about to end.
            died = self._model_died()
            time.sleep(0.5)
            if died and self._model_died() and self._keeper.poll() is None:
                log.warning("The model's process died, perhaps for lack of memory. Restarting.")
                self.start()
                log.info("Ready again.")
        killer = status - 128 if status > 128 else -status
        self._fail(f"Triton ended with {f'signal {killer}' if killer > 0 else f'status {status}'}")

    def _model_died(self) -> bool:
        """Triton would go on calling it ready, and fail its requests."""
        front, instances = live_front(self._repository)
        return len(processes_with(self._settings.region, f"{MODELS}/{front}/")) < instances

    def _new_lines(self) -> list[str]:
        *lines, self._unfinished = (self._unfinished + self._lines.read()).split("\n")
        self._errors.extend(filter(None, map(_error_in, lines)))
        return lines

    def _fail(self, what: str) -> NoReturn:
        self._new_lines()
        errors = "".join(f"\n  {error}" for error in dict.fromkeys(self._errors))
        raise ServerError(f"{what}. Its log says:{errors}" if errors else f"{what}.")


def _error_in(line: str) -> str | None:
    if _NOISE.match(line):
        return None
    error = _ERROR.match(line)
    return error[1].strip('"').split("\\n")[0] if error else line
