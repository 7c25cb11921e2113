"""Collections of growing size: `python -m benchmarks.collection MODEL CORPUS.jsonl`.

No labelled corpus is large enough, so the test split stands among articles that are made from the
other splits. Each collection goes through `evcoref resolve --scope collection`. Of a corpus with
several sources only the first is used, for no links are labelled between two.
"""

import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.measuring import python
from evcoref.corpora import jsonl
from evcoref.evaluation.comparison import markdown_table
from evcoref.linking.gold import by_source, gold_stories
from evcoref.metrics.documents import score_documents
from evcoref.pipeline.workspace import Corpus
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.schema.document import Document
from evcoref.text.words import Idf, lemma

_WORD = re.compile(r"[A-Za-z]+")
_COMMON = 20
"""A word in this many training documents belongs to no one story."""


def many_stories(documents: Sequence[Document], idf: Idf) -> Iterator[Document]:
    """The articles again and again, each time with their rarer words swapped for other ones."""
    by_length = defaultdict(list)  # A word of the same length keeps the offsets.
    for word in sorted({w.lower() for d in documents for w in _WORD.findall(d.text)}):
        if idf.frequency.get(lemma(word, "en"), 0) < _COMMON:
            by_length[len(word)].append(word)
    for rng in map(random.Random, count()):
        swaps = {
            a: b
            for own in by_length.values()
            for a, b in zip(own, rng.sample(own, len(own)), strict=True)
        }
        for document in documents:
            kept = {at for m in document.mentions or () for at in range(m.start, m.end)}
            text = list(document.text)
            for found in _WORD.finditer(document.text):
                if found.start() not in kept and (other := swaps.get(found[0].lower())):
                    text[found.start() : found.end()] = (
                        other if found[0].islower() else other.title()
                    )
            # The title would still name the original story.
            yield document.replace(text="".join(text), title=None)


def one_story(documents: Sequence[Document], idf: Idf) -> Iterator[Document]:
    """The worst case: the largest story again and again, each copy with other typing errors."""
    rng = random.Random(0)
    story = [documents[n] for n in max(gold_stories(documents), key=len)]
    while True:
        for document in story:
            text = list(document.text)
            for word in _WORD.finditer(document.text):
                if rng.random() < 0.05:
                    text[word.end() - 1] = rng.choice(string.ascii_lowercase)
            yield document.replace(text="".join(text))


def filled(test: Sequence[Document], others: Iterator[Document], size: int) -> Iterator[Document]:
    yield from test
    mentions = sum(len(document.mentions or ()) for document in test)
    for number, document in enumerate(others):
        if mentions >= size:
            return
        mentions += len(document.mentions or ())
        own = tuple(mention.replace(trigger=None) for mention in document.mentions or ())
        yield document.replace(id=f"other {number}", mentions=own)


@click.command()
@click.argument("model", type=Path)
@click.argument("corpus", type=Path)
@click.option("--size", "sizes", multiple=True, default=(10_000, 100_000), help="In mentions.")
def main(model: Path, corpus: Path, sizes: tuple[int, ...]) -> None:
    first_source, *_ = by_source(Corpus.read(corpus).documents).values()
    splits, idf = Corpus(first_source), EncoderParts.load(model / "encoder").idf
    test, rest = splits["test"], splits["train"] + splits["dev"]
    ids = {document.id for document in test}
    runs = [("Nothing", iter(test), 0)]
    for name, make in (("Many stories", many_stories), ("One story", one_story)):
        runs += [(name, make(rest, idf), size) for size in sizes]
    lines = [["Around the test split", "Articles", "Mentions", "Seconds", "GB", "Test CoNLL F1"]]
    for name, others, size in runs:
        with TemporaryDirectory() as folder:
            given, out = Path(folder, "given.jsonl"), Path(folder, "out.jsonl")
            jsonl.write(given, filled(test, others, size))
            options = "--model", model, "--scope", "collection", "--out", out
            cost = python("evcoref", "resolve", given, *options)
            counts = [len(document.mentions or ()) for document in jsonl.read([out])]
            found = [document for document in jsonl.read([out]) if document.id in ids]
        conll = score_documents(test, found, scope="collection").conll
        figures = f"{len(counts):,} {sum(counts):,} {cost.seconds:.0f} {cost.gigabytes:.2f}"
        lines.append([name, *figures.split(), f"{conll:.1f}"])
        click.echo(lines[-1], err=True)
    click.echo(markdown_table(lines))


if __name__ == "__main__":
    main()
