"""What the layers and features of an export mean: from the options, or where only one fits."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from evcoref.corpora.webanno.layers import Kind, Layer, Sheet, is_linguistic
from evcoref.errors import InputError

log = logging.getLogger(__name__)

_TYPE_FEATURES = ("type", "value", "referenceType")
_LOCATION_FEATURES = ("location", "type", "value")


class Scheme(NamedTuple):
    """As options, None asks for the default and "" for none. Once resolved, names are in full."""

    event_layer: str | None
    coreference_layer: str | None
    relation_label: str | None
    id_feature: str | None
    type_feature: str | None
    argument_features: Sequence[str] | None
    structure_layer: str | None
    location_feature: str | None


def resolve(asked: Scheme, sheets: Iterable[Sheet], place: str) -> Scheme:
    """Names are looked up in all sheets together: a file leaves out the layers it does not use."""
    try:
        return _resolve(asked, _merged(sheets))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _resolve(asked: Scheme, layers: Mapping[str, Layer]) -> Scheme:
    structure = _layer(layers, "structure_layer", asked.structure_layer, "span")
    events = _layer(layers, "event_layer", asked.event_layer, "span", "chain")
    links = _layer(layers, "coreference_layer", asked.coreference_layer, "chain", "relation")
    used = [
        layer
        for layer in layers.values()
        if _is_used(layer) and layer is not structure and not is_linguistic(layer.name)
    ]
    if asked.coreference_layer is None:
        links = _coreference_layer(used, events)
    events = events or _event_layer(used, links)
    if links and links.kind == "relation" and links.relations and events.name not in _ends(links):
        raise InputError(
            f"{_short(links.name)} joins {_listing(_ends(links))}, not {_short(events.name)}. "
            "Correct `event_layer` or `coreference_layer`."
        )
    _check_labels(links, asked.relation_label)

    slots = events.slots if asked.argument_features is None else asked.argument_features
    location = None
    if structure:
        location = _feature(
            structure, "location_feature", asked.location_feature, _LOCATION_FEATURES
        ) or _feature(structure, "location_feature", "location")
    elif asked.location_feature:
        raise InputError("`location_feature` is set without its layer. Set `structure_layer` too.")
    return Scheme(
        event_layer=events.name,
        coreference_layer=links.name if links else None,
        relation_label=asked.relation_label,
        id_feature=_feature(events, "id_feature", asked.id_feature),
        type_feature=_feature(events, "type_feature", asked.type_feature, _TYPE_FEATURES),
        argument_features=[_among(events, events.slots, "argument_feature", s) for s in slots],
        structure_layer=structure.name if structure else None,
        location_feature=location,
    )


def _merged(sheets: Iterable[Sheet]) -> dict[str, Layer]:
    merged: dict[str, Layer] = {}
    for sheet in sheets:
        for name, layer in sheet.layers.items():
            whole = merged.setdefault(name, Layer(name, layer.kind))
            whole.features += [f for f in layer.features if f not in whole.features]
            whole.slots += [slot for slot in layer.slots if slot not in whole.slots]
            whole.annotations += layer.annotations
            whole.relations += layer.relations
    return merged


def _coreference_layer(used: list[Layer], events: Layer | None) -> Layer | None:
    if events and events.kind == "chain":
        return events
    chains = [layer for layer in used if layer.kind == "chain"]
    relations = [layer for layer in used if layer.kind == "relation"]
    if events:
        found = chains + [layer for layer in relations if events.name in _ends(layer)]
    else:
        found = chains or relations
    if len(found) > 1:
        raise InputError(
            "several layers could hold coreference. Set `coreference_layer` to one of: "
            f"{_described(found)}; or to nothing if none does."
        )
    if found and found[0].kind == "relation":
        log.warning(
            "Reading the relations of %s as coreference. Set `coreference_layer` to confirm "
            "that, or to nothing if they mean something else.",
            _short(found[0].name),
        )
    return found[0] if found else None


def _event_layer(used: list[Layer], links: Layer | None) -> Layer:
    if links and links.kind == "chain":
        return links
    found = [layer for layer in used if layer.kind != "relation"]
    if links and links.relations:
        found = [layer for layer in found if layer.name in _ends(links)]
    fillers = {
        slot.filler.layer
        for layer in found
        for host in layer.annotations
        for slots in host.slots.values()
        for slot in slots
        if slot.filler.layer != layer.name
    }
    likely = [layer for layer in found if layer.name not in fillers]
    if not found:
        raise InputError("nothing is annotated. Export the documents again once they are.")
    if len(likely) != 1:
        raise InputError(
            f"several layers could hold the events. Set `event_layer` to one of: "
            f"{_described(found)}."
        )
    return likely[0]


def _check_labels(links: Layer | None, label: str | None) -> None:
    relations = links.relations if links else []
    labels = sorted({value for relation in relations for value in relation.features.values()})
    if label and label not in labels:
        raise InputError(
            f"`relation_label`: no coreference link is labelled {label!r}. The labels are: "
            f"{', '.join(labels) or 'none'}."
        )
    if label is None and len({frozenset(r.features.items()) for r in relations if r.features}) > 1:
        log.warning(
            "Links labelled %s all count as coreference. Set `relation_label` to keep one kind.",
            ", ".join(labels[:10]),
        )


def _layer(
    layers: Mapping[str, Layer], option: str, name: str | None, *kinds: Kind
) -> Layer | None:
    if not name:
        return None
    found = [layers[name]] if name in layers else []
    found = found or [layer for layer in layers.values() if _fold(name) in _spellings(layer)]
    # A type system declares many built-in layers, and a custom one may share a short name.
    found = [layer for layer in found if _is_used(layer)] or found
    if len(found) > 1:
        full = ", ".join(layer.name for layer in found)
        raise InputError(f"`{option}`: {name!r} fits several layers. Name one in full: {full}.")
    if not found or found[0].kind not in kinds:
        there = [layer for layer in layers.values() if _is_used(layer)]
        raise InputError(
            f"`{option}`: there is no {' or '.join(kinds)} layer {name!r}. The layers with "
            f"annotations are: {_described(there) or 'none'}."
        )
    return found[0]


def _feature(
    layer: Layer, option: str, name: str | None, defaults: Sequence[str] = ()
) -> str | None:
    if name is None:
        return next((f for d in defaults for f in layer.features if _fold(f) == _fold(d)), None)
    return _among(layer, layer.features, option, name) if name else None


def _among(layer: Layer, features: Sequence[str], option: str, name: str) -> str:
    short = name.rpartition(":")[2]
    found = [short] if short in features else [f for f in features if _fold(f) == _fold(short)]
    if len(found) != 1:
        raise InputError(
            f"`{option}`: {_short(layer.name)} has no such feature as {name!r}. Choose from: "
            f"{', '.join(features) or 'none'}."
        )
    return found[0]


def _spellings(layer: Layer) -> set[str]:
    """The tools drop the spaces of a layer's name, and add `Link` to that of a chain layer."""
    short = _short(layer.name)
    return {_fold(short), _fold(short.removesuffix("Link") if layer.kind == "chain" else short)}


def _ends(layer: Layer) -> set[str]:
    return {end.layer for source, target, _ in layer.relations for end in (source, target)}


def _is_used(layer: Layer) -> bool:
    return bool(layer.annotations or layer.relations)


def _described(layers: Iterable[Layer]) -> str:
    return ", ".join(f"{layer.name} ({layer.kind})" for layer in layers)


def _listing(names: Collection[str]) -> str:
    return " and ".join(sorted(map(_short, names)))


def _short(name: str) -> str:
    return name.rpartition(".")[2]


def _fold(name: str) -> str:
    return name.replace(" ", "").casefold()
