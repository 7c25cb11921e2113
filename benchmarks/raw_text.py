"""From the bare transformer to raw text resolved, one added cost at a time."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import baselines
from benchmarks.measuring import in_turns
from evcoref.evaluation.comparison import markdown_table
from evcoref.export.probes import Recorder
from evcoref.runtime.backend import Arrays, Backend, OnnxGraph
from evcoref.runtime.onnx_backend import OnnxBackend
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Document
from evcoref.text.words import lemma


def steps(model: Path, documents: Sequence[Document]) -> dict[str, float]:
    """Seconds, with C first and the whole of `resolve` last."""
    resolver = Resolver.load(model)
    recorder = Recorder(resolver.backend)
    Resolver.load(model, backend=recorder).resolve(documents)
    ours = [inputs for inputs, _ in recorder.calls.pop("encoder")]
    unpadded = baselines.bare_calls(model, documents)
    with TemporaryDirectory() as folder:
        file = baselines.bare_graph(model, Path(folder, "bare.onnx"))
        bare, on_all_cores = OnnxBackend({"encoder": file}), OnnxGraph(file)
        _encode(bare, unpadded[:8])  # Opens the graph.
        wide, in_lanes, batches, graph, whole = in_turns(
            [
                lambda: deque(map(on_all_cores, unpadded), 0),
                lambda: _encode(bare, unpadded),
                lambda: _encode(bare, ours),
                lambda: _encode(resolver.backend, ours),
                lambda: resolver.resolve(documents),
            ],
            before=lemma.cache_clear,
        )
    tokens, padded = (sum(call["input_ids"].size for call in calls) for calls in (unpadded, ours))
    return {
        f"C, on {tokens:,} tokens": min(wide, in_lanes),
        f"One article a call: wider rows, and {padded / tokens - 1:.0%} padding": batches,
        "Accurate int8, and the trigger head": graph,
        "Sentences, tokens, mentions, arguments, pairs and chains": whole,
    }


def table(seconds: dict[str, float]) -> str:
    totals = [0, *seconds.values()]
    rows = [
        [name, f"{after:.2f}", f"{(after - before) / totals[-1]:.0%}"]
        for name, (before, after) in zip(seconds, pairwise(totals), strict=True)
    ]
    return markdown_table([["Step", "Seconds so far", "Share"], *rows])


def _encode(backend: Backend, calls: Sequence[Arrays]) -> None:
    deque(backend.run_all("encoder", enumerate(calls)), 0)
