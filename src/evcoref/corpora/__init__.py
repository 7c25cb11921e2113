"""Corpus formats. Each is a module with `read(paths, *, option=...) -> Iterator[Document]`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evcoref.errors import ConfigError, explain

if TYPE_CHECKING:
    from evcoref.schema.document import Document

FORMATS = {
    "jsonl": "jsonl",
    "articles": "articles",
    "markup": "markup",
    "ecbplus": "ecbplus",
    "conll": "conll",
    "rich-ere": "rich_ere",
    "kbp": "kbp",
    "corefprompt": "corefprompt",
    "tbf": "tbf",
    "webanno": "webanno",
    "maven-ere": "maven_ere",
    "ucdcr": "ucdcr",
    "gvc": "gvc",
    "meantime": "meantime",
    "meantime-bilingual": "meantime_bilingual",
    "wikinews": "wikinews",
}

WRITERS = {
    "jsonl": "jsonl.to_jsonl",
    "events": "event_list.to_events",
    "main-events": "event_list.to_main_events",
    "stories": "event_list.to_stories",
    "csv": "spreadsheet.to_mention_rows",
    "events-csv": "spreadsheet.to_event_rows",
    "main-events-csv": "spreadsheet.to_main_event_rows",
    "stories-csv": "spreadsheet.to_story_rows",
    "chains": "event_list.to_chains",
    "conll": "conll_writer.to_conll",
    "tbf": "tbf.to_tbf",
}

# What these hold is neither plain text nor JSON, whether or not it decodes as UTF-8.
RICH_SUFFIXES = (
    *(".csv", ".tsv", ".xls", ".xlsx", ".ods", ".parquet"),
    *(".htm", ".html", ".xml", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".gz", ".zip"),
)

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


def reads_jsonl(name: str) -> bool:
    return ".jsonl" in getattr(import_module(f"{__name__}.{FORMATS[name]}"), "SUFFIXES", ())


def write_corpus(name: str, documents: "Iterable[Document]", **options: Any) -> Iterator[str]:
    """The text of a file in the format `name`. The writer gets those `options` that it has."""
    module, function = WRITERS[name].split(".")
    write = getattr(import_module(f"{__name__}.{module}"), function)
    known = signature(write).parameters
    return write(documents, **{key: value for key, value in options.items() if key in known})
