"""Running a model before its first request, to find a broken bundle and to fill caches."""

from typing import TYPE_CHECKING

import numpy as np

from evcoref.runtime.backend import Backend
from evcoref.runtime.bundle.manifest import Manifest, Tensor

if TYPE_CHECKING:
    from evcoref.runtime.resolver import Resolver

_SIZE = 8
_TEXTS = ("A fire broke out on Monday.", "The fire was put out.")
"""They are given as each of the model's languages in turn, which loads its dictionaries."""
_UNSTATED = "Fire"
"""Too short to be refused as another language. Guessing its language loads the detector."""


def zeros_shape(tensor: Tensor) -> list[int]:
    """The shape of a warm-up input. It holds zeros, for 0 is a valid token and a valid index."""
    return [_SIZE if size < 0 else size for size in tensor.shape]


def warm_up(resolver: "Resolver", backend: Backend, manifest: Manifest) -> None:
    for graph, signature in manifest.graphs.items():  # A sample need not reach them all.
        backend.run(graph, {t.name: np.zeros(zeros_shape(t), t.type) for t in signature.inputs})
    languages = resolver.encoder.parts.spec.languages
    stated = [{"text": text, "language": language} for language in languages for text in _TEXTS]
    for scope in manifest.linking:
        resolver.resolve([*stated, _UNSTATED], scope)
