"""Every stage in turn, without DVC, leaving out those that an earlier run has finished."""

import hashlib
import logging
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path

from pydantic_core import to_json

from evcoref.config import Params
from evcoref.files import write_text
from evcoref.pipeline.stages import STAGES, Stage
from evcoref.pipeline.workspace import Workspace
from evcoref.runtime.bundle.manifest import digest

log = logging.getLogger(__name__)


def train(params: Params, work: Workspace) -> None:
    """Run each stage whose parameters or inputs have changed, or whose outputs are missing."""
    finished = _read_record(work)
    for number, stage in enumerate(STAGES, 1):
        title = f"[{number}/{len(STAGES)}] {stage.name}"
        fingerprint = _fingerprint(stage, params, work)
        has_outputs = all((work.root / name).exists() for name in stage.outputs)
        # The first stage always runs: its parameters can name files anywhere.
        if number > 1 and has_outputs and finished.get(stage.name) == fingerprint:
            log.info("%s: kept from the earlier run", title)
            continue
        log.info("%s", title)
        # Struck out first: an interrupted stage may have replaced only some of its outputs.
        if finished.pop(stage.name, None):
            _write_record(work, finished)
        stage.run(params, work)
        finished[stage.name] = fingerprint
        _write_record(work, finished)


def record_of(work: Workspace) -> Path:
    """The file that lists the finished stages, each with the fingerprint of what it read."""
    return work.root / "finished.txt"


def _read_record(work: Workspace) -> dict[str, str]:
    if not record_of(work).exists():
        return {}
    return dict(line.split() for line in record_of(work).read_text().splitlines())


def _write_record(work: Workspace, finished: dict[str, str]) -> None:
    lines = [f"{name} {fingerprint}\n" for name, fingerprint in finished.items()]
    write_text(record_of(work), "".join(lines))


def _fingerprint(stage: Stage, params: Params, work: Workspace) -> str:
    """A hash of evcoref's version, and of the parameters and files that the stage reads."""
    values = [attrgetter(key)(params) for key in stage.params]
    inputs = [
        {name: digest(file) for name, file in _files(work.root / path).items()}
        for path in stage.inputs
    ]
    if stage.reads_source and work.source:
        # By time of change, for a corpus folder can hold far more than the profile reads.
        inputs.append(
            {name: str(file.stat().st_mtime_ns) for name, file in _files(work.source).items()}
        )
    described = to_json([version("evcoref"), values, inputs])
    return hashlib.sha256(described).hexdigest()


def _files(path: Path) -> dict[str, Path]:
    """The file `path`, or each file in the folder `path`, by its relative name."""
    entries = [path, *sorted(path.rglob("*"))]
    return {str(entry.relative_to(path)): entry for entry in entries if entry.is_file()}
