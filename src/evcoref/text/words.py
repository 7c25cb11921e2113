"""Words, their lemmas, and how telling each is."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import simplemma
from pydantic import BaseModel, ConfigDict

from evcoref.text.dutch import separable_verb

WORD = re.compile(r"\d+(?:[.,:]\d+)*|(?:[^\W\d_][\u0300-\u036f]*)+")
Bag = Mapping[str, float]


@lru_cache(maxsize=200_000)
def lemma(word: str, language: str) -> str:
    lower = unicodedata.normalize("NFC", word).lower()
    try:
        # Some Dutch forms give "aan_kondigen" and others "aankondigen".
        return simplemma.lemmatize(lower, lang=language).lower().replace("_", "")
    except ValueError:  # A language that simplemma has no dictionary for.
        return lower


@lru_cache(maxsize=50_000)
def is_known(word: str, language: str) -> bool:
    try:
        return simplemma.is_known(word, lang=language)
    except ValueError:  # A language that simplemma has no dictionary for.
        return False


def dictionary_form(word: str, language: str) -> str:
    """The lemma of a known word in the dictionary's own case, which shows whether it is a name."""
    return simplemma.lemmatize(word, lang=language)


def lemmas(text: str, language: str) -> list[str]:
    return [lemma(word, language) for word in WORD.findall(text)]


def trigger_lemmas(trigger: str, language: str) -> list[str]:
    """Never empty. A Dutch verb gets its particle back: "kondigt aan" is "aankondigen"."""
    words = WORD.findall(trigger)
    is_pair = language == "nl" and len(words) == 2
    if is_pair and (whole := separable_verb(*words) or separable_verb(*reversed(words))):
        return [lemma(whole, language)]
    return lemmas(trigger, language) or [trigger]


class Idf(BaseModel):
    """Inverse document frequencies from the training split.

    They are fixed, so that a document's result does not depend on what else is in the request.
    """

    model_config = ConfigDict(frozen=True)

    documents: int
    frequency: dict[str, int]

    @classmethod
    def count(cls, stories: Iterable[Sequence[Iterable[str]]]) -> "Idf":
        """From each story's documents' lemmas.

        The story that uses a word most is left out of its count. A name then looks as rare in
        training as the names of unseen stories will, and is not stored.
        """
        total: Counter[str] = Counter()
        most: Counter[str] = Counter()
        documents = 0
        for story in stories:
            counts = Counter(word for words in story for word in set(words))
            documents += len(story)
            for word, uses in counts.items():
                total[word] += uses
                most[word] = max(most[word], uses)
        return cls(documents=documents, frequency=dict(sorted((total - most).items())))

    def of(self, word: str) -> float:
        """From 0 for a word in every document to 1 for an unseen one."""
        return 1 - math.log1p(self.frequency.get(word, 0)) / math.log(self.documents + 2)
