"""Comparing resolved documents with a gold file, for the viewer."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, get_args

from evcoref.errors import InputError
from evcoref.linking.gold import crosses_documents
from evcoref.metrics.documents import align, chain_labels, score_aligned_chains
from evcoref.report.mistakes import Mistake, mistakes
from evcoref.schema.document import Document, Mention, Scope, check_scope

log = logging.getLogger(__name__)


class Verdict(NamedTuple):
    """What the gold file says of one mention."""

    chain: int
    """The number of the mention's chain in the key."""
    mistakes: list[Mistake]


class Comparison:
    """The mistakes in the documents that both sides have, where the gold file is labelled."""

    def __init__(
        self, documents: Sequence[Document], gold: Sequence[Document], scope: Scope | None
    ) -> None:
        labelled = {document.id: document for document in gold if document.mentions is not None}
        responses = [document for document in documents if document.id in labelled]
        self.keys = {document.id: labelled[document.id] for document in responses}
        if not responses:
            raise InputError(
                "the gold file has `mentions` for none of these documents. Name a JSONL file whose "
                "documents have the same ids."
            )
        if lacking := len(documents) - len(responses):
            log.warning("The gold file lacks %d of the %d documents.", lacking, len(documents))
        if scope is not None:
            check_scope(scope)
        keys = list(self.keys.values())
        across = crosses_documents(keys) and crosses_documents(documents)
        self.scope: Scope = scope or ("collection" if across else "document")

        aligned = align(keys, responses)
        self.conll = score_aligned_chains(aligned, scope=self.scope).conll
        self.verdicts: dict[tuple[str, str], Verdict] = {}
        """By document and mention id."""
        self.missed: dict[str, list[tuple[Mention, Verdict]]] = defaultdict(list)
        """By document, the key's mentions that the response lacks, under ids of their own."""
        found = mistakes(aligned, self.scope)
        counts = Counter(mistake for own in found for mistake in own)
        self.counts = {mistake: counts[mistake] for mistake in get_args(Mistake)}
        verdicts = map(Verdict, chain_labels(aligned, "key", self.scope), found)
        for pair, verdict in zip(aligned, verdicts, strict=True):
            if pair.response:
                self.verdicts[pair.document, pair.response.id] = verdict
            elif pair.key:
                renamed = pair.key.replace(id=f"gold:{pair.key.id}")
                self.missed[pair.document].append((renamed, verdict))
