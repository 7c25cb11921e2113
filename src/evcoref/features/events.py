"""One side of a pair, as a judge sees it, and the rows that a judge reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from evcoref.document import Document, Mention
from evcoref.features.mentions import locate
from evcoref.features.tokens import Ints, SpecialIds, Tokens, Vocabulary, pad, padded_ids

Row = Mapping[str, Sequence[int]]
"""One pair: `input_ids`, and whatever else the judge takes for each token."""


@dataclass(frozen=True, eq=False)
class Article:
    """A document in the judge's tokens, worked out once and only if one of its pairs is judged."""

    document: Document
    language: str
    vocabulary: Vocabulary

    @cached_property
    def tokens(self) -> Tokens:
        return self.vocabulary.tokenize(self.document, self.language)


@dataclass(frozen=True)
class Event:
    article: Article
    mention: Mention
    """With the arguments that the judge should see."""

    @cached_property
    def trigger(self) -> list[int]:
        return locate(self.mention, self.article.tokens).trigger


def stack_rows(rows: Sequence[Row], special: SpecialIds) -> dict[str, Ints]:
    """The `judge` graph's inputs."""
    others = {name: pad([row[name] for row in rows], 0) for name in rows[0] if name != "input_ids"}
    return padded_ids([row["input_ids"] for row in rows], special) | others
