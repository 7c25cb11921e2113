"""A transformer's matrix products in int8, in two ways."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from evcoref.runtime.backend import Arrays, OnnxGraph

_BLOCK = 256

# The quantisers are imported late: they set up the root logger, which the caller prevents by then.


def quantize_smoothed(source: Path, target: Path, calls: Iterable[Arrays]) -> None:
    """The fast way, with one scale for a layer's whole input.

    A few channels of that input are far larger than the rest, and would round them away. So half of
    their excess, as seen in `calls`, moves into the weights (SmoothQuant, Xiao et al. 2023).
    """
    from onnxruntime.quantization import QuantType, quantize_dynamic

    model = onnx.load(source)
    graph, peaks = model.graph, _peaks(model, target, calls)
    scales = {name: np.sqrt((peak / np.median(peak)).clip(min=1)) for name, peak in peaks.items()}
    weights = {weight.name: weight for weight in graph.initializer}
    for node in _products(graph):
        name, weight = node.input[0], numpy_helper.to_array(weights[node.input[1]])
        node.input[:] = f"{name}/smooth", f"{node.output[0]}/weight"
        graph.initializer.append(
            numpy_helper.from_array(weight * scales[name][:, None], node.input[1])
        )
    for name, scale in scales.items():
        graph.initializer.append(numpy_helper.from_array(1 / scale, f"{name}/scale"))
        after = next(n for n, node in enumerate(graph.node) if name in node.output)
        graph.node.insert(
            after + 1, helper.make_node("Mul", [name, f"{name}/scale"], [f"{name}/smooth"])
        )
    used = {name for node in graph.node for name in node.input}
    for n in reversed(range(len(weights))):
        if graph.initializer[n].name not in used:
            del graph.initializer[n]
    quantize_dynamic(
        model,
        target,
        ["MatMul"],
        per_channel=True,
        reduce_range=True,  # Seven-bit weights cannot overflow on CPUs without VNNI.
        weight_type=QuantType.QInt8,
    )


def quantize_blockwise(source: Path, target: Path) -> None:
    """A scale for each block of each token: closer to fp32, at two thirds of the speed."""
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    quantizer = MatMulNBitsQuantizer(
        onnx.load(source), bits=8, block_size=_BLOCK, is_symmetric=True, accuracy_level=4
    )
    quantizer.process()
    onnx.save(quantizer.model.model, target)


def _products(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    matrices = {weight.name for weight in graph.initializer if len(weight.dims) == 2}
    return [node for node in graph.node if node.op_type == "MatMul" and node.input[1] in matrices]


def _peaks(model: onnx.ModelProto, scratch: Path, calls: Iterable[Arrays]) -> dict[str, np.ndarray]:
    """The largest size of each channel of each product's input."""
    peaks = {node.input[0]: np.full(1, 1e-6, np.float32) for node in _products(model.graph)}
    outputs = len(model.graph.output)
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, peaks))
    onnx.save(model, scratch)
    del model.graph.output[outputs:]
    for seen in map(OnnxGraph(scratch), calls):
        for name, peak in peaks.items():
            channels = np.abs(seen[name]).reshape(-1, seen[name].shape[-1])
            peaks[name] = np.maximum(peak, channels.max(axis=0))
    return peaks
