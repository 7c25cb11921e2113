"""Arguments as whole phrases, for a tagger that stops in the middle of a word or a name."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile

_INITIALS = r"(?:[^\W\d_]\.){2,}|[A-Z]\.(?= [A-Z])"
_WORD = re.compile(_INITIALS + r"|\w+(?:(?:[-&]|[.,:](?=\d)|'(?!s\b))\w+)*|'s\b|\S")
_ARTICLES = frozenset(["the", "an", "de", "het", "een"])
_INSIDE_NAMES = frozenset(["of", "van", "der", "&"])
_NEVER_LAST = _ARTICLES | _INSIDE_NAMES | {"a", "and", "for", "in", "at", "to", "'s", "en", "voor"}


def whole_phrases(
    text: str, sentence: tuple[int, int], spans: Sequence[tuple[int, int]]
) -> Iterator[tuple[int, int, int]]:
    """For each of the ordered `spans` that has a word of substance: its index, start and end.

    A phrase stays inside `sentence`, and takes no word from another.
    """
    matches = list(_WORD.finditer(text, *sentence))
    words = [match[0] for match in matches]
    starts, ends = [match.start() for match in matches], [match.end() for match in matches]
    # In A Headline Like This One, capitals say nothing about names.
    shows_names = any(
        word.islower() and len(word) > 2 and word not in _NEVER_LAST for word in words
    )
    covered = [(bisect_right(ends, start), bisect_left(starts, end)) for start, end in spans]
    # "The port" and "of Ede" are one phrase.
    for n in reversed(range(1, len(covered))):
        (earlier, border), (first, end) = covered[n - 1 : n + 1]
        if border == first < end and words[first] in ("of", "van"):
            covered[n - 1 : n + 1] = (earlier, end), (end, end)
    taken = 0
    for n, (first, end) in enumerate(covered):
        first = max(first, taken)
        # "'s" after a word is its possessive. Standing apart it is Dutch, as in "'s avonds".
        while first < end and (
            not _is_word(words[first])
            or (words[first] == "'s" and first > 0 and ends[first - 1] == starts[first])
        ):
            first += 1
        if first < end and shows_names:
            free_until = covered[n + 1][0] if n + 1 < len(covered) else len(words)
            first, end = _with_whole_names(words, first, end, range(taken, free_until))
        while first < end and (words[end - 1] in _NEVER_LAST or not _is_word(words[end - 1])):
            end -= 1
        if first < end and " ".join(words[first:end]).lower() not in _ARTICLES:
            taken = end
            yield n, starts[first], ends[end - 1]


def _with_whole_names(words: list[str], first: int, end: int, free: range) -> tuple[int, int]:
    # The first word of a sentence has a capital whether or not it is part of a name.
    while first > max(free.start, 1) and _is_name(words[first]) and _is_name(words[first - 1]):
        first -= 1
    last = end - 1
    if words[last] in _INSIDE_NAMES and last > first:
        last -= 1
    if _is_name(words[last]):
        following = words[end : free.stop]
        rest = list(takewhile(lambda word: _is_name(word) or word in _INSIDE_NAMES, following))
        end += len(rest)
    return first, end


def _is_name(word: str) -> bool:
    """American news puts a weekday right after a name: "told Reuters Monday"."""
    is_common = word == "I" or word.lower() in _NEVER_LAST or word.endswith("day")
    return word[0].isupper() and not is_common


def _is_word(word: str) -> bool:
    return any(map(str.isalnum, word)) or word in "$€£%"
