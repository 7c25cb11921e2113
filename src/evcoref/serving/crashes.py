"""Keeping a request that killed the model's process from killing it again.

The model keeps an empty file for each request that it is working on. After a crash, the supervisor
blames the largest of the dead process's requests. When that request's client sends it again, it is
refused. All other requests are answered when they are sent again.
"""

import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

VARIABLE = "EVCOREF_REQUEST_NOTES"
"""Names the folder for those files. It is not set in a Triton that has no supervisor."""


class FatalRequest(Exception):
    """The model's process died while it worked on this request."""


@contextmanager
def noted(request_id: str, rows: Sequence[bytes]) -> Iterator[None]:
    """Note that this process is working on a request. Raises FatalRequest if it was blamed."""
    if VARIABLE not in os.environ:
        yield
        return
    folder, digest = Path(os.environ[VARIABLE]), hashlib.sha256(request_id.encode())
    for row in rows:
        digest.update(row)
    with suppress(FileNotFoundError):
        (folder / f"{digest.hexdigest()}.blamed").unlink()
        raise FatalRequest(
            "the model's process died while it worked on this request, perhaps for lack of memory. "
            "It was not tried again. Send fewer or shorter documents, or give the server more "
            "memory."
        )
    note = folder / f"{os.getpid()}-{sum(map(len, rows))}-{digest.hexdigest()}.running"
    with suppress(OSError):  # A full disk is no reason to refuse the request.
        note.touch()
    try:
        yield
    finally:
        note.unlink(missing_ok=True)


def blame(folder: Path, survivors: Collection[int]) -> None:
    """Blame the largest request of the processes that are not among the ids in `survivors`."""
    suspects = []
    for note in list(folder.glob("*.running")):
        process, size, digest = note.stem.split("-")
        if int(process) not in survivors:
            suspects.append((int(size), digest))
        note.unlink()
    if suspects:
        _, digest = max(suspects)
        (folder / f"{digest}.blamed").touch()
