"""The dev score by which the encoder's best epoch is chosen."""

import random
from collections.abc import Sequence
from statistics import fmean

from evcoref.encoder.encoding import DocumentEncoder
from evcoref.evaluation.tuning import scopes_of, tuned_conll
from evcoref.linking.features.spec import HEAD, current_spec
from evcoref.linking.gold import by_source, gold_stories, has_chains
from evcoref.linking.linker import Linker
from evcoref.metrics.documents import score_triggers
from evcoref.schema.document import Document
from evcoref.schema.label_scheme import schemes_of


def encoder_score(encoder: DocumentEncoder, dev: Sequence[Document]) -> float:
    """The mean, over all sources, of trigger F1 and of the pair head's CoNLL F1 in each scope."""
    linker = Linker(encoder.backend, current_spec([HEAD]), encoder.parts.idf)
    scores = []
    for documents in by_source(dev).values():
        if any(map(has_chains, documents)):
            encodings = list(encoder.read(documents))
            for scope in scopes_of(documents):
                scores.append(tuned_conll(list(linker.score(encodings, scope)), scope)[1])
        if schemes_of(documents)[0].triggers == "all":
            found = [encoded.found for encoded in encoder.detect_in_annotated(documents)]
            scores.append(score_triggers(documents, found).f1)
    return fmean(scores)


def some_stories(documents: Sequence[Document], size: int | None) -> list[Document]:
    """`size` documents of each source, story by story, the same ones every time. None is all."""
    if size is None:
        return list(documents)
    chosen = []
    for own in by_source(documents).values():
        stories = gold_stories(own)
        random.Random(0).shuffle(stories)
        chosen += [own[n] for story in stories for n in story][:size]
    return chosen
