"""The repository for NVIDIA's container, as far as a CPU can tell."""

import tempfile
from contextlib import ExitStack

import onnx
import pytest
from click.testing import CliRunner
from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import (
    TYPE_FP32,
    TYPE_INT64,
    ModelConfig,
    ModelInstanceGroup,
)

from evcoref import Client, Resolver
from evcoref.cli.repository import repository as command
from evcoref.errors import ServerError
from evcoref.runtime.bundle.manifest import read_manifest
from evcoref.runtime.onnx_backend import OnnxBackend
from evcoref.serving.server import serve

TYPES = {onnx.TensorProto.FLOAT: TYPE_FP32, onnx.TensorProto.INT64: TYPE_INT64}

# NVIDIA's wheel lacks the onnxruntime backend, so Python runs the graphs, with the same configs.
STAND_IN = """
from pathlib import Path
from evcoref.runtime.backend import OnnxGraph
from evcoref.serving.failures import respond

class TritonPythonModel:
    def initialize(self, args):
        self.graph = OnnxGraph(Path(args["model_repository"], args["model_version"], "model.onnx"))

    def execute(self, requests):
        return [respond(request, self.answer) for request in requests]

    def answer(self, request):
        arrays = {tensor.name(): tensor.as_numpy() for tensor in request.inputs()}
        if Path("models/fail").exists():
            raise OSError("cannot read /home/analyst: Kabul")
        return self.graph(arrays)
"""


def write(bundle, out, *options):
    result = CliRunner().invoke(command, ["--model", str(bundle), "--out", str(out), *options])
    assert result.exit_code == 0, result.exception
    return {
        model.name: text_format.Parse((model / "config.pbtxt").read_text(), ModelConfig())
        for model in out.iterdir()
    }


@pytest.mark.parametrize("device", ["cuda", "tensorrt"])
def test_each_graph_has_a_native_gpu_model_that_fits_it(bundle, tmp_path, device):
    configs = write(bundle, tmp_path, "--device", device, "--version", "7")
    assert all(config.name == name for name, config in configs.items())
    assert configs.pop("evcoref").instance_group[0].count == 4
    assert set(configs) == {f"evcoref_v7_{file.stem}" for file in bundle.glob("fp32/*.onnx")}
    assert len(list(tmp_path.rglob("*.onnx"))) == len(configs)

    assert {"evcoref_v7_encoder", "evcoref_v7_judge"} < set(configs)
    for name, config in configs.items():
        graph = onnx.load(tmp_path / name / "7/model.onnx").graph
        assert (config.backend, config.max_batch_size) == ("onnxruntime", 0)
        assert config.instance_group[0].kind == ModelInstanceGroup.KIND_GPU
        assert [(t.name, t.data_type, list(t.dims)) for t in (*config.input, *config.output)] == [
            (t.name, TYPES[kind.elem_type], [d.dim_value or -1 for d in kind.shape.dim])
            for t in (*graph.input, *graph.output)
            for kind in [t.type.tensor_type]
        ]
        accelerators = config.optimization.execution_accelerators.gpu_execution_accelerator
        is_half = any(weight.data_type == onnx.TensorProto.FLOAT16 for weight in graph.initializer)
        is_transformer = name in ("evcoref_v7_encoder", "evcoref_v7_judge")
        assert is_half == is_transformer
        # TensorRT 11 takes no precision parameter: it follows the graph.
        assert [(a.name, dict(a.parameters)) for a in accelerators] == (
            [("tensorrt", {})] if is_transformer and device == "tensorrt" else []
        )


@pytest.fixture(scope="module")
def simulated(triton, bundle, tmp_path_factory):
    """A server on that repository, and its folder."""
    folder = tmp_path_factory.mktemp("gpu")
    for name, config in write(bundle, folder / "models", "--instances", "1").items():
        if config.backend == "onnxruntime":
            config.backend, config.instance_group[0].kind = "python", ModelInstanceGroup.KIND_CPU
            (folder / "models" / name / "config.pbtxt").write_text(str(config))
            (folder / "models" / name / "1/model.py").write_text(STAND_IN)
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setattr(tempfile, "tempdir", str(folder))
        server = stack.enter_context(serve(repository=folder / "models"))
        patch.undo()
        yield server, folder


def test_the_front_model_gets_the_same_from_graph_models_as_from_their_files(
    simulated, bundle, articles
):
    server, folder = simulated
    files = {
        g: folder / f"models/evcoref_v1_{g}/1/model.onnx" for g in read_manifest(bundle).graphs
    }
    local = Resolver.load(bundle, backend=OnnxBackend(files))
    with Client(server.address) as client:
        assert client.resolve(articles, "collection") == local.resolve(articles, "collection")


def test_an_unexpected_failure_is_internal_and_tells_nothing(simulated):
    server, folder = simulated
    with Client(server.address) as client:
        (folder / "models/fail").touch()
        with pytest.raises(ServerError, match=r"failed: an internal error\. The server's log says"):
            client.resolve("A bomb exploded in Kabul.")
        (folder / "models/fail").unlink()
        assert client.resolve("Rain.")[0].id == "0"
    (log,) = [file.read_text(errors="replace") for file in folder.glob("*/triton.log")]
    assert "OSError at evcoref.serving.failures" in log
    assert "Kabul" not in log
    assert "analyst" not in log
