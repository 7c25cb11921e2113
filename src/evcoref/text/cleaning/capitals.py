"""Passages in capitals get ordinary case, in which names still start with a capital."""

import re
from collections import Counter
from collections.abc import Iterator

from evcoref.text.cleaning.offsets import Edit
from evcoref.text.sentences import split_sentences
from evcoref.text.words import dictionary_form, is_known

_WORD = re.compile(r"[^\W\d_]+")
_WORD_OR_NUMBER = re.compile(r"\w")
_NO_LOWER_CASE = re.compile(r"[A-ZÀ-Þ](?<!\w.)[^a-zß-ÿ]{6,}(?!\w)")
_INSIDE_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_]+")
_LEAST_WORDS = 4
"""Fewer words in capitals, unless they fill their line, are abbreviations or a dateline."""
_LONGEST_ABBREVIATION = 3
_SHORT_WORD = 4
_DUTCH_ADVERBS = ("waar", "daar", "hier")
_ABBREVIATIONS = {"US", "UK", "UN", "EU", "VS", "VN"}
_TITLES = {"mr", "mrs", "ms", "dr", "st", "prof", "sen", "gov", "rep", "gen", "lt", "sgt"}


def capitals(text: str, language: str) -> Iterator[Edit]:
    passages = [m for m in _NO_LOWER_CASE.finditer(text) if _is_passage(m, text, language)]
    if not passages:
        return
    # The rest of the article shows best how it writes a word.
    uses = Counter(_INSIDE_SENTENCE.findall(_NO_LOWER_CASE.sub("", text)))
    spellings = {word.upper(): word for word, _ in reversed(uses.most_common())}
    for passage in passages:
        recased = _WORD.sub(lambda word: _recased(word, spellings, language), passage[0])
        if len(recased) == len(passage[0]):
            opens = not re.search(r"[\w,] $", text[max(passage.start() - 2, 0) : passage.start()])
            recased = _with_sentence_capitals(recased, passage[0], opens, language)
            yield Edit(*passage.span(), recased)


def _is_passage(match: re.Match[str], text: str, language: str) -> bool:
    words = [word for word in _WORD.findall(match[0]) if len(word) > 1]
    starts_line = text[match.start() - 1 : match.start()] in ("", "\n")
    fills_line = starts_line and ("\n" in match[0] or match.end() == len(text))
    if len(words) < (1 if fills_line else _LEAST_WORDS):
        return False
    ordinary = sum(is_known(word.lower(), language) and len(word) > 2 for word in words)
    return 3 * ordinary >= len(words)


def _recased(match: re.Match[str], spellings: dict[str, str], language: str) -> str:
    word, before = match[0], match.string[max(match.start() - 2, 0) : match.start()]
    lower = word.lower()
    if len(word) <= 2 and re.fullmatch(r"[\w.]'|.?\d", before):  # "MAYOR'S", "WE'RE", "3RD"
        return lower
    if len(word) == 1:
        is_initial = match.string[match.end() : match.end() + 1] in (".", "'")
        return lower if lower in ("a", "u") and not is_initial else word
    if lower == "her" or match.string.startswith("N'T", match.end() - 1):
        return lower
    if word in spellings:
        return spellings[word]
    if word in _ABBREVIATIONS:
        return word
    if lower in _TITLES:
        return word.capitalize()
    if not is_known(lower, language) and not is_known(word.capitalize(), language):
        if len(word) <= _LONGEST_ABBREVIATION:
            return word
        return lower if lower.startswith(_DUTCH_ADVERBS) else word.capitalize()
    # Most short words are somebody's name too, so they count only if they are nothing else.
    form = word.capitalize() if len(word) > _SHORT_WORD else lower
    entry = dictionary_form(form, language)
    return word.capitalize() if entry.startswith(word.capitalize()[:3]) else lower


def _with_sentence_capitals(recased: str, original: str, opens: bool, language: str) -> str:
    letters = list(recased)
    # A sentence splitter expects a capital after a full stop, and ordinary case in "Dr."
    for start in split_sentences(recased.title() if recased.isascii() else original, language):
        if (start or opens) and (word := _WORD_OR_NUMBER.search(recased, start)):
            letters[word.start()] = original[word.start()]
    return "".join(letters)
