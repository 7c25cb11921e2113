"""A tokenised article as a document with running text."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from evcoref.corpora.detokenize import detokenize
from evcoref.corpora.ucdcr.files import Article, Position, Trigger
from evcoref.errors import InputError
from evcoref.schema.document import Document, Mention, Span

LINE_END = "//n"

Line = list[Position]


def sentence_lines(article: Article) -> list[Line]:
    """A line for each sentence."""
    words = sorted(position for position, token in article.tokens.items() if _is_word(token))
    return [list(line) for _, line in groupby(words, key=lambda position: position[0])]


def marked_lines(article: Article, positions: Iterable[Position]) -> list[Line]:
    """The tokens at `positions`, in the lines that the article's `//n` tokens end."""
    lines: list[Line] = [[]]
    for position in sorted(positions):
        if article.tokens[position] == LINE_END:
            lines.append([])
        elif article.tokens[position]:
            lines[-1].append(position)
    return [line for line in lines if line]


def to_document(article: Article, lines: Sequence[Line], separator: str = "\n") -> Document:
    """The text of `lines`, with the article's triggers as its mentions."""
    texts: list[str] = []
    spans: dict[Position, Span] = {}
    line_start = 0
    for line in lines:
        text, offsets = detokenize([article.tokens[position] for position in line])
        for position, (start, end) in zip(line, offsets, strict=True):
            spans[position] = Span(start=line_start + start, end=line_start + end)
        texts.append(text)
        line_start += len(text) + len(separator)
    text = separator.join(texts)
    triggers = sorted(article.triggers, key=lambda trigger: trigger.positions)
    mentions = [_mention(f"m{n}", article, t, spans) for n, t in enumerate(triggers, 1)]
    return Document(
        id=article.name,
        text=text,
        split=article.split,
        mentions=tuple(mention.replace(trigger=mention.text_in(text)) for mention in mentions),
    )


def _is_word(token: str) -> bool:
    return token not in ("", LINE_END)


def _mention(name: str, article: Article, trigger: Trigger, spans: dict[Position, Span]) -> Mention:
    pieces: list[Span] = []
    for sentence, number in trigger.positions:
        span = spans.get((sentence, number))
        if span is None:
            continue
        if pieces and (sentence, number - 1) in trigger.positions:
            pieces[-1] = Span(start=pieces[-1].start, end=span.end)
        else:
            pieces.append(span)
    if not pieces:
        raise InputError(
            f"{article.place}: a mention of {article.key} in sentence {trigger.positions[0][0]} "
            "is on a line end or a date line, which are no part of the text. Remove that mention."
        )
    return Mention(
        id=name,
        start=pieces[0].start,
        end=pieces[-1].end,
        pieces=tuple(pieces) if len(pieces) > 1 else (),
        cluster=trigger.chain,
    )
