"""The text of each Triton model's `config.pbtxt` and `model.py`."""

from collections.abc import Iterable

from evcoref.bundle.manifest import Signature, Tensor
from evcoref.serving.protocol import MODEL, REQUEST, REQUEST_ROWS, RESPONSE

_TYPES = {"int64": "TYPE_INT64", "float32": "TYPE_FP32"}

_CODE = '''\
"""Written by evcoref's export, which replaces this folder."""

from evcoref.serving.{module} import TritonPythonModel

__all__ = ["TritonPythonModel"]
'''
FRONT_CODE = _CODE.format(module="front_model")
GRAPH_CODE = _CODE.format(module="graph_model")

FRONT_CONFIG = f"""\
name: "{MODEL}"
backend: "python"
max_batch_size: {REQUEST_ROWS}
input {{ name: "{REQUEST}" data_type: TYPE_STRING dims: [1] }}
output {{ name: "{RESPONSE}" data_type: TYPE_STRING dims: [1] }}
dynamic_batching {{ }}
instance_group {{ kind: KIND_CPU }}
"""


def graph_model(graph: str) -> str:
    return f"{MODEL}_{graph}"


def graph_config(graph: str, signature: Signature) -> str:
    return f"""\
name: "{graph_model(graph)}"
backend: "python"
# int8 scales are set per batch, so requests that shared one would change each other's results.
max_batch_size: 0
{_tensors("input", signature.inputs)}
{_tensors("output", signature.outputs)}
instance_group {{ kind: KIND_CPU }}
"""


def _tensors(side: str, tensors: Iterable[Tensor]) -> str:
    return "\n".join(
        f'{side} {{ name: "{t.name}" data_type: {_TYPES[t.type]} dims: {list(t.shape)} }}'
        for t in tensors
    )
