"""Where each mention stands among the tokens: the `mentions` graph's inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evcoref.encoder.batching import pad
from evcoref.schema.document import Mention
from evcoref.text.tokens import Ints, Tokens

REACH = 48
"""Arguments are sought in the trigger's sentence, at most this many tokens from the trigger."""
DISTANCES = 2 * REACH + 1
_BATCH_TOKENS = 8192


@dataclass(frozen=True)
class Site:
    trigger: list[int]
    context: range

    def shifted(self, by: int) -> "Site":
        context = range(self.context.start + by, self.context.stop + by)
        return Site([token + by for token in self.trigger], context)


def locate(mention: Mention, tokens: Tokens) -> Site:
    trigger = sorted({token for span in mention.spans for token in tokens.covering(span)})
    around = tokens.sentences_around(range(trigger[0], trigger[-1] + 1))
    start, stop = max(around.start, trigger[0] - REACH), min(around.stop, trigger[-1] + 1 + REACH)
    return Site(trigger, range(start, stop))


def mention_batches(sites: Sequence[Site]) -> Iterator[range]:
    """Runs of `sites` that stay within a budget of tokens when padded to their widest context."""
    first = widest = 0
    for n, site in enumerate(sites):
        widest = max(widest, len(site.context))
        if n > first and widest * (n + 1 - first) > _BATCH_TOKENS:
            yield range(first, n)
            first, widest = n, len(site.context)
    if sites:
        yield range(first, len(sites))


def mention_inputs(sites: Sequence[Site]) -> dict[str, Ints]:
    """Rows of token numbers, padded with -1, and each context token's place from the trigger."""
    context = pad([site.context for site in sites], -1)
    first, last = np.array([(site.trigger[0], site.trigger[-1]) for site in sites]).T[..., None]
    distance = np.minimum(context - first, 0) + np.maximum(context - last, 0)
    return {
        "trigger": pad([site.trigger for site in sites], -1),
        "context": context,
        "distance": distance.clip(-REACH, REACH) + REACH,
    }
