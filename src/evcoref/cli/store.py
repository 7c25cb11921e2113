"""`evcoref store`: a database of articles whose events keep their ids."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evcoref.cli.convert import field_option
from evcoref.cli.output import protect
from evcoref.cli.progress import counted
from evcoref.cli.terminal import emit, out_option
from evcoref.errors import InputError

if TYPE_CHECKING:
    from pydantic import BaseModel

    from evcoref.store.event_store import EventStore

_COUNT = click.IntRange(0, 2**63 - 1)

_store_argument = click.argument("location", metavar="STORE")
_model_option = click.option(
    "--model",
    metavar="DIR",
    type=Path,
    help="The store's bundle. The default is the folder that the store got it from.",
)
_limit_option = click.option("--limit", metavar="N", type=_COUNT, help="Write at most this many.")


def _search_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        _store_argument,
        click.argument("ids", metavar="[ID]...", nargs=-1),
        click.option("--since", metavar="DATE", help="From this ISO day, month or year on."),
        click.option("--until", metavar="DATE", help="Up to and including this one."),
        click.option("--words", metavar="TEXT", help="Only those that have all these words."),
        _limit_option,
        out_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group()
def store() -> None:
    """Add articles day by day, and keep the ids of their events.

    STORE is a SQLite file, or postgresql://USER@HOST:PORT/DATABASE.

    \b
    evcoref store add news.db today/ --model model
    evcoref store events news.db --since 2024-05 --words "kabul bomb"
    evcoref store changes news.db --after 1200
    """


@store.command()
@_store_argument
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=Path)
@_model_option
@field_option
def add(
    location: str, inputs: tuple[Path, ...], model: Path | None, fields: dict[str, str]
) -> None:
    """Add articles, and make the store if it is missing.

    Each INPUT is as for `evcoref resolve`. An article with the id of a stored one corrects it. One
    that is at fault is named and set aside, the others are stored, and the exit code is 1.
    """
    added = open_event_store(location, model).add_files(
        inputs, fields=fields, progress=lambda documents: counted(documents, "Adding")
    )
    click.echo(added.summary, err=True)
    if added.set_aside:
        raise InputError(
            f"{len(added.set_aside):,} article(s) or file(s) were set aside, as named above."
        )


@store.command()
@_store_argument
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@_model_option
@click.option(
    "--vacuum/--no-vacuum",
    default=True,
    help="Rewrite a SQLite file afterwards. Without that, fragments of the text may stay in it.",
)
def remove(location: str, ids: tuple[str, ...], model: Path | None, vacuum: bool) -> None:
    """Remove articles, with their text. An unknown ID is named, and the exit code is 1."""
    removed = open_event_store(location, model).remove(ids, vacuum=vacuum)
    click.echo(f"{removed:,} removed.", err=True)
    if unknown := len(set(ids)) - removed:
        raise InputError(f"{unknown:,} id(s) were not found, as named above.")


@store.command()
@_store_argument
@click.option("--decisions", is_flag=True, help="Only what `link` and `separate` said, as labels.")
@out_option
def export(location: str, decisions: bool, out: Path | None) -> None:
    """Write the documents as JSONL, with a lasting event id as each mention's `cluster`."""
    opened = open_event_store(location, out=out)
    documents = opened.labels() if decisions else opened.documents()
    emit((document.to_json() + "\n" for document in documents), out)


@store.command()
@_search_options
def events(location: str, ids: tuple[str, ...], out: Path | None, **conditions: Any) -> None:
    """List events, the most important first. Or say what has become of each ID."""
    _check_search(ids, conditions)
    opened = open_event_store(location, out=out)
    _emit_lines(map(opened.event, ids) if ids else opened.events(**conditions), out)


@store.command()
@_search_options
def stories(location: str, ids: tuple[str, ...], out: Path | None, **conditions: Any) -> None:
    """List stories, the most important first. Or say what has become of each ID."""
    _check_search(ids, conditions)
    opened = open_event_store(location, out=out)
    _emit_lines(map(opened.story, ids) if ids else opened.stories(**conditions), out)


@store.command()
@_store_argument
@click.option("--after", metavar="N", type=_COUNT, default=0, help="The last sequence number seen.")
@_limit_option
@out_option
def changes(location: str, after: int, limit: int | None, out: Path | None) -> None:
    """Write the change feed: what was created, updated, merged, split and removed."""
    _emit_lines(open_event_store(location, out=out).changes(after, limit=limit), out)


@store.command()
@_store_argument
@click.argument("first")
@click.argument("second")
@_model_option
def link(location: str, first: str, second: str, model: Path | None) -> None:
    """Decide that two events or mentions are the same.

    Name an event by its id, and a mention as DOCUMENT#MENTION.
    """
    open_event_store(location, model).link(first, second)


@store.command()
@_store_argument
@click.argument("first")
@click.argument("second", required=False)
@_model_option
def separate(location: str, first: str, second: str | None, model: Path | None) -> None:
    """Decide that two events or mentions differ.

    Name an event by its id, and a mention as DOCUMENT#MENTION. A mention alone is taken out of its
    event.
    """
    open_event_store(location, model).separate(first, second)


@store.command()
@_store_argument
@click.option("--model", metavar="DIR", type=Path, required=True, help="The new bundle.")
@click.option("--dry-run", is_flag=True, help="Only count the merges, splits and other changes.")
def upgrade(location: str, model: Path, dry_run: bool) -> None:
    """Move to another model, and carry the ids over. Run it again if it was interrupted."""
    _emit_lines([open_event_store(location).upgrade(model, dry_run=dry_run)], None)


def open_event_store(
    location: str, model: Path | None = None, out: Path | None = None
) -> "EventStore":
    from evcoref.store.event_store import EventStore

    protect([Path(location).expanduser()], out)
    return click.get_current_context().with_resource(EventStore(location, model))


def _check_search(ids: tuple[str, ...], conditions: dict[str, Any]) -> None:
    if ids and any(value is not None for value in conditions.values()):
        raise click.UsageError("give either ids or conditions.")


def _emit_lines(records: "Iterable[BaseModel]", out: Path | None) -> None:
    emit((record.model_dump_json() + "\n" for record in records), out)
