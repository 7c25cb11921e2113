"""Tracing, quantising and checking one graph."""

import logging
import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from evcoref.config import Precision
from evcoref.errors import BundleError
from evcoref.export.longformer import BandedRoberta
from evcoref.export.probes import Call
from evcoref.export.quantize import observe, quantize
from evcoref.runtime.backend import OnnxGraph
from evcoref.runtime.bundle import manifest

OPSET = 20
TOLERANCE = 2e-3
"""The most that an fp32 graph's output may differ from PyTorch's."""

_ONE_DYNAMIC_AXIS = {"states", "features", "kinds"}
"""The other inputs are [rows, length], and vary in both."""


class _Positional(nn.Module):
    def __init__(self, module: nn.Module, names: Sequence[str]) -> None:
        super().__init__()
        self.module, self.names = module, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.module(**dict(zip(self.names, inputs, strict=True))))


def export_graph(
    name: str, module: nn.Module, calls: Sequence[Call], folder: Path
) -> tuple[manifest.Signature, float]:
    """Write each precision. Returns the signature, and how far fp32 is from PyTorch."""
    transformer = getattr(module, "transformer", None)
    if transformer and transformer.config.model_type == "longformer":
        module.transformer = BandedRoberta(transformer)
    int8, fine, fp32 = (folder / manifest.graph_file(name, p) for p in get_args(Precision))
    for file in (int8, fine, fp32):
        file.parent.mkdir(parents=True, exist_ok=True)
    signature = _trace(module, calls, fp32)
    error = _largest_error(fp32, calls)
    if not error <= TOLERANCE:
        raise BundleError(
            f"the exported {name} graph differs from PyTorch by {error:.2g}, and at most "
            f"{TOLERANCE} is allowed. This architecture does not export: choose another model."
        )
    if transformer is None:  # The small heads take no time, and rounding them costs accuracy.
        shutil.copyfile(fp32, int8)
        shutil.copyfile(fp32, fine)
    else:
        model = onnx.load(fp32)
        seen = observe(model, (inputs for inputs, _ in calls))
        onnx.save(quantize(model, seen, fine=False), int8)
        onnx.save(quantize(model, seen, fine=True), fine)
    return signature, error


def copy_graph(name: str, file: Path, folder: Path) -> manifest.Signature:
    """Add a graph that is ONNX already, and the same in every precision."""
    for precision in get_args(Precision):
        shutil.copyfile(file, folder / manifest.graph_file(name, precision))
    return _signature(onnx.load(file))


def _trace(module: nn.Module, calls: Sequence[Call], file: Path) -> manifest.Signature:
    inputs, outputs = calls[0]
    # A size of 1 would be traced as a constant, so a lone row is given twice.
    inputs = {name: rows.repeat(1 + (len(rows) == 1), axis=0) for name, rows in inputs.items()}
    axes = tuple(
        dict.fromkeys(range(1 if name in _ONE_DYNAMIC_AXIS else 2), torch.export.Dim.DYNAMIC)
        for name in inputs
    )
    with _quiet():
        torch.onnx.export(
            _Positional(module, list(inputs)).eval(),
            tuple(torch.tensor(array) for array in inputs.values()),
            file,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=(axes,),
            opset_version=OPSET,
            external_data=False,
            verbose=False,
        )
    model = onnx.load(file)
    # The exporter notes the source file of each node, with this machine's paths.
    for node in model.graph.node:
        del node.metadata_props[:]
    del model.graph.metadata_props[:]
    del model.graph.value_info[:]
    onnx.save(model, file)
    return _signature(model)


def _signature(model: onnx.ModelProto) -> manifest.Signature:
    return manifest.Signature(
        inputs=tuple(map(_tensor, model.graph.input)),
        outputs=tuple(map(_tensor, model.graph.output)),
    )


def _largest_error(file: Path, calls: Sequence[Call]) -> float:
    """How far the graph's outputs are from PyTorch's, on all that is not padding."""
    graph, errors = OnnxGraph(file), []
    for inputs, expected in calls:
        for name, actual in graph(inputs).items():
            error = np.abs(actual - expected[name])
            per_token = "attention_mask" in inputs and error.ndim == 3
            errors.append((error[inputs["attention_mask"] > 0] if per_token else error).max())
    return float(np.max(errors))


def _tensor(value: onnx.ValueInfoProto) -> manifest.Tensor:
    kind = value.type.tensor_type
    return manifest.Tensor(
        name=value.name,
        type="int64" if kind.elem_type == onnx.TensorProto.INT64 else "float32",
        shape=tuple(axis.dim_value or -1 for axis in kind.shape.dim),
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter warns of much that a user can do nothing about."""
    logging.disable(logging.WARNING)
    # While the root logger has a handler, `logging.basicConfig` in a library does nothing.
    logging.root.addHandler(guard := logging.NullHandler())
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.removeHandler(guard)
        logging.disable(logging.NOTSET)
