"""What is remembered of a model's corpus: hashes and counts, and none of its text."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from evcoref.config import Section
from evcoref.linking.gold import gold_stories, has_chains
from evcoref.schema.document import Document, Mention
from evcoref.validation.tables import plain_text

Histograms = dict[str, dict[str, int]]


class TrainingData(Section):
    seen: tuple[str, ...]
    """A hash of each text that set the model's weights or thresholds: train and dev."""
    labelled: tuple[str, ...]
    """A hash of each train document with its labels."""
    histograms: Histograms

    @classmethod
    def of(cls, corpus: Sequence[Document]) -> "TrainingData":
        train = [document for document in corpus if document.split == "train"]
        return cls(
            seen=tuple(sorted(_text_hash(d) for d in corpus if d.split != "test")),
            labelled=tuple(sorted(map(_label_hash, train))),
            histograms=histograms(train, train),
        )

    def changed(self, documents: Sequence[Document]) -> list[Document]:
        """Those that are new, or were labelled again."""
        known = set(self.labelled)
        return [document for document in documents if _label_hash(document) not in known]

    def unseen(self, documents: Sequence[Document]) -> list[Document]:
        """Leaves out a whole story if the model saw one of its texts, for they share events."""
        seen = set(self.seen)
        stories = ([documents[n] for n in story] for story in gold_stories(documents))
        return [d for story in stories if seen.isdisjoint(map(_text_hash, story)) for d in story]


def histograms(documents: Sequence[Document], corpus: Sequence[Document]) -> Histograms:
    """The mentions of `documents`, counted several ways. `corpus` holds their whole chains."""
    sizes = Counter(m.cluster for d in corpus for m in d.mentions or () if m.cluster is not None)
    counts: dict[str, Counter[str]] = {}
    for document in documents:
        chained, spacing = has_chains(document), _spacing(document)
        for mention in document.mentions or ():
            values = {
                "language": document.language,
                "event type": mention.type,
                "words in the trigger": min(len(mention.text_in(document.text).split()), 3),
                "trigger cuts a word": _cuts_a_word(mention, document.text),
                "words per mention": spacing,
                "corefers": sizes[mention.cluster or ""] > 1 if chained else None,
            }
            for name, value in values.items():
                counts.setdefault(name, Counter())[str(value)] += 1
    return {name: dict(sorted(counted.items())) for name, counted in counts.items()}


def _spacing(document: Document) -> str:
    regions = document.annotated
    texts = (
        [document.text] if regions is None else [document.text[r.start : r.end] for r in regions]
    )
    words = sum(len(text.split()) for text in texts) / max(len(document.mentions or ()), 1)
    return "under 20" if words < 20 else "20 to 80" if words < 80 else "over 80"


def _cuts_a_word(mention: Mention, text: str) -> bool:
    """Offsets that were counted in bytes, or on other line ends, do."""
    edges = (edge for span in mention.spans for edge in (span.start, span.end))
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in edges)


def _text_hash(document: Document) -> str:
    return _hash(plain_text(document.text))


def _label_hash(document: Document) -> str:
    return _hash(document.model_dump_json(include={"text", "mentions"}, exclude_defaults=True))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
