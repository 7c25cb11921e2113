"""Words, their lemmas, and how telling each is."""

import math
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import count

import numpy as np
import simplemma
from pydantic import BaseModel, ConfigDict
from scipy import sparse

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


def unit_rows(bags: Iterable[Bag]) -> sparse.csr_array:
    """A row of length 1 for each bag, so that a product of rows is a cosine."""
    columns: dict[str, int] = defaultdict(count().__next__)
    indices, weights, bounds = array("i"), array("f"), array("i", [0])
    for bag in bags:
        indices.extend(map(columns.__getitem__, bag))
        weights.extend(bag.values())
        bounds.append(len(indices))
    values, rows = np.array(weights), len(bounds) - 1
    row = np.repeat(np.arange(rows), np.diff(bounds))
    values /= np.sqrt(np.bincount(row, values**2) + 1e-12)[row]
    return sparse.csr_array((values, indices, bounds), shape=(rows, len(columns) + 1))
