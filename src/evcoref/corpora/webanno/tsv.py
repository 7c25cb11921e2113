"""WebAnno TSV 3.x: the header's layers, and the annotations in each row's cells."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from evcoref.corpora.webanno.layers import (
    Annotation,
    Kind,
    Layer,
    Relation,
    Sheet,
    Slot,
    is_linguistic,
)
from evcoref.corpora.webanno.tsv_text import Row, read_body, unescape
from evcoref.errors import InputError

_KINDS: dict[str, Kind] = {"#T_SP": "span", "#T_CH": "chain", "#T_RL": "relation"}
_FORMAT = re.compile(r"#FORMAT=WebAnno TSV 3(\.\d+)?")
_NUMBERED = re.compile(r"(.*)\[(\d{1,9})\]")
_CHAIN_LINK = re.compile(r"(.*)->(\d{1,9})-(\d{1,9})")
_REFERENCE = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:-\d+)?(?:\[(\d{1,9})(?:_(\d{1,9}))?\])?")


@dataclass
class _Columns:
    """Which of a row's cells belong to a layer. The other numbers count from `first`."""

    layer: Layer
    first: int
    count: int
    features: dict[str, int] = field(default_factory=dict)
    slots: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The column of the roles, which that of the fillers follows; and the fillers' layer."""
    base: str = ""
    """The layer that a relation joins. Its column is the last."""


def parse_tsv(content: str, name: str) -> Sheet:
    lines = [
        (f"{name}:{number}", line.rstrip("\t") if line.startswith("#") else line)
        for number, line in enumerate(re.split(r"\r\n?|\n", content), 1)
    ]
    place, first = next((pair for pair in lines if pair[1].strip()), lines[0])
    if not (version := _FORMAT.fullmatch(first.strip())):
        raise InputError(
            f"{place}: expected `#FORMAT=WebAnno TSV 3.x`. Export the document as WebAnno TSV 3, "
            "or move the file away if it is no export."
        )
    header: list[_Columns] = []
    width = 0
    for place, line in lines:
        if line.startswith("#T_"):
            header.append(_columns(line.strip(), width, place))
            width += header[-1].count

    text, sentences, rows = read_body(lines, escaped=bool(version[1]))
    for row in rows:
        if len(row.cells) < width or not all(row.cells[:width]) or any(row.cells[width:]):
            raise InputError(
                f"{row.place}: the header declares {width} annotation columns, and this row fills "
                f"{sum(map(bool, row.cells))}. Write `_` in an empty one, or export the file again."
            )
    table = _Table(rows)
    for columns in header:
        if columns.layer.kind == "span":
            table.read_spans(columns)
        elif columns.layer.kind == "chain":
            table.read_chains(columns)
    # References can point forward, and into any layer.
    table.fill_slots()
    for columns in header:
        if columns.layer.kind == "relation":
            table.read_relations(columns)
    return Sheet(text, sentences, {columns.layer.name: columns.layer for columns in header})


def _columns(line: str, first: int, place: str) -> _Columns:
    fault = InputError(f"{place}: not a layer declaration of TSV 3. Export the file again.")
    prefix, _, declaration = line.partition("=")
    name, *fields = declaration.split("|")
    if prefix not in _KINDS or not name:
        raise fault
    # A layer without features still has one column.
    columns = _Columns(Layer(name, _KINDS[prefix]), first, max(len(fields), 1))
    if columns.layer.kind == "relation":
        if not fields or not fields[-1].startswith("BT_"):
            raise fault
        columns.base = fields.pop().removeprefix("BT_")
    numbered = enumerate(fields)
    for n, feature in numbered:
        if role := re.fullmatch(r"ROLE_[^:]+:(\w+?)_[^_.]+\..+", feature):
            if n + 1 == len(fields):
                raise fault
            columns.slots[role[1]] = n, next(numbered)[1]
        elif feature:
            columns.features[feature] = n
    if columns.layer.kind == "chain" and "referenceRelation" not in columns.features:
        raise fault
    columns.layer.features, columns.layer.slots = list(columns.features), list(columns.slots)
    return columns


class _Table:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = {row.id: row for row in rows}
        if len(self.rows) < len(rows):
            row = next(row for row in rows if self.rows[row.id] is not row)
            raise InputError(f"{row.place}: token {row.id} comes again below. Renumber the rows.")
        self.on_row: dict[str, list[tuple[int, Annotation]]] = defaultdict(list)
        """The spans on each row, with their `[N]`, or 0."""
        self.hosts: list[tuple[Annotation, _Columns, list[str]]] = []

    def read_spans(self, columns: _Columns) -> None:
        fillers = {role + 1 for role, _ in columns.slots.values()}
        known: dict[int, Annotation] = {}
        for row, values in self._stacked(columns):
            number = 0
            for n in set(range(columns.count)) - fillers:
                if numbered := _NUMBERED.fullmatch(values[n]):
                    values[n], number = numbered[1], int(numbered[2])
            if number and number in known:
                _extend(known[number], row)
            else:
                known[number] = _annotation(columns, row, values)
                self.hosts.append((known[number], columns, values))
            self.on_row[row.id].append((number, known[number]))

    def read_chains(self, columns: _Columns) -> None:
        column = columns.features["referenceRelation"]
        links: dict[tuple[int, int], Annotation] = {}
        for row, values in self._stacked(columns):
            if not (link := _CHAIN_LINK.fullmatch(values[column])):
                raise InputError(
                    f"{row.place}: expected a chain link such as `*->1-2`, not {values[column]!r}. "
                    "Put the columns in the header's order, or export the file again."
                )
            values = [value.removesuffix(f"[{link[2]}]") for value in values]
            values[column] = link[1]
            key = int(link[2]), int(link[3])
            if key in links:
                _extend(links[key], row)
            else:
                links[key] = _annotation(columns, row, values)
        for key, following in pairwise(sorted(links)):
            if key[0] == following[0]:
                label = {k: v for k, v in links[key].features.items() if k == "referenceRelation"}
                columns.layer.relations.append(Relation(links[key], links[following], label))

    def fill_slots(self) -> None:
        for host, columns, values in self.hosts:
            for name, (n, layer) in columns.slots.items():
                if values[n + 1] in ("*", "_"):
                    continue
                roles, fillers = _split(values[n], ";"), _split(values[n + 1], ";")
                if len(roles) != len(fillers):
                    raise InputError(
                        f"{host.place}: {name!r} has {len(roles)} role(s) for {len(fillers)} "
                        "filler(s). Write `*` for a missing role, or export the file again."
                    )
                host.slots[name] = [
                    Slot(
                        _value(role), self._find(*_reference(to, host.place)[:2], layer, host.place)
                    )
                    for role, to in zip(roles, fillers, strict=True)
                ]

    def read_relations(self, columns: _Columns) -> None:
        for row, values in self._stacked(columns):
            source_row, source, target = _reference(values[-1], row.place)
            columns.layer.relations.append(
                Relation(
                    self._find(source_row, source, columns.base, row.place),
                    self._find(row.id, target, columns.base, row.place),
                    _features(columns, values),
                )
            )

    def _stacked(self, columns: _Columns) -> Iterator[tuple[Row, list[str]]]:
        """Each annotation on each row, as one value a column."""
        for row in self.rows.values():
            cells = row.cells[columns.first : columns.first + columns.count]
            stacks = [[] if cell == "_" else _split(cell, "|") for cell in cells]
            depth = max(map(len, stacks))
            stacks = _paired(stacks, depth) if columns.layer.kind == "span" else stacks
            if any(0 < len(stack) < depth for stack in stacks):
                raise InputError(
                    f"{row.place}: the columns of {columns.layer.name} differ in how many "
                    "annotations they stack. Write `\\|` for a `|` inside a value."
                )
            for level in range(depth):
                yield row, [stack[level] if stack else "_" for stack in stacks]

    def _find(self, row_id: str, number: int, layer: str, place: str) -> Annotation:
        if not number and is_linguistic(layer) and (row := self.rows.get(row_id)):
            # A dependency names the part-of-speech layer, but joins tokens, tagged or not.
            return Annotation(layer, row.start, row.end, row.place)
        found = [span for n, span in self.on_row[row_id] if n == number]
        # The header names only the layer of the first filler, or `uima.tcas.Annotation`.
        found = [span for span in found if span.layer == layer] or found
        if len(found) != 1:
            raise InputError(
                f"{place}: refers to {row_id}{f'[{number}]' if number else ''}, which fits "
                f"{len(found)} annotations. Correct the reference, or export the file again."
            )
        return found[0]


def _paired(stacks: list[list[str]], depth: int) -> list[list[str]]:
    """A column may leave out annotations that have no value in it, so values pair up by `[N]`."""
    numbered = [
        {match[2]: value for value in stack if (match := _NUMBERED.fullmatch(value))}
        for stack in stacks
    ]
    order = next((list(values) for values in numbered if len(values) == depth), [])
    return [
        [values.get(number, "_") for number in order]
        if stack and len(values) == len(stack) and values.keys() <= set(order)
        else stack
        for stack, values in zip(stacks, numbered, strict=True)
    ]


def _annotation(columns: _Columns, row: Row, values: list[str]) -> Annotation:
    new = Annotation(columns.layer.name, row.start, row.end, row.place, _features(columns, values))
    columns.layer.annotations.append(new)
    return new


def _extend(annotation: Annotation, row: Row) -> None:
    annotation.start, annotation.end = (
        min(annotation.start, row.start),
        max(annotation.end, row.end),
    )


def _features(columns: _Columns, values: list[str]) -> dict[str, str]:
    return {name: value for name, n in columns.features.items() if (value := _value(values[n]))}


def _value(raw: str) -> str | None:
    return None if raw in ("*", "_") else unescape(raw)


def _split(cell: str, separator: str) -> list[str]:
    parts = [""]
    for piece in re.findall(r"\\.|[^\\|;]+|.", cell):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _reference(raw: str, place: str) -> tuple[str, int, int]:
    """`1-2[3_4]` is a row and two `[N]`. One that is left out is 0."""
    if not (match := _REFERENCE.fullmatch(raw)):
        raise InputError(
            f"{place}: expected a token such as `1-2` or `1-2[3]`, not {raw!r}. Put the columns "
            "in the header's order, or export the file again."
        )
    return match[1], int(match[2] or 0), int(match[3] or 0)
