"""Which of a model's languages a document is in."""

from collections.abc import Sequence

import simplemma

from evcoref.document import Document
from evcoref.errors import InputError

DEFAULT = "en"


def stated_language(document: Document) -> str | None:
    """`nl` for `nl`, `NL` and `nl-BE`."""
    return (document.language or "").strip().replace("_", "-").split("-")[0].lower() or None


def language_of(document: Document, known: Sequence[str]) -> str:
    stated = stated_language(document)
    if stated is None:
        if len(known) == 1:
            return known[0]
        opening = document.text[:1000]
        return max(known, key=lambda code: simplemma.in_target_language(opening, lang=code))
    if stated not in known:
        raise InputError(
            f"document {document.id!r} has language {document.language!r}, but this model was "
            f"trained for {', '.join(known)}. Use a model trained for that language."
        )
    return stated
