"""Article structure from a layer."""

import re
from collections.abc import Iterator, Mapping
from typing import get_args

from evcoref.corpora.webanno.layers import Sheet
from evcoref.corpora.webanno.scheme import Scheme
from evcoref.errors import ConfigError, InputError
from evcoref.schema.document import Block, Location
from evcoref.text.structure import find_blocks

_LOCATIONS: tuple[Location, ...] = get_args(Location)


def location_labels(option: str) -> dict[str, Location]:
    """What each label means, from `Kop=header,Lead=introduction`."""
    labels = {_fold(location): location for location in _LOCATIONS}
    own = {}
    for entry in filter(str.strip, option.split(",")):
        label, equals, location = entry.partition("=")
        if not equals or _fold(location) not in labels:
            raise ConfigError(
                f"format webanno: `locations` has {entry.strip()!r}. Write LABEL=LOCATION, where "
                f"the location is one of: {', '.join(_LOCATIONS)}."
            )
        own[_fold(label)] = labels[_fold(location)]
    return labels | own


def blocks(sheet: Sheet, scheme: Scheme, labels: Mapping[str, Location]) -> list[Block] | None:
    found: list[Block] = []
    subsection = 0
    for n, (start, end, location) in enumerate(_regions(sheet, scheme, labels)):
        subsection += location == "subsection_title"
        found.append(
            Block(start=start, end=end, location=location, paragraph=n, subsection=subsection)
        )
    return found or None


def _regions(
    sheet: Sheet, scheme: Scheme, labels: Mapping[str, Location]
) -> Iterator[tuple[int, int, Location]]:
    end = 0
    for span in sheet.annotations(scheme.structure_layer):
        label = span.features.get(scheme.location_feature or "", "paragraph")
        if _fold(label) not in labels:
            raise InputError(
                f"{span.place}: unknown location {label!r}. Use one of {', '.join(_LOCATIONS)}; or "
                f"say which it is in the option `locations`, as in {label}=paragraph."
            )
        if span.start < end:
            raise InputError(
                f"{span.place}: two spans of the structure layer overlap. Mark each heading and "
                "paragraph once, and no sections around them."
            )
        yield from _unmarked(sheet.text, end, span.start)
        yield span.start, span.end, labels[_fold(label)]
        end = span.end
    if end:
        yield from _unmarked(sheet.text, end, len(sheet.text))


def _unmarked(text: str, start: int, end: int) -> Iterator[tuple[int, int, Location]]:
    for block in find_blocks(text[start:end], markdown=True):
        # A heading's closing mark is easily missed when selecting it, and is no paragraph.
        if any(map(str.isalnum, text[start + block.start : start + block.end])):
            yield start + block.start, start + block.end, "paragraph"


def _fold(label: str) -> str:
    """The same for `subsection_title` and `Subsection Title`, or `header` and `Article Header`."""
    return re.sub(r"^article\b|[\W_]", "", label.strip().casefold().replace("_", " "))
