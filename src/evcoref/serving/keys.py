"""The key for loading models. Whoever has it can run code in the server."""

import os
import re
import secrets
from pathlib import Path

from evcoref.errors import ConfigError
from evcoref.files import read_text, replacing

VARIABLE = "EVCOREF_SERVER_KEY"
HEADER = "key"
"""The key's gRPC header is `triton-grpc-protocol-` followed by this."""

UNSENDABLE_KEY = "x" * 17_000
"""Guards the calls that nobody may make. Triton can only put a call behind a key, and shows its
keys to `ps`. This one needs no secrecy, for gRPC refuses a call with over 16 kB of headers."""

_FILE = ".key"


def find_key(repository: Path, given: str | None = None) -> str | None:
    """The given key, or the environment's, or the one that the server left in `repository`."""
    key = given or os.environ.get(VARIABLE)
    if not key and os.access(repository / _FILE, os.R_OK):
        key = read_text(repository / _FILE)
    if key and not re.fullmatch(r"[!-~]{16,}", key := key.strip()):
        raise ConfigError(
            f"the server's key needs 16 or more ASCII characters, and no spaces. Set {VARIABLE} "
            "to the output of `openssl rand -hex 32`."
        )
    return key or None


def make_key(repository: Path) -> str:
    """Make a key, and keep it in the repository in a file that only this user can read."""
    key = secrets.token_hex()
    with replacing(repository / _FILE) as file:
        file.touch(0o600)
        file.write_text(key, encoding="ascii")
    return key
