"""Transactions on a SQLite file or a PostgreSQL server. All that differs between them is here.

Writers take turns. A reader sees the state at the start of its transaction, and never waits.
"""

import logging
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from evcoref.errors import ConfigError, EvcorefError, ServerError, naming_extras
from evcoref.locks import locked
from evcoref.store import tables
from evcoref.store.location import is_url

log = logging.getLogger(__name__)

_BUSY_SECONDS = 10


class StoreError(EvcorefError):
    """A store is missing, is no store, is of a newer format, or has another model."""


class Database(ABC):
    name: str
    """For messages. It has no password."""
    _engine: Engine
    _is_checked = False

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        self.require()
        with self._plain_errors(), self._read_transaction() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All that the block writes is stored durably, or none of it is."""
        self.require()
        with self._plain_errors(), self._write_transaction() as connection:
            self._migrate(connection)  # A newer evcoref may have been here meanwhile.
            yield connection

    def exists(self) -> bool:
        """Whether there is a store. This migrates an older one, and refuses anything else."""
        if self._is_checked:
            return True
        with self._plain_errors():
            if not self._has_store():
                return False
            with self._read_transaction() as connection:
                is_older = self._format(connection) < tables.current_format()
            if is_older:
                with self._write_transaction() as connection:
                    self._migrate(connection)
        self._is_checked = True
        return True

    def create(self, about: Mapping[str, Any]) -> None:
        """Make the store with this row in `tables.about`, unless it exists."""
        if self.exists():
            return
        with self._plain_errors(), self._write_transaction() as connection:
            if inspect(connection).has_table(tables.about.name):
                return  # Another writer was first.
            tables.metadata.create_all(connection)
            connection.execute(tables.about.insert(), {"format": tables.current_format(), **about})
            zeros = [{"name": name, "last": 0} for name in tables.COUNTERS]
            connection.execute(tables.counters.insert(), zeros)

    def close(self) -> None:
        self._engine.dispose()

    @abstractmethod
    def erase_deleted(self) -> None:
        """Leave no copy of deleted rows behind, as far as this database lets a client do that."""

    def require(self) -> None:
        if not self.exists():
            raise StoreError(f"{self.name}: no store here. `evcoref store add` makes one.")

    def _format(self, connection: Connection) -> int:
        found = connection.execute(select(tables.about.c.format)).scalar_one()
        if found > tables.current_format():
            raise StoreError(
                f"{self.name}: the store has format {found}, and this evcoref reads up to "
                f"{tables.current_format()}. Upgrade evcoref."
            )
        return found

    def _migrate(self, connection: Connection) -> None:
        found = self._format(connection)
        for reached, migration in enumerate(tables.MIGRATIONS[found - 1 :], found + 1):
            log.info("Migrating %s to format %d.", self.name, reached)
            migration(connection)
            connection.execute(tables.about.update().values(format=reached))

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._failure(" ".join(str(error.orig).split())) from None

    @abstractmethod
    def _failure(self, cause: str) -> Exception: ...

    @abstractmethod
    def _has_store(self) -> bool: ...

    @abstractmethod
    def _read_transaction(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def _write_transaction(self) -> AbstractContextManager[Connection]: ...


class _Sqlite(Database):
    def __init__(self, file: Path) -> None:
        self.name, self._file = str(file), file.expanduser().resolve()
        self._engine = create_engine(
            URL.create("sqlite", database=str(self._file)),
            # The driver would begin no transaction for reading, or for making tables.
            connect_args={"isolation_level": None, "timeout": _BUSY_SECONDS},
            max_overflow=-1,
        )
        event.listen(self._engine, "connect", _overwrite_deleted)

    def erase_deleted(self) -> None:
        """`secure_delete` misses the stale copies that SQLite leaves when it moves rows between
        pages. So the whole file is written again, and then its log is emptied."""
        with self._plain_errors(), self._turn(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
        if is_busy:
            log.warning("Deleted text stays on disk until the readers of %s close it.", self.name)

    def _failure(self, cause: str) -> Exception:
        return OSError(f"{self.name}: {cause}. Check the disk, or restore the file from a backup.")

    def _has_store(self) -> bool:
        """An empty file or database is what a kill leaves while the store is being made."""
        if not self._file.exists():
            return False
        names = self._table_names()
        if names is None or (names and tables.about.name not in names):
            raise StoreError(f"{self.name}: not an evcoref store. Name a store, or a new file.")
        return bool(names)

    def _table_names(self) -> list[str] | None:
        """None if it is no database. Only SQLite may open the file: closing it any other way
        would drop the locks of this process's connections."""
        # SQLite takes a file of one byte for an empty database.
        if not self._file.is_file() or self._file.stat().st_size == 1:
            return None
        try:
            return inspect(self._engine).get_table_names()
        except DBAPIError as error:
            if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                return None
            raise

    @contextmanager
    def _read_transaction(self) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def _write_transaction(self) -> Iterator[Connection]:
        with self._turn(), self._engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def _turn(self) -> AbstractContextManager[None]:
        """SQLite's own lock has a time limit, and lets a write overlap another's checkpoint."""
        return locked(self._file.with_name(f"{self._file.name}-lock"), f"writing to {self.name}")


def _overwrite_deleted(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA secure_delete = ON")


class _Postgres(Database):
    def __init__(self, url: URL) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        with naming_extras():
            self._engine = create_engine(
                url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, max_overflow=-1
            )

    def erase_deleted(self) -> None:
        """The server's dead rows, log and backups are its administrator's."""

    def _failure(self, cause: str) -> Exception:
        return ServerError(f"{self.name}: {cause}")

    def _has_store(self) -> bool:
        return inspect(self._engine).has_table(tables.about.name)

    def _read_transaction(self) -> AbstractContextManager[Connection]:
        return self._engine.execution_options(isolation_level="REPEATABLE READ").begin()

    @contextmanager
    def _write_transaction(self) -> Iterator[Connection]:
        # At this level, what follows the lock sees all that the previous writer wrote.
        with self._engine.execution_options(isolation_level="READ COMMITTED").begin() as connection:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('evcoref_store'))")
            yield connection


def open_database(location: str | Path) -> Database:
    """`location` is a PostgreSQL URL, or the path of a SQLite file. Nothing is touched yet."""
    if not is_url(location):
        return _Sqlite(Path(location))
    try:
        url = make_url(str(location))
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        # It is not quoted, for it may hold a password.
        raise ConfigError("a store is the path of a file, or postgresql://USER@HOST:PORT/DATABASE.")
    return _Postgres(url)
