"""Written by evcoref, which replaces this folder."""

from evcoref.serving.front_model import TritonPythonModel

__all__ = ["TritonPythonModel"]
