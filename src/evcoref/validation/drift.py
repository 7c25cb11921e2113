"""How far new annotations lie from those that the live model was trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import PositiveInt

from evcoref.config import Section, Share
from evcoref.schema.document import Document
from evcoref.validation.training_data import TrainingData, histograms


class DriftLimits(Section):
    distance: Share = 0.5
    """The most total variation distance between old and new mentions, on any one measure."""
    lost: Share = 0.2
    """The share by which the train split may shrink, in documents or in mentions."""
    from_mentions: PositiveInt = 200
    """Fewer new mentions than this differ by chance, and are not judged."""


@dataclass(frozen=True)
class Drift:
    measure: str
    value: float
    limit: float | None
    """None where there is too little to judge."""

    @property
    def exceeded(self) -> bool:
        return self.limit is not None and self.value > self.limit


def measure_drift(
    live: TrainingData, corpus: Sequence[Document], limits: DriftLimits
) -> list[Drift]:
    """Only new and changed documents are compared, or a large corpus would hide a bad batch."""
    train = [document for document in corpus if document.split == "train"]
    sizes = {
        "documents": (len(live.labelled), len(train)),
        "mentions": (_total(live.histograms), sum(len(d.mentions or ()) for d in train)),
    }
    drifts = [
        Drift(f"{name} lost", max(before - now, 0) / max(before, 1), limits.lost)
        for name, (before, now) in sizes.items()
    ]
    new = histograms(live.changed(train), train)
    limit = limits.distance if _total(new) >= limits.from_mentions else None
    shared = [name for name in new if name in live.histograms]
    return drifts + [Drift(n, _distance(live.histograms[n], new[n]), limit) for n in shared]


def _total(counted: Mapping[str, Mapping[str, int]]) -> int:
    return sum(next(iter(counted.values()), {}).values())


def _distance(old: Mapping[str, int], new: Mapping[str, int]) -> float:
    """The share of mentions that would have to change for the two to be alike."""
    old_total, new_total = sum(old.values()), sum(new.values())
    return sum(max(count / new_total - old.get(k, 0) / old_total, 0) for k, count in new.items())
