"""The Unix socket in a server's repository, on which Triton takes orders to load models.

Only the server's own user can open it, so it needs no key. Triton's one gRPC address is taken, so
this is its HTTP endpoint.
"""

import http.client
import json
import os
import socket
from contextlib import closing
from pathlib import Path
from typing import Any

from evcoref.errors import ConfigError

SOCKET = ".control"
OWNER_ONLY = 0o077
"""The umask under which Triton must make the socket."""


class Refused(Exception):
    """Triton answered with an error."""


class Unreachable(Exception):
    """The socket cannot be opened, or broke during a call. The message is the system's."""


def post(repository: Path, path: str, timeout: float) -> Any:
    """Call `/v2/repository/PATH`, and return the answer's JSON."""
    with closing(http.client.HTTPConnection("localhost")) as connection:
        connection.sock = socket.socket(socket.AF_UNIX)
        connection.sock.settimeout(timeout)
        try:
            _connect(connection.sock, repository)
            connection.request("POST", f"/v2/repository/{path}")
            response = connection.getresponse()
            answer = json.loads(response.read() or "null")
        except OSError as error:
            raise Unreachable(error.strerror or str(error)) from None
    if response.status != http.client.OK:
        raise Refused(answer["error"])
    return answer


def is_open(repository: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        try:
            _connect(probe, repository)
        except OSError:
            return False
    return True


def make_room(repository: Path) -> None:
    """Remove the socket that an earlier server left, for Triton cannot listen on a used name."""
    if is_open(repository):
        raise ConfigError(
            f"another server is reading {repository}. Stop it, or give this one its own "
            "--repository."
        )
    (repository / SOCKET).unlink(missing_ok=True)


def _connect(client: socket.socket, repository: Path) -> None:
    # By way of a descriptor, because a socket's path may have only 107 bytes.
    folder = os.open(repository, os.O_RDONLY)
    try:
        client.connect(f"/proc/self/fd/{folder}/{SOCKET}")
    finally:
        os.close(folder)
