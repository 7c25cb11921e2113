"""The peak memory of `evcoref resolve` on the worst documents that are within the limits.

python -m benchmarks.memory MODEL
"""

import random
import re
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import python
from evcoref.corpora import SAMPLE, jsonl, read_corpus
from evcoref.errors import InputError
from evcoref.runtime import limits
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Document, Mention

_VERBS = ("attacked", "killed", "arrested", "resigned", "exploded", "voted", "fled", "died")


def prose(size: float) -> Document:
    """The sample's English paragraphs, in a random order."""
    articles = [d.text for d in read_corpus("markup", [SAMPLE]) if d.language == "en"]
    paragraphs = [paragraph for text in articles for paragraph in text.split("\n\n")]
    return _document("\n\n".join(random.Random(0).choices(paragraphs, k=10_000)), size)


def endless_sentence(size: float) -> Document:
    words = re.findall(r"[a-z]+", prose(1).text.lower()) * 2
    return _document(" ".join(words), size)


def dense_events(size: float) -> Document:
    """One sentence in which the model finds nearly as many events as a document may have."""
    count = int(0.95 * size * limits.DOCUMENT_MENTIONS)
    verbs = random.Random(0).choices(_VERBS, k=count)
    return _document(" and ".join(f"the police {verb}" for verb in verbs), size)


def wide_mentions(size: float) -> Document:
    """As many given mentions as a document may have, in one sentence, and as wide as they may be.

    One in fifty is of the greatest width, so that padding the others to it would show.
    """
    document = endless_sentence(size)
    count = int(size * limits.DOCUMENT_MENTIONS)
    mean = limits.ALL_MENTIONS_CHARACTERS // limits.DOCUMENT_MENTIONS
    widths = [limits.MENTION_CHARACTERS, *[(50 * mean - limits.MENTION_CHARACTERS) // 49] * 49]
    step = (len(document.text) - limits.MENTION_CHARACTERS) // count
    mentions = [
        Mention(id=str(n), start=n * step, end=n * step + widths[n % 50]) for n in range(count)
    ]
    return document.replace(mentions=tuple(mentions))


WORST: dict[str, Callable[[float], Document]] = {
    "longest text": prose,
    "one endless sentence": endless_sentence,
    "most detected mentions": dense_events,
    "most and widest given mentions": wide_mentions,
}
"""Each takes a size, which is 1 at the limits."""


def _document(text: str, size: float) -> Document:
    return Document(id="worst", language="en", text=text[: int(size * limits.DOCUMENT_CHARACTERS)])


def largest(make: Callable[[float], Document], resolver: Resolver) -> Document:
    """The largest such document that the model accepts, for tokens can be the nearer limit."""
    size = 1.0
    while True:
        try:
            return resolver.check(make(size))
        except InputError:
            size *= 0.97


def peak_gigabytes(document: Document, model: Path) -> float:
    """In collection scope, which takes more than document scope does."""
    with TemporaryDirectory() as folder:
        jsonl.write(file := Path(folder, "worst.jsonl"), [document])
        cost = python("evcoref", "resolve", file, "--model", model, "--scope", "collection")
    return cost.gigabytes


def main(model: Path) -> None:
    resolver = Resolver.load(model)
    print("| Document | Characters | Peak GB |\n|---|--:|--:|")
    for name, make in WORST.items():
        document = largest(make, resolver)
        peak = peak_gigabytes(document, model)
        print(f"| {name} | {len(document.text):,} | {peak:.2f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
