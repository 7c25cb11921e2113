"""A transformer's matrix products in int8.

One scale for a product's whole input would round most of it away, for two reasons. Layer norms make
a few channels far larger than the rest, and after an activation a few tokens are. So such a channel
is split into several smaller copies (Zhao et al. 2019), and such tokens get scales of their own.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from evcoref.export.editing import Builder, bias_additions, is_matrix, weight_products
from evcoref.runtime.backend import Arrays, OnnxGraph
from evcoref.text.tokens import Floats, Ints

_COPIES = 16
"""The channels that splitting adds to an input."""
_GELU_LEAST = 0.17
"""No output of a GELU is further below zero."""
_NORMED = "LayerNormalization", "Concat"
"""What gives an input that has outlying channels. The trigger head joins three layer norms."""
_CONTRIB = "com.microsoft"


@dataclass(frozen=True)
class Channels:
    """What was seen of each channel of a product's input."""

    mean: Floats
    peak: Floats
    relative_peak: Floats
    """With every token brought to one length."""


class _Input(NamedTuple):
    """A product's input in uint8. A string names a value in the graph."""

    values: str
    scale: str | np.float32
    zero: str | np.uint8
    token_scales: str | None
    channels: Ints
    """The channel that each column of `values` is a share of."""


def observe(model: onnx.ModelProto, calls: Iterable[Arrays]) -> dict[str, Channels]:
    names = list(dict.fromkeys(node.input[0] for node in weight_products(model.graph)))
    outputs = len(model.graph.output)
    with TemporaryDirectory() as folder:
        model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
        onnx.save(model, file := Path(folder, "observed.onnx"))
        del model.graph.output[outputs:]
        graph = OnnxGraph(file)
    seen = defaultdict(list)
    for values in map(graph, calls):
        for name in names:
            rows = values[name].reshape(-1, values[name].shape[-1])
            sizes, lengths = np.abs(rows), np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9
            seen[name].append((len(rows), rows.sum(0), sizes.max(0), (sizes / lengths).max(0)))
    found = {}
    for name in names:
        counts, sums, peaks, relative = map(np.array, zip(*seen[name], strict=True))
        found[name] = Channels(sums.sum(0) / int(counts.sum()), peaks.max(0), relative.max(0))
    return found


def quantize(model: onnx.ModelProto, seen: dict[str, Channels], fine: bool) -> onnx.ModelProto:
    """Each remedy goes where it does the most good or, if `fine`, both go everywhere."""
    graph, built = model.graph, Builder()
    weights = {weight.name: weight for weight in graph.initializer}
    makers = {node.output[0]: node.op_type for node in graph.node}
    products = {node.output[0] for node in weight_products(graph)}
    biases = dict(bias_additions(graph))
    inputs: dict[str, _Input] = {}
    for node in graph.node:
        if node.output[0] in products:
            name, matrix = node.input[0], numpy_helper.to_array(weights[node.input[1]])
            if name not in inputs:
                inputs[name] = _round_input(built, name, seen[name], makers.get(name, ""), fine)
            add = biases.get(node.output[0])
            bias = numpy_helper.to_array(weights[add.input[1]]) if add else np.float32(0)
            _multiply(built, inputs[name], seen[name].mean, matrix, bias, (add or node).output[0])
        elif node.op_type == "Gather" and is_matrix(weights.get(node.input[0])):
            # Embeddings are most of what is left in the file, and half their bits change nothing.
            table = numpy_helper.to_array(weights[node.input[0]]).astype(np.float16)
            axis = {given.name: given.i for given in node.attribute}
            rows = built.add("Gather", table, node.input[1], **axis)
            built.add("Cast", rows, outputs=node.output, to=onnx.TensorProto.FLOAT)
        elif not (node.op_type == "Add" and node.input[0] in biases):
            built.nodes.append(node)
    used = {name for node in built.nodes for name in node.input}
    kept = [weight for weight in graph.initializer if weight.name in used]
    return helper.make_model(
        helper.make_graph(built.nodes, graph.name, graph.input, graph.output, kept + built.weights),
        opset_imports=[*model.opset_import, helper.make_opsetid(_CONTRIB, 1)],
        ir_version=model.ir_version,
    )


def _round_input(built: Builder, name: str, seen: Channels, maker: str, fine: bool) -> _Input:
    """`maker` is the operator that gave the input."""
    by_token, split = fine or maker == "Gelu", fine or maker in _NORMED
    own = np.arange(len(seen.peak))
    copies = _copies(seen.relative_peak if by_token else seen.peak) if split else own[:0]
    channels = np.concatenate([own, copies])
    if split:
        name = built.add("Mul", name, (1 / np.bincount(channels)).astype(np.float32))
    if by_token:
        x = _by_token(built, name, channels, len(own), maker == "Gelu")
    else:
        values, scale, zero = names = [f"{name}/{part}" for part in ("uint8", "scale", "zero")]
        built.add("DynamicQuantizeLinear", name, outputs=names)
        x = _Input(values, scale, zero, None, channels)
    if split:
        again = built.add("Gather", x.values, copies, axis=-1)
        x = x._replace(values=built.add("Concat", x.values, again, axis=-1))
    return x


def _by_token(built: Builder, name: str, channels: Ints, size: int, gelu: bool) -> _Input:
    # A GELU hardly goes below zero, so most of the 256 steps can lie above it.
    zero, least = (np.uint8(32), _GELU_LEAST / 32) if gelu else (np.uint8(128), 1e-12)
    top = built.add("ReduceMax", name if gelu else built.add("Abs", name), np.array([-1]))
    steps = built.add("Max", built.add("Div", top, np.float32(255 - zero)), np.float32(least))
    flat_steps = built.add("Reshape", steps, np.array([-1]))
    zeros = built.add("Expand", zero, built.add("Shape", flat_steps))
    rows = built.add("Reshape", name, np.array([-1, size]))
    rounded = built.add("QuantizeLinear", rows, flat_steps, zeros, axis=0)
    values = built.add("Reshape", rounded, built.add("Shape", name))
    return _Input(values, np.float32(1), zero, steps, channels)


def _copies(peak: Floats) -> Ints:
    """The channels to add, each in turn of the one whose share is then the largest."""
    shares = peak[:, None] / np.arange(1, _COPIES + 1)
    return np.argsort(-shares, axis=None, kind="stable")[:_COPIES] // _COPIES


def _multiply(
    built: Builder, x: _Input, mean: Floats, matrix: Floats, bias: Any, output: str
) -> None:
    steps = _steps(matrix[x.channels])
    parts = np.bincount(x.channels).astype(np.float32)[:, None]
    total = np.rint(matrix * parts / steps)
    # A channel's copies round their weights apart, so that the sum is as many times more exact.
    turn = np.zeros((len(x.channels), 1), np.float32)
    for column in range(len(matrix), len(x.channels)):
        turn[column] = np.sum(x.channels[:column] == x.channels[column])
    rows = np.floor((total[x.channels] + turn) / parts[x.channels]).astype(np.int8)
    # Inputs are not centred, so the rounding of the weights would shift every token one way.
    bias = bias + mean @ (matrix - total * steps / parts)
    product = "MatMulIntegerToFloat", x.values, rows, x.scale, steps, x.zero, np.int8(0)
    if x.token_scales:
        scaled = built.add("Mul", built.add(*product, domain=_CONTRIB), x.token_scales)
        built.add("Add", scaled, bias, outputs=[output])
    else:
        built.add(*product, bias, outputs=[output], domain=_CONTRIB)


def _steps(rows: Floats) -> Floats:
    """What 1 stands for in each column.

    An x86 CPU without VNNI adds the products of rows 0 and 1, 2 and 3 and so on in 16 bits. With
    inputs of up to 255, that overflows unless their weights add up to at most 128, once rounded.
    """
    pairs = np.add.reduceat(rows, np.arange(0, len(rows), 2))
    return np.abs(np.concatenate([rows, pairs])).max(axis=0).clip(min=1e-12) / 126
