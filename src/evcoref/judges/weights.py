"""Saving a trained judge in a folder, and loading it into PyTorch again."""

from pathlib import Path

from evcoref.judges.model import JudgeModel
from evcoref.judges.registry import model_class
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.training.pretrained import blank, load_weights, save_weights

_RECIPE = "recipe.json"


def save_judge(model: JudgeModel, parts: JudgeParts, folder: Path) -> None:
    parts.save(folder)
    (folder / _RECIPE).write_text(model.recipe.model_dump_json(indent=2), encoding="utf-8")
    save_weights(model, folder)


def load_judge(folder: Path, parts: JudgeParts) -> JudgeModel:
    judge_class = model_class(parts.spec.prompt.kind)
    recipe = judge_class.recipe_class.model_validate_json((folder / _RECIPE).read_bytes())
    model = judge_class(blank(judge_class.loader, folder), parts, recipe)
    load_weights(model, folder)
    return model
