"""The store's schema, and the migrations that lead to it. It is the same on every database.

To change a table, or the JSON in one of its columns, append a migration.
"""

import hashlib
from collections.abc import Callable

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

MIGRATIONS: list[Callable[[Connection], None]] = []
"""The first leads from format 1 to format 2, and so on."""


def current_format() -> int:
    return 1 + len(MIGRATIONS)


# Only with this type is a key SQLite's own row number.
Number = BigInteger().with_variant(Integer, "sqlite")
metadata = MetaData()

about = Table(  # It has one row.
    "evcoref_store",
    metadata,
    Column("format", Integer, nullable=False),
    Column("model", Text, nullable=False),  # The digest of the bundle's manifest.
    Column("model_folder", LargeBinary, nullable=False),
    Column("languages", Text, nullable=False),  # The model's, with spaces between them.
)

counters = Table(  # The last number that was given. None is given twice.
    "evcoref_counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("last", Number, nullable=False),
)

articles = Table(
    "evcoref_articles",
    metadata,
    Column("number", Number, primary_key=True, autoincrement=False),
    Column("id_digest", Text, nullable=False, unique=True),  # An id may be too long to index.
    Column("digest", Text, nullable=False),  # Of the document as it was given.
    # The articles of a group are linked together. Its number is the lowest of theirs.
    Column("group_number", Number, nullable=False, index=True),
    Column("linked_by", Text),  # The model that made `mentions`.
    Column("published", Text),
    Column("last_mention", Integer, nullable=False),  # The number in the last detected id.
    Column("boilerplate", Text, nullable=False),  # JSON: the sentences that linking leaves out.
    Column("terms", LargeBinary, nullable=False),  # Its keys in `postings`, as int64.
    Column("document", Text, nullable=False),  # JSON, as given, with its language.
    Column("mentions", Text, nullable=False),  # JSON, resolved, with lasting ids.
)

encodings = Table(
    "evcoref_encodings",
    metadata,
    Column("article", Number, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("mentions", Text, nullable=False),  # JSON, as the encoder gave them.
    Column("vectors", LargeBinary, nullable=False),  # This and `kinds` are in NumPy's .npy format.
    Column("kinds", LargeBinary, nullable=False),
)

postings = Table(
    "evcoref_postings",
    metadata,
    Column("term", BigInteger, primary_key=True),  # The hash of a word.
    Column("article", Number, primary_key=True),
    Column("weight", Float, nullable=False),
    sqlite_with_rowid=False,
)

entries = Table(  # Every event and story that ever had an id. Only a live one has a `record`.
    "evcoref_entries",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("number", Number, primary_key=True),
    Column("merged_into", Number),
    Column("group_number", Number, index=True),
    Column("first_day", Text),
    Column("last_day", Text),
    Column("importance", Float),
    Column("words", Text),  # What a search finds it by, each with a space on both sides.
    Column("record", Text),  # JSON
    Index("evcoref_entries_by_day", "kind", "last_day", "first_day"),
)

changes = Table(  # It holds no text, so that a removed article leaves none behind.
    "evcoref_changes",
    metadata,
    Column("sequence", Number, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("number", Number, nullable=False),
    Column("change", Text, nullable=False),
    Column("other", Number),  # What it was merged into, or split from.
)

decisions = Table(  # A row for each mention that a decision is about.
    "evcoref_decisions",
    metadata,
    Column("decision", Number, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("verdict", Text, nullable=False),
    Column("side", Integer, nullable=False),
    Column("article", Number, nullable=False, index=True),
    Column("mention", Text, nullable=False),  # JSON: its id and offsets.
)

inputs = Table(  # The files that a scheduled flow has read.
    "evcoref_inputs",
    metadata,
    Column("digest", Text, primary_key=True),  # Of the file's name and version.
)

COUNTERS = ("article", "event", "story", "change", "decision")


def take_numbers(connection: Connection, counter: str, count: int = 1) -> range:
    """The counter's next numbers."""
    advance = counters.update().where(counters.c.name == counter)
    advance = advance.values(last=counters.c.last + count)
    last = connection.execute(advance.returning(counters.c.last)).scalar_one()
    return range(last - count + 1, last + 1)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def term_of(word: str) -> int:
    """A word's key in `postings`."""
    return int(digest_of(word)[:15], 16)
