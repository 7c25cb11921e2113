"""What each kind of judge reads."""

from collections.abc import Callable

from evcoref.config import PromptParams
from evcoref.errors import ConfigError
from evcoref.features.discourse import DiscourseBuilder
from evcoref.features.events import Event
from evcoref.features.prompts import PromptBuilder
from evcoref.features.rows import Row
from evcoref.features.templates import TEMPLATES
from evcoref.features.tokens import Vocabulary

RowBuilder = Callable[[Event, Event], Row]

_BUILDERS: dict[str, Callable[[PromptParams, Vocabulary], RowBuilder]] = {
    **dict.fromkeys(TEMPLATES, PromptBuilder),
    "discourse": DiscourseBuilder,
}


def row_builder(params: PromptParams, vocabulary: Vocabulary) -> RowBuilder:
    if params.kind not in _BUILDERS:
        raise ConfigError(f"unknown judge {params.kind!r}. Choose from: {', '.join(_BUILDERS)}.")
    return _BUILDERS[params.kind](params, vocabulary)
