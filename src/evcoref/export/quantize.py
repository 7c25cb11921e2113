"""A transformer's matrix products in int8."""

from pathlib import Path

import onnx

_BLOCK = 256


def quantize(source: Path, target: Path, sensitive: bool) -> None:
    """One scale for a layer's whole input is fastest, but outliers in it round the rest away.

    So narrowing layers, which have the worst, get a scale for each block of each token. In a
    `sensitive` graph all layers do: one scale moves a prompt's logits by whole units.
    """
    # Imported late: the second would set up the root logger, which the caller prevents by now.
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    model = onnx.load(source)
    if not sensitive:
        quantize_dynamic(
            model,
            target,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,  # Seven-bit weights cannot overflow on CPUs without VNNI.
            weight_type=QuantType.QInt8,
            nodes_to_exclude=_narrowing(model.graph),
        )
        model = onnx.load(target)
    blockwise = MatMulNBitsQuantizer(
        model, bits=8, block_size=_BLOCK, is_symmetric=True, accuracy_level=4
    )
    blockwise.process()
    onnx.save(blockwise.model.model, target)


def _narrowing(graph: onnx.GraphProto) -> list[str]:
    shapes = {weight.name: weight.dims for weight in graph.initializer}
    return [
        node.name
        for node in graph.node
        if node.op_type == "MatMul"
        and len(shape := shapes.get(node.input[1], ())) == 2
        and shape[0] > shape[1]
    ]
