"""The optional key for loading models over gRPC. Whoever has it can run code in the server."""

import os
import re

from evcoref.errors import ConfigError

VARIABLE = "EVCOREF_SERVER_KEY"
HEADER = "key"
"""The key's gRPC header is `triton-grpc-protocol-` followed by this."""

UNSENDABLE_KEY = "x" * 17_000
"""Guards the calls that nobody may make. Triton can only put a call behind a key, and shows its
keys to `ps`. This one needs no secrecy, for gRPC refuses a call with over 16 kB of headers."""


def find_key(given: str | None = None) -> str | None:
    """The given key, or else the environment's."""
    key = given or os.environ.get(VARIABLE)
    if key and not re.fullmatch(r"[!-~]{16,}", key := key.strip()):
        raise ConfigError(
            f"the server's key needs 16 or more ASCII characters, and no spaces. Set {VARIABLE} "
            "to the output of `openssl rand -hex 32`."
        )
    return key or None
