"""The options that say how to reach a server, for every command that does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from evcoref.serving.client import Client
    from evcoref.serving.tls import Tls

Command = Callable[..., Any]


@dataclass(frozen=True)
class Connection:
    timeout: float
    retries: int
    tls: "Tls | None"

    def client(self, address: str) -> "Client":
        from evcoref.serving.client import Client

        return Client(address, self.timeout, retries=self.retries, tls=self.tls)


def pem_option(name: str, text: str, variable: str | None = None) -> Callable[[Command], Command]:
    file = click.Path(exists=True, dir_okay=False, path_type=Path)
    return click.option(name, type=file, envvar=variable, show_envvar=True, help=text)


def connection_options(command: Command) -> Command:
    """Adds the options, and passes them to `command` as one argument, `connection`."""

    @click.option(
        "--timeout",
        metavar="SECONDS",
        type=click.FloatRange(0, min_open=True),
        default=600,
        show_default=True,
        help="For each request to the server.",
    )
    @click.option(
        "--retries",
        metavar="N",
        type=click.IntRange(0),
        default=6,
        show_default=True,
        help="While the server is unreachable.",
    )
    @tls_options
    @wraps(command)
    def connected(timeout: float, retries: int, tls: "Tls | None", **others: Any) -> Any:
        return command(connection=Connection(timeout, retries, tls), **others)

    return connected


def tls_options(command: Command) -> Command:
    """Adds a client's TLS options, and passes them to `command` as one argument, `tls`."""

    @click.option("--tls", is_flag=True, help="Use TLS. Each --tls-* option implies it.")
    @pem_option("--tls-ca", "Trust this authority, not the public ones.", "EVCOREF_TLS_CA")
    @pem_option("--tls-cert", "This client's certificate, for mutual TLS.", "EVCOREF_TLS_CERT")
    @pem_option("--tls-key", "Its private key.", "EVCOREF_TLS_KEY")
    @wraps(command)
    def secured(tls: bool, **others: Any) -> Any:
        from evcoref.serving.tls import Tls

        files = [others.pop(name) for name in ("tls_ca", "tls_cert", "tls_key")]
        return command(tls=Tls(*files) if tls or any(files) else None, **others)

    return secured
