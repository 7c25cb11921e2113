"""A transformer's graph in FP16, for a GPU."""

import warnings
from pathlib import Path

import onnx

_LARGEST = 1e4
"""Masks hold float32's lowest value. At FP16's lowest, adding a score would overflow."""


def halve(source: Path, target: Path) -> None:
    """Inputs and outputs stay float32, so the graph keeps its signature."""
    from onnxruntime.transformers.float16 import convert_float_to_float16
    from onnxruntime.transformers.onnx_model import OnnxModel

    with warnings.catch_warnings(action="ignore"):
        model = convert_float_to_float16(
            onnx.load(source), max_finite_val=_LARGEST, keep_io_types=True
        )
    OnnxModel.graph_topological_sort(model.graph)  # The new casts were put last.
    onnx.save(model, target)
