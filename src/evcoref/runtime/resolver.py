"""Documents in, event chains out. Evaluation, the command line and the server all run this."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from evcoref.config import Precision
from evcoref.encoder.encoding import DocumentEncoder, EncodedDocument
from evcoref.errors import InputError, OnError, reraise
from evcoref.judges.judging import Judge
from evcoref.linking.features.spec import check_spec
from evcoref.linking.linker import Linker
from evcoref.runtime.backend import Backend
from evcoref.runtime.bundle.manifest import FeatureSpec, LinkSettings, read_manifest, verify
from evcoref.runtime.bundle.parts import EncoderParts, JudgeParts, load_parts
from evcoref.runtime.limits import check_detected, check_every_pair, check_size, check_tokens
from evcoref.runtime.onnx_backend import open_backend
from evcoref.runtime.screening import accepted, check_threshold, screened
from evcoref.runtime.spool import Spool
from evcoref.schema.document import Document, Scope, check_scope
from evcoref.text.cut_words import warning_of_cut_words
from evcoref.text.language import with_language


class Resolver:
    def __init__(
        self,
        encoder: EncoderParts,
        judge: JudgeParts | None,
        features: FeatureSpec,
        linking: Mapping[Scope, LinkSettings],
        backend: Backend,
    ) -> None:
        self.linking, self.backend = linking, backend
        self._languages, self._vocabulary = encoder.spec.languages, encoder.vocabulary
        self.encoder = DocumentEncoder(encoder, backend)
        self.linker = Linker(
            backend, features, encoder.idf, Judge(judge, backend) if judge else None
        )

    @classmethod
    def load(
        cls, folder: str | Path, precision: Precision | None = None, backend: Backend | None = None
    ) -> "Resolver":
        """Open a bundle, on ONNX Runtime unless another `backend` runs its graphs."""
        folder = Path(folder).expanduser().absolute()
        manifest = read_manifest(folder)
        check_spec(manifest.features, folder)
        verify(folder, manifest, ["encoder/", "judge/"])
        backend = backend or open_backend(folder, manifest, precision)
        encoder, judge = load_parts(folder / "encoder", folder / "judge")
        return cls(encoder, judge, manifest.features, manifest.linking, backend)

    def resolve(
        self,
        texts_or_documents: str | Document | Iterable[Any],
        scope: Scope = "document",
        *,
        threshold: float | None = None,
        on_error: OnError | None = None,
    ) -> list[Document]:
        """The documents in their given order, with a `cluster` on each mention.

        With `scope="collection"` chains also run between documents. A document at fault refuses
        them all, unless there is `on_error`: that gets the error, and the document is left out.

        A higher `threshold`, from 0 to 1, makes fewer and surer links. The default is the one that
        the model was tuned with: `linking[scope].threshold`.
        """
        documents = accepted(texts_or_documents, self.check, on_error)
        encodings = self.encode(warning_of_cut_words(documents), on_error)
        return list(self.link(encodings, scope, threshold=threshold))

    def stream(
        self,
        documents: Iterable[Document],
        scope: Scope,
        read_ahead: bool = False,
        *,
        threshold: float | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Document]:
        """`resolve` for parsed documents with distinct ids.

        In document scope each is answered before the next is drawn, for the next may depend on it
        or be long in coming. With `read_ahead`, several are worked on at once, which is faster.
        A collection waits in a temporary file, and one group of it is held at a time.
        """
        if read_ahead or scope == "collection":
            return self.link(self.read(documents, on_error), scope, threshold=threshold)
        checked = warning_of_cut_words(screened(documents, self.check, on_error))
        encodings = chain.from_iterable(self.encode([d], on_error) for d in checked)
        return self.link(encodings, scope, threshold=threshold)

    def link(
        self, encodings: Iterable[EncodedDocument], scope: Scope, *, threshold: float | None = None
    ) -> Iterator[Document]:
        """The second half of `stream`, for documents that were read elsewhere."""
        self._check_scope(scope)
        settings = self.linking[scope]
        if threshold is not None:
            settings = settings.model_copy(update={"threshold": check_threshold(threshold)})
        return self._link(encodings, scope, settings)

    def _link(
        self, encodings: Iterable[EncodedDocument], scope: Scope, settings: LinkSettings
    ) -> Iterator[Document]:
        """Nothing is read until the first result is asked for."""
        if scope == "collection":
            yield from self.linker.link(Spool(encodings), scope, settings)
        else:
            for encoded in encodings:
                yield from self.linker.link([encoded], scope, settings)

    def read(
        self, documents: Iterable[Document], on_error: OnError | None = None
    ) -> Iterator[EncodedDocument]:
        """The first half of `stream`. It reads ahead."""
        checked = warning_of_cut_words(screened(documents, self.check, on_error))
        return self.encode(checked, on_error)

    def check(self, document: Document) -> Document:
        """The document with its `language`, unless it is too large or the model lacks that."""
        document = with_language(check_size(document), self._languages)
        return check_tokens(document, self._vocabulary)

    def encode(
        self, checked: Iterable[Document], on_error: OnError | None = None
    ) -> Iterator[EncodedDocument]:
        """`read` for documents that `check` has given."""
        for encoded in self.encoder.read(checked):
            try:
                check_detected(encoded.found)
                if any(settings.judged == "all" for settings in self.linking.values()):
                    check_every_pair(encoded.found)
            except InputError as error:
                (on_error or reraise)(error)
            else:
                yield encoded

    def _check_scope(self, scope: Scope) -> None:
        check_scope(scope)
        if scope not in self.linking:
            raise InputError(
                f"this model was not tuned for scope `{scope}`. Use scope "
                f"`{next(iter(self.linking))}`, or train on a corpus with such chains."
            )
