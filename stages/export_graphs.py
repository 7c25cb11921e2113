"""Trained weights in; ONNX graphs out. Fails if a graph and PyTorch disagree."""

from stages import run

if __name__ == "__main__":
    run("export_graphs")
