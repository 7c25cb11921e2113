"""OmniEvent's format: a marked sentence in, `<extra_id_0> role: words <extra_id_1>` out."""

import logging
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tokenizers import Tokenizer

from evcoref.config import Seq2SeqParams
from evcoref.errors import ConfigError
from evcoref.schema.document import Argument, Document, Mention

log = logging.getLogger(__name__)

MARKERS = ("<event>", "</event>")
BRACKETS = ("<extra_id_0>", "<extra_id_1>")
# Some versions of OmniEvent add these two to the vocabulary, and write them instead.
_BARE_BRACKETS = ("<", ">")
_END = "</s>"

_WORD = re.compile(r"[^\s\ufeff]+")
# What an argument may start and end with: letters with their accents and soft hyphens, or a sign.
_UNIT = re.compile(r"[\w\u0300-\u036f\u00ad]+|[^\s\ufeff]")


@dataclass(frozen=True)
class Query:
    """One mention as the model reads it."""

    ids: list[int]
    text: str
    mention: Mention
    start: int
    end: int
    """The part of `text` that `ids` show."""


def own_tokens(tokenizer: Tokenizer, schema_tag: str) -> list[str]:
    """What the format needs as single tokens: two markers, two brackets, and the tag if any."""
    added = {token.content for token in tokenizer.get_added_tokens_decoder().values()}
    brackets = _BARE_BRACKETS if added.issuperset(_BARE_BRACKETS) else BRACKETS
    return [*MARKERS, *brackets, *schema_tag.split()]


def written_role(argument: Argument) -> str:
    """In lower case, and without the blanks and colons that an answer cannot hold in a role."""
    return re.sub(r"[\s:]+", "-", argument.role.strip().lower())


class Format:
    """Builds the model's input and target ids, and reads arguments from its output."""

    def __init__(self, tokenizer: Tokenizer, params: Seq2SeqParams) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self._tokenizer, self._answer_length = tokenizer, params.max_new_tokens
        names = [_END, *own_tokens(tokenizer, params.schema_tag)]
        ids = {name: id for name in names if (id := tokenizer.token_to_id(name)) is not None}
        if missing := [name for name in names if name not in ids]:
            raise ConfigError(
                f"arguments.omnievent: the model's vocabulary lacks {', '.join(missing)}. Name a "
                "T5 or mT5 model in OmniEvent's format, with a `schema_tag` that it was trained "
                'on or "", or make one with `fine_tune`.'
            )
        self._end, self._before, self._after, self._open, self._close, *self._tag = (
            ids[name] for name in names
        )
        self._room = params.max_length - len(self._tag) - 3  # Two markers and the end token.
        if self._room < 1:
            raise ConfigError(
                f"arguments.omnievent.max_length: {params.max_length} tokens leave no room for a "
                "trigger between its markers. Raise it."
            )
        self._encode = cache(self._encode_as_text)

    def queries(self, document: Document, sentence_starts: Iterable[int]) -> list[Query]:
        """For each mention its sentence, less the farthest words if that is too long."""
        borders = sorted({0, *sentence_starts, len(document.text)})
        words = [word.span() for word in _WORD.finditer(document.text)]
        return [self._query(document, m, borders, words) for m in document.mentions or ()]

    def answer(self, query: Query, arguments: Iterable[Argument]) -> tuple[list[int], int]:
        """The target ids, and how many `arguments` lie outside the input or do not fit in them."""
        ids: list[int] = []
        left_out = 0
        for argument in sorted(arguments, key=lambda argument: argument.start):
            words = query.text[argument.start : argument.end]
            entry = [self._open, *self._phrase(f"{written_role(argument)}: {words}"), self._close]
            is_in_input = query.start <= argument.start and argument.end <= query.end
            if is_in_input and len(ids) + len(entry) < self._answer_length:
                ids += entry
            else:
                left_out += 1
        return [*ids, self._end], left_out

    def arguments(
        self, query: Query, answer: Iterable[int], faults: Counter[str]
    ) -> tuple[Argument, ...]:
        """The arguments that `answer` names, in text order. `faults` counts the rest."""
        # The sentence goes through the tokenizer too, so both sides have its normalisation.
        units = [
            (*unit.span(), spelling)
            for unit in _UNIT.finditer(query.text, query.start, query.end)
            if (spelling := self._spell(self._encode(unit[0])))
        ]

        def distance_to_trigger(span: tuple[int, int]) -> int:
            start, end = span
            return max(start - query.mention.end, query.mention.start - end)

        found = set()
        for entry in self._entries(answer):
            role, _, words = entry.partition(":")
            if not (role and words):
                faults["malformed or cut off"] += 1
            elif spans := list(_occurrences(words, units)):
                nearest = min(spans, key=distance_to_trigger)
                found.add((*nearest, role.lower()))
            else:
                faults["not in the sentence"] += 1
        return tuple(Argument(start=s, end=e, role=role) for s, e, role in sorted(found))

    def _query(
        self,
        document: Document,
        mention: Mention,
        borders: list[int],
        words: list[tuple[int, int]],
    ) -> Query:
        text, start, end = document.text, mention.start, mention.end
        trigger = self._phrase(text[start:end])
        if len(trigger) > self._room:
            log.warning(
                "document %r: the trigger of mention %r is cut to arguments.omnievent.max_length",
                document.id,
                mention.id,
            )
            del trigger[self._room :]
        room = self._room - len(trigger)
        sentence_start = borders[bisect_right(borders, start) - 1]
        sentence_end = borders[bisect_left(borders, end)]
        words_before, words_up_to_end = bisect_left(words, (start,)), bisect_left(words, (end,))
        # A word has at least one token, so `room` words on each side are enough.
        near_left = words[max(words_before - room - 1, 0) : words_before]
        near_right = words[max(words_up_to_end - 1, 0) : words_up_to_end + room]
        # Two stacks, with the nearest word on top. A word that holds a marker is split there.
        left = _clipped(near_left, sentence_start, start)
        right = _clipped(near_right, end, sentence_end)[::-1]
        before: list[int] = []
        after: list[int] = []
        while left or right:
            grows_left = bool(left) and (not right or len(before) <= len(after))
            side = left if grows_left else right
            word_start, word_end = side.pop()
            ids = self._encode(text[word_start:word_end])
            if len(before) + len(after) + len(ids) > room:
                side.clear()
            elif grows_left:
                before, start = [*ids, *before], word_start
            else:
                after, end = [*after, *ids], word_end
        ids = [*self._tag, *before, self._before, *trigger, self._after, *after, self._end]
        return Query(ids, text, mention, start, end)

    def _entries(self, answer: Iterable[int]) -> Iterator[str]:
        """The text of each bracketed entry, and "" for each stretch that lacks a bracket."""
        inside: list[int] = []
        opened = False
        for token in answer:
            if token == self._end:
                break
            if token in (self._open, self._close):
                if opened and token == self._close:
                    yield self._spell(inside)
                elif self._spell(inside):
                    yield ""
                inside, opened = [], token == self._open
            elif token not in (self._before, self._after):
                inside.append(token)
        if self._spell(inside):
            yield ""

    def _phrase(self, phrase: str) -> list[int]:
        return [token for word in _WORD.findall(phrase) for token in self._encode(word)]

    def _encode_as_text(self, word: str) -> list[int]:
        """A word's ids, in which nothing is taken for a special token."""
        if normalizer := self._tokenizer.normalizer:
            word = normalizer.normalize_str(word)
        # SentencePiece holds `</s>` and the like as ordinary pieces too, but none spans a space.
        word = re.sub(r"<(?=\S)", "< ", word)
        return list(self._tokenizer.encode(word, add_special_tokens=False).ids)

    def _spell(self, ids: Sequence[int]) -> str:
        """The text of `ids` without whitespace, which a model and its tokenizer do not preserve."""
        return "".join(self._tokenizer.decode(ids, skip_special_tokens=False).split())


def _clipped(words: Iterable[tuple[int, int]], start: int, end: int) -> list[tuple[int, int]]:
    """The parts of `words` that lie between `start` and `end`."""
    spans = ((max(a, start), min(b, end)) for a, b in words)
    return [(a, b) for a, b in spans if a < b]


def _occurrences(words: str, units: Sequence[tuple[int, int, str]]) -> Iterator[tuple[int, int]]:
    """The character span of each run of `units` that spells `words`."""
    for n, (start, _, _) in enumerate(units):
        matched = 0
        for _, end, spelling in units[n:]:
            if not words.startswith(spelling, matched):
                break
            matched += len(spelling)
            if matched == len(words):
                yield start, end
