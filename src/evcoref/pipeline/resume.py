"""Running only the stages that an interrupted or failed run left undone."""

import hashlib
import logging
from importlib.metadata import version
from pathlib import Path

from evcoref.config import Params
from evcoref.files import write_text
from evcoref.pipeline.ingest import ingest
from evcoref.pipeline.workspace import Workspace
from evcoref.runtime.bundle.manifest import digest

log = logging.getLogger(__name__)

# The first stage that reads each of these sections. Any other section counts for every stage.
FIRST_READERS = {
    "arguments": "arguments",
    "undersample": "undersample",
    "judge": "train_judge",
    "evaluate": "evaluate",
}


def record_of(work: Workspace) -> Path:
    """A line for each finished stage, with a fingerprint of the corpus and parameters it had."""
    return work.root / "finished.txt"


def resume(params: Params, work: Workspace) -> None:
    ingest(params, work)
    record = record_of(work)
    record.touch()
    # Only now, so that a fault in the corpus is not reported after PyTorch has loaded.
    from evcoref.pipeline.train import STAGES

    earlier, finished = record.read_text().splitlines(keepends=True), list[str]()
    unread, corpus = dict(FIRST_READERS), digest(work.corpus)
    for number, stage in enumerate(STAGES[1:], 2):
        name = stage.__name__
        unread = {section: reader for section, reader in unread.items() if reader != name}
        inputs = version("evcoref") + corpus + params.model_dump_json(exclude=set(unread))
        line = f"{name} {hashlib.sha256(inputs.encode()).hexdigest()}\n"
        title = f"[{number}/{len(STAGES)}] {name}"
        # The last stage's bundle may have been moved away since.
        if line in earlier and stage is not STAGES[-1]:
            log.info("%s: kept from the earlier run", title)
        else:
            log.info("%s", title)
            earlier = []
            write_text(record, "".join(finished))
            stage(params, work)
        finished.append(line)
