"""From trained weights to ONNX graphs."""
