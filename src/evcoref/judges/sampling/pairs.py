"""A file of mention pairs, one a line."""

from collections.abc import Iterable
from pathlib import Path

from evcoref.config import Section
from evcoref.files import write_text


class Pair(Section):
    first: tuple[str, str]
    """Document id and mention id."""
    second: tuple[str, str]
    coreferent: bool


def write_pairs(file: Path, pairs: Iterable[Pair]) -> None:
    write_text(file, "".join(pair.model_dump_json() + "\n" for pair in pairs))


def read_pairs(file: Path) -> list[Pair]:
    return [Pair.model_validate_json(line) for line in file.read_bytes().splitlines()]
