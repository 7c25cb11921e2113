"""One run of the feeding flow, without Prefect. docs/store.md explains its settings."""

import shutil
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import ValidationError

from evcoref.config import Section
from evcoref.corpora.articles import SUFFIXES
from evcoref.errors import ConfigError, InputError, explain
from evcoref.files import is_litter
from evcoref.locks import locked
from evcoref.pipeline.profiles import read_yaml
from evcoref.registry.errors import RegistryError
from evcoref.registry.folder import Folder
from evcoref.registry.records import Version
from evcoref.registry.registry import Registry
from evcoref.registry.store import Store, open_store, stays_inside
from evcoref.scratch import temporary_folder
from evcoref.store import inputs
from evcoref.store.event_store import EventStore
from evcoref.store.records import Added, Upgraded
from evcoref.store.upgrading import is_on

SETTINGS = Path("flows/feeding.yaml")


class Settings(Section):
    store: str
    source: str
    fields: dict[str, str] = {}
    registry: str = "registry"
    models: Path = Path("artifacts/store-models")
    cron: str | None = "*/15 * * * *"
    timezone: str = "UTC"


def read_settings(file: Path) -> Settings:
    try:
        return Settings.model_validate(read_yaml(file))
    except ValidationError as error:
        raise ConfigError(f"{file}: {explain(error)}. See docs/store.md.") from None


@dataclass(frozen=True)
class Outcome:
    added: Added
    upgraded: Upgraded | None
    live: int

    @property
    def summary(self) -> str:
        lines = [self.added.summary]
        if self.upgraded:
            merged, split = self.upgraded.events["merged"], self.upgraded.events["split"]
            lines.append(f"Now on version {self.live}: {merged} events merged, {split} split off.")
        return "\n".join([*lines, *(f"Set aside: {fault}" for fault in self.added.set_aside)])


def feed_and_upgrade(settings: Settings, step: Callable[..., Any]) -> Outcome:
    """Articles go first, with the store's own model, so a failing upgrade does not hold them up."""
    registry = step("open registry", Registry, open_store(settings.registry, Path.cwd()))
    live: Version = step("find live version", _live_version, registry)
    with locked(settings.models / ".lock", "feeding a store"):
        own = step("find store's version", _version_of, settings.store, registry, live)
        folder = own and step("fetch store's model", _fetched, registry, own, settings.models)
        with EventStore(settings.store, folder) as store:
            source = open_store(settings.source, Path.cwd())
            added = step("add", _add_unread, store, source, settings.fields)
            upgraded = None
            if not is_on(store.database, live.digest):
                folder = step("fetch live model", _fetched, registry, live, settings.models)
                upgraded = step("upgrade", store.upgrade, folder)
        for folder in settings.models.glob("version-*"):
            if folder != _folder_of(live, settings.models):
                shutil.rmtree(folder)
    return Outcome(added, upgraded, live.number)


def _live_version(registry: Registry) -> Version:
    if (number := registry.pointer().live) is None:
        raise RegistryError(f"{registry.store} has no live version. Promote one.")
    return registry.version(number)


def _version_of(location: str, registry: Registry, live: Version) -> Version | None:
    """A new store starts on the live version. None if the registry lacks the store's model."""
    with EventStore(location) as store:
        digest = store.model_digest or live.digest
    return next((version for version in registry.versions() if version.digest == digest), None)


def _folder_of(version: Version, models: Path) -> Path:
    return models / f"version-{version.digest[:16]}"


def _fetched(registry: Registry, version: Version, models: Path) -> Path:
    folder = _folder_of(version, models)
    if not folder.exists():
        registry.pull(version.number, folder)
    return folder.absolute()


def _add_unread(store: EventStore, source: Store, fields: dict[str, str]) -> Added:
    """Add the new and changed files in the order of their names, so a later one corrects."""
    if isinstance(source, Folder) and not source.root.is_dir():
        raise InputError(f"{source}: no such folder. Check `source`, and that it is mounted.")
    added = Added() if store.model_digest else store.add([])
    versions = {
        key: f"{source}/{key} {tag}"
        for key, tag in source.tags()
        if PurePosixPath(key).suffix.lower() in SUFFIXES and not is_litter(key.split("/"))
    }
    unread = inputs.unread(store.database, versions.values())
    for key in sorted(key for key, version in versions.items() if version in unread):
        added += _add_file(store, source, key, fields)
        inputs.mark_read(store.database, versions[key])
    return added


def _add_file(store: EventStore, source: Store, key: str, fields: dict[str, str]) -> Added:
    if not stays_inside(key):
        return Added(set_aside=[f"{source}: {key!r} is no plain path. Rename it."])
    # From this folder, a text file's id and the place in a message are its key.
    with temporary_folder() as folder, chdir(folder):
        (folder / key).parent.mkdir(parents=True, exist_ok=True)
        source.download(key, folder / key)
        return store.add_files([key], fields=fields)
