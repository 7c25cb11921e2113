"""The stored form of what the encoder made of an article: JSON and plain arrays, no features."""

import io

import numpy as np
from sqlalchemy import Connection, select

from evcoref.encoder.encoding import EncodedDocument
from evcoref.store.articles import Article, mentions_from_json, mentions_to_json
from evcoref.store.model import Model
from evcoref.store.tables import encodings


def write_encoding(
    connection: Connection, article: int, model: Model, encoded: EncodedDocument
) -> None:
    connection.execute(encodings.insert(), {"article": article, **encoding_columns(model, encoded)})


def encoding_columns(model: Model, encoded: EncodedDocument) -> dict[str, str | bytes]:
    return {
        "model": model.digest,
        "mentions": mentions_to_json(encoded.mentions),
        # They are most of a store, and of unit length, so half precision serves.
        "vectors": _to_bytes(encoded.vectors.astype(np.float16)),
        "kinds": _to_bytes(encoded.kinds),
    }


def read_encoding(connection: Connection, article: Article, model: Model) -> EncodedDocument:
    own = (encodings.c.article == article.number) & (encodings.c.model == model.digest)
    row = connection.execute(select(encodings).where(own)).one()
    return model.resolver.encoder.restore(
        article.dated,
        mentions_from_json(row.mentions),
        _from_bytes(row.vectors),
        _from_bytes(row.kinds),
    )


def _to_bytes(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _from_bytes(data: bytes) -> np.ndarray:
    return np.load(io.BytesIO(data), allow_pickle=False).astype(np.float32)
