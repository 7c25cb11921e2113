"""Which features a model is trained on, and whether this code still computes those."""

from collections.abc import Iterable

from evcoref.errors import BundleError
from evcoref.linking import lexical, stories
from evcoref.linking.features import candidates
from evcoref.linking.features.article_pairs import ARTICLE_FEATURES
from evcoref.linking.features.mention_pairs import HEAD_FEATURES, PAIR_FEATURES, SUPPORT_FEATURES
from evcoref.runtime.bundle.manifest import FeatureSpec
from evcoref.text import details

HEAD, STORIES, RESCORER, SUPPORT = "pairs", "stories", "rescorer", "support"
"""The names of the graphs that take named features. The pair head's graph is called `pairs`.
Only bundles of format 1 have `support`."""


def current_spec(graphs: Iterable[str]) -> FeatureSpec:
    """What these `graphs` read if they are trained now."""
    names = {HEAD: HEAD_FEATURES, STORIES: tuple(ARTICLE_FEATURES), RESCORER: tuple(PAIR_FEATURES)}
    return FeatureSpec(names={graph: names[graph] for graph in graphs}, constants=_constants())


def check_spec(spec: FeatureSpec, place: object) -> None:
    remedy = "Use the evcoref that trained the model, or train it again."
    for graph, names in spec.names.items():
        known = ARTICLE_FEATURES if graph == STORIES else PAIR_FEATURES | SUPPORT_FEATURES
        if unknown := [name for name in names if name not in known]:
            raise BundleError(
                f"{place}: the model needs features that this evcoref lacks: "
                f"{', '.join(unknown)}. {remedy}"
            )
    constants = _constants()
    for name, value in spec.constants.items():
        if constants.get(name) != value:
            raise BundleError(
                f"{place}: the model's features were computed with {name} = {value:g}, and this "
                f"evcoref uses {constants.get(name)}. {remedy}"
            )


def _constants() -> dict[str, float]:
    return {
        "half_weight_position": lexical.HALF_WEIGHT_POSITION,
        "context_words": lexical.CONTEXT_WORDS,
        "lead_words": lexical.LEAD_WORDS,
        "opening_words": lexical.OPENING_WORDS,
        "modifier_words": lexical.MODIFIER_WORDS,
        "name_reach": lexical.NAME_REACH,
        "main_names": lexical.MAIN_NAMES,
        "telling_idf": lexical.TELLING_IDF,
        "quick_half_life": lexical.QUICK_HALF_LIFE,
        "slow_half_life": lexical.SLOW_HALF_LIFE,
        "least_own_weight": stories.LEAST_OWN_WEIGHT,
        "name_letters": details.NAME_LETTERS,
        "blended_neighbours": stories.NEIGHBOURS,
        "mate_score": candidates.MATE_SCORE,
    }
