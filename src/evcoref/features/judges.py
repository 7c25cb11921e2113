"""What each kind of judge reads."""

from collections.abc import Callable

from evcoref.config import PromptParams
from evcoref.errors import ConfigError
from evcoref.features.events import Event, Row
from evcoref.features.prompts import PromptBuilder
from evcoref.features.templates import TEMPLATES
from evcoref.features.tokens import Vocabulary

RowBuilder = Callable[[Event, Event], Row]

_BUILDERS: dict[str, Callable[[PromptParams, Vocabulary], RowBuilder]] = {
    **dict.fromkeys(TEMPLATES, PromptBuilder),
}


def row_builder(params: PromptParams, vocabulary: Vocabulary) -> RowBuilder:
    if params.kind not in _BUILDERS:
        raise ConfigError(f"unknown judge {params.kind!r}. Choose from: {', '.join(_BUILDERS)}.")
    return _BUILDERS[params.kind](params, vocabulary)
