"""A transformer's matrix products in int8."""

from pathlib import Path

import onnx

_BLOCK = 256


def quantize(source: Path, target: Path) -> None:
    # Imported late: the second would set up the root logger, which the caller prevents by now.
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    model = onnx.load(source)
    shapes = {weight.name: weight.dims for weight in model.graph.initializer}
    # What enters a narrowing layer has outliers, and one scale for all of it rounds the rest away.
    narrowing = [
        node.name
        for node in model.graph.node
        if node.op_type == "MatMul"
        and len(shape := shapes.get(node.input[1], ())) == 2
        and shape[0] > shape[1]
    ]
    quantize_dynamic(
        model,
        target,
        ["MatMul"],
        per_channel=True,
        reduce_range=True,  # Seven-bit weights cannot overflow on CPUs without VNNI.
        weight_type=QuantType.QInt8,
        nodes_to_exclude=narrowing,
    )
    # Those layers get a scale for each block of each token, which is slower but exact enough.
    blockwise = MatMulNBitsQuantizer(
        onnx.load(target), bits=8, block_size=_BLOCK, is_symmetric=True, accuracy_level=4
    )
    blockwise.process()
    onnx.save(blockwise.model.model, target)
