"""The features of a pair of mentions.

To add one, add an entry to `PAIR_FEATURES`: the next training gives it to the rescorer. Never
change what a name means, for stored bundles ask for their features by name.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from evcoref.linking.features.candidates import VIEWS, MentionPairs
from evcoref.linking.features.feature import Feature, lower_and_higher
from evcoref.linking.features.rivals import RivalFeatures
from evcoref.linking.lexical import DETAILS, TRAITS
from evcoref.linking.logits import logit
from evcoref.linking.neighbours import products
from evcoref.schema.document import STATUSES, Status
from evcoref.text.tokens import Floats

PairFeatures = dict[str, Feature[MentionPairs]]

_HEAD_BAGS = (
    *("lemma", "trigger_words", "trigger_trigrams"),
    *("left", "right", "near", "sentence", "capitalised", "digits"),
)


def _view_cosine(view: int, batch: MentionPairs) -> Floats:
    return batch.candidates.cosines[batch.numbers, view]


def _trait(number: int, batch: MentionPairs) -> Floats:
    return batch.candidates.traits[batch.pairs, number]


def _rivals(name: str, batch: MentionPairs) -> Floats:
    return getattr(batch.candidates.rivals, name)[batch.numbers]


def _same_start(batch: MentionPairs) -> np.ndarray:
    first, second = batch.candidates.start[batch.pairs].T
    return batch.same_document & (first == second)


def _text_features() -> PairFeatures:
    """From the two mentions' vectors, words and positions."""
    features: PairFeatures = {
        "article_cosine": Feature(lambda batch: batch.article_similarities[:, 0]),
        "blended_article_cosine": Feature(lambda batch: batch.article_similarities[:, 1]),
        "same_document": Feature(lambda batch: batch.same_document),
        "same_sentence": Feature(lambda batch: batch.same_document & (batch.sentences_apart == 0)),
        "pronouns": Feature(lambda batch: batch.candidates.is_pronoun[batch.pairs].sum(axis=1)),
        "same_start": Feature(_same_start),
        "closeness": Feature(lambda batch: batch.same_document / (1 + batch.sentences_apart)),
    }
    for view, name in enumerate(VIEWS):
        features[f"{name}_cosine"] = Feature(partial(_view_cosine, view))
    for bag in _HEAD_BAGS:
        features[f"{bag}_cosine"] = Feature(partial(MentionPairs.cosine, bag=bag))
    for number, name in enumerate(TRAITS):
        features |= lower_and_higher(name, partial(_trait, number))
    for name in RivalFeatures._fields:
        features |= lower_and_higher(name, partial(_rivals, name))
    return features


def _days_apart(batch: MentionPairs) -> Floats:
    days = batch.candidates.stories.articles.days_apart(batch.documents)
    return np.where(batch.same_document, np.nan, days)


def _story_score(batch: MentionPairs) -> Floats:
    return np.where(batch.same_document, np.nan, batch.candidates.stories.scores(batch.documents))


def _conflict_features() -> PairFeatures:
    """Whether who, where, when and how many agree. `chain_...` pools each mention's mates.

    Only these have a direction: it keeps a conflict from ever counting for a pair, and on the
    other features it cost accuracy.
    """
    features: PairFeatures = {
        "story_score": Feature(_story_score, 1),
        "days_apart": Feature(_days_apart, -1),
    }
    for prefix, pooled in (("", False), ("chain_", True)):
        for bag in ("participant", "place"):
            cosine = partial(MentionPairs.cosine, bag=bag, pooled=pooled)
            features[f"{prefix}{bag}_cosine"] = Feature(cosine, 1)
        for bag in ("own_names", "modifiers", *(f"argument_{kind}" for kind in (*DETAILS, "days"))):
            coverage = partial(MentionPairs.coverage, bag=bag, pooled=pooled)
            features |= lower_and_higher(f"{prefix}{bag}_agree", coverage, 1)
    for bag in ("participant", "names", "numbers", "weekdays", "dates"):
        features |= lower_and_higher(f"{bag}_agree", partial(MentionPairs.coverage, bag=bag), 1)
    for bag, article_bag in (
        ("argument_names", "opening_names"),
        ("near", "words"),
        ("place", "words"),
    ):
        coverage = partial(MentionPairs.in_other_article, bag=bag, article_bag=article_bag)
        features |= lower_and_higher(f"{bag}_in_other_article", coverage, 1)
    return features


def _head_score(batch: MentionPairs) -> Floats:
    return batch.candidates.head_scores[batch.numbers]


def _head_margin(batch: MentionPairs) -> Floats:
    best = batch.candidates.best_in_other_document[batch.numbers]
    return logit(best) - logit(_head_score(batch))[:, None]


def _chain_size(batch: MentionPairs) -> Floats:
    return batch.candidates.mates.sum(axis=1)[batch.pairs]


def _chain_earliness(batch: MentionPairs) -> Floats:
    """How near to the headline the mention, or one of its mates, stands."""
    candidates = batch.candidates
    earliness = candidates.traits[:, TRAITS.index("earliness")]
    return (candidates.mates * earliness).max(axis=1).toarray()[batch.pairs]


def _chain_has(bag: str, batch: MentionPairs) -> Floats:
    """How many of the mention and its mates have anything in `bag`."""
    candidates = batch.candidates
    has_any = candidates.remember(
        ("has", bag), lambda: np.array([bool(m.bags[bag]) for m in candidates.mentions])
    )
    return (candidates.mates @ has_any)[batch.pairs]


def _by_date(name: str, sides: Callable[[MentionPairs], Floats]) -> PairFeatures:
    """Two features from `sides`: its value in the later of the two articles, and in the earlier.

    The event that the later article opens with, or dates by a weekday, is usually new. Then the
    earlier article can only have it as a plan.
    """

    def in_article(later: bool, batch: MentionPairs) -> Floats:
        first_day, second_day = batch.candidates.stories.articles.days[batch.documents].T
        chosen = np.where((first_day > second_day) == later, *sides(batch).T)
        return np.where(np.abs(first_day - second_day) > 0, chosen, np.nan)

    return {
        f"{name}_in_later": Feature(partial(in_article, True)),
        f"{name}_in_earlier": Feature(partial(in_article, False)),
    }


def _chain_features() -> PairFeatures:
    """From the pair head's scores. None of them grows with the number of articles in a group."""
    return {
        "head_logit": Feature(lambda batch: logit(_head_score(batch))),
        "chain_vector_cosine": Feature(lambda b: products(b.candidates.chain_vectors, b.pairs)),
        "chain_lemma_cosine": Feature(lambda batch: batch.cosine("lemma", pooled=True)),
        "chain_near_cosine": Feature(lambda batch: batch.cosine("near", pooled=True)),
        **lower_and_higher("head_margin", _head_margin),
        **lower_and_higher("namesakes", lambda batch: batch.candidates.namesakes[batch.pairs]),
        **lower_and_higher("chain_size", _chain_size),
        **lower_and_higher("chain_earliness", _chain_earliness),
        **_by_date("chain_earliness", _chain_earliness),
        **_by_date("chain_planned", partial(_chain_status, "planned")),
        **_by_date("chain_weekdays", partial(_chain_has, "argument_weekdays")),
        **_by_date("chain_dates", partial(_chain_has, "argument_dates")),
        **lower_and_higher("chain_own_names", partial(_chain_has, "own_names")),
        **lower_and_higher("chain_names", partial(_chain_has, "argument_names")),
    }


def _status(status: Status, batch: MentionPairs) -> np.ndarray:
    return batch.candidates.has_status(status)[batch.pairs].sum(axis=1)


def _chain_status(status: Status, batch: MentionPairs) -> Floats:
    candidates = batch.candidates
    return (candidates.mates @ candidates.has_status(status))[batch.pairs] / _chain_size(batch)


def _status_features() -> PairFeatures:
    """How many of the two have each status, and what share of each one's mates has."""
    features: PairFeatures = {}
    for status in STATUSES:
        features[status] = Feature(partial(_status, status))
        features |= lower_and_higher(f"chain_{status}", partial(_chain_status, status))
    return features


def _best_score(batch: MentionPairs) -> Floats:
    candidates = batch.candidates
    return candidates.remember("best", candidates.head_links.best)[batch.pairs]


def _total_score(batch: MentionPairs) -> Floats:
    candidates = batch.candidates
    return np.log1p(candidates.remember("totals", candidates.head_links.totals))[batch.pairs]


PAIR_FEATURES: PairFeatures = (
    _text_features() | _conflict_features() | _chain_features() | _status_features()
)

SUPPORT_FEATURES: PairFeatures = {
    **lower_and_higher("best_score", _best_score),
    **lower_and_higher("total_score", _total_score),
}
"""Only bundles of format 1 use these. They grow with the group, which makes chains snowball."""

HEAD_FEATURES = (
    *(f"{name}_cosine" for name in (*VIEWS, *_HEAD_BAGS)),
    *(f"{name}_{side}" for side in ("lower", "higher") for name in TRAITS),
    *("article_cosine", "blended_article_cosine"),
    *("same_document", "same_sentence", "same_start", "closeness"),
    *(f"{name}_{side}" for side in ("lower", "higher") for name in RivalFeatures._fields),
)
"""What the encoder's pair head reads. The cosines of the views come first."""
