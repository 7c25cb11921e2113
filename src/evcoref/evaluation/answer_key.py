"""The gold chain of each encoded mention, whether it was given or detected."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from evcoref.encoder.encoding import EncodedDocument, in_text_order
from evcoref.linking.gold import has_chains
from evcoref.schema.document import Document, Mention
from evcoref.text.tokens import Ints

UNLABELLED = -1


@dataclass(frozen=True)
class AnswerKey:
    """A value for each mention of some encoded documents, numbered through in order."""

    chain: Ints
    """A number for its gold chain, or UNLABELLED."""
    document: Ints

    @classmethod
    def of(
        cls, encodings: Sequence[EncodedDocument], key: Sequence[Document] | None = None
    ) -> "AnswerKey":
        """The gold is in `key`, by document id, or else in the documents as they were given."""
        gold_documents = {document.id: document for document in key or ()}
        numbers: dict[Hashable, int] = {}
        chains, documents = [], []
        for n, encoded in enumerate(encodings):
            gold = gold_documents.get(encoded.document.id, encoded.document)
            for match in _gold_mentions(encoded, gold):
                if match and has_chains(gold):
                    chains.append(numbers.setdefault(gold.event_of(match), len(numbers)))
                else:
                    chains.append(UNLABELLED)
                documents.append(n)
        return cls(np.array(chains, np.int64), np.array(documents, np.int64))

    @property
    def is_labelled(self) -> np.ndarray:
        return self.chain != UNLABELLED


def _gold_mentions(encoded: EncodedDocument, gold: Document) -> Sequence[Mention | None]:
    """A mention that this or another system found stands for the gold mention that it overlaps,
    if no other already does."""
    in_order = in_text_order(gold.mentions or ())
    if gold.mentions is not None and encoded.document.mentions == gold.mentions:
        return in_order
    at_character = {at: mention for mention in in_order for at in _characters(mention)}
    matches, taken = [], set()
    for found in encoded.mentions:
        overlapping = (at_character[at] for at in _characters(found) if at in at_character)
        match = next((mention for mention in overlapping if mention.id not in taken), None)
        if match:
            taken.add(match.id)
        matches.append(match)
    return matches


def _characters(mention: Mention) -> list[int]:
    return [at for span in mention.spans for at in range(span.start, span.end)]
