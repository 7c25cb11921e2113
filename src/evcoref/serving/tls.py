"""The PEM files of one end of a TLS connection."""

import ssl
from dataclasses import dataclass
from pathlib import Path

from evcoref.errors import ConfigError


@dataclass(frozen=True)
class Tls:
    ca: Path | None = None
    """The authority that signs the other end's certificate. Without it a client trusts the public
    ones, and a server asks its clients for no certificate."""
    certificate: Path | None = None
    private_key: Path | None = None

    def __post_init__(self) -> None:
        """Check the files now, for gRPC would report a bad one as a failure to connect."""
        if (self.certificate is None) != (self.private_key is None):
            raise ConfigError("a TLS certificate and its private key go together. Give both.")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            if self.ca:
                context.load_verify_locations(self.ca)
        except OSError:
            raise ConfigError(f"{self.ca}: not a PEM certificate. Check the path.") from None
        try:
            if self.certificate:
                context.load_cert_chain(self.certificate, self.private_key, password=lambda: b"")
        except OSError:
            raise ConfigError(
                f"{self.certificate} and {self.private_key} are not a PEM certificate and its "
                "private key. Check the paths, and that the key has no passphrase."
            ) from None
