"""A real Triton server, for as long as a `with` block lasts."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from evcoref.errors import ConfigError
from evcoref.scratch import temporary_folder
from evcoref.serving.command import MODELS, Settings
from evcoref.serving.control_socket import make_room
from evcoref.serving.environment import prepare
from evcoref.serving.keys import find_key
from evcoref.serving.ports import free_ports, is_loopback
from evcoref.serving.repository import (
    changing,
    check_bundle,
    read_live,
    set_instances,
    write_live,
    write_repository,
    write_version,
)
from evcoref.serving.supervisor import SHARED_MEMORY, Server
from evcoref.serving.tls import Tls

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
_MIN_SHARED_BYTES = 250_000_000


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

    A `repository` lasts, and a `Rollout` changes its live version. If it has none yet, `bundle`
    becomes version 0. A `bundle` alone is version 1 for as long as the server runs. Only a rollout
    from another machine or user needs a `key`.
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
    key = find_key(key) if repository else None
    if repository:
        _open_repository(repository, bundle, instances)
    environment = prepare()
    with temporary_folder() as folder:
        if repository:
            (folder / MODELS).symlink_to(repository)
        elif bundle:
            write_repository(bundle, folder / MODELS, instances=instances)
        ports = free_ports(host, grpc_port, metrics_port)
        settings = Settings(host, *ports, tls, takes_rollouts=bool(repository), key=key)
        _warn_about(settings)
        log.info("Starting Triton.")
        with closing(Server(folder, environment, settings)) as server:
            server.start()
            yield server


def _open_repository(repository: Path, first: Path | None, instances: int | None) -> None:
    """Make the repository ready for a server to start on."""
    with changing(repository):
        make_room(repository)
        set_instances(repository, instances)
        if (live := read_live(repository)) is not None:
            log.info("Version %d is live in %s.", live, repository)
        elif first:
            write_version(first, repository, 0, None, instances)
            write_live(repository, 0)
        else:
            log.info("No version is live in %s. Calls fail until one is rolled out.", repository)


def _warn_about(settings: Settings) -> None:
    if (free := shutil.disk_usage(SHARED_MEMORY).free) < _MIN_SHARED_BYTES:
        log.warning(
            "/dev/shm has only %d MB free, so large requests may fail. In Docker, give the "
            "container --shm-size=1g.",
            free // 10**6,
        )
    if settings.key:
        log.warning(
            "Triton shows its key for loading models to `ps`. If others log in on this machine, "
            "mount /proc with hidepid, or set no key: rollouts by this user need none."
        )
    if not settings.tls and not is_loopback(settings.host):
        log.warning("Without TLS, documents and keys cross the network unencrypted.")
