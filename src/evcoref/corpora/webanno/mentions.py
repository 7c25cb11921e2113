"""The mentions of one sheet, and the chains that its links and event ids put them in."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator

from scipy.cluster.hierarchy import DisjointSet

from evcoref.corpora.webanno.layers import Annotation, Sheet
from evcoref.corpora.webanno.scheme import Scheme
from evcoref.errors import InputError
from evcoref.schema.document import Argument, Mention

log = logging.getLogger(__name__)


def mentions(sheet: Sheet, scheme: Scheme, document_id: str) -> list[Mention]:
    events = sheet.annotations(scheme.event_layer)
    pairs = []
    if links := sheet.layers.get(scheme.coreference_layer or ""):
        pairs = [
            (source, target)
            for source, target, features in links.relations
            if not scheme.relation_label or scheme.relation_label in features.values()
        ]
        if links.kind == "chain" and links.name != scheme.event_layer:
            on_events = list(_links_on_events(links.annotations, events))
            pairs += on_events
            events += [link for link, event in on_events if link is event]
    # Mentions that are left out below still pass their links and ids on.
    chains = DisjointSet([*events, *(end for pair in pairs for end in pair)])
    for pair in pairs:
        chains.merge(*pair)
    clusters = _event_ids(events, chains, scheme.id_feature)

    found = []
    kept = sorted(filter(_holds_text, events), key=lambda event: (event.start, event.end))
    for n, event in enumerate(kept, 1):
        cluster = clusters.setdefault(chains[event], f"{document_id}/m{n}")
        found.append(
            Mention(
                id=f"m{n}",
                start=event.start,
                end=event.end,
                trigger=sheet.text[event.start : event.end],
                cluster=cluster if scheme.coreference_layer or scheme.id_feature else None,
                type=event.features.get(scheme.type_feature or ""),
                arguments=tuple(
                    Argument(start=filler.start, end=filler.end, role=role or feature)
                    for feature in scheme.argument_features or ()
                    for role, filler in event.slots.get(feature, ())
                    if _holds_text(filler)
                ),
            )
        )
    return found


def _links_on_events(
    links: list[Annotation], events: list[Annotation]
) -> Iterator[tuple[Annotation, Annotation]]:
    """Each chain link with the event on the same span or, if there is none, with itself."""
    on_span = defaultdict(list)
    for event in events:
        on_span[event.start, event.end].append(event)
    taken = set()
    for link in links:
        found = on_span[link.start, link.end]
        if not found:
            log.warning("%s: a chain link is on no event's span. Kept as a mention.", link.place)
        elif len(found) > 1 or found[0] in taken:
            raise InputError(
                f"{link.place}: events or chain links are stacked here, so it is unclear which go "
                "together. Link stacked events with a relation layer, or set `event_layer` to the "
                "chain layer."
            )
        taken.update(found)
        yield link, found[0] if found else link


def _event_ids(
    events: Iterable[Annotation], chains: DisjointSet, feature: str | None
) -> dict[Annotation, str]:
    """The root of a chain -> the id that any of its mentions has."""
    ids: dict[Annotation, str] = {}
    for event in events:
        own = event.features.get(feature or "", "").strip()
        if own and (other := ids.setdefault(chains[event], own)) != own:
            raise InputError(
                f"{event.place}: an event with {feature} {own!r} is linked to one with {other!r}. "
                "Give them one id, or remove the link."
            )
    return ids


def _holds_text(annotation: Annotation) -> bool:
    if annotation.start == annotation.end:
        log.warning("%s: left out a zero-width annotation, which has no text.", annotation.place)
    return annotation.start != annotation.end
