"""Which module each kind of judge is, and a trained judge's folder."""

from pathlib import Path

from evcoref.config import JudgeParams
from evcoref.judges.discourse.model import DiscourseJudge
from evcoref.judges.model import JudgeModel, Recipe
from evcoref.judges.pairwise.model import PairwiseJudge
from evcoref.judges.prompt.model import PromptJudge
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.training.pretrained import blank, load_weights, save_weights

_RECIPE = "recipe.json"
_MODELS: dict[str, type[JudgeModel]] = {"pairwise": PairwiseJudge, "discourse": DiscourseJudge}


def judge_class(params: JudgeParams) -> type[JudgeModel]:
    return _MODELS.get(params.prompt.kind, PromptJudge)


def save_judge(model: JudgeModel, parts: JudgeParts, recipe: Recipe, folder: Path) -> None:
    parts.save(folder)
    (folder / _RECIPE).write_text(recipe.model_dump_json(indent=2), encoding="utf-8")
    save_weights(model, folder)


def load_judge(folder: Path, parts: JudgeParts) -> JudgeModel:
    recipe = Recipe.model_validate_json((folder / _RECIPE).read_bytes())
    kind = judge_class(recipe.params)
    model = kind(blank(kind.loader, folder), parts, recipe)
    load_weights(model, folder)
    return model
