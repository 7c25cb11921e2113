"""What a bundle makes of whole articles from raw text, beyond the scores of `evaluate`.

python -m benchmarks.whole_articles BUNDLE CORPUS_JSONL WIKINEWS_FOLDER [--split dev]

CORPUS_JSONL is the `news` profile's artifacts/corpus.jsonl.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import click

from evcoref import Document, Resolver, list_events
from evcoref.corpora import read_corpus
from evcoref.evaluation.sources import raw_article
from evcoref.linking.gold import by_source
from evcoref.metrics.coreference import Score
from evcoref.metrics.documents import align, score_aligned_chains

_LARGEST = 25


def incident_pairs(resolver: Resolver, gvc: Sequence[Document]) -> Score:
    """The pairs of articles that share an event, against those that report one incident."""
    articles_of: dict[str | None, set[str]] = defaultdict(set)
    for document in resolver.resolve(map(raw_article, gvc), "collection"):
        for mention in document.mentions or ():
            articles_of[mention.cluster].add(document.id)
    said = {pair for ids in articles_of.values() for pair in combinations(sorted(ids), 2)}
    story = {document.id: (document.model_extra or {})["story"] for document in gvc}
    true = {(a, b) for a, b in combinations(sorted(story), 2) if story[a] == story[b]}
    return Score.of(len(said & true), len(true), len(said & true), len(said))


def alone_and_in_whole(resolver: Resolver, ecb: Sequence[Document]) -> list[float]:
    """CoNLL F1 of the same gold mentions, found in their sentences alone and in whole articles."""
    raw = [raw_article(document).replace(annotated=document.annotated) for document in ecb]
    ways = resolver.encoder.detect_in_annotated(raw), resolver.read(raw)
    alignments = [align(ecb, resolver.link(encodings, "collection")) for encodings in ways]
    found = [{(a.document, a.key.id) for a in own if a.key and a.response} for own in alignments]
    in_both = found[0] & found[1]
    kept = ([a for a in own if a.key and (a.document, a.key.id) in in_both] for own in alignments)
    return [score_aligned_chains(own, scope="collection").conll for own in kept]


def print_largest_events(resolved: Sequence[Document], trained_on: set[str]) -> None:
    """For a person to read: the largest events in several articles, none of them in training."""
    articles = {document.id: document for document in resolved}
    events = [
        event
        for event in list_events(resolved)
        if len(event.documents) > 1 and trained_on.isdisjoint(event.documents)
    ]
    events.sort(key=lambda event: -len(event.mentions))
    for rank, event in enumerate(events[:_LARGEST], 1):
        triggers = Counter(mention.trigger.lower() for mention in event.mentions)
        print(f"\n{rank}. {len(event.mentions)} mentions: {dict(triggers.most_common())}")
        for name in event.documents:
            article = articles[name]
            print(f"   {article.date} {article.title}")
            for m in event.mentions:
                if m.document == name:
                    before, after = article.text[: m.start][-50:], article.text[m.end :][:40]
                    print("      ", " ".join(f"{before}[{m.trigger}]{after}".split()))


@click.command()
@click.argument("bundle", type=Path)
@click.argument("corpus", type=Path)
@click.argument("wikinews", type=Path)
@click.option("--split", type=click.Choice(["dev", "test"]), default="test")
def main(bundle: Path, corpus: Path, wikinews: Path, split: str) -> None:
    resolver, documents = Resolver.load(bundle), list(read_corpus("jsonl", [corpus]))
    sources = by_source([document for document in documents if document.split == split])
    pairs = incident_pairs(resolver, sources["gvc"])
    print(f"GVC {split}, article pairs: precision {pairs.precision:.1f}, recall {pairs.recall:.1f}")
    alone, in_whole = alone_and_in_whole(resolver, sources["ecbplus"])
    print(
        f"ECB+ {split}, detected gold mentions: {alone:.1f} alone, {in_whole:.1f} in whole articles"
    )
    resolved = resolver.resolve(read_corpus("wikinews", [wikinews]), "collection")
    print_largest_events(resolved, {d.id for d in documents if d.split == "train"})


if __name__ == "__main__":
    main()
