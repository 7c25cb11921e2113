"""The judges, by the name that `judge.prompt.kind` gives them. A new judge is one line here."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from evcoref.config import PromptParams
from evcoref.errors import ConfigError

if TYPE_CHECKING:
    from evcoref.encoder.batching import Row
    from evcoref.judges.model import JudgeModel
    from evcoref.judges.sides import PairSide
    from evcoref.text.tokens import Vocabulary


@dataclass(frozen=True)
class JudgeKind:
    """Where a judge's two classes are. They are imported by name and only when needed, because
    resolving uses the input builder and must not load the model's PyTorch."""

    package: str
    builder: str
    """The class in `package`'s input.py that turns a pair of mentions into the model's inputs."""
    model: str
    """The `JudgeModel` in its model.py."""


_PROMPT = JudgeKind("evcoref.judges.prompt", "PromptBuilder", "PromptJudge")

JUDGES = {
    "corefprompt": _PROMPT,
    "normal": _PROMPT,
    "connect": _PROMPT,
    "question": _PROMPT,
    "soft": _PROMPT,
    "pairwise": JudgeKind("evcoref.judges.pairwise", "PairwiseBuilder", "PairwiseJudge"),
    "discourse": JudgeKind("evcoref.judges.discourse", "DiscourseBuilder", "DiscourseJudge"),
}


def judge_kind(name: str) -> JudgeKind:
    if name not in JUDGES:
        raise ConfigError(f"unknown judge {name!r}. Choose from: {', '.join(JUDGES)}.")
    return JUDGES[name]


def row_builder(
    params: PromptParams, vocabulary: "Vocabulary"
) -> "Callable[[PairSide, PairSide], Row]":
    """The function that turns a pair of mentions into one row of the judge's inputs."""
    kind = judge_kind(params.kind)
    return resolve_name(f"{kind.package}.input:{kind.builder}")(params, vocabulary)


def model_class(name: str) -> "type[JudgeModel]":
    kind = judge_kind(name)
    return resolve_name(f"{kind.package}.model:{kind.model}")
