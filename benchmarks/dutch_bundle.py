"""A bundle on real Dutch articles: `python -m benchmarks.dutch_bundle MODEL COREF_EVENT`."""

from collections.abc import Callable
from pathlib import Path

import click

from evcoref.config import Triggers
from evcoref.corpora import read_corpus
from evcoref.evaluation.baseline import SAME_LEMMA, same_lemma
from evcoref.evaluation.comparison import markdown_table
from evcoref.evaluation.scores import Outcome
from evcoref.evaluation.sources import EncodedSource, ScoredSource, score_source
from evcoref.runtime.resolver import Resolver


@click.command()
@click.argument("model", type=Path)
@click.argument("coref_event", type=Path)
def main(model: Path, coref_event: Path) -> None:
    """Score MODEL within documents on CLIN26's COREF_EVENT folder. Nothing is tuned on it."""
    key = list(read_corpus("conll", [coref_event], {"language": "nl"}))
    resolver = Resolver.load(model)
    lines = [["Mentions", "System", "Trigger F1", "CoNLL F1", "Without singletons"]]
    tuned = resolver.linking["document"]
    readers: dict[str, tuple[Triggers, Callable]] = {
        "gold": ("gold", resolver.encoder.read),
        "detected": ("encoder", resolver.encoder.detect_in_annotated),
    }
    for mentions, (triggers, read) in readers.items():
        source = EncodedSource("clin26", triggers, key, list(read(key)))
        systems = {
            "same lemma": (
                ScoredSource(source, same_lemma(source.encodings, "document", 0)),
                SAME_LEMMA,
            ),
            "bundle": (score_source(resolver.linker, source, "document", tuned), tuned),
        }
        for system, (scored, linking) in systems.items():
            outcome = Outcome([scored], linking, "document", "span")
            scores = outcome.triggers()["f1"], *(s["conll"] for s in outcome.chains().values())
            lines.append([mentions, system, *(f"{score:.1f}" for score in scores)])
    click.echo(markdown_table(lines))


if __name__ == "__main__":
    main()
