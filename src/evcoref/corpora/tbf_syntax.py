"""The lines of a TBF file, as blocks of event nuggets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from evcoref.errors import InputError
from evcoref.files import read_text

BEGIN, END, COREFERENCE = "#BeginOfDocument", "#EndOfDocument", "@Coreference"
ABSENT = "NOT_ANNOTATED"


class Nugget(NamedTuple):
    """One event mention's line."""

    place: str
    """As `file:line`."""
    id: str
    span: str
    words: str
    type: str
    realis: str


@dataclass
class Block:
    """One document's lines."""

    place: str
    id: str
    nuggets: list[Nugget] = field(default_factory=list)
    chains: list[tuple[str, list[str]]] = field(default_factory=list)
    """The place of each coreference line, and the ids that it lists."""

    def clusters(self) -> dict[str, str]:
        """Mention id -> chain. Chains are numbered, since the scorer does not read their ids."""
        known = {nugget.id for nugget in self.nuggets}
        clusters: dict[str, str] = {}
        for number, (place, members) in enumerate(self.chains, 1):
            chain = f"{self.id}:chain{number}"
            for member in members:
                if member not in known:
                    raise InputError(
                        f"{place}: {member!r} is no mention of document {self.id!r}. Add its line, "
                        "or remove it from the chain."
                    )
                if clusters.setdefault(member, chain) != chain:
                    raise InputError(f"{place}: {member!r} is in two chains. Merge their lines.")
        return {name: clusters.get(name, f"{self.id}:mention:{name}") for name in known}


def blocks(file: Path) -> Iterator[Block]:
    block = None
    lines = [line.strip() for line in re.split(r"\r\n?|\n", read_text(file))]
    for number, line in enumerate(lines, 1):
        place = f"{file}:{number}"
        if not line or (line.startswith("#") and not line.startswith((BEGIN, END))):
            continue
        if block is None:
            if not line.startswith(BEGIN) or line == BEGIN:
                raise InputError(f"{place}: expected `{BEGIN} ID`. Start each document with it.")
            block = Block(place, line.removeprefix(BEGIN).strip())
        elif line.startswith(BEGIN):
            break
        elif line.startswith(END):
            yield block
            block = None
        else:
            _add_line(block, [column.strip() for column in line.split("\t")], place)
    if block is not None:
        raise InputError(f"{block.place}: document {block.id!r} has no `{END}`. Add that line.")


def _add_line(block: Block, columns: list[str], place: str) -> None:
    if columns[0].lower().startswith(COREFERENCE.lower()):
        if len(columns) < 3:
            raise InputError(
                f"{place}: expected {COREFERENCE}, an id and mention ids joined by commas. "
                "Separate the three with tabs."
            )
        members = [member.strip() for member in columns[2].split(",") if member.strip()]
        block.chains.append((place, members))
    elif not columns[0].startswith("@"):
        if len(columns) < 7:
            raise InputError(
                f"{place}: expected 7 columns (system, document, mention id, span, text, type, "
                f"realis), found {len(columns)}. Separate them with tabs."
            )
        block.nuggets.append(Nugget(place, *columns[2:7]))
