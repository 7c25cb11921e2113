"""The registry's failures, told apart by what the caller should do next."""

from evcoref.errors import EvcorefError


class RegistryError(EvcorefError):
    """A registry, or another folder or bucket, cannot do what was asked."""


class UnavailableError(RegistryError):
    """A store or server did not answer. The same call may succeed later."""


class ConflictError(RegistryError):
    """Someone else moved the live pointer first."""


class UnfitError(RegistryError):
    """A version does not load, or fails its smoke test."""
