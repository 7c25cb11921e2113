"""Exports of WebAnno and INCEpTION: TSV 3, XMI and JSON CAS. See docs/formats/webanno.md."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from evcoref.corpora.webanno.blocks import blocks, location_labels
from evcoref.corpora.webanno.cas import parse_json, parse_xmi
from evcoref.corpora.webanno.layers import Sheet
from evcoref.corpora.webanno.mentions import mentions
from evcoref.corpora.webanno.project import Source, sources
from evcoref.corpora.webanno.scheme import Scheme, resolve
from evcoref.corpora.webanno.tree import walk
from evcoref.corpora.webanno.tsv import parse_tsv
from evcoref.errors import InputError
from evcoref.files import decode
from evcoref.schema.document import Document, Split, parse_documents

__all__ = ["read"]

log = logging.getLogger(__name__)


def read(
    paths: Sequence[Path],
    *,
    event_layer: str | None = None,
    coreference_layer: str | None = None,
    relation_label: str | None = None,
    id_feature: str | None = None,
    type_feature: str | None = None,
    argument_feature: str | None = None,
    structure_layer: str | None = None,
    location_feature: str | None = None,
    locations: str = "",
    annotator: str = "",
    language: str | None = None,
    split: Split | None = None,
) -> Iterator[Document]:
    """For a layer or feature, None takes the only one that fits and "" takes none.

    `argument_feature`, `locations` and `annotator` can list several, with commas between.
    """
    labels = location_labels(locations)
    place = ", ".join(map(str, paths[:3])) + (", ..." if paths[3:] else "")
    sheets = [(source, _parse(source)) for source in sources(walk(paths), _listed(annotator))]
    if not sheets:
        raise InputError(
            f"{place}: holds no annotated document. Export the project with WebAnno TSV 3, XMI or "
            "JSON CAS as its secondary format."
        )
    asked = Scheme(
        event_layer=event_layer,
        coreference_layer=coreference_layer,
        relation_label=relation_label,
        id_feature=id_feature,
        type_feature=type_feature,
        argument_features=None if argument_feature is None else _listed(argument_feature),
        structure_layer=structure_layer,
        location_feature=location_feature,
    )
    scheme = resolve(asked, (sheet for _, sheet in sheets), place)
    if bare := [source for source, sheet in sheets if not sheet.annotations(scheme.event_layer)]:
        log.warning(
            "%d of %d documents, such as %s, have nothing in the event layer %s. They count as "
            "text without events; set `event_layer` if that is the wrong layer.",
            len(bare),
            len(sheets),
            bare[0].file.place,
            scheme.event_layer,
        )

    def record(source: Source, sheet: Sheet) -> dict[str, Any]:
        name = source.id(sheet.title)
        return {
            "id": name,
            "text": sheet.text,
            "language": language or sheet.language,
            "split": split or source.split,
            "mentions": mentions(sheet, scheme, name),
            "sentences": [{"start": start, "end": end} for start, end in sheet.sentences] or None,
            "blocks": blocks(sheet, scheme, labels),
        }

    return parse_documents((source.file.place, record(source, sheet)) for source, sheet in sheets)


def _parse(source: Source) -> Sheet:
    file, types = source.file, source.type_system
    if file.name.lower().endswith(".json"):
        return parse_json(file.read(), file.place)
    if not file.name.lower().endswith(".xmi"):
        return parse_tsv(decode(file.read(), file.place), file.place)
    if types is None:
        raise InputError(
            f"{file.place}: XMI needs the TypeSystem.xml that was exported with it. Put that file "
            "beside it."
        )
    return parse_xmi(file.read(), file.place, types.read(), types.place)


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
