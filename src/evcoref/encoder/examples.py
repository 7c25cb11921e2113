"""A labelled document as what the encoder reads, and what it should answer."""

from dataclasses import dataclass

import numpy as np

from evcoref.arguments.roles import labelled_arguments
from evcoref.encoder.encoding import in_text_order
from evcoref.encoder.mentions import Site, locate
from evcoref.encoder.tags import IGNORED, tag_arguments, tag_triggers
from evcoref.encoder.windows import cut_windows, windows_over
from evcoref.linking.lexical import DocumentWords, document_words
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.schema.document import STATUSES, Document
from evcoref.schema.label_scheme import LabelScheme
from evcoref.text.cleaning import clean
from evcoref.text.language import language_of
from evcoref.text.tokens import Ints


@dataclass(frozen=True)
class Example:
    document: Document
    """As it was given. All the rest counts the tokens of the cleaned text."""
    scheme: LabelScheme
    token_ids: Ints
    windows: list[range]
    """Those with a label in them."""
    tags: Ints
    sites: list[Site]
    types: list[int]
    statuses: list[int]
    roles: list[Ints]
    words: DocumentWords

    @property
    def size(self) -> int:
        """The tokens that a training step reads."""
        return sum(map(len, self.windows))


def make_example(document: Document, scheme: LabelScheme, parts: EncoderParts) -> Example:
    """Whatever `scheme` does not label is IGNORED."""
    spec = parts.spec
    given = document.replace(mentions=in_text_order(document.mentions or ()))
    language = language_of(given, spec.languages)
    document = clean(given, language).document
    mentions = document.mentions or ()
    tokens = parts.vocabulary.tokenize(document, language)
    sites = [locate(mention, tokens) for mention in mentions]
    windows = cut_windows(tokens, spec.window, spec.packed)
    contexts = [site.context for site in sites]
    if scheme.triggers == "some":
        windows = windows_over(windows, contexts)
    elif document.annotated is not None:
        windows = windows_over(windows, [*map(tokens.covering, document.annotated), *contexts])
    if arguments := labelled_arguments(document, scheme.arguments):
        roles = [tag_arguments(*own, tokens) for own in zip(arguments, contexts, strict=True)]
    else:
        roles = [np.full(len(context), IGNORED) for context in contexts]
    return Example(
        document=given,
        scheme=scheme,
        token_ids=tokens.ids,
        windows=windows,
        tags=tag_triggers(document, tokens, complete=scheme.triggers == "all"),
        sites=sites,
        types=[spec.types.index(m.type) if scheme.types and m.type else IGNORED for m in mentions],
        statuses=[
            STATUSES.index(m.status or "happened") if scheme.statuses else IGNORED for m in mentions
        ],
        roles=roles,
        words=document_words(document, tokens.sentence_starts, language, parts.idf),
    )
