"""Reaching a server over gRPC, and what its failures mean."""

import re
from collections.abc import Collection
from enum import Enum
from typing import Any

from tritonclient.utils import InferenceServerException

from evcoref.errors import ConfigError, InputError, ServerError
from evcoref.serving.ports import is_loopback
from evcoref.serving.tls import Tls


class UnknownModel(ServerError):
    """No version is live, or the one asked for is not loaded."""


class Outage(Enum):
    """A failure after which the same call may succeed."""

    UNREACHABLE = "no connection could be made"
    STOPPING = "the server is shutting down"
    MODEL_DIED = "the model's process died, and a restart follows"
    DROPPED = "the connection broke during the call"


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


def outage_of(error: InferenceServerException) -> Outage | None:
    """The kind of outage that `error` shows. None if the same call would fail again."""
    status, message = status_of(error), error.message()
    if status == "INTERNAL":
        return Outage.MODEL_DIED if re.search("Stub process .* is not healthy", message) else None
    if is_unknown_model(error):
        # A stopping server unloads its models first. One that it never had "is not found".
        was_loaded = re.search("no available versions|not at ready state", message)
        return Outage.STOPPING if was_loaded else None
    if status == "CANCELLED":
        return None if "Channel closed" in message else Outage.STOPPING
    if status != "UNAVAILABLE":
        return None
    if re.search("is stopping|not ready|Cancelling all calls", message):
        return Outage.STOPPING
    if re.match("Stream removed|Socket closed|recvmsg|Connection reset", message):
        return Outage.DROPPED
    return Outage.UNREACHABLE


def explain(
    error: InferenceServerException, address: str, outages: Collection[Outage] = ()
) -> InputError | ServerError:
    """The error for the user. `outages` are those that the call met in all its tries."""
    server = f"the server at {address}"
    cause = re.sub(r"^in ensemble '\w+', |\[request id: \S+\] ", "", error.message())
    if Outage.MODEL_DIED in outages or Outage.DROPPED in outages:
        return ServerError(
            f"{server} went down during the request ({cause}). See its log. If it ran out of "
            "memory, send fewer or shorter documents, or give it more."
        )
    if Outage.STOPPING in outages and not is_unknown_model(error):
        return ServerError(f"{server} is stopping or has stopped ({cause}). Start it again.")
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
                "EVCOREF_SERVER_KEY, or give neither one. A server without --repository takes none."
            )
        case "UNAVAILABLE":
            return ServerError(
                f"cannot reach {server} ({cause}). Check the address and the TLS options, or start "
                "one with `evcoref serve --model DIR` and wait until it is ready."
            )
        case "UNIMPLEMENTED":
            return ServerError(f"{server} is not Triton ({cause}). Check the address.")
    return ServerError(f"{server} failed: {cause}")
