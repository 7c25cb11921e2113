"""One side of a pair, as a judge sees it."""

from dataclasses import dataclass
from functools import cached_property

from evcoref.encoder.mentions import locate
from evcoref.schema.document import Document, Mention
from evcoref.text.cleaning import Cleaned, clean
from evcoref.text.discourse_positions import token_places
from evcoref.text.tokens import Ints, Tokens, Vocabulary


@dataclass(frozen=True, eq=False)
class Article:
    """A document in the judge's tokens, worked out once and only if one of its pairs is judged."""

    document: Document
    language: str
    vocabulary: Vocabulary

    @cached_property
    def cleaned(self) -> Cleaned:
        return clean(self.document, self.language)

    @cached_property
    def tokens(self) -> Tokens:
        return self.vocabulary.tokenize(self.cleaned.document, self.language)

    @cached_property
    def positions(self) -> dict[str, Ints]:
        """Each token's paragraph, subsection and location."""
        return token_places(self.cleaned.document, self.tokens)


@dataclass(frozen=True)
class PairSide:
    """A mention, with the article that it is in."""

    article: Article
    mention: Mention
    """With the arguments that the judge should see."""

    @cached_property
    def cleaned(self) -> Mention:
        """`mention`, in the cleaned text that the article's tokens count."""
        return self.article.cleaned.from_given(self.mention)

    @cached_property
    def trigger(self) -> list[int]:
        """The indices of the trigger's tokens."""
        return locate(self.cleaned, self.article.tokens).trigger
