"""Arguments, dates, status and stories from raw articles. docs/scoring.md has the rules.

python -m benchmarks.events BUNDLE CORPUS_JSONL [--split dev]

CORPUS_JSONL is the `news` profile's artifacts/corpus.jsonl. Each `score_` function takes labelled
documents, and the same documents as a model has resolved them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import click

from evcoref import Document, Mention, Resolver, list_events, list_stories
from evcoref.arguments.roles import ROLES
from evcoref.corpora import read_corpus
from evcoref.evaluation.comparison import markdown_table
from evcoref.evaluation.sources import raw_article
from evcoref.events.arguments import Phrase, phrases_of
from evcoref.linking.gold import by_source
from evcoref.metrics.coreference import Score
from evcoref.metrics.documents import Aligned, align


class DateCounts(NamedTuple):
    """Of the response's events that have a date."""

    right: int
    coarser: int
    """The month or year of the key's date."""
    wrong: int
    undated_in_key: int

    @property
    def percent_right(self) -> float:
        return 100 * self.right / max(sum(self), 1)


class StoryScore(NamedTuple):
    found: int
    in_key: int
    article_pairs: Score


def score_arguments(
    key: Sequence[Document],
    response: Sequence[Document],
    *,
    exact: bool = False,
    all_triggers: bool = False,
) -> dict[str, Score]:
    """By role. With `all_triggers`, a missed or spurious trigger costs its arguments."""
    texts = {document.id: (document.text, document.language or "en") for document in key}
    right, in_key, in_response = Counter[str](), Counter[str](), Counter[str]()
    for pair in align(key, response) if all_triggers else _in_both(key, response):
        gold = phrases_of(pair.key, *texts[pair.document]) if pair.key else ()
        found = phrases_of(pair.response, *texts[pair.document]) if pair.response else ()
        in_key.update(phrase.role for phrase in gold)
        in_response.update(phrase.role for phrase in found)
        right.update(phrase.role for phrase in _matched(gold, found, exact))
    return {r: Score.of(right[r], in_key[r], right[r], in_response[r]) for r in ROLES}


def score_status(key: Sequence[Document], response: Sequence[Document]) -> Score:
    """Micro-averaged over `planned`, `hypothetical` and `negated`."""
    pairs = [(_unusual(p.key), _unusual(p.response)) for p in _in_both(key, response)]
    right = sum(gold == found for gold, found in pairs if gold)
    in_key, in_response = sum(bool(gold) for gold, _ in pairs), sum(bool(f) for _, f in pairs)
    return Score.of(right, in_key, right, in_response)


def score_dates(key: Sequence[Document], response: Sequence[Document]) -> tuple[DateCounts, int]:
    """The counts, and the number of the key's events that have a date."""
    key_dates: dict[str, set[str]] = defaultdict(set)
    for document in key:
        for mention in document.mentions or ():
            if date := (mention.model_extra or {}).get("date"):
                key_dates[document.event_of(mention)].add(date)
    documents = {document.id: document for document in key}
    key_event = {
        (pair.document, pair.response.id): documents[pair.document].event_of(pair.key)
        for pair in align(key, response)
        if pair.key and pair.response
    }
    verdicts = Counter[str]()
    for event in list_events(response):
        mentions = [(mention.document, mention.id) for mention in event.mentions]
        shared = Counter(key_event[mention] for mention in mentions if mention in key_event)
        if event.date and shared:
            [(counterpart, _)] = shared.most_common(1)
            verdicts[_verdict(event.date, key_dates.get(counterpart, set()))] += 1
    return DateCounts(*(verdicts[name] for name in DateCounts._fields)), len(key_dates)


def score_stories(key: Sequence[Document], response: Sequence[Document]) -> StoryScore:
    incidents: dict[str, list[str]] = defaultdict(list)
    for document in key:
        incidents[(document.model_extra or {})["story"]].append(document.id)
    stories = [[source.document for source in story.articles] for story in list_stories(response)]
    true, said = _pairs(incidents.values()), _pairs(stories)
    right = len(true & said)
    return StoryScore(len(stories), len(incidents), Score.of(right, len(true), right, len(said)))


def _in_both(key: Sequence[Document], response: Sequence[Document]) -> list[Aligned]:
    return [pair for pair in align(key, response) if pair.key and pair.response]


def _matched(gold: Sequence[Phrase], found: Sequence[Phrase], exact: bool) -> list[Phrase]:
    """The phrases of `gold` that pair up, each with another of `found`."""
    free, matched = list(found), []
    for phrase in gold:
        if partner := next((other for other in free if _match(phrase, other, exact)), None):
            free.remove(partner)
            matched.append(phrase)
    return matched


def _match(one: Phrase, other: Phrase, exact: bool) -> bool:
    holds = one.start <= other.start and other.end <= one.end
    lies_in = other.start <= one.start and one.end <= other.end
    return one.role == other.role and ((holds and lies_in) if exact else (holds or lies_in))


def _unusual(mention: Mention | None) -> str | None:
    return mention.status if mention and mention.status != "happened" else None


def _verdict(date: str, in_key: set[str]) -> str:
    if not in_key:
        return "undated_in_key"
    if date in in_key:
        return "right"
    return "coarser" if any(other.startswith(date) for other in in_key) else "wrong"


def _pairs(groups: Iterable[Sequence[str]]) -> set[tuple[str, str]]:
    return {pair for group in groups for pair in combinations(sorted(group), 2)}


def print_events(key: Sequence[Document], response: Sequence[Document]) -> None:
    ways = {
        "": score_arguments(key, response),
        ", exact spans": score_arguments(key, response, exact=True),
        ", all triggers": score_arguments(key, response, all_triggers=True),
    }
    scores = {role + way: own[role] for way, own in ways.items() for role in own}
    scores["status other than happened"] = score_status(key, response)
    rows = [
        [name, f"{score.precision:.1f}", f"{score.recall:.1f}", f"{score.f1:.1f}"]
        for name, score in scores.items()
    ]
    print(markdown_table([["Measure", "Precision", "Recall", "F1"], *rows]))
    dates, in_key = score_dates(key, response)
    print(
        f"Event dates: {dates.percent_right:.1f}% of {sum(dates)} are right. {dates.coarser} are "
        f"coarser than the key's, {dates.wrong} differ, and for {dates.undated_in_key} the key has "
        f"none. The key dates {in_key} events."
    )


def print_stories(key: Sequence[Document], response: Sequence[Document]) -> None:
    found, in_key, pairs = score_stories(key, response)
    print(
        f"{found} stories for {in_key} incidents. Article pairs: precision {pairs.precision:.1f}, "
        f"recall {pairs.recall:.1f}, F1 {pairs.f1:.1f}."
    )


@click.command()
@click.argument("bundle", type=Path)
@click.argument("corpus", type=Path)
@click.option("--split", type=click.Choice(["train", "dev", "test"]), default="test")
def main(bundle: Path, corpus: Path, split: str) -> None:
    resolver = Resolver.load(bundle)
    sources = by_source([d for d in read_corpus("jsonl", [corpus]) if d.split == split])
    for source, print_scores in [("wikinews", print_events), ("gvc", print_stories)]:
        print(f"\n{source}, {split}, from raw text")
        key = sources[source]
        print_scores(key, resolver.resolve(map(raw_article, key), "collection"))


if __name__ == "__main__":
    main()
