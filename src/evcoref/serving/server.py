"""A real Triton server for one bundle, for as long as a `with` block lasts."""

import errno
import logging
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NoReturn

from evcoref.errors import ServerError
from evcoref.serving import keeper
from evcoref.serving.command import MODELS, STOP_SECONDS, arguments, furnish
from evcoref.serving.environment import prepare
from evcoref.serving.repository import check_bundle, write_repository

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
_START_SECONDS = 600
_SHARED_BYTES = 250_000_000
_ERROR = re.compile(r"[EF]\d{4} \S+ +\d+ \S+\] (.*)")
_NOISE = re.compile(r"[IW]\d{4} |[+| ]|At:|$|.*CudaDriverHelper")
"""Triton's other lines, its tables, the frames of tracebacks, and that there is no GPU."""


@contextmanager
def serve(
    bundle: str | Path, grpc_port: int = 0, metrics_port: int | None = None, host: str = LOOPBACK
) -> Iterator["Server"]:
    """Enter when the server is ready, and stop it on leaving. Port 0 is any free port."""
    bundle = Path(bundle).expanduser()
    check_bundle(bundle)
    _free_ports(host, grpc_port, metrics_port)  # Mistakes show before a long first setup.
    environment = prepare()
    with TemporaryDirectory(prefix="evcoref-serve-") as name:
        folder, region = Path(name), f"evcoref_{secrets.token_hex(8)}_"
        variables = furnish(folder, environment)
        write_repository(bundle, folder / MODELS)
        grpc_port, metrics_port = _free_ports(host, grpc_port, metrics_port)
        triton = arguments(environment, socket.gethostbyname(host), grpc_port, metrics_port, region)
        kept = [keeper.__file__, str(os.getpid()), str(STOP_SECONDS + 3), region, *triton]
        if (free := shutil.disk_usage("/dev/shm").free) < _SHARED_BYTES:
            log.warning(
                "/dev/shm has only %d MB free, so long documents may fail. In Docker, give the "
                "container --shm-size=1g.",
                free // 10**6,
            )
        log.info("Starting Triton.")
        with (
            (folder / "triton.log").open("ab") as output,
            (folder / "triton.log").open(encoding="utf-8", errors="replace") as lines,
        ):
            process = subprocess.Popen(
                [sys.executable, "-I", *kept],
                cwd=folder,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # A terminal's signals must not reach the stubs first.
            )
            try:
                server = Server(process, lines, region, host, grpc_port, metrics_port)
                server.wait_until_ready()
                yield server
            finally:
                process.terminate()
                process.wait()


class Server:
    def __init__(
        self,
        process: "subprocess.Popen[bytes]",
        lines: IO[str],
        region: str,
        host: str,
        grpc_port: int,
        metrics_port: int | None,
    ) -> None:
        self.address = f"{host}:{grpc_port}"
        self.metrics_url = metrics_port and f"http://{host}:{metrics_port}/metrics"
        self._process, self._lines, self._region = process, lines, region
        self._members: list[Path] = []
        self._unfinished = ""
        self._errors: deque[str] = deque(maxlen=12)

    def wait_until_ready(self) -> None:
        """By its own log: an answer on the port could be another server's."""
        last = "Started Metrics Service" if self.metrics_url else "Started GRPCInferenceService"
        deadline = time.monotonic() + _START_SECONDS
        while not any(last in line for line in self._new_lines()):
            if self._process.poll() is not None:
                self._fail("Triton could not start")
            if time.monotonic() > deadline:
                self._fail(f"Triton was not ready after {_START_SECONDS} seconds")
            time.sleep(0.1)
        self._members = [p for p in Path("/proc").glob("[0-9]*") if _runs_in(self._region, p)]

    def wait(self) -> NoReturn:
        """Pass on Triton's errors to the log, and raise ServerError when it no longer works."""
        # Triton goes on calling itself ready when a model's process has died.
        while self._process.poll() is None and all(
            _runs_in(self._region, p) for p in self._members
        ):
            for error in filter(None, map(_error_in, self._new_lines())):
                log.warning("Triton: %s", error)
            time.sleep(0.5)
        with suppress(subprocess.TimeoutExpired):
            self._fail(f"Triton ended with {_describe(self._process.wait(STOP_SECONDS))}")
        self._fail("one of Triton's models died, perhaps for lack of memory")

    def _new_lines(self) -> list[str]:
        *lines, self._unfinished = (self._unfinished + self._lines.read()).split("\n")
        self._errors.extend(filter(None, map(_error_in, lines)))
        return lines

    def _fail(self, what: str) -> NoReturn:
        self._new_lines()
        errors = "".join(f"\n  {error}" for error in dict.fromkeys(self._errors))
        raise ServerError(f"{what}. Its log says:{errors}" if errors else f"{what}.")


def _runs_in(region: str, process: Path) -> bool:
    """The keeper, Triton and each stub have the region on their command line, while they live."""
    try:
        return region.encode() in (process / "cmdline").read_bytes()
    except OSError:
        return False


def _error_in(line: str) -> str | None:
    if _NOISE.match(line):
        return None
    error = _ERROR.match(line)
    return error[1].strip('"').split("\\n")[0] if error else line


def _describe(status: int) -> str:
    killer = status - 128 if status > 128 else -status
    return f"signal {killer}" if killer > 0 else f"status {status}"


def _free_ports(host: str, grpc_port: int, metrics_port: int | None) -> tuple[int, int | None]:
    """Bound without SO_REUSEPORT, under which two gRPC servers would share a port unnoticed."""
    with ExitStack() as held:

        def bind(port: int, option: str) -> int:
            try:
                return held.enter_context(socket.create_server((host, port))).getsockname()[1]
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    remedy = f"Stop the program that has it, or choose another {option}."
                    raise ServerError(f"port {port} of {host} is in use. {remedy}") from None
                cause = str(error.strerror).partition(" (while")[0]
                raise ServerError(
                    f"cannot listen on {host}:{port}: {cause}. Give an IPv4 address of this "
                    f"machine as --host, and a {option} above 1023."
                ) from None

        grpc_port = bind(grpc_port, "--grpc-port")
        return grpc_port, None if metrics_port is None else bind(metrics_port, "--metrics-port")
