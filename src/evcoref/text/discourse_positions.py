"""Where in its article each token stands (De Langhe, De Clercq and Hoste 2023, section 3.1)."""

from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np

from evcoref.schema.document import Block, Document, Location
from evcoref.text.structure import find_blocks
from evcoref.text.tokens import Ints, Tokens

LOCATIONS = get_args(Location)


def blocks_of(document: Document) -> Sequence[Block]:
    """The corpus's structure if it has one, or else what headings and blank lines show."""
    whole = Block(start=0, end=len(document.text), location="paragraph", paragraph=0, subsection=0)
    return sorted(document.blocks or find_blocks(document.text) or [whole], key=lambda b: b.start)


def token_places(document: Document, tokens: Tokens) -> dict[str, Ints]:
    """Each token's paragraph, subsection and location. One between blocks goes with the earlier."""
    blocks = blocks_of(document)
    home = (np.searchsorted([block.start for block in blocks], tokens.ends) - 1).clip(min=0)
    table = np.array([(b.paragraph, b.subsection, LOCATIONS.index(b.location)) for b in blocks])
    return dict(zip(("paragraph", "subsection", "location"), table[home].T, strict=True))


def depths(documents: Iterable[Document], kinds: Sequence[str]) -> dict[str, int]:
    """The rows that each embedding in `kinds` needs for `documents`."""
    blocks = [block for document in documents for block in blocks_of(document)] if kinds else []
    sizes = {
        "paragraph": 1 + max((block.paragraph for block in blocks), default=0),
        "subsection": 1 + max((block.subsection for block in blocks), default=0),
        "location": len(LOCATIONS),
        "document": 2,
    }
    return {kind: sizes[kind] for kind in kinds}
