"""F1 against time, by the judge's budget: `python -m benchmarks.cascade MODEL CORPUS.jsonl`."""

import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
from matplotlib.figure import Figure

from benchmarks.measuring import seconds
from evcoref.encoder.encoding import EncodedDocument
from evcoref.evaluation.comparison import markdown_table
from evcoref.metrics.documents import score_documents
from evcoref.pipeline.workspace import Corpus
from evcoref.runtime.backend import Arrays, Backend, Tag, Tagged
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Document, Scope

BUDGETS = 0, 0.25, 0.5, 1, 2, 3, None
"""None is every pair."""
_TITLES = {"document": "Within documents", "collection": "Across documents"}


class Point(NamedTuple):
    budget: float | None
    judged: float
    """Pairs a mention."""
    seconds: float
    conll: float


class Counting(Backend):
    def __init__(self, backend: Backend) -> None:
        self._backend, self.judged = backend, 0

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        return self._backend.run(graph, arrays)

    def run_all(self, graph: str, calls: Tagged[Tag]) -> Iterator[tuple[Tag, Arrays]]:
        for tag, outputs in self._backend.run_all(graph, calls):
            self.judged += len(outputs["logits"]) if graph == "judge" else 0
            yield tag, outputs


def curve(model: Path, documents: Sequence[Document], scope: Scope) -> Iterator[Point]:
    """With the bundle's own threshold and judge's weight at every budget."""
    counting = Counting(Resolver.load(model).backend)
    resolver = Resolver.load(model, backend=counting)
    linking, mentions = resolver.linking[scope], sum(len(d.mentions or ()) for d in documents)
    resolver.resolve(documents[:20], scope)  # Opens the graphs.
    encodings: list[EncodedDocument] = []
    encoded = seconds(lambda: encodings.extend(resolver.read(documents)))
    for budget in BUDGETS:
        change = {"judged": "all"} if budget is None else {"budget": budget}
        resolver.linking, counting.judged = {scope: linking.model_copy(update=change)}, 0
        start = time.perf_counter()
        found = list(resolver.link(encodings, scope))
        taken = encoded + time.perf_counter() - start
        conll = score_documents(documents, found, scope=scope).conll
        yield Point(budget, counting.judged / mentions, taken, conll)


def some_groups(model: Path, documents: Sequence[Document], pairs: int) -> list[Document]:
    """Random groups of related documents, for as long as they fit in `pairs`."""
    resolver = Resolver.load(model)
    groups = list(resolver.linker.score(list(resolver.read(documents)), "collection"))
    chosen = []
    for group in random.Random(0).sample(groups, len(groups)):
        if (size := group.links.count * (group.links.count - 1) // 2) <= pairs:
            pairs -= size
            chosen += [encoded.document for encoded in group.encodings]
    return chosen


def draw(curves: dict[Scope, list[Point]], file: Path) -> None:
    figure = Figure(figsize=(4.2 * len(curves), 3), layout="constrained")
    for n, (scope, points) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(1, len(curves), n)
        axes.semilogx([p.seconds for p in points], [p.conll for p in points], color="0.8")
        for p, marker in zip(points, "os^vD<*", strict=True):
            name = "all" if p.budget is None else f"{p.budget:g}"
            axes.plot(p.seconds, p.conll, marker, label=name)
        axes.set(title=_TITLES[scope], xlabel="Seconds", ylabel="CoNLL F1")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" if f"{x:g}"[0] in "25" else "")
        axes.margins(0.15)
    figure.legend(*axes.get_legend_handles_labels(), title="Budget", loc="outside right upper")
    figure.savefig(file, dpi=110)


@click.command()
@click.argument("model", type=Path)
@click.argument("corpus", type=Path)
@click.option("--pairs", type=int, help="Across documents, use only groups with this many in all.")
@click.option("--plot", type=Path, help="An image file to write.")
def main(model: Path, corpus: Path, pairs: int | None, plot: Path | None) -> None:
    test = Corpus.read(corpus)["test"]
    across = some_groups(model, test, pairs) if pairs else test
    parts: dict[Scope, list[Document]] = {"document": test, "collection": across}
    curves = {scope: list(curve(model, own, scope)) for scope, own in parts.items()}
    lines = [["Scope", "Articles", "Budget", "Judged a mention", "Seconds", "CoNLL F1"]]
    for scope, points in curves.items():
        for budget, judged, taken, conll in points:
            figures = f"{judged:.2f}", f"{taken:.0f}", f"{conll:.2f}"
            name = "Every pair" if budget is None else str(budget)
            lines.append([scope, str(len(parts[scope])), name, *figures])
    click.echo(markdown_table(lines))
    if plot:
        draw(curves, plot)


if __name__ == "__main__":
    main()
