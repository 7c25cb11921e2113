"""LDC Rich ERE and event-hopper XML: stand-off annotation, each file with a source of its own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from evcoref.corpora.ldc_markup import Prose
from evcoref.corpora.ldc_source import (
    SOURCE_ENDINGS,
    Extent,
    document_id,
    index,
    mention_at,
    read_source,
    spell_names,
)
from evcoref.corpora.ldc_types import canonical
from evcoref.errors import InputError
from evcoref.files import find_files, read_text
from evcoref.schema.document import Argument, Document, Mention, Span, Split, parse_document

ENDINGS = (".rich_ere.xml", ".event_hoppers.xml")

_LEVELS_UP = 3
"""How far up to look for a `source` folder. This reaches `data/source` from `data/ere/eng/nw`."""
_ROLES = {
    "per": "participant",
    "org": "participant",
    "gpe": "place",
    "loc": "place",
    "fac": "place",
}


def read(
    paths: Sequence[Path],
    *,
    split: Split | None = None,
    language: str = "en",
    quotes_annotated: bool = True,
) -> Iterator[Document]:
    """One document for each annotation file.

    Where `quotes_annotated` is false, `annotated` leaves out the quotes that hold no mention.
    """
    listing = cache(index)
    for name, file in annotation_files(paths).items():
        folder = file.parent.resolve()
        sources = listing(folder, SOURCE_ENDINGS, "*").get(name)
        for above in [folder, *folder.parents][: _LEVELS_UP + 1]:
            sources = sources or listing(above / "source", SOURCE_ENDINGS).get(name)
        if not sources:
            raise InputError(
                f"{file}: its source is missing. Expected {spell_names(name, SOURCE_ENDINGS)} "
                "beside it or in a `source` folder of the same release: put it there."
            )
        document = _document(name, file, sources, quotes_annotated)
        yield parse_document(document.replace(split=split, language=language), str(file))


def annotation_files(paths: Sequence[Path]) -> dict[str, Path]:
    """Document id -> annotation file."""
    files = find_files(paths, *ENDINGS, quiet=True)
    found: dict[str, Path] = {}
    for file in files:
        name = document_id(file, ENDINGS)
        if name and not found.setdefault(name, file).samefile(file):
            raise InputError(
                f"{file}: document {name!r} is also annotated in {found[name]}. Name only the "
                "folder or file that you mean."
            )
    for file in files:
        # A shell's `*` names the sources too.
        if document_id(file, ENDINGS + SOURCE_ENDINGS) not in found:
            raise InputError(
                f"{file}: not an annotation file. Name {' or '.join(ENDINGS)} files, or a folder."
            )
    return found


def _document(name: str, file: Path, sources: Sequence[Path], quotes_annotated: bool) -> Document:
    root = _parse(file)
    triggers = {event: _trigger(event, file) for event in root.iter("event_mention")}
    entity_extents = {
        element: _extent(element, [element], file)
        for tag in ("entity_mention", "filler")
        for element in root.iter(tag)
    }
    prose = read_source(sources, [*triggers.values(), *entity_extents.values()])
    parents = {child: parent for parent in root.iter() for child in parent}
    entities: dict[str, Argument] = {}
    for element, extent in entity_extents.items():
        if (key := _attribute(element, "id", file)) in entities:
            raise InputError(f"{extent.name}: its id is used twice. Restore the file.")
        entities[key] = _entity(name, element, parents[element], extent, prose)
    mentions = []
    for event, extent in triggers.items():
        hopper = parents[event]
        mention = mention_at(
            prose.text,
            [prose.span(*bounds) for bounds in extent.ranges],
            id=_attribute(event, "id", file),
            cluster=f"{name}:{_attribute(hopper, 'id', file)}" if hopper.tag == "hopper" else None,
            type=canonical(event.get("subtype", "")) or None,
            realis=canonical(event.get("realis", "")) or None,
            arguments=tuple(_arguments(event, entities, file)),
        )
        mentions.append(mention)
    fields = {
        "id": name,
        "text": prose.text,
        "mentions": sorted(mentions, key=lambda mention: (mention.start, mention.end)),
        "entities": sorted(entities.values(), key=lambda entity: (entity.start, entity.end)),
        "annotated": None if quotes_annotated else _outside_quotes(prose, mentions),
        "source_map": prose.source_map,
    }
    return Document.model_validate(fields)


def _parse(file: Path) -> Element:
    try:
        root = fromstring(read_text(file).lstrip())
    except ParseError as error:
        raise InputError(f"{file}: broken XML ({error}). Restore the file.") from None
    if root.tag != "deft_ere" and next(root.iter("hoppers"), None) is None:
        raise InputError(
            f"{file}: expected <deft_ere> or <hoppers>, found <{root.tag}>. Use LDC's Rich ERE or "
            "event-hopper annotation."
        )
    return root


def _label(element: Element, file: Path) -> str:
    return f"{file}: {element.tag} {element.get('id', '')}".rstrip()


def _attribute(element: Element, name: str, file: Path) -> str:
    if value := element.get(name, "").strip():
        return value
    raise InputError(f"{_label(element, file)} has no `{name}`. Restore the file.")


def _trigger(event: Element, file: Path) -> Extent:
    if triggers := event.findall("trigger"):
        return _extent(event, triggers, file)
    raise InputError(f"{_label(event, file)} has no <trigger>. Restore the file.")


def _extent(owner: Element, parts: Sequence[Element], file: Path) -> Extent:
    try:
        sizes = [(int(part.attrib["offset"]), int(part.attrib["length"])) for part in parts]
    except (KeyError, ValueError):
        raise InputError(
            f"{_label(owner, file)}: expected whole numbers in `offset` and `length`. Restore the "
            "file."
        ) from None
    words = " ".join(part.findtext("mention_text") or part.text or "" for part in parts)
    return Extent(_label(owner, file), [(start, start + size) for start, size in sizes], words)


def _entity(name: str, element: Element, parent: Element, extent: Extent, prose: Prose) -> Argument:
    kind = (element.get("type") or parent.get("type") or "entity").lower()
    fields = {"role": _ROLES.get(kind, kind), "id": element.get("id"), "type": kind}
    if parent.tag == "entity":
        fields["cluster"] = f"{name}:{parent.get('id')}"
    return Argument.model_validate(dict(prose.span(*extent.ranges[0])) | fields)


def _arguments(event: Element, entities: dict[str, Argument], file: Path) -> Iterator[Argument]:
    for argument in event.iter("em_arg"):
        key = argument.get("entity_mention_id") or argument.get("filler_id") or ""
        role = argument.get("role", "").strip().lower()
        if key not in entities or not role:
            raise InputError(
                f"{_label(event, file)}: expected an <em_arg> with a role and the id of an entity "
                f"mention or filler in this file, found role {role!r} and id {key!r}. Restore the "
                "file."
            )
        yield Argument(start=entities[key].start, end=entities[key].end, role=role)


def _outside_quotes(prose: Prose, mentions: Iterable[Mention]) -> list[Span] | None:
    """The regions outside the quotes that hold no mention. None if there is no such quote."""
    in_mention = {n for mention in mentions for n in range(mention.start, mention.end)}
    edges = [0]
    for quote in prose.quotes():
        if quote.start < quote.end and in_mention.isdisjoint(range(quote.start, quote.end)):
            edges += quote.start, quote.end
    if len(edges) == 1:
        return None
    regions = zip(edges[::2], [*edges[1::2], len(prose.text)], strict=True)
    return [Span(start=start, end=end) for start, end in regions if prose.text[start:end].strip()]
