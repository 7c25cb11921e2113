"""A document's day of publication, from its `date` as people write it."""

import datetime
import logging
import re
import reprlib
from contextlib import suppress

from evcoref.schema.document import Document

log = logging.getLogger(__name__)

LANGUAGES = ["en", "nl"]
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LONGEST_DATE = 100
"""In characters. A longer value is some other text, and slow to parse."""


def publication_date(document: Document) -> datetime.date | None:
    """The day in the date's own time zone, or None if the document is undated.

    A date that is unreadable, partial or ambiguous gives None too, and a warning.
    """
    value = document.date
    if _is_blank(value):
        return None
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    readings = possible_days(str(value).strip()) if isinstance(value, str | int) else []
    if len(readings) == 1:
        return readings[0]
    problem = f"may be {' or '.join(map(str, readings))}" if readings else "is not a whole date"
    log.warning(
        "document %r counts as undated: its `date`, %s, %s. Write it as YYYY-MM-DD.",
        document.id,
        reprlib.repr(value),
        problem,
    )
    return None


def _is_blank(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip()
    # An empty cell is NaN or NaT in pandas. Only those differ from themselves.
    return value is None or (isinstance(value, float | datetime.date) and value != value)


def possible_days(text: str) -> list[datetime.date]:
    """The days that the text can mean, whichever way its day, month and year are ordered."""
    if len(text) > _LONGEST_DATE:
        return []
    if _ISO_DAY.fullmatch(text):  # The usual form needs no parser, which is slow to load and run.
        with suppress(ValueError):
            return [datetime.date.fromisoformat(text)]
    import dateparser

    # With fewer digits, this format would read the month 201912 as 2 January.
    formats = ["%Y%m%d"] if len(text) == len("YYYYMMDD") else []
    days = set()
    for order in ("DMY", "MDY", "YMD"):
        # No relative dates: "yesterday" would depend on the day of the run.
        settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        moment = dateparser.parse(text, formats, languages=LANGUAGES, settings=settings)
        if moment is not None:
            days.add(moment.date())
    return sorted(days)
