"""Which language a document is in, and whether a model knows it."""

from collections import Counter
from collections.abc import Sequence

import simplemma

from evcoref.errors import InputError
from evcoref.schema.document import Document
from evcoref.text.words import WORD

DEFAULT = "en"

_RECOGNISED = "en", "nl", "de", "fr", "es"
_OPENING = 1000
_LEAST_WORDS = 12
_SURE, _MARGIN = 0.8, 0.2
"""A language is evident if its dictionary has this share of the words, and this much more than the
dictionaries of the languages that were expected."""


def stated_language(document: Document) -> str | None:
    """`nl` for `nl`, `NL` and `nl-BE`."""
    return (document.language or "").strip().replace("_", "-").split("-")[0].lower() or None


def language_of(document: Document, known: Sequence[str]) -> str:
    """The document's language, if it is one of `known`, and otherwise an error."""
    stated = stated_language(document)
    language = stated or guess_language(document.text, known)
    if language not in known:
        claim = f"has language {document.language!r}" if stated else f"reads as {language}"
        raise InputError(
            f"document {document.id!r} {claim}, but this model was trained for "
            f"{', '.join(known)}. Use a model for that language, or correct the document's "
            "`language`."
        )
    return language


def guess_language(text: str, expected: Sequence[str]) -> str:
    """The likeliest of `expected`, unless the text is evidently in another language."""
    # Names are in no dictionary or in all, so words in lower case tell more.
    words = [word for word in WORD.findall(text[:_OPENING]) if word.islower()]
    if not words:
        return expected[0]
    shares = {code: _share(words, code) for code in expected}
    best = max(shares, key=shares.__getitem__)
    if len(words) < _LEAST_WORDS or shares[best] > 1 - _MARGIN:
        return best
    others = (code for code in _RECOGNISED if code not in shares)
    needed = max(_SURE, shares[best] + _MARGIN)
    return next((code for code in others if _share(words, code) >= needed), best)


def with_languages(documents: Sequence[Document]) -> list[Document]:
    """Fill in `language`. A document too short to tell has the corpus's commonest one."""
    found = Counter(stated_language(d) or guess_language(d.text, [DEFAULT]) for d in documents)
    usual = [code for code, _ in found.most_common(1)]
    return [d.replace(language=d.language or guess_language(d.text, usual)) for d in documents]


def _share(words: Sequence[str], language: str) -> float:
    try:
        return sum(simplemma.is_known(word, lang=language) for word in words) / len(words)
    except ValueError:  # A language that simplemma has no dictionary for.
        return 0
