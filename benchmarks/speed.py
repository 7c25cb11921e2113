"""Every speed target, from one run: `python -m benchmarks.speed artifacts`. See docs/speed.md."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks import baselines, growth, raw_text, served
from benchmarks.measuring import python
from evcoref.config import JudgeParams, Params
from evcoref.corpora import jsonl
from evcoref.evaluation.comparison import markdown_table
from evcoref.linking.gold import gold_stories
from evcoref.linking.trained import LinkerFolder, WithGraphs
from evcoref.metrics.documents import score_documents, score_triggers
from evcoref.pipeline.workspace import Corpus, Workspace, read_json
from evcoref.runtime.bundle.manifest import read_manifest
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Document, Scope
from evcoref.training.trained import Trained

A_PAIRS, TRAINING_PAIRS = 32, 16
EVERY = 2
"""The raw-text rows use every second article of the test split."""


class Row(NamedTuple):
    what: str
    measured: str
    figure: float
    target: str
    """Such as `≥ 200×` or `≤ 0.3 s`."""
    f1: str = ""

    def cells(self) -> list[str]:
        side, bound = self.target.split(" ", 1)
        unit = bound.lstrip("0123456789.")
        limit = float(bound.removesuffix(unit))
        met = self.figure >= limit if side == "≥" else self.figure <= limit
        figure = f"{self.figure:,.{0 if self.figure >= 20 else 2}f}{unit}"
        return [self.what, self.measured, figure, self.target, "yes" if met else "**no**", self.f1]


class Bench:
    def __init__(self, work: Workspace, cascade: Path | None, corefprompt: Path | None) -> None:
        self.work, self.cascade, self.corefprompt = work, cascade, corefprompt
        self.params = Params.model_validate(read_manifest(work.model).params)
        self.test = Corpus.read(work.corpus)["test"]
        self.raw = [d.replace(mentions=None, sentences=None) for d in self.test[::EVERY]]
        self.profiles: list[str] = []

    @cached_property
    def a_f1(self) -> str:
        if self.corefprompt is None:
            return "not given"
        scores = read_json(self.corefprompt)["test"]["gold"]["document"]["model"]["singletons"]
        return f"{scores['conll']:.1f}"

    def papers(self) -> Iterator[Row]:
        yield self._against_a("Default bundle", self.work.model, "document", "≥ 200×")
        if self.cascade:
            yield self._against_a("Cascade", self.cascade, "document", "≥ 20×")
            yield self._against_a("Cascade", self.cascade, "collection", "≥ 100×")

    def text(self) -> Iterator[Row]:
        manifest, trained = read_manifest(self.work.model), Trained.load(self.work.encoder)
        backend = WithGraphs(trained.backend(), LinkerFolder(self.work.linker).graph_files())
        plain = Resolver(trained.encoder, None, manifest.features, manifest.linking, backend)
        slow, slow_found = _timed(plain, self.raw, "document", one_by_one=True)
        found = Resolver.load(self.work.model).resolve(self.raw)
        steps = raw_text.steps(self.work.model, self.raw)
        bare, *_, fast = steps.values()
        f1 = f"{self._raw_f1(found)}; B {self._raw_f1(slow_found)}"
        yield Row("Raw text against B", f"{fast:.1f} s; B {slow:.1f} s", slow / fast, "≥ 4×", f1)
        yield Row("Raw text against C", f"{fast:.1f} s; C {bare:.1f} s", 100 * bare / fast, "≥ 80%")
        self.profiles.append(raw_text.table(steps))

    def accuracy(self) -> Iterator[Row]:
        for name, model in (("Default bundle", self.work.model), ("Cascade", self.cascade)):
            if model:
                manifest = read_manifest(model)
                on_dev = manifest.scores["dev_by_precision"]
                exact, shipped = on_dev["fp32"], on_dev[manifest.precision]
                yield Row(
                    f"{name}: the most that `{manifest.precision}` costs on dev",
                    ", ".join(f"{key} {shipped[key] - exact[key]:+.2f}" for key in exact),
                    max(exact[key] - shipped[key] for key in exact),
                    "≤ 0.3 F1",
                )

    def grpc(self) -> Iterator[Row]:
        found = served.measure(self.work.model, self.raw)
        (local, local_p99), (remote, remote_p99) = found.local_ms, found.served_ms
        yield Row(
            "gRPC with 8 clients against in-process",
            f"{found.served_rate:.1f} against {found.local_rate:.1f} articles a second",
            100 * found.served_rate / found.local_rate,
            "≥ 90%",
            "the same bytes" if found.same else "**the outputs differ**",
        )
        times = f"{remote:.0f} against {local:.0f} ms; p99 {remote_p99:.0f} against {local_p99:.0f}"
        yield Row(
            "One short article over gRPC, more at the median", times, remote - local, "≤ 10 ms"
        )

    def commands(self) -> Iterator[Row]:
        article = Path(__file__).parents[1] / "examples/news/morning.txt"
        one_file = "evcoref", "resolve", article, "--model", self.work.model.resolve()
        for what, command, target in (
            ("`evcoref --help`", ("evcoref", "--help"), "≤ 0.3 s"),
            ("`evcoref resolve` on one short file", one_file, "≤ 2 s"),
            ("`dvc repro` with nothing to do", ("dvc", "repro"), "≤ 5 s"),
        ):
            costs = [python(*command, folder=self.work.root.resolve().parent) for _ in range(5)]
            yield Row(what, "median of 5", median(cost.seconds for cost in costs), target)

    def training(self) -> Iterator[Row]:
        model = self.params.encoder.model
        pairs = baselines.pairs_in([[document] for document in self.test])[:TRAINING_PAIRS]
        slow = baselines.training_rate(baselines.papers(model), self.test, pairs, bf16=False)
        fast = baselines.training_rate(JudgeParams(model=model), self.test, pairs, bf16=True)
        rates = f"{fast:.2f} against {slow:.2f} pairs a second"
        yield Row("CorefPrompt's training: our defaults against A's", rates, fast / slow, "≥ 3×")

    def stages(self) -> Iterator[Row]:
        for stage, (one, ten) in growth.costs(self.work).items():
            times = f"{one.seconds:.1f} to {ten.seconds:.1f} s"
            sizes = f"{one.gigabytes:.2f} to {ten.gigabytes:.2f} GB"
            worst = max(ten.seconds / one.seconds, ten.gigabytes / one.gigabytes)
            yield Row(f"`{stage}` at ten times the corpus", f"{times}, {sizes}", worst, "≤ 12×")

    def memory(self) -> Iterator[Row]:
        everything = [d.replace(mentions=None) for d in Corpus.read(self.work.corpus).documents]
        twice = [d.replace(id=f"{d.id}/{n}") for n in range(2) for d in everything]
        with TemporaryDirectory() as folder:
            for documents in (everything, twice):
                jsonl.write(file := Path(folder, "articles.jsonl"), documents)
                cost = python("evcoref", "resolve", file, "--model", self.work.model)
                what = f"Memory of `evcoref resolve` on {len(documents):,} raw articles"
                yield Row(what, f"{cost.seconds:.0f} s", cost.gigabytes, "≤ 1.5 GB")

    def _against_a(self, name: str, model: Path, scope: Scope, target: str) -> Row:
        within = scope == "document"
        stories = [[n] for n in range(len(self.test))] if within else gold_stories(self.test)
        pairs = baselines.pairs_in([[self.test[n] for n in story] for story in stories])
        papers = baselines.papers(self.params.encoder.model)
        slow = len(pairs) / baselines.judging_rate(papers, self.test, pairs[:A_PAIRS])
        fast, found = _timed(Resolver.load(model), self.test, scope)
        f1 = score_documents(self.test, found, scope=scope).conll
        return Row(
            f"{name} against A, {'within' if within else 'across'} documents",
            f"{fast:.1f} s; A {slow:,.0f} s for {len(pairs):,} pairs, scaled up from {A_PAIRS}",
            slow / fast,
            target,
            f"{f1:.1f}; A {self.a_f1}" if within else f"{f1:.1f}",
        )

    def _raw_f1(self, found: Sequence[Document]) -> str:
        key = self.test[::EVERY]
        conll = score_documents(key, found, scope="document").conll
        return f"{conll:.1f}, triggers {score_triggers(key, found).f1:.1f}"


def _timed(
    resolver: Resolver, documents: Sequence[Document], scope: Scope, one_by_one: bool = False
) -> tuple[float, list[Document]]:
    resolver.resolve(documents[:8], scope)  # Opens the graphs.
    calls = [[document] for document in documents] if one_by_one else [documents]
    start = time.perf_counter()
    found = [document for call in calls for document in resolver.resolve(call, scope)]
    return time.perf_counter() - start, found


PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    part.__name__: part
    for part in (
        Bench.papers,
        Bench.text,
        Bench.accuracy,
        Bench.grpc,
        Bench.commands,
        Bench.training,
        Bench.stages,
        Bench.memory,
    )
}


@click.command()
@click.argument("artifacts", type=Path)
@click.option("--cascade", type=Path, help="A bundle with a judge.")
@click.option("--corefprompt", type=Path, help="The scores.json of a trained CorefPrompt.")
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)))
def main(artifacts: Path, cascade: Path | None, corefprompt: Path | None, only: list[str]) -> None:
    """ARTIFACTS is the folder of a finished `dvc repro`."""
    bench = Bench(Workspace(artifacts, None), cascade, corefprompt)
    lines = [["What", "Measured", "Figure", "Target", "Met", "CoNLL F1"]]
    for name in only or PARTS:
        for row in PARTS[name](bench):
            lines.append(row.cells())
            click.echo(" | ".join(lines[-1]), err=True)
    click.echo("\n\n".join([markdown_table(lines), *bench.profiles]))


if __name__ == "__main__":
    main()
