"""A real Triton server, for as long as a `with` block lasts."""

import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from evcoref.errors import ConfigError
from evcoref.serving import keeper
from evcoref.serving.command import MODELS, STOP_SECONDS, Settings, furnish
from evcoref.serving.environment import prepare
from evcoref.serving.keys import find_key, make_key
from evcoref.serving.ports import free_ports, is_loopback
from evcoref.serving.repository import (
    changing,
    check_bundle,
    read_live,
    write_live,
    write_repository,
    write_version,
)
from evcoref.serving.supervisor import Server
from evcoref.serving.tls import Tls

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
_SHARED_BYTES = 250_000_000


@contextmanager
def serve(
    bundle: str | Path | None = None,
    grpc_port: int = 0,
    metrics_port: int | None = None,
    host: str = LOOPBACK,
    *,
    repository: str | Path | None = None,
    key: str | None = None,
    tls: Tls | None = None,
    instances: int | None = None,
) -> Iterator[Server]:
    """Enter when the server is ready, and stop it on leaving. Port 0 is any free port.

    A `repository` lasts, and a `Rollout` with `key` changes its live version. If it has none yet,
    `bundle` becomes version 0. A `bundle` alone is version 1 for as long as the server runs.
    """
    if bundle is None and repository is None:
        raise ConfigError("there is nothing to serve. Give a model, a repository or both.")
    if tls and not tls.certificate:
        raise ConfigError("a server needs a certificate and its private key for TLS. Give both.")
    bundle, repository = (
        Path(p).expanduser().absolute() if p else None for p in (bundle, repository)
    )
    if bundle:
        check_bundle(bundle)
    free_ports(host, grpc_port, metrics_port)  # Mistakes show before a long first setup.
    key = _open_repository(repository, bundle, key, instances) if repository else None
    environment = prepare()
    with TemporaryDirectory(prefix="evcoref-serve-") as name:
        folder = Path(name)
        variables = furnish(folder, environment)
        if repository:
            (folder / MODELS).symlink_to(repository)
        elif bundle:
            write_repository(bundle, folder / MODELS, instances=instances)
        settings = Settings(host, *free_ports(host, grpc_port, metrics_port), tls, key)
        _warn_of(settings)
        log.info("Starting Triton.")
        with (
            (folder / "triton.log").open("ab") as output,
            (folder / "triton.log").open(encoding="utf-8", errors="replace") as lines,
        ):
            kept = [keeper.__file__, str(os.getpid()), str(STOP_SECONDS + 3), settings.region]
            process = subprocess.Popen(
                [sys.executable, "-I", *kept],
                bufsize=0,
                cwd=folder,
                env=variables,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,  # A terminal's signals must not reach the stubs first.
            )
            with process:
                try:
                    server = Server(process, lines, environment, folder / MODELS, settings)
                    server.start()
                    yield server
                finally:
                    process.terminate()
                    process.wait()


def _open_repository(
    repository: Path, first: Path | None, key: str | None, instances: int | None
) -> str:
    """Returns the key for loading models."""
    with changing(repository):
        if (live := read_live(repository)) is not None:
            log.info("Version %d is live in %s.", live, repository)
        elif first:
            write_version(first, repository, 0, None, instances)
            write_live(repository, 0)
        else:
            log.info("No version is live in %s. Calls fail until one is rolled out.", repository)
        return find_key(repository, key) or make_key(repository)


def _warn_of(settings: Settings) -> None:
    if (free := shutil.disk_usage("/dev/shm").free) < _SHARED_BYTES:
        log.warning(
            "/dev/shm has only %d MB free, so large requests may fail. In Docker, give the "
            "container --shm-size=1g.",
            free // 10**6,
        )
    if not settings.tls and not is_loopback(settings.host):
        log.warning("Without TLS, documents and keys cross the network unencrypted.")
