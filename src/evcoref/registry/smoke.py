"""The smoke test: resolving a few articles with a bundle, here and on a server."""

from pathlib import Path
from typing import TYPE_CHECKING

from evcoref.corpora import SAMPLE, read_corpus
from evcoref.metrics.documents import score_documents
from evcoref.registry.errors import UnfitError
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Document, Scope

if TYPE_CHECKING:
    from evcoref.serving.client import Client

_ARTICLES = 2
_AGREEMENT = 90
"""The least B3 F1 between the two results. A GPU's FP16 graphs differ on close calls."""


class SmokeTest:
    def __init__(self, bundle: Path) -> None:
        """Raises UnfitError if the bundle does not run in this process."""
        try:
            resolver, self._probes = Resolver.load(bundle), _probes(bundle)
            self._expected: dict[Scope, list[Document]] = {
                scope: resolver.resolve(self._probes, scope) for scope in resolver.linking
            }
        except MemoryError:
            raise
        except Exception as error:  # ONNX Runtime's and the tokenizer's have no narrower base.
            cause = str(error).replace(f"{bundle}/", "").partition("\n")[0]
            raise UnfitError(f"it does not load or run: {cause}") from None

    def run(self, client: "Client") -> None:
        """Raises UnfitError unless the server answers as the bundle does here."""
        for scope, expected in self._expected.items():
            served = client.resolve(self._probes, scope)
            agreement = score_documents(expected, served, scope=scope).bcub.f1
            if agreement < _AGREEMENT:
                raise UnfitError(
                    f"in {scope} scope the server's chains agree with the bundle's own for only "
                    f"{agreement:.0f}%, where {_AGREEMENT}% is needed."
                )


def _probes(bundle: Path) -> list[Document]:
    """Sample articles in each of the model's languages, with given mentions and as raw text."""
    sample = list(read_corpus("markup", [SAMPLE]))
    probes = []
    for language in EncoderParts.load(bundle / "encoder").spec.languages:
        own = [document for document in sample if document.language == language] or sample
        for n, document in enumerate(own[:_ARTICLES]):
            given = document.replace(id=f"{language}{n}", language=language)
            probes += [given, given.replace(id=f"{given.id}-raw", mentions=None)]
    return probes
