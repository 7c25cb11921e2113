"""The one document schema, in and out. Offsets are half-open, in code points of `text`."""

import datetime
import math
from collections.abc import Iterable, Iterator
from typing import Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from evcoref.errors import InputError, OnError, explain, reraise
from evcoref.schema.label_scheme import LabelScheme

Scope = Literal["document", "collection"]
Split = Literal["train", "dev", "test"]
Status = Literal["happened", "planned", "hypothetical", "negated"]
STATUSES: tuple[Status, ...] = get_args(Status)
Location = Literal["header", "subheader", "introduction", "subsection_title", "paragraph"]


def _is_absent(value: Any, required: bool) -> bool:
    """An empty cell is NaN from pandas and "" from a spreadsheet. Neither names a chain."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or (isinstance(value, str) and not value and not required)


class Record(BaseModel):
    """Frozen. Fields that the schema does not know are the user's own, and come back."""

    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_absent(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = cls.__pydantic_fields__
        return {
            key: value
            for key, value in data.items()
            if key not in fields or not _is_absent(value, fields[key].is_required())
        }

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def _own_field(self, name: str) -> Any:
        return (self.model_extra or {}).get(name)


class Span(Record):
    start: int
    end: int


class Argument(Span):
    role: str
    """`participant`, `place`, `time`, or a corpus's own role such as `attacker`."""


_ENTITIES = TypeAdapter(tuple[Argument, ...])


class Block(Span):
    """A heading or paragraph, and where in the article it stands."""

    location: Location
    paragraph: int
    """Counts the article's blocks from 0."""
    subsection: int
    """0 before the first subsection title, then 1, 2, ..."""


class Mention(Span):
    id: str
    """Unique in its document. Two mentions can share a span."""
    trigger: str | None = None
    """The trigger's text; for a discontinuous one, its pieces joined by a space."""
    pieces: tuple[Span, ...] = ()
    """The parts of a discontinuous trigger, all between `start` and `end`."""
    cluster: str | None = None
    """Equal strings mean the same event, in any document. None is a chain of its own."""
    confidence: float | None = None
    """Predicted with `cluster`: how likely the mention's link to the rest of its chain is, or, for
    a mention that stands alone, that it has no such link."""
    type: str | None = None
    arguments: tuple[Argument, ...] = ()

    @property
    def status(self) -> Status | None:
        """It is stored as the user's own fields are. Any other value is theirs, and comes back."""
        status = self._own_field("status")
        return status if status in STATUSES else None

    def with_status(self, status: Status | None) -> Self:
        """With `status`, unless the mention has that field already."""
        is_taken = self._own_field("status") is not None
        return self if status is None or is_taken else self.replace(status=status)

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.pieces or (self,)

    def text_in(self, text: str) -> str:
        return " ".join(text[span.start : span.end] for span in self.spans)


class Document(Record):
    id: str
    text: str
    language: str | None = None
    split: Split | None = None
    mentions: tuple[Mention, ...] | None = None
    """None asks for the mentions to be detected. Empty says that there are none."""
    sentences: tuple[Span, ...] | None = None
    blocks: tuple[Block, ...] | None = None
    annotated: tuple[Span, ...] | None = None
    """The regions that were labelled. None is the whole text."""
    entities: Any = ()
    """A corpus's `marked_entities`. Any other value is the user's own, and comes back."""
    label_scheme: LabelScheme | None = None
    """What its corpus labels. Read it through `schemes_of`, which infers a missing one."""

    # `date`, `title` and `url` are stored as the user's own fields are, so that any value, even
    # null, comes back unchanged. Set them like any other: `Document(..., date="2019-03-04")`.

    @model_validator(mode="before")
    @classmethod
    def _empty_date_as_null(cls, data: Any) -> Any:
        """An empty date cell is NaT in pandas, which equals nothing and has no form in JSON."""
        date = data.get("date") if isinstance(data, dict) else None
        is_nat = isinstance(date, datetime.datetime) and date != date
        return {**data, "date": None} if is_nat else data

    @property
    def date(self) -> Any:
        """The day of publication, as given. `text.dates.publication_date` reads it."""
        return self._own_field("date")

    @property
    def title(self) -> Any:
        """As given. It is no part of `text`, and offsets do not count it."""
        return self._own_field("title")

    @property
    def url(self) -> Any:
        return self._own_field("url")

    @property
    def title_text(self) -> str | None:
        """The `title` without the space around it, or None if it is blank or not a string."""
        return (self.title.strip() or None) if isinstance(self.title, str) else None

    @field_validator("entities")
    @classmethod
    def _spans_if_marked(cls, value: Any) -> Any:
        try:
            return (
                (_ENTITIES.validate_python(value) or value)
                if isinstance(value, list | tuple)
                else value
            )
        except ValidationError:
            return list(value)

    @property
    def marked_entities(self) -> tuple[Argument, ...]:
        """Participants, places and times that a corpus marks without linking them to an event."""
        return self.entities if isinstance(self.entities, tuple) else ()

    def to_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def event_of(self, mention: Mention) -> str:
        """The mention's `cluster`, or a name for the chain that it is by itself."""
        return f"{self.id}#{mention.id}" if mention.cluster is None else mention.cluster

    def all_spans(self) -> Iterator[tuple[str, Span]]:
        """Every span in the document, with the name that a message gives it."""
        for mention in self.mentions or ():
            name = f"mention {mention.id!r}"
            yield name, mention
            yield from ((f"a piece of {name}", piece) for piece in mention.pieces)
            yield from ((f"an argument of {name}", argument) for argument in mention.arguments)
        for field in ("sentences", "blocks", "annotated"):
            yield from ((f"a span in `{field}`", span) for span in getattr(self, field) or ())
        yield from (("a span in `entities`", span) for span in self.marked_entities)


def check_scope(scope: Any) -> None:
    if scope not in get_args(Scope):
        raise InputError("unknown scope. Choose `document` or `collection`.")


def parse_document(data: Any, place: str) -> Document:
    """A document whose offsets and ids are sound, or an error that starts with `place`."""
    try:
        document = Document.model_validate(data)
    except ValidationError as error:
        raise InputError(
            f"{place}: {explain(error)}. A document is an object with `id` and `text`, and each "
            "of its `mentions` has `id`, `start` and `end`."
        ) from None
    for fault in _faults(document):
        raise InputError(f"{place}: document {document.id!r}: {fault}")
    return document


def parse_documents(
    records: Iterable[tuple[str, Any]], on_error: OnError = reraise
) -> Iterator[Document]:
    """`parse_document` over (place, data) pairs, refusing a repeated document id."""
    seen: dict[str, str] = {}
    for place, data in records:
        try:
            document = parse_document(data, place)
            if document.id in seen:
                raise InputError(
                    f"{place}: document id {document.id!r} was already used at "
                    f"{seen[document.id]}. Give each document its own id, and keep earlier results "
                    "out of the input."
                )
        except InputError as error:
            on_error(error)
        else:
            seen[document.id] = place
            yield document


def with_id(data: Any, name: str) -> Any:
    """A document's dict with `name` for its id, if it has none."""
    lacks_id = isinstance(data, dict) and _is_absent(data.get("id"), required=False)
    return {**data, "id": name} if lacks_id else data


def as_documents(
    inputs: str | Document | dict[str, Any] | Iterable[Any],
    on_error: OnError = reraise,
    id_prefix: str = "",
) -> list[Document]:
    """What `resolve` takes: texts, documents or their dicts. The default id is the position."""
    items = [inputs] if isinstance(inputs, str | Document | dict) else inputs
    # A data frame would give its column names as texts.
    if not isinstance(items, Iterable) or isinstance(items, bytes) or hasattr(items, "columns"):
        raise InputError(
            f"expected texts or documents, not a {type(inputs).__name__}. Read files with "
            'read_corpus("articles", paths), and give a table as table.to_dict("records").'
        )
    given = ({"text": item} if isinstance(item, str) else item for item in items)
    records = (
        (f"documents[{n}]", with_id(item, f"{id_prefix}{n}")) for n, item in enumerate(given)
    )
    return list(parse_documents(records, on_error))


def _faults(document: Document) -> Iterator[str]:
    try:
        document.to_json()
    except ValueError:
        yield "it holds half of a surrogate pair, or a value that is not JSON. Remove that."
    size = len(document.text)
    for name, span in document.all_spans():
        if not 0 <= span.start < span.end <= size:
            yield (
                f"{name} spans {span.start}-{span.end}, which is empty or outside the text of "
                f"{size} characters. Offsets are half-open and count Unicode code points."
            )
    ids: set[str] = set()
    for mention in document.mentions or ():
        if mention.id in ids:
            yield f"mention id {mention.id!r} is repeated. Give each mention its own id."
        ids.add(mention.id)
        if any(p.start < mention.start or p.end > mention.end for p in mention.pieces):
            yield f"mention {mention.id!r} has a piece outside its `start` and `end`. Widen them."
        if mention.trigger is not None and mention.trigger != mention.text_in(document.text):
            yield (
                f"the `trigger` of mention {mention.id!r} differs from the text at "
                f"{mention.start}-{mention.end}. Offsets are half-open and count code points."
            )
