"""UIMA CAS files, as XMI or JSON. dkpro-cassis parses them and converts their UTF-16 offsets."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from types import ModuleType
from typing import Any

from evcoref.corpora.webanno.layers import Annotation, Kind, Layer, Relation, Sheet, Slot
from evcoref.errors import InputError, naming_extras
from evcoref.files import decode

log = logging.getLogger(__name__)

_SENTENCE = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence"
_TOKEN = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token"
_METADATA = "de.tudarmstadt.ukp.dkpro.core.api.metadata.type.DocumentMetaData"
_NO_LAYERS = (
    _SENTENCE,
    _TOKEN,
    "de.tudarmstadt.ukp.dkpro.core.api.metadata.",
    "de.tudarmstadt.ukp.clarin.",
    "uima.",
)
_RENAMED = {"type_": "type", "self_": "self"}
"""cassis adds an underscore to these feature names."""


def parse_xmi(data: bytes, place: str, types: bytes, types_place: str) -> Sheet:
    cassis = _cassis()
    with _reading(types_place, "a UIMA type system"):
        typesystem = _typesystem(cassis, types)
    with _reading(place, f"XMI of the types in {types_place}"):
        return _sheet(cassis.load_cas_from_xmi(BytesIO(data), typesystem), place)


def parse_json(data: bytes, place: str) -> Sheet:
    content = decode(data, place)
    if '"%FEATURE_STRUCTURES"' not in content:
        raise InputError(
            f"{place}: not a JSON CAS. Export the document as UIMA CAS JSON 0.4.0 and not in the "
            "legacy JSON format, or move the file away if it is no export."
        )
    cassis = _cassis()
    with _reading(place, "a JSON CAS"):
        return _sheet(cassis.load_cas_from_json(content), place)


def _cassis() -> ModuleType:
    with naming_extras():
        import cassis
    return cassis


@lru_cache(maxsize=1)  # A project's export repeats the same type system for every document.
def _typesystem(cassis: ModuleType, data: bytes) -> Any:
    return cassis.load_typesystem(BytesIO(data))


@contextmanager
def _reading(place: str, expected: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            # cassis warns of each feature named `type`, which is no fault of the file.
            warnings.simplefilter("ignore")
            yield
    except Exception as error:  # cassis validates nothing: a broken file raises anything.
        raise InputError(
            f"{place}: not {expected} ({type(error).__name__}: {str(error)[:300]}). Export the "
            "document again."
        ) from None


def _sheet(cas: Any, place: str) -> Sheet:
    types = cas.typesystem
    layers = {
        kind.name: _layer(kind, types)
        for kind in types.get_types()
        if types.is_instance_of(kind, "uima.tcas.Annotation")
    }
    indexed = cas.select("uima.tcas.Annotation")
    # By id, because cassis takes any two structures of one type to be equal.
    known = {fs.xmiID: _annotation(fs, layers[fs.type.name], place) for fs in indexed}

    def resolve(fs: Any, holder: Annotation) -> Annotation | None:
        if fs is not None and fs.xmiID not in known:
            log.warning("%s: left out its link to an annotation that was deleted.", holder.place)
        return None if fs is None else known.get(fs.xmiID)

    for fs in indexed:
        layer, own = layers[fs.type.name], known[fs.xmiID]
        if layer.kind == "relation":
            source, target = resolve(fs.Governor, own), resolve(fs.Dependent, own)
            if source and target:
                layer.relations.append(Relation(source, target, own.features))
            continue
        layer.annotations.append(own)
        if layer.kind == "chain" and (following := resolve(fs.next, own)):
            label = {k: v for k, v in own.features.items() if k == "referenceRelation"}
            layer.relations.append(Relation(own, following, label))
        for name in layer.slots:
            links = getattr(_get(fs, name), "elements", None) or ()
            own.slots[name] = [
                Slot(link.role, filler) for link in links if (filler := resolve(link.target, own))
            ]

    about = next((fs for fs in indexed if fs.type.name == _METADATA), None)
    language = getattr(about, "language", None)
    sentences = layers[_SENTENCE].annotations if _SENTENCE in layers else []
    return Sheet(
        text=cas.sofa_string or "",
        sentences=sorted((span.start, span.end) for span in sentences if span.start < span.end),
        layers={name: layer for name, layer in layers.items() if not name.startswith(_NO_LAYERS)},
        title=getattr(about, "documentTitle", None),
        language=None if language == "x-unspecified" else language,
    )


def _layer(uima_type: Any, types: Any) -> Layer:
    features = {
        _RENAMED.get(feature.name, feature.name): feature
        for feature in uima_type.all_features
        if feature.name not in ("begin", "end")
    }
    kind: Kind = "span"
    if {"Governor", "Dependent"} <= features.keys():
        kind = "relation"
    elif {"next", "referenceType"} <= features.keys():
        kind = "chain"
    return Layer(
        uima_type.name,
        kind,
        features=[name for name, f in features.items() if types.is_primitive(f.rangeType)],
        slots=[name for name, f in features.items() if _is_link(f.elementType, types)],
    )


def _is_link(element: Any, types: Any) -> bool:
    # By name, because an element type that was read from XML comes without its features.
    features = () if element is None else types.get_type(element.name).all_features
    return {"role", "target"} <= {feature.name for feature in features}


def _annotation(fs: Any, layer: Layer, place: str) -> Annotation:
    values = ((name, _get(fs, name)) for name in layer.features)
    features = {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in values
        if value not in (None, "")
    }
    return Annotation(layer.name, fs.begin or 0, fs.end or 0, f"{place}: id {fs.xmiID}", features)


def _get(fs: Any, feature: str) -> Any:
    return getattr(fs, f"{feature}_" if feature in _RENAMED.values() else feature)
