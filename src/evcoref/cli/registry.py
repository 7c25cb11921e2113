"""`evcoref registry`: list, publish and pull versions, and choose the live one."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evcoref.cli.connection import Command, tls_options
from evcoref.cli.serve import instances_option
from evcoref.cli.terminal import emit
from evcoref.serving.deployment import DEVICES, Device, open_rollout

if TYPE_CHECKING:
    from evcoref.registry.records import Pointer
    from evcoref.registry.registry import Registry
    from evcoref.serving.rollout import Rollout
    from evcoref.serving.tls import Tls

log = logging.getLogger(__name__)


def _option(name: str, *names: str, **settings: Any) -> Callable[[Command], Command]:
    variable = f"EVCOREF_{name.removeprefix('--').upper()}"
    return click.option(name, *names, envvar=variable, show_envvar=True, **settings)


_location = _option(
    "--registry",
    "location",
    metavar="PLACE",
    default="registry",
    show_default=True,
    help="A folder, or s3://BUCKET/PREFIX.",
)
_number = click.argument("number", type=click.IntRange(1), required=False)


@dataclass(frozen=True)
class _State:
    """What `promote` and `rollback` start from."""

    pointer: "Pointer"
    server: "Rollout | None"
    if_live: int | None

    def check_live(self) -> None:
        from evcoref.registry.errors import ConflictError

        if self.if_live not in (None, self.pointer.live or 0):
            raise ConflictError(f"the live version is {self.pointer.live}, so nothing was changed.")


def _moves_the_pointer(change: Callable[..., "Pointer"]) -> Command:
    """Make a command of `change`, which takes the current `_State` and returns the new pointer."""

    @_location
    @click.option("--reason", default="", help="For the history.")
    @click.option("--if-live", metavar="N", type=int, help="Only if N is live now; 0 is none.")
    @_option("--server", metavar="HOST:PORT", help="Also move this running server.")
    @_option("--repository", metavar="DIR", type=Path, help="That server's model repository.")
    @_option(
        "--device",
        type=click.Choice(DEVICES),
        default="cpu",
        help="What that server runs on. The default is cpu.",
    )
    @instances_option
    @tls_options
    @wraps(change)
    def command(
        location: str,
        if_live: int | None,
        server: str | None,
        repository: Path | None,
        device: Device,
        instances: int | None,
        tls: "Tls | None",
        **arguments: Any,
    ) -> None:
        from evcoref.registry.release import release

        rollout = None
        if server and repository:
            rollout = open_rollout(server, repository, tls, device, instances)
        elif server or repository:
            raise click.UsageError("--server and --repository go together.")
        opened = _open(location)
        old = opened.pointer()
        new = change(_State(old, rollout, if_live), **arguments)
        release(opened, old, new, rollout)
        log.info("Version %d is live%s.", new.live, f" on {server}" if server else "")
        if not server:
            log.warning(
                "No server was moved: one follows at the next retraining run. To move it now, run "
                "`evcoref registry promote %d --server HOST:PORT --repository DIR`.",
                new.live,
            )

    return command


@click.group()
def registry() -> None:
    """Keep versions of a model, and choose the live one."""


@registry.command("list")
@_location
def list_versions(location: str) -> None:
    """Print each version with its state and its CoNLL F1 on its own test split."""
    opened = _open(location)
    pointer = opened.pointer()
    states: dict[int | None, str] = {d.version: d.outcome for d in opened.decisions()}
    previous = None
    for move in pointer.history:
        states[previous] = "rolled back" if move.action == "rollback" else "replaced"
        states[move.version] = "live"
        previous = move.version
    row = "{:>7}  {:<11}  {:<16}  {:<12}  {:>8}  {:>10}\n".format
    lines = [row("version", "state", "published (UTC)", "digest", "document", "collection")]
    for version in opened.versions():
        scores = version.scores.get("test", {}).get("gold", {})
        conll = [
            f"{scores[scope]['model']['singletons']['conll']:.1f}" if scope in scores else "-"
            for scope in ("document", "collection")
        ]
        state, time = states.get(version.number, "published"), f"{version.time:%Y-%m-%d %H:%M}"
        lines.append(row(version.number, state, time, version.digest[:12], *conll))
    emit(lines, None)


@registry.command()
@_number
@_location
@click.option("--lock", is_flag=True, help="Print the dvc.lock of the run that made it instead.")
def show(number: int | None, location: str, lock: bool) -> None:
    """Print a version as JSON: digests, scores, lineage and history. By default the live one."""
    from evcoref.registry.records import DVC_LOCK

    opened = _open(location)
    number = _or_live(number, opened)
    if lock:
        if (data := opened.attachment(number, DVC_LOCK)) is None:
            raise click.ClickException(f"version {number} was not made by the retraining flow.")
        return emit([data.decode()], None)
    records: dict[str, Any] = {"moves": opened.pointer().history, "decisions": opened.decisions()}
    shown = opened.version(number).model_dump(mode="json") | {
        name: [record.model_dump(mode="json") for record in own if record.version == number]
        for name, own in records.items()
    }
    return emit([json.dumps(shown, indent=2, ensure_ascii=False), "\n"], None)


@registry.command()
@click.argument("bundle", type=Path)
@_location
@click.option(
    "--corpus",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The corpus.jsonl that it was trained on. The default is the one beside BUNDLE.",
)
def publish(bundle: Path, location: str, corpus: Path | None) -> None:
    """Add BUNDLE as a version, and print its number. It does not go live."""
    from evcoref.corpora import jsonl
    from evcoref.registry.records import TRAINING
    from evcoref.runtime.bundle.manifest import digest, read_manifest
    from evcoref.validation.training_data import TrainingData

    attachments, wanted = {}, read_manifest(bundle).data.get("sha256")
    file = corpus or bundle.absolute().with_name("corpus.jsonl")
    if file.is_file() and digest(file) == wanted:
        data = TrainingData.of(list(jsonl.read([file])))
        attachments[TRAINING] = data.model_dump_json().encode()
    elif corpus:
        raise click.ClickException(f"{bundle} was not trained on {corpus}: the digests differ.")
    else:
        log.warning(
            "Without --corpus, retraining cannot measure drift from this model, nor leave out the "
            "test documents that it has seen."
        )
    click.echo(_open(location, create=True).publish(bundle, attachments).number)


@registry.command()
@_number
@_location
@click.option("--out", metavar="DIR", type=Path, required=True, help="Where the bundle goes.")
def pull(number: int | None, location: str, out: Path) -> None:
    """Fetch a version, checking every file's digest. By default the live one."""
    opened = _open(location)
    opened.pull(number := _or_live(number, opened), out)
    log.info("Version %d is in %s.", number, out)


@registry.command()
@click.argument("number", type=click.IntRange(1))
@_moves_the_pointer
def promote(state: _State, number: int, reason: str) -> "Pointer":
    """Make a version live, if it loads and passes a smoke test."""
    state.check_live()
    pointer = state.pointer
    return pointer if number == pointer.live else pointer.promoted(number, reason)


@registry.command()
@_moves_the_pointer
def rollback(state: _State, reason: str) -> "Pointer":
    """Go back to the version that was live before this one.

    If the last rollback has not reached --server, this finishes that one instead.
    """
    from evcoref.registry.release import is_unfinished_rollback

    pointer = state.pointer
    if state.server and is_unfinished_rollback(pointer, state.server):
        rolled_back = pointer.history[-2].version
        if state.if_live in (None, rolled_back):
            log.info("Finishing the rollback of version %d. Repeat to go further.", rolled_back)
            return pointer
    state.check_live()
    return pointer.rolled_back(reason)


def _open(location: str, create: bool = False) -> "Registry":
    from evcoref.registry.registry import Registry
    from evcoref.registry.store import open_store

    return Registry(open_store(location), create)


def _or_live(number: int | None, opened: "Registry") -> int:
    if found := number or opened.pointer().live:
        return found
    raise click.ClickException("no version is live. Name one: see `evcoref registry list`.")
