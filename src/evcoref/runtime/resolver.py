"""Documents in, event chains out. Evaluation, the command line and the server all run this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from evcoref.bundle.manifest import Linking, graph_file, read_manifest, verify
from evcoref.bundle.parts import EncoderParts, JudgeParts, load_parts
from evcoref.clustering.linkage import cluster
from evcoref.config import Precision
from evcoref.document import Document, Scope
from evcoref.errors import InputError
from evcoref.runtime.backend import Backend, OnnxBackend
from evcoref.runtime.groups import Group, score_groups
from evcoref.runtime.judging import Judge, blend
from evcoref.runtime.limits import accepted, check_size
from evcoref.runtime.reading import Reader, Reading


class Resolver:
    def __init__(
        self,
        encoder: EncoderParts,
        judge: JudgeParts | None,
        linking: Mapping[Scope, Linking],
        backend: Backend,
    ) -> None:
        self.linking, self.backend = linking, backend
        self.reader = Reader(encoder, backend)
        self.judge = Judge(judge, backend) if judge else None

    @classmethod
    def load(
        cls, folder: str | Path, precision: Precision | None = None, backend: Backend | None = None
    ) -> "Resolver":
        """Open a bundle, on ONNX Runtime unless another `backend` runs its graphs."""
        folder = Path(folder).expanduser().absolute()
        manifest = read_manifest(folder)
        verify(folder, manifest, ["encoder/", "judge/"])
        if backend is None:
            files = {g: graph_file(g, precision or manifest.precision) for g in manifest.graphs}
            verify(folder, manifest, files.values())
            backend = OnnxBackend({graph: folder / file for graph, file in files.items()})
        return cls(*load_parts(folder / "encoder", folder / "judge"), manifest.linking, backend)

    def resolve(
        self, texts_or_documents: str | Document | Iterable[Any], scope: Scope = "document"
    ) -> list[Document]:
        """The documents in their given order, with a `cluster` on each mention.

        With `scope="collection"` chains also run between documents.
        """
        return list(self.stream(accepted(texts_or_documents), scope))

    def stream(self, documents: Iterable[Document], scope: Scope) -> Iterator[Document]:
        """`resolve` for parsed documents with distinct ids. In document scope it holds one at a
        time."""
        self._check(scope)
        return self.link(map(self.read, documents), scope)

    def link(self, readings: Iterable[Reading], scope: Scope) -> Iterator[Document]:
        """The second half of `stream`, for documents that were read elsewhere."""
        for batch in ([r] for r in readings) if scope == "document" else [list(readings)]:
            yield from name_chains(batch, self.score(batch, scope), self.linking[scope], scope)

    def score(self, readings: Sequence[Reading], scope: Scope) -> Iterator[Group]:
        """Pair scores, after the judge has had its say."""
        linking = self.linking[scope]
        for group in score_groups(readings, scope, self.backend, linking.judged == "all"):
            if self.judge and linking.judge_weight:
                group = blend(group, self.judge.opinions(group, linking), linking.judge_weight)
            yield group

    def read(self, document: Document) -> Reading:
        check_size(document)
        return self.reader.read(document)

    def _check(self, scope: Scope) -> None:
        if scope not in get_args(Scope):
            raise InputError("unknown scope. Choose `document` or `collection`.")
        if scope not in self.linking:
            raise InputError(
                f"this model was not tuned for scope `{scope}`. Use scope "
                f"`{next(iter(self.linking))}`, or train on a corpus with such chains."
            )


def name_chains(
    readings: Sequence[Reading], groups: Iterable[Group], linking: Linking, scope: Scope
) -> Iterator[Document]:
    """Cluster, and number the chains in order of first appearance.

    In document scope a name starts with the document's id, so outputs can be joined.
    """
    chains: dict[tuple[str, str], tuple[int, int]] = {}
    for n, group in enumerate(groups):
        labels = cluster(group.links, linking.threshold, linking.clustering).tolist()
        for (reading, mention), label in zip(group.mentions, labels, strict=True):
            chains[reading.document.id, mention.id] = n, label
    numbers: dict[tuple[int, int], int] = {}
    for reading in readings:
        document, predicted = reading.document, {m.id: m for m in reading.mentions}
        prefix, numbers = (f"{document.id}#e", {}) if scope == "document" else ("e", numbers)
        mentions = []
        for mention in document.mentions or reading.mentions:
            number = numbers.setdefault(chains[document.id, mention.id], len(numbers) + 1)
            mentions.append(
                mention.replace(
                    trigger=mention.text_in(document.text),
                    cluster=f"{prefix}{number}",
                    type=mention.type or predicted[mention.id].type,
                    arguments=mention.arguments or predicted[mention.id].arguments,
                )
            )
        yield document.replace(mentions=tuple(mentions))
