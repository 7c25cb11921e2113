"""`EventStore`: articles go in day by day, and their events and stories keep their ids."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from evcoref.errors import BundleError, InputError, OnError
from evcoref.schema.document import Document
from evcoref.schema.events import Event
from evcoref.schema.stories import Story
from evcoref.store import incoming, queries
from evcoref.store.database import StoreError, open_database
from evcoref.store.deciding import decision_about
from evcoref.store.decisions import Verdict, write_decision
from evcoref.store.queries import Day
from evcoref.store.records import Added, Change, Entry, Upgraded

if TYPE_CHECKING:  # Reading a store loads none of the libraries that linking needs.
    from evcoref.store.model import Model

log = logging.getLogger(__name__)


class EventStore:
    """`location` is a SQLite file or a PostgreSQL URL. The first `add` makes the store.

    Writing needs the store's `model`, a bundle. The default is the folder that the store last got
    it from. Each method that returns an iterator reads one consistent state.
    """

    def __init__(self, location: str | Path, model: str | Path | None = None) -> None:
        self.database = open_database(location)
        self._folder = None if model is None else Path(model)
        self._model: Model | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @property
    def model_digest(self) -> str | None:
        """The SHA-256 of the manifest of the store's bundle. None if there is no store yet."""
        from evcoref.store.model import stored_digest

        if not self.database.exists():
            return None
        with self.database.reading() as connection:
            return stored_digest(connection)

    @property
    def model(self) -> "Model":
        """It is loaded on first use. Unless one was named, it follows the store's upgrades."""
        from evcoref.store.model import Model, stored_folder

        if self._folder is not None:
            self._model = self._model or Model.load(self._folder)
        elif (digest := self.model_digest) is None:
            raise StoreError(f"{self.database.name}: no store here. Give --model DIR to make one.")
        elif self._model is None or self._model.digest != digest:
            with self.database.reading() as connection:
                folder = stored_folder(connection)
            try:
                self._model = Model.load(folder)
            except BundleError as error:
                raise BundleError(f"{error} Or name the store's model with --model.") from None
        return self._model

    def add(self, articles: Any, *, on_error: OnError | None = None) -> Added:
        """Add texts, documents or their dicts. They are stored durably when this returns.

        One with the id of a stored article corrects it, or changes nothing if it is the same. One
        that is at fault is set aside: it is logged, or given to `on_error`.
        """
        return self._add(lambda report: incoming.from_values(articles, report), on_error)

    def add_files(
        self,
        paths: Sequence[str | Path],
        *,
        fields: dict[str, str] | None = None,
        on_error: OnError | None = None,
        progress: Callable[[Iterable[Document]], Iterable[Document]] = iter,
    ) -> Added:
        """`add` for the files and folders that `evcoref resolve` takes."""
        files = list(map(Path, paths))
        return self._add(
            lambda report: progress(incoming.from_files(files, fields, report)), on_error
        )

    def remove(
        self, ids: str | Iterable[str], *, vacuum: bool = True, on_error: OnError | None = None
    ) -> int:
        """Remove articles, and return how many. An unknown id is logged, or given to `on_error`.

        `vacuum` then rewrites a SQLite file, so that no fragment of their text stays in it.
        """
        from evcoref.store.adding import remove_articles

        names = [ids] if isinstance(ids, str) else list(map(str, ids))
        removed = remove_articles(self.database, self.model, names, on_error or _log_fault)
        if vacuum:
            self.database.erase_deleted()
        return removed

    def link(self, first: str, second: str) -> None:
        """Decide that two events or mentions are the same. A mention is `DOCUMENT#MENTION`."""
        self._decide("link", first, second)

    def separate(self, first: str, second: str | None = None) -> None:
        """Decide that two events or mentions differ, or that a mention is no part of its event."""
        self._decide("separate", first, second)

    def upgrade(self, model: str | Path, *, dry_run: bool = False) -> Upgraded:
        """Move to another model, and carry the ids over. Call it again if it was interrupted.

        A dry run only counts the changes. It keeps its encodings, so the real run is quick.
        """
        from evcoref.store.model import Model
        from evcoref.store.upgrading import upgrade

        self.database.require()
        new = Model.load(Path(model))
        summary = upgrade(self.database, new, dry_run)
        if not dry_run:
            self._model = new
        return summary

    def event(self, id: str) -> Entry:
        """What has become of an event. Every id that was ever given has an answer."""
        with self.database.reading() as connection:
            return queries.entry(connection, "event", id)

    def story(self, id: str) -> Entry:
        with self.database.reading() as connection:
            return queries.entry(connection, "story", id)

    def events(
        self,
        *,
        since: Day | None = None,
        until: Day | None = None,
        words: str | None = None,
        limit: int | None = None,
    ) -> Iterator[Event]:
        """The events in a range of dates that have all `words`, the most important first."""
        with self.database.reading() as connection:
            yield from queries.search(connection, "event", since, until, words, limit)

    def stories(
        self,
        *,
        since: Day | None = None,
        until: Day | None = None,
        words: str | None = None,
        limit: int | None = None,
    ) -> Iterator[Story]:
        with self.database.reading() as connection:
            yield from queries.search(connection, "story", since, until, words, limit)

    def changes(self, after: int = 0, *, limit: int | None = None) -> Iterator[Change]:
        """The change feed. `after` is the last `sequence` that the consumer has dealt with."""
        with self.database.reading() as connection:
            yield from queries.feed(connection, after, limit)

    def documents(self) -> Iterator[Document]:
        """The articles in order of arrival, with a lasting event id as each mention's `cluster`."""
        with self.database.reading() as connection:
            yield from queries.documents(connection)

    def labels(self) -> Iterator[Document]:
        """What `link` and `separate` have decided, as documents to train on."""
        with self.database.reading() as connection:
            yield from queries.labels(connection)

    def _add(
        self, read: Callable[[OnError], Iterable[Document]], on_error: OnError | None
    ) -> Added:
        from evcoref.store.adding import add_articles

        set_aside = []

        def report(error: InputError) -> None:
            set_aside.append(str(error))
            (on_error or _log_fault)(error)

        documents, model = read(report), self.model
        self.database.create(model.columns)
        with self.database.reading() as connection:
            model.check(connection)
        added = add_articles(self.database, model, documents, report)
        return added.model_copy(update={"set_aside": set_aside})

    def _decide(self, verdict: Verdict, first: str, second: str | None) -> None:
        from evcoref.store.relinking import relink

        model = self.model
        with self.database.writing() as connection:
            model.check(connection)
            decision = decision_about(connection, verdict, first, second)
            write_decision(connection, decision)
            relink(connection, model, decision.articles)


def _log_fault(error: InputError) -> None:
    log.warning("Set aside: %s", error)
