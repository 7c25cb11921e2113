"""From a corpus's argument labels to participant, place and time."""

import re
from collections import Counter
from collections.abc import Iterable

from evcoref.schema.document import Argument, Document, Mention, Span
from evcoref.schema.label_scheme import ArgumentLabels

ROLES = ("participant", "place", "time")

# The roles that CorefPrompt keeps.
_PARTICIPANTS = (
    "participant defendant entity person position agent attacker giver victim audience recipient "
    "target seller beneficiary plaintiff adjudicator org prosecutor"
)
_PLACES = "place destination origin"
# Roles of Rich ERE and ACE that are neither, and that the paper leaves out on purpose.
_NEITHER = "artifact buyer crime instrument money price sentence thing vehicle"

_KINDS: dict[str, str | None] = {
    **dict.fromkeys(_PARTICIPANTS.split(), "participant"),
    **dict.fromkeys(_PLACES.split(), "place"),
    **dict.fromkeys(_NEITHER.split()),
    "time": "time",
}


def with_plain_roles(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    """The arguments that are a participant, place or time, under that role."""
    kinds = ((argument, _KINDS.get(_name(argument))) for argument in arguments)
    return tuple(argument.replace(role=kind) for argument, kind in kinds if kind)


def has_participant_or_place(mention: Mention) -> bool:
    return any(argument.role != "time" for argument in with_plain_roles(mention.arguments))


def unknown_roles(documents: Iterable[Document]) -> Counter[str]:
    return Counter(
        argument.role
        for document in documents
        for mention in document.mentions or ()
        for argument in mention.arguments
        if _name(argument) not in _KINDS
    )


def links_arguments(documents: Iterable[Document]) -> bool:
    return any(m.arguments for document in documents for m in document.mentions or ())


def labelled_arguments(
    document: Document, labels: ArgumentLabels
) -> list[tuple[Argument, ...]] | None:
    """What each mention's arguments should be, or None if the document does not say.

    `labels` is what its source labels. Where that marks entities without linking them, as ECB+
    does, a trigger is given the nearest participant on each side in its sentence, and the nearest
    place and time.
    """
    mentions = document.mentions or ()
    if labels == "none" or not (links_arguments([document]) or document.marked_entities):
        return None
    if labels == "linked":
        return [with_plain_roles(mention.arguments) for mention in mentions]
    entities = with_plain_roles(document.marked_entities)
    sentences = document.sentences or [Span(start=0, end=len(document.text))]
    return [_nearest(mention, entities, sentences) for mention in mentions]


def _nearest(
    mention: Mention, entities: Iterable[Argument], sentences: Iterable[Span]
) -> tuple[Argument, ...]:
    home = next((span for span in sentences if span.start <= mention.start < span.end), mention)
    inside = [entity for entity in entities if home.start <= entity.start < home.end]
    chosen: dict[tuple[str, bool], Argument] = {}
    for entity in sorted(inside, key=lambda e: max(e.start - mention.end, mention.start - e.end)):
        after = entity.role == "participant" and entity.start > mention.start
        chosen.setdefault((entity.role, after), entity)
    return tuple(sorted(chosen.values(), key=lambda entity: entity.start))


def _name(argument: Argument) -> str:
    """`time` for ACE's `Time-Within`."""
    return re.sub(r"^time.*", "time", argument.role.strip().lower())
