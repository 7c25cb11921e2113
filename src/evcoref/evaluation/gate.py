"""Whether a challenger should take the live model's place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat

from evcoref.config import Section
from evcoref.encoder.encoding import EncodedDocument
from evcoref.evaluation.bootstrap import (
    Counts,
    conll_counts,
    resampled_gains,
    score,
    trigger_counts,
)
from evcoref.evaluation.sources import raw_article
from evcoref.evaluation.tuning import scopes_of
from evcoref.linking.gold import by_source, has_chains, story_families
from evcoref.metrics.documents import align
from evcoref.runtime.bundle.manifest import read_manifest
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.runtime.resolver import Resolver
from evcoref.runtime.spool import Spool
from evcoref.schema.document import Document, Scope
from evcoref.text.language import stated_language


class GateRules(Section):
    confidence: Annotated[float, Field(ge=0.5, lt=1)] = 0.9
    """The share of resamples in which the mean gain must be above 0."""
    tolerance: NonNegativeFloat = 1.0
    """The most F1 that the challenger may lose on any one measure."""
    stories: Annotated[int, Field(ge=2)] = 4
    """The fewest held-out stories on which a model can win."""


@dataclass(frozen=True)
class Measure:
    name: str
    live: float
    challenger: float
    least_gain: float
    """The gain that `confidence` of the resamples reach."""


@dataclass(frozen=True)
class Verdict:
    passed: bool
    reason: str
    measures: tuple[Measure, ...] = ()


def compare(
    live: Path, challenger: Path, held_out: Sequence[Document], rules: GateRules
) -> Verdict:
    """Score two bundles on documents that neither has learnt from, as far as `live` serves them."""
    (scopes, languages), (new_scopes, new_languages) = _serves(live), _serves(challenger)
    if lost := sorted({*scopes, *languages} - {*new_scopes, *new_languages}):
        return Verdict(False, f"It does not serve {', '.join(lost)}, as the live model does.")
    documents = [d for d in held_out if stated_language(d) in languages]
    stories = story_families(documents)
    if len(stories) < rules.stories:
        return Verdict(
            False,
            f"Only {len(stories)} test stories are new to both models, and the gate needs "
            f"{rules.stories}. Add documents with `split` test.",
        )
    story_of = {documents[n].id: number for number, story in enumerate(stories) for n in story}
    old, new = (_count(bundle, documents, story_of, scopes) for bundle in (live, challenger))
    verdict = decide({name: (old[name], new[name]) for name in old}, rules)
    extent = f"Compared on {len(documents)} documents in {len(stories)} stories."
    return Verdict(verdict.passed, f"{verdict.reason} {extent}", verdict.measures)


def decide(counts: dict[str, tuple[Counts, Counts]], rules: GateRules) -> Verdict:
    """From each measure's counts for the live model and for the challenger."""
    gains = resampled_gains(list(counts.values()))
    least = np.quantile(np.column_stack([gains, gains.mean(axis=1)]), 1 - rules.confidence, axis=0)
    scores = [(score(old), score(new)) for old, new in counts.values()]
    rows = zip([*counts, "mean"], [*scores, np.mean(scores, axis=0)], least, strict=True)
    measures = tuple(Measure(name, float(a), float(b), float(low)) for name, (a, b), low in rows)
    worst, mean = max(measures, key=lambda m: m.live - m.challenger), measures[-1]
    if (loss := worst.live - worst.challenger) > rules.tolerance:
        reason = f"It loses {loss:.1f} F1 on {worst.name}; the tolerance is {rules.tolerance:g}."
        return Verdict(False, reason, measures)
    passed = mean.least_gain > 1e-9
    reason = (
        f"Its mean F1 changes by {mean.challenger - mean.live:+.1f}, which is "
        f"{'a' if passed else 'no'} gain at {rules.confidence:.0%} confidence."
    )
    return Verdict(passed, reason, measures)


def _serves(bundle: Path) -> tuple[Sequence[Scope], Sequence[str]]:
    return list(read_manifest(bundle).linking), EncoderParts.load(bundle / "encoder").spec.languages


def _count(
    bundle: Path, key: Sequence[Document], story_of: dict[str, int], scopes: Sequence[Scope]
) -> dict[str, Counts]:
    """Each measure's counts, added up over the sources that label it."""
    resolver = Resolver.load(bundle)
    totals: dict[str, Counts] = {}
    for documents in by_source(key).values():
        for name, counts in _count_source(resolver, documents, story_of, scopes):
            totals[name] = totals.get(name, 0) + counts
    return totals


def _count_source(
    resolver: Resolver, key: Sequence[Document], story_of: dict[str, int], scopes: Sequence[Scope]
) -> Iterator[tuple[str, Counts]]:
    """One source is linked alone, and only in the scopes in which its links are labelled."""
    chained = {document.id for document in key if has_chains(document)}
    labelled = [scope for scope in scopes if chained and scope in scopes_of(key)]

    def chains(encodings: Sequence[EncodedDocument], name: str) -> Iterator[tuple[str, Counts]]:
        for scope in labelled:
            aligned = align(key, resolver.link(encodings, scope))
            aligned = [pair for pair in aligned if pair.document in chained]
            yield f"{scope} scope, {name}", conll_counts(aligned, story_of, scope)

    encodings = Spool(resolver.read(map(raw_article, key)))
    detected = align(key, (encoded.found for encoded in encodings))
    yield "triggers", trigger_counts(detected, story_of)
    yield from chains(encodings, "raw text")
    if labelled:
        yield from chains(Spool(resolver.read(key)), "given mentions")
