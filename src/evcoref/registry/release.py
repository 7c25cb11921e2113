"""Moving the live pointer, and a server with it.

A version is tried beside the live one, then the pointer moves, and only then the traffic. The
pointer is the truth: after a kill between the last two steps, `follow` finishes the move.
"""

from typing import TYPE_CHECKING

from evcoref.errors import BundleError, InputError, ServerError
from evcoref.registry.errors import ConflictError, UnavailableError, UnfitError
from evcoref.registry.records import Pointer
from evcoref.registry.registry import Registry
from evcoref.registry.smoke import SmokeTest

if TYPE_CHECKING:
    from evcoref.serving.rollout import Rollout


def release(registry: Registry, old: Pointer, new: Pointer, server: "Rollout | None") -> None:
    """Move the pointer from `old` to `new`, and the server with it.

    After UnfitError or ConflictError, the pointer and the traffic are as they were.
    """
    assert new.live is not None
    try:
        _try_out(registry, new.live, server)
        if server:
            server.note_move(len(new.history))
        registry.move(old, new)
    except (UnfitError, ConflictError) as error:
        if server:
            _withdraw(registry, new.live, server, error)
        if isinstance(error, UnfitError):
            raise UnfitError(f"version {new.live} cannot go live: {error}") from None
        raise
    if server:
        follow(registry, server)


def follow(registry: Registry, server: "Rollout") -> None:
    """Bring the server to the version that the pointer names, even if that moves meanwhile."""
    try:
        while True:
            pointer, replaced = registry.pointer(), server.live()
            wanted = pointer.live
            if wanted is None or wanted == replaced:
                break
            with registry.pulled(wanted) as bundle:
                server.stage(bundle, wanted)
            server.activate(wanted)
            # The one just replaced stays, for clients that are midway through a long input.
            for number in {*range(wanted), *(move.version for move in pointer.history)}:
                if number not in (wanted, replaced, registry.pointer().live):
                    server.discard(number)
        server.clear_move(len(pointer.history))
    except ServerError as error:
        raise UnavailableError(f"the server does not follow the registry: {error}") from None


def is_unfinished_rollback(pointer: Pointer, server: "Rollout") -> bool:
    """Whether the last move is a rollback that has not reached this server, or was killed."""
    if not pointer.history or pointer.history[-1].action != "rollback":
        return False
    return server.noted_move() == len(pointer.history) or server.live() != pointer.live


def _try_out(registry: Registry, number: int, server: "Rollout | None") -> None:
    """Smoke-test a version in this process and, if there is a server, beside its live version."""
    with registry.pulled(number) as bundle:
        smoke = SmokeTest(bundle)
        if server is None:
            return
        try:
            server.stage(bundle, number)
            with server.client(number) as client:
                smoke.run(client)
        except (ServerError, InputError, BundleError) as error:
            raise UnfitError(str(error)) from None


def _withdraw(registry: Registry, number: int, server: "Rollout", cause: Exception) -> None:
    """Discard a version that did not go live. If that fails too, the server is at fault."""
    try:
        if number != registry.pointer().live:
            server.discard(number)
    except ServerError as error:
        raise UnavailableError(" Then ".join(dict.fromkeys([str(cause), str(error)]))) from None
