"""Checking that ports are free, before Triton starts."""

import errno
import re
import socket
from contextlib import ExitStack

from evcoref.errors import ServerError


def free_ports(host: str, grpc_port: int, metrics_port: int | None) -> tuple[int, int | None]:
    """The two ports, with a free one in place of 0. Raises ServerError if one is in use.

    They are tried without SO_REUSEPORT, under which two gRPC servers would share a port unnoticed.
    """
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


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|\[::1\]", host))
