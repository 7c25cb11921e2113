"""Real inputs for every graph, of many shapes, to trace, quantise and check it with."""

import re
from collections import defaultdict

from evcoref.corpora import SAMPLE, read_corpus
from evcoref.linking.features.spec import HEAD, current_spec
from evcoref.runtime.backend import Arrays, Backend
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.runtime.bundle.parts import EncoderParts, JudgeParts
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Document, Mention

_STORY = (
    "Two ferries [collided head-on] in fog. The [crash] hurt nine people. Police then [closed] it. "
)
_COLLECTIONS = [
    [_STORY, "Nine people were [hurt] when two ferries [collided] in fog."],
    ["[Fire]"],
    ["A [fire], a [blaze].", "A [fire]."],
    [_STORY + "It is " + "very " * 600 + "[late]."],
]
_ARTICLES = 6

Call = tuple[Arrays, Arrays]
"""A graph's inputs and outputs."""


class Recorder(Backend):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.calls: dict[str, list[Call]] = defaultdict(list)

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        outputs = self._backend.run(graph, arrays)
        self.calls[graph].append((arrays, outputs))
        return outputs


def record_calls(
    encoder: EncoderParts, judge: JudgeParts | None, backend: Backend
) -> dict[str, list[Call]]:
    recorder = Recorder(backend)
    linking = LinkSettings(threshold=0.5, judged="all", judge_weight=1)
    resolver = Resolver(encoder, judge, current_spec([HEAD]), {"collection": linking}, recorder)
    for texts in _COLLECTIONS:
        documents = [_document(n, text, encoder.spec.languages[0]) for n, text in enumerate(texts)]
        resolver.resolve(documents, "collection")
    # Whole articles too, for quantising must see the sizes that running text gives.
    sample = [d for d in read_corpus("markup", [SAMPLE]) if d.language in encoder.spec.languages]
    for article in sample[:: len(sample) // _ARTICLES + 1]:
        next(resolver.read([article.replace(mentions=None)]))
        resolver.resolve(article.replace(mentions=(article.mentions or ())[:4]), "collection")
    return recorder.calls


def _document(number: int, marked: str, language: str) -> Document:
    mentions = tuple(
        Mention(id=str(n), start=match.start() - 2 * n, end=match.end() - 2 * n - 2)
        for n, match in enumerate(re.finditer(r"\[.*?\]", marked))
    )
    text = re.sub(r"[\[\]]", "", marked)
    return Document(id=str(number), text=text, language=language, mentions=mentions)
