"""Where the stages keep their outputs."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from evcoref.corpora import jsonl
from evcoref.errors import ConfigError
from evcoref.files import write_text
from evcoref.schema.document import Document, Split

SIGNATURES = "signatures.json"
MODEL_CARD = "MODEL_CARD.md"


class Workspace:
    """The paths of one run's outputs, under `root`."""

    def __init__(self, root: Path, source: Path | None) -> None:
        self.root = root
        self.source = source
        """The user's corpus file or folder. None is the format's own: bundled or downloaded."""
        self.corpus = root / "corpus.jsonl"
        self.validation = root / "validation"
        self.has_judge = root / "has_judge.json"
        self.encoder = root / "encoder"
        self.linker = root / "linker"
        self.arguments = root / "arguments.jsonl"
        self.stored_triggers = root / "stored_triggers.jsonl"
        self.pairs = root / "pairs"
        self.judge = root / "judge"
        self.graphs = root / "graphs"
        self.evaluation = root / "evaluation"
        self.report = root / "report"
        self.model = root / "model"

    def in_source(self, name: str) -> Path:
        if self.source is None:
            raise ConfigError(
                "this profile needs your copy of its corpus. Put it in data/, or name its folder: "
                "`make run CORPUS=DIR`, or `corpus` in params.yaml."
            )
        return self.source / name

    def metrics(self, stage: str) -> Path:
        return self.root / "metrics" / f"{stage}.json"


@dataclass(frozen=True)
class Corpus:
    """Documents, which can be taken by split: `corpus["dev"]`."""

    documents: list[Document]

    @classmethod
    def read(cls, file: Path) -> "Corpus":
        return cls(list(jsonl.read([file])))

    def sample(self, size: int | None) -> "Corpus":
        """At most `size` documents of each split, the same ones every time."""
        if size is None:
            return self
        shuffled = Corpus(random.Random(0).sample(self.documents, len(self.documents)))
        return Corpus([d for split in get_args(Split) for d in shuffled[split][:size]])

    def __getitem__(self, split: Split) -> list[Document]:
        return [document for document in self.documents if document.split == split]


def write_json(file: Path, data: Any) -> None:
    write_text(file, json.dumps(data, indent=2) + "\n")


def read_json(file: Path) -> Any:
    return json.loads(file.read_bytes())
