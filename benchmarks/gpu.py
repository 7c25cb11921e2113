"""CUDA beside the CPU, in PyTorch: `python -m benchmarks.gpu ENCODER CORPUS.jsonl MODEL`."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import torch

from benchmarks import baselines
from benchmarks.measuring import seconds
from evcoref.config import JudgeParams
from evcoref.encoder.encoding import DocumentEncoder
from evcoref.evaluation.comparison import markdown_table
from evcoref.evaluation.tuning import tuned_conll
from evcoref.linking.features.spec import HEAD, current_spec
from evcoref.linking.groups import ScoredGroup
from evcoref.linking.linker import Linker
from evcoref.pipeline.workspace import Corpus
from evcoref.schema.document import Document
from evcoref.training.torch_backend import TorchBackend
from evcoref.training.trained import Trained

_WAYS = {"CPU fp32": ("cpu", False), "CUDA fp32": ("cuda", False), "CUDA bf16": ("cuda", True)}


def scored(
    encoder: Path, documents: Sequence[Document], device: str
) -> tuple[float, list[ScoredGroup]]:
    """Seconds, and the pair head's scores within each document."""
    trained = Trained.load(encoder)
    backend = TorchBackend({name: graph.to(device) for name, graph in trained.graphs.items()})
    reader, groups = DocumentEncoder(trained.encoder, backend), list[ScoredGroup]()
    linker = Linker(backend, current_spec([HEAD]), trained.encoder.idf)

    def score() -> None:
        groups[:] = linker.score(list(reader.read(documents)), "document")

    score()  # CUDA prepares its kernels for each new shape.
    return seconds(score), groups


@click.command()
@click.argument("encoder", type=Path)
@click.argument("corpus", type=Path)
@click.argument("model")
def main(encoder: Path, corpus: Path, model: str) -> None:
    """ENCODER is a trained one, such as artifacts/encoder, and MODEL the one it started from."""
    dev = Corpus.read(corpus)["dev"]
    pairs, papers = baselines.pairs_in([[d] for d in dev]), baselines.papers(model)
    a_seconds = len(pairs) / baselines.judging_rate(papers, dev, pairs[:400])
    lines = [["", "Articles a second", "Against A", "CoNLL F1", "Largest change of a score"]]
    lines.append(["A, CUDA fp32", f"{len(dev) / a_seconds:.1f}", "", "", ""])
    scores = []
    for name, (device, bf16) in _WAYS.items():
        with torch.autocast(device, torch.bfloat16, enabled=bf16):
            taken, groups = scored(encoder, dev, device)
        scores.append(ScoredGroup.joined(groups).links.scores)
        conll, change = tuned_conll(groups, "document")[1], np.abs(scores[-1] - scores[0]).max()
        figures = f"{len(dev) / taken:.0f} {a_seconds / taken:.0f}× {conll:.2f} {change:.1g}"
        lines.append([name, *figures.split()])
    click.echo(f"{torch.cuda.get_device_name()}\n{markdown_table(lines)}")
    slow = baselines.training_rate(papers, dev, pairs[:200], bf16=False)
    fast = baselines.training_rate(JudgeParams(model=model), dev, pairs[:200], bf16=True)
    click.echo(f"CorefPrompt trains on {fast:.0f} pairs a second; with A's settings, {slow:.0f}.")


if __name__ == "__main__":
    main()
