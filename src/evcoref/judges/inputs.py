"""What each kind of judge reads."""

from collections.abc import Callable

from evcoref.config import PromptParams
from evcoref.encoder.batching import Row
from evcoref.errors import ConfigError
from evcoref.judges.discourse.input import DiscourseBuilder
from evcoref.judges.prompt.input import PromptBuilder
from evcoref.judges.prompt.templates import TEMPLATES
from evcoref.judges.sides import PairSide
from evcoref.text.tokens import Vocabulary

RowBuilder = Callable[[PairSide, PairSide], Row]

_BUILDERS: dict[str, Callable[[PromptParams, Vocabulary], RowBuilder]] = {
    **dict.fromkeys(TEMPLATES, PromptBuilder),
    "discourse": DiscourseBuilder,
}


def row_builder(params: PromptParams, vocabulary: Vocabulary) -> RowBuilder:
    if params.kind not in _BUILDERS:
        raise ConfigError(f"unknown judge {params.kind!r}. Choose from: {', '.join(_BUILDERS)}.")
    return _BUILDERS[params.kind](params, vocabulary)
