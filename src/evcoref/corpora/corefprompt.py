"""The JSONL files of CorefPrompt's authors: corpus, predicted triggers and OmniEvent arguments."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from evcoref.corpora.jsonl import SUFFIXES, file_records
from evcoref.corpora.split_names import split_in_name
from evcoref.errors import InputError, explain
from evcoref.files import find_files
from evcoref.schema.document import Document, Record, Split, parse_document


class _Sentence(Record):
    start: int
    text: str


class _Trigger(Record):
    start: int
    trigger: str
    subtype: str | None = None
    realis: str | None = None
    score: float | None = None


class _Event(_Trigger):
    event_id: str


class _Hopper(Record):
    hopper_id: str
    events: list[str]


class _Argument(Record):
    start: int
    end: int
    mention: str
    role: str


class _Extraction(Record):
    start: int
    end: int
    trigger: str
    arguments: list[_Argument]


class _Line(Record):
    """The three kinds of file differ in which of the last three fields they have."""

    doc_id: str
    document: str
    sentences: tuple[_Sentence, ...] = ()
    clusters: list[_Hopper] | None = None
    events: list[_Event] | None = None
    pred_label: list[_Trigger] | None = None
    event_args: list[_Extraction] | None = None

    def span(self, name: str, words: str, start: int, last: int | None = None) -> dict[str, Any]:
        """Checked offsets. `last` is an inclusive end."""
        end = start + len(words) if last is None else last + 1
        if self.document[start:end] != words:
            raise InputError(
                f"{name}: expected {words!r} at {start}-{end}, but `document` has "
                f"{self.document[start:end][:80]!r} there. Offsets count characters of `document`"
                f"{'' if last is None else ', and `end` is inclusive'}: correct them."
            )
        return {"start": start, "end": end}


def read(paths: Sequence[Path], *, split: Split | None = None) -> Iterator[Document]:
    """Without `split`, a file's name gives it."""
    seen: dict[str, str] = {}
    for file in find_files(paths, *SUFFIXES):
        file_split = split or split_in_name(file)
        for place, data in file_records(file):
            document = _document(data, place).replace(split=file_split)
            if document.id in seen:
                raise InputError(
                    f"{place}: document {document.id!r} is also at {seen[document.id]}. Name one "
                    "file a split: the full, filtered and predicted files hold the same documents."
                )
            seen[document.id] = place
            yield document


def _document(data: Any, place: str) -> Document:
    try:
        line = _Line.model_validate(data)
    except ValidationError as error:
        raise InputError(
            f"{place}: {explain(error)}. Use a file as CorefPrompt's authors write it, with "
            "`doc_id`, `document` and one of `events`, `pred_label` and `event_args`."
        ) from None
    try:
        fields = {
            "id": line.doc_id,
            "text": line.document,
            "language": "en",
            "mentions": _mentions(line),
            "sentences": [line.span("a sentence", s.text, s.start) for s in line.sentences] or None,
        }
    except InputError as error:
        raise InputError(f"{place}: document {line.doc_id!r}: {error}") from None
    return parse_document(fields, place)


def _mentions(line: _Line) -> list[dict[str, Any]]:
    if line.events is not None:
        chains = _chains(line, {event.event_id for event in line.events})
        return [
            _mention(line, event.event_id, event) | {"cluster": chains.get(event.event_id)}
            for event in line.events
        ]
    if line.pred_label is not None:
        return [_mention(line, f"m{n}", found) for n, found in enumerate(line.pred_label, 1)]
    if line.event_args is not None:
        return [_extracted(line, f"m{n}", found) for n, found in enumerate(line.event_args, 1)]
    raise InputError("expected `events`, `pred_label` or `event_args`. Check the format's name.")


def _mention(line: _Line, name: str, event: _Trigger) -> dict[str, Any]:
    return {
        **line.span(f"mention {name}", event.trigger, event.start),
        **event.model_dump(include={"trigger", "realis", "score"}, exclude_none=True),
        "id": name,
        "type": event.subtype,
    }


def _extracted(line: _Line, name: str, event: _Extraction) -> dict[str, Any]:
    return {
        **line.span(f"mention {name}", event.trigger, event.start, event.end),
        "id": name,
        "trigger": event.trigger,
        "arguments": [
            line.span(f"an argument of mention {name}", found.mention, found.start, found.end)
            | {"role": found.role.strip().lower()}
            for found in event.arguments
        ],
    }


def _chains(line: _Line, events: set[str]) -> dict[str, str]:
    """Event id -> chain."""
    if line.clusters is None:
        raise InputError("has `events` but no `clusters`. Add them, as [] if there are none.")
    chains: dict[str, str] = {}
    for hopper in line.clusters:
        chain = f"{line.doc_id}:{hopper.hopper_id}"
        for event in hopper.events:
            if event not in events or chains.setdefault(event, chain) != chain:
                cause = "is in another cluster too" if event in events else "is not in `events`"
                raise InputError(f"{event!r} of {hopper.hopper_id!r} {cause}. Remove it there.")
    return chains
