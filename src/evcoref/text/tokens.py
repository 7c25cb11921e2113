"""A document as tokens, with the way back to characters."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict
from tokenizers import Tokenizer

from evcoref.schema.document import Document, Span
from evcoref.text.sentences import sentence_starts

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]


class SpecialIds(BaseModel):
    model_config = ConfigDict(frozen=True)

    first: int
    separator: int
    padding: int
    unknown: int
    mask: int
    size: int
    """Rows in the model's embedding table. Learnable tokens take the ids from here on."""


@dataclass(frozen=True)
class Tokens:
    text: str
    ids: Ints
    starts: Ints
    ends: Ints
    sentences: Ints
    """The first token of each sentence, then the number of tokens."""

    def covering(self, span: Span) -> range:
        """The tokens that overlap `span`; the nearest one if it holds nothing but blanks."""
        first = min(int(self.ends.searchsorted(span.start, "right")), len(self.ids) - 1)
        return range(first, max(int(self.starts.searchsorted(span.end)), first + 1))

    def text_of(self, tokens: range) -> str:
        return self.text[self.starts[tokens[0]] : self.ends[tokens[-1]]]

    def is_word(self, tokens: range) -> bool:
        """As opposed to punctuation."""
        return any(map(str.isalnum, self.text_of(tokens)))

    @property
    def sentence_starts(self) -> list[int]:
        """In characters."""
        return self.starts[self.sentences[:-1]].tolist()

    def sentence_of(self, token: int) -> int:
        return int(self.sentences.searchsorted(token, "right")) - 1

    def sentence(self, number: int) -> range:
        return range(self.sentences[number], self.sentences[number + 1])

    def sentences_around(self, tokens: range) -> range:
        """`tokens`, widened to whole sentences."""
        first, last = self.sentence_of(tokens[0]), self.sentence_of(tokens[-1])
        return range(self.sentences[first], self.sentences[last + 1])

    @cached_property
    def words(self) -> Ints:
        """The first token of each word or punctuation mark, then the number of tokens."""
        text, starts, ends = self.text, self.starts.tolist(), self.ends.tolist()
        firsts = [
            n
            for n, (start, before) in enumerate(zip(starts, [-1, *ends], strict=False))
            if start > before
            or (start == before and not (_is_letter(text[start - 1]) and _is_letter(text[start])))
        ]
        return np.array([*firsts, len(starts)], dtype=np.int64)


class Vocabulary:
    """A tokenizer to which a user's text is only ever text, whatever its blanks."""

    def __init__(self, tokenizer: Tokenizer, special: SpecialIds) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        self.tokenizer, self.special = tokenizer, special
        self._reserved = [special.first, special.separator, special.padding, special.mask]

    @classmethod
    def load(cls, file: Path, special: SpecialIds) -> "Vocabulary":
        return cls(Tokenizer.from_str(file.read_text(encoding="utf-8")), special)

    def encode(self, phrase: str) -> list[int]:
        """Start `phrase` with a space where running text would have one."""
        return self._encode(phrase)[0].tolist()

    def tokenize(self, document: Document, language: str) -> Tokens:
        text = document.text
        # Models see one space before each word, so CRLF, tabs and wrapped lines change nothing.
        words = [match.span() for match in re.finditer(r"[^\s\ufeff]+", text)] or [(0, len(text))]
        spans = np.array(words, dtype=np.int64)
        plain = "".join(" " + text[start:end] for start, end in words)
        ids, offsets = self._encode(plain)
        if not len(ids) or not text:
            ids, offsets = np.array([self.special.unknown]), np.array([[0, len(plain)]])
        lengths = spans[:, 1] - spans[:, 0] + 1
        spaces = lengths.cumsum() - lengths
        origin = np.repeat(spans[:, 0] - spaces - 1, lengths) + np.arange(len(plain))
        origin[spaces] += 1  # The space before a word belongs to the word's first letter.
        starts = origin[offsets[:, 0].clip(max=len(plain) - 1)]
        ends = np.maximum(origin[(offsets[:, 1] - 1).clip(min=0)], starts) + 1
        ends = np.maximum.accumulate(ends.clip(max=len(text)))
        breaks = ends.searchsorted(sentence_starts(document, language), "right")
        return Tokens(text, ids, starts, ends, np.unique([0, *breaks, len(ids)]))

    def _encode(self, plain: str) -> tuple[Ints, Ints]:
        encoding = self.tokenizer.encode(plain, add_special_tokens=False)
        ids = np.array(encoding.ids, dtype=np.int64)
        # SentencePiece vocabularies hold "</s>" as an ordinary piece too.
        ids[np.isin(ids, self._reserved)] = self.special.unknown
        return ids, np.array(encoding.offsets, dtype=np.int64)


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"
