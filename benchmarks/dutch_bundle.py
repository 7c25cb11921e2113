"""A bundle on real Dutch articles: `python -m benchmarks.dutch_bundle MODEL COREF_EVENT`."""

from pathlib import Path

import click

from evcoref.corpora import read_corpus
from evcoref.evaluation.baseline import same_lemma
from evcoref.evaluation.comparison import markdown_table
from evcoref.evaluation.scores import Outcome
from evcoref.runtime.bundle.manifest import Linking
from evcoref.runtime.resolver import Resolver


@click.command()
@click.argument("model", type=Path)
@click.argument("coref_event", type=Path)
def main(model: Path, coref_event: Path) -> None:
    """Score MODEL within documents on CLIN26's COREF_EVENT folder. Nothing is tuned on it."""
    key = list(read_corpus("conll", [coref_event], {"language": "nl"}))
    resolver = Resolver.load(model)
    lines = [["Mentions", "System", "Trigger F1", "CoNLL F1", "Without singletons"]]
    for mentions, read in (
        ("gold", resolver.reader.read),
        ("detected", resolver.reader.detect_in_annotated),
    ):
        encodings = list(read(key))
        systems = {
            "same lemma": (same_lemma(encodings, "document", 0), Linking(threshold=0.5)),
            "bundle": (list(resolver.score(encodings, "document")), resolver.linking["document"]),
        }
        for system, (groups, linking) in systems.items():
            outcome = Outcome(key, encodings, groups, linking, "document", "span")
            scores = outcome.triggers()["f1"], *(s["conll"] for s in outcome.chains().values())
            lines.append([mentions, system, *(f"{score:.1f}" for score in scores)])
    click.echo(markdown_table(lines))


if __name__ == "__main__":
    main()
