"""Which mention of a corrected text, or of a new model, is which of the earlier ones."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, product

from evcoref.schema.document import Mention, Span

_WORD_OR_MARK = re.compile(r"\w+|[^\w\s]")
_SENTENCE_ENDS = {".", "!", "?"}
_LEAST_RUN = 4
"""In a text that was mostly rewritten, fewer equal words in a row are chance."""


def match_mentions(old: Sequence[Mention], new: Sequence[Mention]) -> dict[int, int]:
    """Index in `new` -> index in `old`, one to one, for mentions in the same text.

    Equal spans go first, and among those equal ids. Then come the spans that overlap most.
    """
    matched: dict[int, int] = {}
    old_left, new_left = list(range(len(old))), list(range(len(new)))
    for key in (_offsets_and_id, _offsets):
        old_with = {key(old[o]): o for o in old_left}
        matched |= {n: old_with.pop(key(new[n])) for n in new_left if key(new[n]) in old_with}
        taken = set(matched.values())
        old_left = [o for o in old_left if o not in taken]
        new_left = [n for n in new_left if n not in matched]
    overlapping = [
        (-shared, n, o)
        for n, o in product(new_left, old_left)
        if (shared := _shared_characters(old[o], new[n]))
    ]
    for _, n, o in sorted(overlapping):
        if n not in matched and o not in taken:
            matched[n] = o
            taken.add(o)
    return matched


def _offsets(mention: Mention) -> tuple[object, ...]:
    return tuple((span.start, span.end) for span in mention.spans)


def _offsets_and_id(mention: Mention) -> tuple[object, ...]:
    return *_offsets(mention), mention.id


def _shared_characters(a: Mention, b: Mention) -> int:
    pairs = product(a.spans, b.spans)
    return sum(max(0, min(x.end, y.end) - max(x.start, y.start)) for x, y in pairs)


class Correction:
    """Where the characters of a text are in its corrected version."""

    def __init__(self, before: str, after: str) -> None:
        old, new = list(_WORD_OR_MARK.finditer(before)), list(_WORD_OR_MARK.finditer(after))
        self._offsets: dict[int, int] = {}
        for o, n in _align([word[0] for word in old], [word[0] for word in new]):
            self._offsets.update(zip(range(*old[o].span()), range(*new[n].span()), strict=True))

    def moved(self, mention: Mention) -> Mention | None:
        """The mention with its offsets in the corrected text, or None if its words are gone."""
        spans = []
        for span in mention.spans:
            kept = [self._offsets[at] for at in range(span.start, span.end) if at in self._offsets]
            if kept and kept[0] <= kept[-1]:
                spans.append(Span(start=kept[0], end=kept[-1] + 1))
        if not spans:
            return None
        pieces = tuple(spans) if len(spans) > 1 else ()
        return mention.replace(start=spans[0].start, end=spans[-1].end, pieces=pieces)


def _align(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of equal words. Whole sentences go first, for a diff loses those that were moved."""
    unmatched: dict[tuple[str, ...], deque[range]] = defaultdict(deque)
    for sentence in _sentences(new):
        unmatched[tuple(new[n] for n in sentence)].append(sentence)
    pairs: list[tuple[int, int]] = []
    old_left: list[int] = []
    for sentence in _sentences(old):
        if equal := unmatched[tuple(old[o] for o in sentence)]:
            pairs += zip(sentence, equal.popleft(), strict=True)
        else:
            old_left += sentence
    new_left = sorted(n for sentences in unmatched.values() for own in sentences for n in own)

    diff = SequenceMatcher(None, [old[o] for o in old_left], [new[n] for n in new_left])
    runs = diff.get_matching_blocks()
    is_rewritten = len(pairs) + sum(run.size for run in runs) < len(old) / 2
    for o, n, size in runs:
        if size >= _LEAST_RUN or not is_rewritten:
            pairs += zip(old_left[o : o + size], new_left[n : n + size], strict=True)
    return pairs


def _sentences(words: Sequence[str]) -> Iterator[range]:
    ends = [n for n, word in enumerate(words, 1) if word in _SENTENCE_ENDS]
    return (range(start, stop) for start, stop in pairwise([0, *ends, len(words)]))
