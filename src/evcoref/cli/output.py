"""Which format a command writes, and where it may not write."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from evcoref.cli.terminal import out_option
from evcoref.corpora import RICH_SUFFIXES, WRITERS
from evcoref.files import STANDARD_INPUT

if TYPE_CHECKING:
    from evcoref.schema.document import Scope

_BY_SUFFIX = {".csv": "csv", ".conll": "conll", ".tbf": "tbf"}

_to_option = click.option(
    "--to",
    type=click.Choice(list(WRITERS)),
    metavar="FORMAT",
    help="jsonl: a document a line. events, main-events, stories: one of those a line. events-csv, "
    "main-events-csv, stories-csv: the same as a spreadsheet. csv: one of mentions. chains: a list "
    "to read. Or conll, or tbf. The default is what the name of --out says, or else jsonl.",
)
_separator_option = click.option(
    "--separator",
    type=click.Choice([",", ";"]),
    default=",",
    help="Between the cells of a CSV. Excel expects ; where decimals have a comma, as in Dutch.",
)


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    return out_option(_to_option(_separator_option(command)))


def output_format(to: str | None, out: Path | None) -> str:
    suffix = out.suffix.lower() if out else ""
    if suffix in (".html", ".htm"):
        raise click.UsageError(
            f"a page takes two steps: `--out resolved.jsonl`, then `evcoref show resolved.jsonl "
            f"--out {out}`."
        )
    if to is None and suffix in RICH_SUFFIXES and suffix not in _BY_SUFFIX:
        raise click.UsageError(
            f"evcoref writes no {suffix} files. Give --out a name that ends in .jsonl or .csv, or "
            "choose a format with --to."
        )
    return to or _BY_SUFFIX.get(suffix, "jsonl")


def scope_for(to: str, given: "Scope | None") -> "Scope":
    if to not in ("stories", "stories-csv"):
        return given or "document"
    if given == "document":
        raise click.UsageError(
            "stories need links between articles, and document scope makes none. Leave out --scope."
        )
    return "collection"


def protect(inputs: Sequence[Path], out: Path | None) -> None:
    """Refuse to write to a file that the command names as input, under any name."""
    for file in inputs:
        if is_output(file, out):
            raise click.UsageError(f"{file} is both input and output. Write to another file.")


def among_inputs(out: Path | None) -> click.UsageError:
    return click.UsageError(
        f"{destination(out)} lies in an input folder, where it counts as input. Write to a file "
        "outside that folder."
    )


def destination(out: Path | None) -> Path:
    """The real path of `out`, or of the file to which the shell has sent standard output."""
    return (out or Path("/dev/stdout")).resolve()


def lies_in(out: Path | None, folders: Sequence[Path]) -> bool:
    return any(folder.resolve() in destination(out).parents for folder in folders)


def is_output(file: Path, out: Path | None) -> bool:
    """Whether the input `file` is the output too, perhaps through a link or a redirection."""
    file = Path("/dev/stdin") if file == STANDARD_INPUT else file
    out = out or Path("/dev/stdout")
    return out.is_file() and file.is_file() and out.samefile(file)
