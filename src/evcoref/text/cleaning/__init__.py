"""An article as the models read it, however it was written, with the way back to its offsets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from evcoref.schema.document import Document, Mention, Span
from evcoref.text.cleaning import characters, markup
from evcoref.text.cleaning.capitals import capitals
from evcoref.text.cleaning.furniture import furniture
from evcoref.text.cleaning.lines import line_ends
from evcoref.text.cleaning.offsets import EditedText
from evcoref.text.structure import find_blocks, has_markdown_headings

S = TypeVar("S", bound=Span)

_FORM_STEPS = (
    characters.html_entities,
    characters.mojibake,
    characters.unusual_characters,
    markup.html_tags,
    markup.markdown_images,
    markup.markdown_links,
    markup.markdown_line_marks,
    markup.markdown_emphasis,
    markup.web_addresses,
)
_LANGUAGE_STEPS = (line_ends, capitals, furniture)


@dataclass(frozen=True)
class Cleaned:
    document: Document
    """With the cleaned text, and every span counted in it. Its mentions keep their order."""
    given: Document
    edited: EditedText

    def from_given(self, mention: Mention) -> Mention:
        """A mention of the text as given, in the cleaned text."""
        return _cleaned_mention(mention, self.edited)

    def to_given(self, mention: Mention) -> Mention:
        """A mention of the cleaned text, with the offsets and trigger of the text as given."""
        if self.edited.origins is None:
            return mention
        moved = self.span_to_given(mention).replace(
            pieces=tuple(map(self.span_to_given, mention.pieces)),
            arguments=tuple(map(self.span_to_given, mention.arguments)),
        )
        return moved.replace(trigger=moved.text_in(self.given.text))

    def span_to_given(self, span: S) -> S:
        start, end = self.edited.to_given(span.start, span.end)
        return span.replace(start=start, end=end)


def clean(document: Document, language: str) -> Cleaned:
    """No given mention is lost: text that holds one stays, even in a footer or a web address."""
    keep = given_spans(document)
    edited = without_markup(document.text, keep)
    for step in _LANGUAGE_STEPS:
        edited = edited.edited(step(edited.text, language), keep)
    cleaned = document if edited.origins is None else _moved(document, edited)
    if isinstance(title := getattr(document, "title", None), str):
        plain = without_markup(title)
        plain = plain.edited(capitals(plain.text, language))
        cleaned = cleaned.replace(title=" ".join(plain.text.split()))
    return Cleaned(cleaned, document, edited)


def given_spans(document: Document) -> list[tuple[int, int]]:
    return [(span.start, span.end) for mention in document.mentions or () for span in mention.spans]


def without_markup(text: str, keep: Sequence[tuple[int, int]] = ()) -> EditedText:
    """The steps of cleaning that are the same in every language."""
    edited = EditedText(text)
    for step in _FORM_STEPS:
        edited = edited.edited(step(edited.text), keep)
    return edited


def _moved(document: Document, edited: EditedText) -> Document:
    blocks = document.blocks
    if not blocks and has_markdown_headings(document.text):  # Cleaning removes their marks.
        blocks = find_blocks(document.text)
    mentions, sentences, annotated = document.mentions, document.sentences, document.annotated
    return document.replace(
        text=edited.text,
        mentions=mentions and tuple(_cleaned_mention(mention, edited) for mention in mentions),
        sentences=sentences and _remaining(sentences, edited),
        blocks=blocks and _remaining(blocks, edited),
        annotated=annotated and _remaining(annotated, edited),
        entities=_remaining(document.marked_entities, edited),
    )


def _cleaned_mention(mention: Mention, edited: EditedText) -> Mention:
    if edited.origins is None:
        return mention
    start, end = edited.from_given(mention.start, mention.end)
    moved = mention.replace(
        start=start,
        end=end,
        pieces=_remaining(mention.pieces, edited),
        arguments=_remaining(mention.arguments, edited),
    )
    return moved.replace(trigger=mention.trigger and moved.text_in(edited.text))


def _remaining(spans: Iterable[S], edited: EditedText) -> tuple[S, ...]:
    moved = ((span, *edited.from_given(span.start, span.end)) for span in spans)
    return tuple(span.replace(start=start, end=end) for span, start, end in moved if start < end)
