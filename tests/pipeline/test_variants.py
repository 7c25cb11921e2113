"""Every judge and ablation trains, exports, and gives through ONNX what it gives in PyTorch."""

import pytest

from evcoref.config import JudgeParams
from evcoref.errors import BundleError
from evcoref.export.graphs import export_graph
from evcoref.export.probes import record_calls
from evcoref.judges.sampling.pairs import read_pairs
from evcoref.judges.train import JudgeData, train_judge
from evcoref.pipeline.workspace import Corpus
from evcoref.runtime.backend import OnnxGraph
from evcoref.runtime.bundle.manifest import graph_file
from evcoref.training.loop import TrainingFolders
from evcoref.training.trained import Trained

KINDS = "corefprompt", "pairwise", "normal", "connect", "question", "soft"
STRUCTURE = ["paragraph", "subsection", "location", "document"]
VARIANTS = {
    **{f"{k} on {f}": (f, {"kind": k}, {}) for k in KINDS for f in ("bert", "roberta")},
    "-Pre": ("roberta", {"prefix": False}, {}),
    "-Anc": ("roberta", {"anchors": False}, {}),
    "-Aux": ("roberta", {"type_task": False, "argument_task": False}, {}),
    "-Reg": ("roberta", {}, {"trigger_masking": False}),
    "-TM": ("roberta", {}, {"tensor_matching": False}),
    "no arguments": ("roberta", {"arguments": "none"}, {}),
    "balanced arguments": ("roberta", {"arguments": "balanced"}, {}),
    "type task alone": ("roberta", {"argument_task": False}, {}),
    "argument task alone": ("roberta", {"type_task": False}, {}),
    "discourse baseline": ("bert", {"kind": "discourse"}, {}),
    "discourse on roberta": ("roberta", {"kind": "discourse", "structure": STRUCTURE}, {}),
}


@pytest.fixture(scope="module")
def data(trained):
    train, dev = (read_pairs(trained.pairs / f"{split}.jsonl") for split in ("train", "dev"))
    return JudgeData(Corpus.read(trained.arguments).documents, train, dev[:4], False)


@pytest.mark.parametrize("name", VARIANTS)
def test_variant_trains_exports_and_passes_parity(name, trained, data, tiny_model, tmp_path):
    family, prompt, settings = VARIANTS[name]
    params = JudgeParams(model=tiny_model(family, layers=1), max_steps=2, prompt=prompt, **settings)
    train_judge(data, params, tmp_path / "judge", TrainingFolders.of(tmp_path, "judge"))
    models = Trained.load(trained.encoder, tmp_path / "judge")
    calls = record_calls(models.encoder, models.judge, models.backend())["judge"]
    assert len({inputs["input_ids"].shape for inputs, _ in calls}) > 2
    assert export_graph("judge", models.graphs["judge"].cpu(), calls, tmp_path)[1] < 1e-4
    inputs, expected = calls[0]
    found = OnnxGraph(tmp_path / graph_file("judge", "int8"))(inputs)
    assert found["logits"] == pytest.approx(expected["logits"], abs=0.05)


def test_a_graph_that_differs_from_pytorch_stops_the_export(trained, tmp_path):
    models = Trained.load(trained.encoder)
    calls = record_calls(models.encoder, None, models.backend())["pairs"]
    calls[-1][1]["logits"][0] += 0.01
    with pytest.raises(BundleError, match=r"differs from PyTorch by 0\.01"):
        export_graph("pairs", models.graphs["pairs"].cpu(), calls, tmp_path)
