"""A transformer's matrix products in int8.

One scale for a product's whole input would round most of it away, for two reasons. Layer norms make
a few channels far larger than the rest, and after an activation a few tokens are. So such a channel
is split into several smaller copies (Zhao et al. 2019), and such tokens get scales of their own.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from evcoref.export.editing import Builder, bias_additions, is_matrix, weight_products
from evcoref.runtime.backend import Arrays, OnnxGraph
from evcoref.scratch import temporary_folder
from evcoref.text.tokens import Floats, Ints

_COPIES = 16
"""How many channels splitting adds to an input."""
_GELU_LEAST = 0.17
"""No output of a GELU is further below zero."""
_NORMED = "LayerNormalization", "Concat"
"""The operators whose output has outlier channels. The trigger head joins three layer norms."""
_CONTRIB = "com.microsoft"


@dataclass(frozen=True)
class Channels:
    """Calibration statistics for each channel of a matrix product's input."""

    mean: Floats
    peak: Floats
    """The largest absolute value."""
    relative_peak: Floats
    """The same, after each token's vector is scaled to unit length."""


class _Input(NamedTuple):
    """A product's input in uint8. A string names a value in the graph."""

    values: str
    scale: str | np.float32
    zero: str | np.uint8
    token_scales: str | None
    channels: Ints
    """For each column of `values`, the original channel that it is, or is a copy of."""


def observe(model: onnx.ModelProto, calls: Iterable[Arrays]) -> dict[str, Channels]:
    """Run the graph on `calls`, and gather statistics of each weight product's input."""
    names = list(dict.fromkeys(node.input[0] for node in weight_products(model.graph)))
    outputs = len(model.graph.output)
    with temporary_folder() as folder:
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
    """Channels are split after layer norms, and tokens get their own scales after GELUs. If
    `fine`, every input gets both."""
    graph, built = model.graph, Builder()
    weights = {weight.name: weight for weight in graph.initializer}
    producers = {node.output[0]: node.op_type for node in graph.node}
    products = {node.output[0] for node in weight_products(graph)}
    biases = dict(bias_additions(graph))
    inputs: dict[str, _Input] = {}
    for node in graph.node:
        if node.output[0] in products:
            name, matrix = node.input[0], numpy_helper.to_array(weights[node.input[1]])
            if name not in inputs:
                inputs[name] = _quantize_input(
                    built, name, seen[name], producers.get(name, ""), fine
                )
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


def _quantize_input(built: Builder, name: str, seen: Channels, producer: str, fine: bool) -> _Input:
    """Add the nodes that turn the value `name` into uint8. `producer` is the operator before it."""
    by_token, split = fine or producer == "Gelu", fine or producer in _NORMED
    originals, copies = np.arange(len(seen.peak)), np.arange(0)
    if split:
        copies = _copies(seen.relative_peak if by_token else seen.peak)
    channels = np.concatenate([originals, copies])
    if split:
        # A channel that occurs n times carries 1/n of its value each time.
        name = built.add("Mul", name, (1 / np.bincount(channels)).astype(np.float32))
    if by_token:
        x = _quantize_by_token(built, name, channels, len(originals), producer == "Gelu")
    else:
        values, scale, zero = names = [f"{name}/{part}" for part in ("uint8", "scale", "zero")]
        built.add("DynamicQuantizeLinear", name, outputs=names)
        x = _Input(values, scale, zero, None, channels)
    if split:
        copied = built.add("Gather", x.values, copies, axis=-1)
        x = x._replace(values=built.add("Concat", x.values, copied, axis=-1))
    return x


def _quantize_by_token(built: Builder, name: str, channels: Ints, size: int, gelu: bool) -> _Input:
    # A GELU hardly goes below zero, so most of the 256 levels can lie above it.
    zero, least_scale = (np.uint8(32), _GELU_LEAST / 32) if gelu else (np.uint8(128), 1e-12)
    top = built.add("ReduceMax", name if gelu else built.add("Abs", name), np.array([-1]))
    scales = built.add(
        "Max", built.add("Div", top, np.float32(255 - zero)), np.float32(least_scale)
    )
    flat_scales = built.add("Reshape", scales, np.array([-1]))
    zeros = built.add("Expand", zero, built.add("Shape", flat_scales))
    rows = built.add("Reshape", name, np.array([-1, size]))
    rounded = built.add("QuantizeLinear", rows, flat_scales, zeros, axis=0)
    values = built.add("Reshape", rounded, built.add("Shape", name))
    return _Input(values, np.float32(1), zero, scales, channels)


def _copies(peak: Floats) -> Ints:
    """The channels to copy. Each copy is of the channel whose peak is then the largest."""
    shares = peak[:, None] / np.arange(1, _COPIES + 1)
    return np.argsort(-shares, axis=None, kind="stable")[:_COPIES] // _COPIES


def _multiply(
    built: Builder, x: _Input, mean: Floats, matrix: Floats, bias: Any, output: str
) -> None:
    """Add the nodes for `x @ matrix + bias`, with the matrix in int8."""
    scales = _column_scales(matrix[x.channels])
    occurrences = np.bincount(x.channels).astype(np.float32)[:, None]
    # What the int8 weights of a channel and of its copies add up to.
    total = np.rint(matrix * occurrences / scales)
    # That total is dealt out among them, so n occurrences make a weight n times more exact.
    copy_number = np.zeros((len(x.channels), 1), np.float32)
    for column in range(len(matrix), len(x.channels)):
        copy_number[column] = np.sum(x.channels[:column] == x.channels[column])
    rows = np.floor((total[x.channels] + copy_number) / occurrences[x.channels]).astype(np.int8)
    # Inputs are not centred, so the rounding of the weights would shift every token one way.
    rounding_error = matrix - total * scales / occurrences
    bias = bias + mean @ rounding_error
    product = "MatMulIntegerToFloat", x.values, rows, x.scale, scales, x.zero, np.int8(0)
    if x.token_scales:
        scaled = built.add("Mul", built.add(*product, domain=_CONTRIB), x.token_scales)
        built.add("Add", scaled, bias, outputs=[output])
    else:
        built.add(*product, bias, outputs=[output], domain=_CONTRIB)


def _column_scales(rows: Floats) -> Floats:
    """The quantisation scale of each column.

    An x86 CPU without VNNI adds the products of rows 0 and 1, 2 and 3 and so on in 16 bits. With
    inputs of up to 255, that overflows unless their weights add up to at most 128, once rounded.
    """
    pairs = np.add.reduceat(rows, np.arange(0, len(rows), 2))
    return np.abs(np.concatenate([rows, pairs])).max(axis=0).clip(min=1e-12) / 126
