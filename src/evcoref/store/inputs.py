"""Which versions of which files a store has been fed.

Reading them again would cost time, and bring back the articles that were removed since.
"""

from collections.abc import Iterable

from sqlalchemy import select

from evcoref.store.database import Database
from evcoref.store.tables import digest_of, inputs


def unread(database: Database, versions: Iterable[str]) -> set[str]:
    with database.reading() as connection:
        known = set(connection.scalars(select(inputs.c.digest)))
    return {version for version in versions if digest_of(version) not in known}


def mark_read(database: Database, version: str) -> None:
    digest = digest_of(version)
    with database.writing() as connection:
        if not connection.execute(select(inputs).where(inputs.c.digest == digest)).first():
            connection.execute(inputs.insert(), {"digest": digest})
