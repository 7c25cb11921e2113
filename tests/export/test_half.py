import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from evcoref import Resolver
from evcoref.export.half import halve
from evcoref.export.probes import Recorder
from evcoref.pipeline.workspace import Corpus
from evcoref.runtime.backend import OnnxGraph


@pytest.fixture(scope="module")
def calls(trained, bundle):
    """The last inputs and outputs of each fp32 graph, on real text."""
    recorder = Recorder(Resolver.load(bundle, "fp32").backend)
    Resolver.load(bundle, backend=recorder).resolve(Corpus.read(trained.corpus)["test"])
    return {graph: calls[-1] for graph, calls in recorder.calls.items()}


@pytest.mark.parametrize("graph", ["encoder", "judge"])
def test_a_half_graph_has_the_signature_and_nearly_the_outputs(bundle, calls, tmp_path, graph):
    halve(bundle / f"fp32/{graph}.onnx", tmp_path / "half.onnx")
    onnx.checker.check_model(tmp_path / "half.onnx", full_check=True)
    inputs, expected = calls[graph]
    outputs = OnnxGraph(tmp_path / "half.onnx")(inputs)
    assert outputs.keys() == expected.keys()
    for name, output in outputs.items():
        assert output.dtype == np.float32
        np.testing.assert_allclose(output, expected[name], atol=0.05)


def test_weights_are_fp16_and_the_mask_leaves_room_for_a_score(bundle, tmp_path):
    halve(bundle / "fp32/encoder.onnx", tmp_path / "half.onnx")
    arrays = map(numpy_helper.to_array, onnx.load(tmp_path / "half.onnx").graph.initializer)
    weights = [array for array in arrays if array.dtype.kind == "f"]
    assert {array.dtype for array in weights} == {np.dtype("float16")}
    assert -20_000 < min(float(array.min()) for array in weights) < -1_000
