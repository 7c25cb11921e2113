"""Reaching a server over gRPC, and what its failures mean."""

import re
from typing import Any

from tritonclient.utils import InferenceServerException

from evcoref.errors import ConfigError, InputError, ServerError
from evcoref.serving.ports import is_loopback
from evcoref.serving.tls import Tls


class UnknownModel(ServerError):
    """No version is live, or the one asked for is not loaded."""


def connection_options(address: str, tls: Tls | None) -> dict[str, Any]:
    """The arguments of tritonclient's `InferenceServerClient`, blocking or not."""
    parts = re.fullmatch(r"([^/\s]+):(\d{1,5})", address)
    if not parts or not 0 < int(parts[2]) < 2**16:
        raise ConfigError(
            f"server address {address!r} is not HOST:PORT. Write it like 127.0.0.1:8001."
        )
    channel = {
        "grpc.max_receive_message_length": -1,  # The default is 4 MB.
        # gRPC would send even a call to this machine through `http_proxy`.
        "grpc.enable_http_proxy": int(not (is_loopback(parts[1]) or parts[1] == "0.0.0.0")),
        # Or a new client would sit out the pause after another's failure to connect.
        "grpc.use_local_subchannel_pool": 1,
        # The pause would grow to two minutes, long after a server is back.
        "grpc.initial_reconnect_backoff_ms": 200,
        "grpc.max_reconnect_backoff_ms": 1000,
    }
    options: dict[str, Any] = {"url": address, "channel_args": list(channel.items())}
    if tls:
        options["ssl"], options["root_certificates"] = True, tls.ca
        options["certificate_chain"], options["private_key"] = tls.certificate, tls.private_key
    return options


def status_of(error: InferenceServerException) -> str:
    return (error.status() or "").removeprefix("StatusCode.")


def is_unknown_model(error: InferenceServerException) -> bool:
    return status_of(error) != "INVALID_ARGUMENT" and "unknown model" in error.message()


def is_transient(error: InferenceServerException) -> bool:
    """The server is starting, stopping or about to be restarted."""
    if status_of(error) == "INTERNAL":
        return bool(re.search("Stub process .* is not healthy", error.message()))
    return status_of(error) == "UNAVAILABLE" and not is_unknown_model(error)


def explain(error: InferenceServerException, address: str) -> InputError | ServerError:
    server = f"the server at {address}"
    cause = re.sub(r"^in ensemble '\w+', ", "", error.message())
    if is_unknown_model(error):
        return UnknownModel(
            f"{server} does not have the model ({cause}). Check the address, or roll one out."
        )
    match status_of(error):
        case "INVALID_ARGUMENT":
            return InputError(cause)
        case "DEADLINE_EXCEEDED":
            return ServerError(
                f"{server} gave no answer in time. Send fewer documents at a time, or raise the "
                "timeout."
            )
        case "UNAVAILABLE" if "protocol is restricted" in cause:
            return ServerError(
                f"{server} refused the key for loading models. Give both the same key in "
                "EVCOREF_SERVER_KEY. A server without --repository takes none."
            )
        case "UNAVAILABLE":
            return ServerError(
                f"cannot reach {server} ({cause}). Check the address and the TLS options, or start "
                "one with `evcoref serve --model DIR` and wait until it is ready."
            )
        case "UNIMPLEMENTED":
            return ServerError(f"{server} is not Triton ({cause}). Check the address.")
    return ServerError(f"{server} failed: {cause}")
