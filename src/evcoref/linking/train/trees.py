"""Boosted trees: fitted by LightGBM, and stored as an ONNX graph from `features` to `logits`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
import onnx
from onnx import TensorProto, helper

from evcoref.config import LinkerParams
from evcoref.text.tokens import Floats

_START_SHARE = 0.5
"""The trees start from this share of a given logit: the pair head is too sure of new articles."""
_LEAST_LEAF_WEIGHT = 2.0
"""LightGBM's least sum of hessians in a leaf. On a small corpus it keeps the trees small."""


@dataclass(frozen=True)
class Examples:
    features: Floats  # [pairs, features]
    labels: np.ndarray
    weights: Floats

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.labels)


def fit_trees(
    examples: Examples, directions: Sequence[int], params: LinkerParams, start: int | None = None
) -> onnx.ModelProto:
    """`directions` has each feature's `direction`.

    If `start` is the column of a logit, the trees learn a correction to it. With few examples they
    then change little.
    """
    data = lightgbm.Dataset(
        examples.features,
        examples.labels,
        weight=examples.weights,
        init_score=None if start is None else _START_SHARE * examples.features[:, start],
    )
    settings = {
        "objective": "binary",
        "num_leaves": params.leaves,
        "learning_rate": params.learning_rate,
        "monotone_constraints": list(directions),
        "min_sum_hessian_in_leaf": _LEAST_LEAF_WEIGHT,
        # A correction is learnt from few stories, where random split points overfit less.
        "extra_trees": start is not None,
        "feature_fraction": 0.5,
        "lambda_l2": 10,
        "max_bin": 63,
        "seed": params.seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    booster = lightgbm.train(settings, data, params.trees)
    return _to_onnx(booster, len(directions), start)


def _to_onnx(booster: lightgbm.Booster, width: int, start: int | None) -> onnx.ModelProto:
    attributes: dict[str, Any] = defaultdict(list)
    for number, tree in enumerate(booster.dump_model()["tree_info"]):
        _add_tree(number, tree["tree_structure"], attributes)
    trees = helper.make_node(
        "TreeEnsembleRegressor", ["features"], ["sums"], domain="ai.onnx.ml", n_targets=1,
        **attributes,
    )  # fmt: skip
    constants = {"first_column": np.array(0)}
    nodes = [trees, helper.make_node("Gather", ["sums", "first_column"], ["learnt"], axis=1)]
    if start is None:
        nodes.append(helper.make_node("Identity", ["learnt"], ["logits"]))
    else:
        constants |= {"start_column": np.array(start), "share": np.array(_START_SHARE, np.float32)}
        nodes += [
            helper.make_node("Gather", ["features", "start_column"], ["start"], axis=1),
            helper.make_node("Mul", ["start", "share"], ["shared_start"]),
            helper.make_node("Add", ["shared_start", "learnt"], ["logits"]),
        ]
    graph = helper.make_graph(
        nodes,
        "trees",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["pairs", width])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["pairs"])],
        [onnx.numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid("ai.onnx.ml", 3)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def _add_tree(tree: int, root: dict[str, Any], attributes: dict[str, list[Any]]) -> None:
    """Append one of LightGBM's trees, breadth first, to the lists that ONNX's operator takes."""
    nodes = [root]
    for number, node in enumerate(nodes):  # It grows as children are found.
        is_leaf = "leaf_value" in node
        threshold = float(np.clip(node.get("threshold", 0), -1e30, 1e30))
        # Where training saw no NaN, LightGBM reads one as zero.
        nan_goes_left = (
            node.get("default_left") if node.get("missing_type") == "NaN" else threshold >= 0
        )
        values = {
            "nodes_treeids": tree,
            "nodes_nodeids": number,
            "nodes_modes": "LEAF" if is_leaf else "BRANCH_LEQ",
            "nodes_featureids": node.get("split_feature", 0),
            "nodes_values": threshold,
            "nodes_missing_value_tracks_true": int(bool(nan_goes_left)),
            "nodes_truenodeids": 0 if is_leaf else len(nodes),
            "nodes_falsenodeids": 0 if is_leaf else len(nodes) + 1,
        }
        if is_leaf:
            values |= {
                "target_treeids": tree,
                "target_nodeids": number,
                "target_ids": 0,
                "target_weights": float(node["leaf_value"]),
            }
        else:
            nodes += [node["left_child"], node["right_child"]]
        for name, value in values.items():
            attributes[name].append(value)
