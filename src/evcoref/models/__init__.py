"""PyTorch modules. They take and return tensors; each graph of a bundle is one module."""
