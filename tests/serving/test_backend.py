"""Which graphs run where. No test has a GPU, so ONNX Runtime is told to report one."""

from pathlib import Path

import onnxruntime
import pytest

from evcoref import Resolver
from evcoref.errors import ConfigError
from evcoref.runtime.backend import usable_cores
from evcoref.runtime.bundle.manifest import read_manifest
from evcoref.runtime.onnx_backend import open_backend

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


@pytest.mark.parametrize(
    ("working", "asked", "expected"),
    [
        ([CUDA, CPU], None, ("fp32", CUDA)),
        ([CUDA, CPU], "int8", ("int8", CPU)),
        ([CPU], None, ("int8", CPU)),
        ([CPU], "fp32", ("fp32", CPU)),
    ],
)
def test_a_gpu_build_runs_fp32_on_cuda_if_that_starts(
    bundle, monkeypatch, working, asked, expected
):
    opened = []

    class Session(onnxruntime.InferenceSession):
        def __init__(self, file, options, providers, **others):
            super().__init__(file, options, [CPU], **others)
            self.get_providers = lambda: [p for p in providers if p in working]
            opened.append((Path(file).parent.name, providers[0]))

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    backend = open_backend(
        bundle, read_manifest(bundle).model_copy(update={"precision": "int8"}), asked
    )
    opened.clear()
    Resolver.load(bundle, backend=backend).resolve("A bomb exploded.")
    assert set(opened) == {expected}


def test_cudas_libraries_are_loaded_first_and_their_complaints_stay_out_of_the_results(
    bundle, monkeypatch, capsys
):
    class Session(onnxruntime.InferenceSession):
        def __init__(self, file, options, providers, **others):
            print("no GPU")
            super().__init__(file, options, [CPU], **others)

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("no cuDNN"))
    open_backend(bundle, read_manifest(bundle))
    assert capsys.readouterr() == ("", "no cuDNN\nno GPU\n")


def test_a_variable_sets_the_number_of_threads(monkeypatch):
    monkeypatch.setenv("EVCOREF_THREADS", "3")
    assert usable_cores() == 3
    monkeypatch.setenv("EVCOREF_THREADS", "0.5")
    with pytest.raises(ConfigError, match="EVCOREF_THREADS"):
        usable_cores()
