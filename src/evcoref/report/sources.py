"""The sources of a training corpus: what each one labels, who made it and who labelled it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from evcoref.config import IngestParams, Source
from evcoref.evaluation.tuning import scopes_of
from evcoref.linking.gold import by_source, has_chains
from evcoref.schema.document import Document, Scope
from evcoref.schema.label_scheme import schemes_of

_BY_PEOPLE, _BY_MODEL, _UNKNOWN = "labelled by people", "model-labelled", "labellers not recorded"


class Credit(NamedTuple):
    corpus: str
    authors: str
    labelled: str = _BY_PEOPLE


_SAMPLE = Credit("Sample", "evcoref's own, model-written", _BY_MODEL)
_SERIES = Credit("News series", "evcoref's own, model-written", _BY_MODEL)
_KBP = Credit("TAC KBP", "the Linguistic Data Consortium, under its licence")
_CLIN26 = Credit("CLIN26", "the Dutch part of NewsReader MEANTIME (Minard et al. 2016)")
_MEANTIME = Credit("MEANTIME", "Anne-Lyse Minard and colleagues (2016), CC BY 4.0")
_BY_FORMAT = {
    "ecbplus": Credit("ECB+", "Agata Cybulska and Piek Vossen (2014), CC BY 3.0"),
    "gvc": Credit("GVC", "Piek Vossen and colleagues (2018), CC BY 4.0"),
    "meantime": _MEANTIME,
    "meantime-bilingual": _MEANTIME,
    "wikinews": Credit("Wikinews", "the contributors of English Wikinews, CC BY 2.5", _UNKNOWN),
    "maven-ere": Credit("MAVEN-ERE", "Wang et al. (2022)"),
    "kbp": _KBP,
    "corefprompt": _KBP,
}
_FORMAT_NAMES = {"jsonl": "JSONL", "ucdcr": "uCDCR"}
_AROUND_GOLD = f"{_BY_MODEL} around the labels that people made"
_OUR_LABELS = {
    "labels/ecbplus.jsonl": _AROUND_GOLD,
    "labels/meantime.jsonl": _AROUND_GOLD,
    "labels/wikinews.jsonl": _BY_MODEL,
}
"""The stand-off labels that come with evcoref."""


@dataclass(frozen=True)
class CorpusSource:
    name: str
    credit: Credit
    scopes: tuple[Scope, ...]
    """Those in which its links are labelled. It has none if it labels triggers alone."""
    all_triggers: bool
    splits: Sequence[str | None]
    """The split of each of its documents."""


def corpus_sources(
    documents: Sequence[Document], params: IngestParams, sample_texts: set[str]
) -> list[CorpusSource]:
    """The sample is known by its texts, for a copy of it can be named as the user's own corpus."""
    declared = dict(zip(params.source_names(), params.sources, strict=True))
    sources = []
    for name, own in by_source(documents).items():
        is_sample = any(document.text in sample_texts for document in own)
        # A corpus that was ingested before keeps the names of its first sources.
        credit = _SAMPLE if is_sample else _credit(declared.get(name, Source(format="jsonl")))
        scopes = scopes_of(own) if any(map(has_chains, own)) else ()
        all_triggers = schemes_of(own)[0].triggers == "all"
        sources.append(CorpusSource(name, credit, scopes, all_triggers, [d.split for d in own]))
    return sources


def corpus_name(sources: Sequence[CorpusSource]) -> str:
    *others, last = dict.fromkeys(source.credit.corpus for source in sources)
    return f"{', '.join(others)} and {last} corpora" if others else f"{last} corpus"


def who_labelled(sources: Sequence[CorpusSource]) -> str:
    """A few words for the caption of a figure that is measured on all of `sources`."""
    kinds = {source.credit.labelled for source in sources}
    if len(kinds) == 1:
        return kinds.pop()
    if any(kind.startswith(_BY_MODEL) for kind in kinds):
        return f"partly {_BY_MODEL}"
    return f"partly {_BY_PEOPLE}"


def _credit(source: Source) -> Credit:
    if "clin26" in PurePath(source.path).parts:
        return _CLIN26
    if source.in_project and PurePath(source.path).match("labels/series"):
        return _SERIES
    name = _FORMAT_NAMES.get(source.format, source.format)
    credit = _BY_FORMAT.get(source.format, Credit(name, "authors not recorded", _UNKNOWN))
    if source.labels is None:
        return credit
    ours = (who for file, who in _OUR_LABELS.items() if PurePath(source.labels).match(file))
    return credit._replace(labelled=next(ours, _UNKNOWN))
