"""What TSV and CAS files both hold: a text and layers. Offsets here count code points."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["span", "chain", "relation"]

_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api."
_LINGUISTIC = (
    *(_DKPRO + package for package in ("segmentation.", "lexmorph.", "syntax.")),
    "org.dkpro.core.api.",
)


@dataclass(eq=False)
class Annotation:
    """Compared by identity, because stacked annotations can be alike in every field."""

    layer: str
    start: int
    end: int
    place: str
    features: dict[str, str] = field(default_factory=dict)
    slots: dict[str, list["Slot"]] = field(default_factory=dict)


class Slot(NamedTuple):
    role: str | None
    filler: Annotation


class Relation(NamedTuple):
    source: Annotation
    target: Annotation
    features: dict[str, str]


@dataclass
class Layer:
    """A chain layer has both: its links are annotations, with a relation from each to the next."""

    name: str
    kind: Kind
    features: list[str] = field(default_factory=list)
    slots: list[str] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)


@dataclass
class Sheet:
    """One annotated text."""

    text: str
    sentences: list[tuple[int, int]]
    layers: dict[str, Layer]
    title: str | None = None
    language: str | None = None

    def annotations(self, layer: str | None) -> list[Annotation]:
        found = self.layers[layer].annotations if layer in self.layers else []
        return sorted(found, key=lambda annotation: (annotation.start, annotation.end))


def is_linguistic(layer: str) -> bool:
    """The tools' own layers for tokens, lemmas, syntax and page layout, which hold no events."""
    return layer.startswith(_LINGUISTIC)
