"""From a scraper's or a spreadsheet's records to ours: `--field`, missing ids and wrappers."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from evcoref.errors import ConfigError, InputError, OnError
from evcoref.schema.document import Document, with_id

log = logging.getLogger(__name__)

Records = Iterable[tuple[str, Any]]

NAMES = ("id", "text", "title", "date", "url", "language")
_ABSENT = object()
_MOST_KEYS_SHOWN = 30


class Fields:
    """The user's own name for some of NAMES. A dot leads into an object, as in `source.url`."""

    def __init__(self, own_names: Mapping[str, str] | None = None) -> None:
        self.own_names = dict(own_names or {})
        if unknown := [name for name in self.own_names if name not in NAMES]:
            raise ConfigError(
                f"unknown field {unknown[0]!r}. Write ours first, as in `--field text=body`, and "
                f"choose it from: {', '.join(NAMES)}."
            )
        self.text = self.own_names.get("text", "text")
        self._unseen = set(self.own_names) - {"text"}
        self._any_read = False

    def articles(self, records: Records, on_error: OnError) -> Iterator[tuple[str, Any]]:
        """Records under our names. One without an id is named by its place in its file."""
        for outer_place, outer in records:
            for place, record in self._unwrapped(outer_place, outer):
                if not isinstance(record, dict):
                    yield place, record
                elif _look_up(record, self.text) is _ABSENT:
                    on_error(InputError(f"{place}: {self.missing_text(_keys(record))}"))
                else:
                    yield place, with_id(self._renamed(record), place.replace(": item ", ":"))

    def missing_text(self, keys: Iterable[str]) -> str:
        shown = ", ".join([key[:200] for key in keys][:_MOST_KEYS_SHOWN]) or "nothing"
        return (
            f"there is no `{self.text}`, only: {shown}. Name the one that holds the article with "
            "`--field text=NAME`."
        )

    def warn_of_unseen(self) -> None:
        """A misspelt name would otherwise look like articles without a date."""
        for name in sorted(self._unseen) if self._any_read else ():
            log.warning("No article has `%s`, named for `%s`.", self.own_names[name], name)

    def _renamed(self, record: dict[str, Any]) -> dict[str, Any]:
        """The user's fields all stay. One that has to make way becomes `original_NAME`."""
        self._any_read = True
        renamed = dict(record)
        for name, own_name in self.own_names.items():
            value = _look_up(record, own_name)
            if record.get(name) not in (None, value):
                renamed[f"original_{name}"] = renamed.pop(name)
            if value is not _ABSENT:
                renamed[name] = value
                self._unseen.discard(name)
        return renamed

    def _unwrapped(self, place: str, record: Any) -> Records:
        """The articles of an answer such as `{"status": "ok", "articles": [...]}`."""
        if not isinstance(record, dict) or _look_up(record, self.text) is not _ABSENT:
            return [(place, record)]
        lists = [
            items
            for items in _lists_in(record).values()
            if any(_look_up(item, self.text) is not _ABSENT for item in items)
        ]
        # An article that lacks its text is no wrapper of its comments.
        if len(lists) != 1 or "id" in record:
            return [(place, record)]
        place = place.removesuffix(": item 1")
        return [(f"{place}: item {n}", item) for n, item in enumerate(lists[0], 1)]


def _look_up(record: Any, name: str) -> Any:
    if not isinstance(record, dict):
        return _ABSENT
    if name in record:
        return record[name]
    outer, dot, inner = name.partition(".")
    return _look_up(record.get(outer), inner) if dot else _ABSENT


def _lists_in(record: dict[str, Any], depth: int = 2) -> dict[str, list[Any]]:
    """The lists of objects, also those a level down, as in `response.results`."""
    found: dict[str, list[Any]] = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth > 1:
            found |= {f"{key}.{k}": items for k, items in _lists_in(value, depth - 1).items()}
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            found[key] = value
    return {key: items for key, items in found.items() if key not in Document.model_fields}


def _keys(record: dict[str, Any]) -> list[str]:
    lists = _lists_in(record)
    inner = [f"{key} (each with {', '.join(items[0])})" for key, items in lists.items()]
    return [*(key for key in record if key not in lists), *inner]
