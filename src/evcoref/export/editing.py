"""Finding the matrix products of an ONNX graph, and building the nodes of another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper


class Builder:
    """Collects the nodes and weights of a new graph."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: Any, outputs: Sequence[str] = (), **options: Any) -> str:
        """An input is the name of a value, or an array. Returns the first output's name."""
        names = [given if isinstance(given, str) else self._keep(given) for given in inputs]
        outputs = outputs or [f"built/{len(self.nodes)}"]
        self.nodes.append(helper.make_node(operator, names, outputs, **options))
        return outputs[0]

    def _keep(self, array: Any) -> str:
        name = f"built/weight{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(np.asarray(array), name))
        return name


def is_matrix(weight: onnx.TensorProto | None) -> bool:
    return weight is not None and len(weight.dims) == 2 and weight.data_type == weight.FLOAT


def weight_products(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """The MatMul nodes whose second input is a weight matrix."""
    matrices = {weight.name for weight in graph.initializer if is_matrix(weight)}
    return [node for node in graph.node if node.op_type == "MatMul" and node.input[1] in matrices]


def bias_additions(graph: onnx.GraphProto) -> Iterator[tuple[str, onnx.NodeProto]]:
    """The output name of each weight product that feeds only a bias, with that Add node."""
    vectors = {weight.name for weight in graph.initializer if len(weight.dims) == 1}
    users = defaultdict(list)
    for node in graph.node:
        for name in node.input:
            users[name].append(node)
    for name in (node.output[0] for node in weight_products(graph)):
        match users[name]:
            case [add] if add.op_type == "Add" and add.input[1] in vectors:
                yield name, add
