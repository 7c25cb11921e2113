"""Corpus formats. Each is a module with `read(paths, *, option=...) -> Iterator[Document]`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evcoref.errors import ConfigError, explain

if TYPE_CHECKING:
    from evcoref.document import Document

FORMATS = {
    "jsonl": "jsonl",
    "markup": "markup",
    "ecbplus": "ecbplus",
    "conll": "conll",
    "rich-ere": "rich_ere",
    "kbp": "kbp",
    "corefprompt": "corefprompt",
    "tbf": "tbf",
    "webanno": "webanno",
    "maven-ere": "maven_ere",
}

WRITERS = {
    "jsonl": "jsonl.to_jsonl",
    "conll": "conll_writer.to_conll",
    "tbf": "tbf.to_tbf",
    "chains": "chains.to_chains",
}

SAMPLE = Path(__file__).parent / "sample"


def read_corpus(
    name: str, paths: Sequence[Path], options: Mapping[str, Any] | None = None
) -> "Iterator[Document]":
    """Read files or folders in the format `name`. Options given as text are converted."""
    from pydantic import ValidationError, validate_call

    if name not in FORMATS:
        raise ConfigError(f"unknown corpus format {name!r}. Choose from: {', '.join(FORMATS)}.")
    read = import_module(f"{__name__}.{FORMATS[name]}").read
    try:
        return validate_call(read)(paths, **(options or {}))
    except ValidationError as error:
        known = ", ".join(list(signature(read).parameters)[1:]) or "none"
        raise ConfigError(f"format {name}: {explain(error)}. Its options are: {known}.") from None


def write_corpus(name: str, documents: "Iterable[Document]") -> Iterator[str]:
    module, function = WRITERS[name].split(".")
    return getattr(import_module(f"{__name__}.{module}"), function)(documents)
