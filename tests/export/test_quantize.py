import platform
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch
from torch import nn

from evcoref.export.quantize import observe, quantize
from evcoref.runtime.backend import OnnxGraph

SIZE = 64
pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")


def exported(module, tmp_path):
    axes = ({0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC},)
    options = {"input_names": ["x"], "output_names": ["y"], "opset_version": 20, "verbose": False}
    example = (torch.zeros(2, 3, SIZE),)
    torch.onnx.export(module.eval(), example, tmp_path / "m.onnx", dynamic_shapes=axes, **options)
    return onnx.load(tmp_path / "m.onnx")


def in_int8(module, seen, fine, tmp_path):
    model = exported(module, tmp_path)
    onnx.save(quantize(model, observe(model, [{"x": seen}]), fine), file := tmp_path / "int8.onnx")
    assert "MatMul" not in {node.op_type for node in onnx.load(file).graph.node}
    return file


def errors(module, seen, new, fine, tmp_path):
    """Each token's error, as a share of the size of its output."""
    found = OnnxGraph(in_int8(module, seen, fine, tmp_path))({"x": new})["y"]
    exact = module(torch.tensor(new)).detach().numpy()
    return np.linalg.norm(found - exact, axis=-1) / np.linalg.norm(exact, axis=-1)


@pytest.fixture
def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 4, 50, SIZE).numpy()


@pytest.mark.parametrize("fine", [False, True])
def test_one_huge_channel_does_not_round_the_others_away(inputs, fine, tmp_path):
    norm, linear = nn.LayerNorm(SIZE), nn.Linear(SIZE, 32)
    norm.weight.data[5] = 30
    linear.weight.data[:, 5] /= 30
    # With one scale a step is 2 * 30 * 3 / 255 = 0.7, and the error 0.7 / sqrt(12) = 20%.
    assert errors(nn.Sequential(norm, linear), *inputs, fine, tmp_path).mean() < 0.03


@pytest.mark.parametrize("fine", [False, True])
def test_one_huge_token_does_not_round_the_others_away(inputs, fine, tmp_path):
    inputs[1, 0, 0] *= 100
    module = nn.Sequential(nn.GELU(), nn.Linear(SIZE, 32, bias=False))
    assert errors(module, *inputs, fine, tmp_path).max() < 0.03


@pytest.mark.parametrize("fine", [False, True])
def test_a_token_of_zeros_gives_the_bias(inputs, fine, tmp_path):
    module = nn.Sequential(nn.GELU(), nn.Linear(SIZE, 32))
    assert errors(module, inputs[0], 0 * inputs[1], fine, tmp_path).max() < 0.05


_RUN = """
import sys, numpy, onnxruntime
x = numpy.full((1, 8, 64), 3, numpy.float32)
print(*onnxruntime.InferenceSession(sys.argv[1]).run(None, {"x": x})[0][0, 0])
"""


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user"
)
def test_the_largest_products_do_not_overflow_on_a_cpu_without_vnni(inputs, tmp_path):
    linear = nn.Linear(SIZE, 16, bias=False)
    linear.weight.data = 1 + torch.rand(16, SIZE) / 100
    command = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", _RUN]
    printed = subprocess.check_output([*command, in_int8(linear, inputs[0], False, tmp_path)])
    exact = 3 * linear.weight.sum(1).detach().numpy()
    assert list(map(float, printed.split())) == pytest.approx(exact, rel=0.01)
