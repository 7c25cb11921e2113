"""From pair scores to named chains with confidences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evcoref.encoder.encoding import EncodedDocument
from evcoref.linking.clustering import Links, cluster
from evcoref.linking.groups import ScoredGroup
from evcoref.linking.logits import logit, probability
from evcoref.runtime.bundle.manifest import Calibration, LinkSettings
from evcoref.schema.document import Document, Scope
from evcoref.text.tokens import Floats, Ints


class Chains(NamedTuple):
    """A value for each mention of a group."""

    labels: Ints
    alone: np.ndarray
    evidence: Floats
    """The mean score of its links in its chain; if `alone`, 1 minus its best score."""

    @classmethod
    def of(cls, links: Links, settings: LinkSettings) -> "Chains":
        labels = cluster(links, settings.threshold, settings.clustering, settings.pull)
        inside = links.where(np.equal(*labels[links.pairs].T))
        counts = np.bincount(inside.pairs.ravel(), minlength=links.count)
        alone = counts == 0
        evidence = np.where(alone, 1 - links.best(), inside.totals() / counts.clip(min=1))
        return cls(labels, alone, evidence)

    def confidence(self, settings: LinkSettings) -> Floats:
        alone, linked = (calibrate(self.evidence, c) for c in (settings.alone, settings.linked))
        alone[self.evidence == 1] = 1  # There was nothing to link it to.
        return np.where(self.alone, alone, linked)


def calibrate(scores: Floats, calibration: Calibration) -> Floats:
    return probability(calibration.slope * logit(scores) + calibration.offset)


def name_chains(
    encodings: Sequence[EncodedDocument],
    groups: Iterable[ScoredGroup],
    settings: LinkSettings,
    scope: Scope,
) -> Iterator[Document]:
    """Cluster, and number the chains in order of first appearance.

    In document scope a name starts with the document's id, so outputs can be joined.
    """
    found: dict[bytes, tuple[Ints, Floats]] = {}
    first_label = 0
    for group in groups:
        chains = Chains.of(group.links, settings)
        labels, confidences = first_label + chains.labels, chains.confidence(settings)
        start = 0
        for encoded in group.encodings:
            stop = start + len(encoded.mentions)
            found[encoded.fingerprint] = labels[start:stop], confidences[start:stop]
            start = stop
        first_label += group.links.count
    numbers: dict[int, int] = {}
    for encoded in encodings:
        document, places = encoded.document, {m.id: n for n, m in enumerate(encoded.mentions)}
        prefix, numbers = (f"{document.id}#e", {}) if scope == "document" else ("e", numbers)
        mentions = []
        for mention in document.mentions or encoded.mentions:
            (labels, confidences), n = found[encoded.fingerprint], places[mention.id]
            mentions.append(
                mention.replace(
                    trigger=mention.text_in(document.text),
                    cluster=f"{prefix}{numbers.setdefault(int(labels[n]), len(numbers) + 1)}",
                    confidence=round(float(confidences[n]), 2),
                    type=mention.type or encoded.mentions[n].type,
                    arguments=mention.arguments or encoded.mentions[n].arguments,
                ).with_status(encoded.mentions[n].status)
            )
        yield document.replace(mentions=tuple(mentions))
