"""DVC's commands on a project, each in a process of its own: its locks do not hold in threads."""

import json
import logging
import re
import subprocess
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from graphlib import TopologicalSorter
from itertools import dropwhile
from pathlib import Path

import psutil

from evcoref.errors import EvcorefError
from evcoref.locks import locked
from evcoref.registry.errors import UnavailableError
from evcoref.tether import tethered
from stages import dvc_command

log = logging.getLogger(__name__)

_TRANSIENT = re.compile(
    "is busy, it is being blocked|Could not connect to the endpoint|(Connect|Read) timeout on"
)
_PASSWORD = re.compile(r"(?<=://)[^/\s]+@")


class StageError(EvcorefError):
    """A DVC command failed in a way that another try would not mend."""


@contextmanager
def exclusive(project: Path) -> Iterator[None]:
    """Wait for any other flow in this project, and clear what a killed one left."""
    with locked(project / ".dvc/tmp/flows.lock", f"running a flow in {project}"):
        _clear_dead_claims(project / ".dvc/tmp/rwlock")
        yield


def pending_stages(project: Path) -> list[str]:
    """The stages in dependency order, from the first one that is out of date."""
    from dvc.repo import Repo

    stale = json.loads(dvc(project, "status", "--json"))
    with Repo(str(project)) as repo:
        graph = repo.index.graph
        needs = {stage.name: [other.name for other in graph[stage]] for stage in graph}
    names = TopologicalSorter(needs).static_order()
    return list(dropwhile(lambda name: name not in stale, names))


def run_stage(project: Path, name: str) -> None:
    dvc(project, "repro", "--single-item", name)


def dvc(project: Path, *arguments: str) -> str:
    """Run a DVC command, log its output, and return the last line."""
    command, environment = dvc_command("--wait-for-lock", *arguments)
    last: deque[str] = deque(maxlen=40)
    with tethered(
        command, cwd=project, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        for line in filter(None, map(str.rstrip, process.stdout or ())):
            last.append(_PASSWORD.sub("", line))
            log.log(logging.DEBUG if "--json" in arguments else logging.INFO, "%s", last[-1])
        process.wait()
    if process.returncode:
        message = "\n".join([f"`dvc {' '.join(arguments)}` failed:", *last])
        raise (UnavailableError if _TRANSIENT.search(message) else StageError)(message)
    return last[-1] if last else ""


def _clear_dead_claims(file: Path) -> None:
    """Remove DVC's lock file if no running DVC holds it.

    DVC keeps a lock while any process has its holder's id, even a zombie or another program after
    a container's restart. It also cannot read a file that is half written.
    """
    from dvc.lock import make_lock

    with make_lock(f"{file}.lock", wait=True), suppress(FileNotFoundError):
        holders = map(int, re.findall(r'"pid": (\d+)', file.read_text(encoding="utf-8")))
        if not any(map(_is_dvc, holders)):
            file.unlink()


def _is_dvc(pid: int) -> bool:
    try:
        return any(Path(word).name == "dvc" for word in psutil.Process(pid).cmdline())
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
