"""The data stages on a corpus, and on ten times as much. Each runs in a process of its own."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Cost, python
from evcoref.config import IngestParams, Params, Source
from evcoref.corpora import jsonl
from evcoref.pipeline.workspace import Corpus, Workspace
from evcoref.schema.document import Document


def costs(work: Workspace) -> dict[str, list[Cost]]:
    documents, found = Corpus.read(work.corpus).documents, defaultdict(list)
    for times in (1, 10):
        with TemporaryDirectory() as name:
            own = Workspace(Path(name), None)
            own.encoder.symlink_to(work.encoder.resolve())
            jsonl.write(own.root / "given.jsonl", _copies(documents, times))
            for stage in ("ingest", "validate", "undersample"):
                found[stage].append(python(__name__, stage, own.root))
            found["score"].append(python("evcoref", "score", own.corpus, own.corpus))
    return found


def _copies(documents: Sequence[Document], times: int) -> Iterator[Document]:
    for n in range(times):
        for d in documents:
            own = (m.replace(cluster=m.cluster and f"{m.cluster}/{n}") for m in d.mentions or ())
            yield d.replace(id=f"{d.id}/{n}", text=f"{d.text}\n{n}", mentions=tuple(own))


def _run(stage: str, root: Path) -> None:
    params = Params(ingest=IngestParams(sources=(Source(format="jsonl"),)))
    function = getattr(import_module(f"evcoref.pipeline.{stage}"), stage)
    function(params, Workspace(root, root / "given.jsonl"))


if __name__ == "__main__":
    _run(sys.argv[1], Path(sys.argv[2]))
