"""Parameters that take tiny models through the pipeline in seconds."""

from evcoref.config import Params
from evcoref.evaluation.comparison import changed


def tiny_sections(encoder, judge):
    """A profile as params.yaml would hold it. `judge` is a model folder, or None."""
    return {
        "encoder": {
            "model": encoder,
            "epochs": 8,
            "batch_size": 2,
            "head_steps": 100,
            "learning_rate": 1e-2,
            "head_learning_rate": 1e-2,
            "freeze_embeddings": False,
            "pair_weight": 1,
        },
        "judge": judge and {"model": judge, "max_steps": 10, "dev_pairs": 20},
        # A fixed weight, because dev would rightly switch so weak a judge off.
        "evaluate": {"judge_weight": 0.25},
    }


def tiny_params(encoder, judge, **changes):
    """`changes` are merged into the sections, one level deep."""
    sections = tiny_sections(encoder, judge)
    for name, change in changes.items():
        sections[name] = {**(sections.get(name) or {}), **change}
    return Params.model_validate(sections)


def shrunk(profile, encoder, judge):
    """A profile of params.yaml with tiny models and a few steps, and all else as it is."""
    changes = {"encoder.model": encoder, "encoder.max_steps": 4, "encoder.head_steps": 20}
    if profile["encoder"].get("window", 0) > 512:
        changes["encoder.window"] = 512
    if profile["judge"]:
        changes |= {"judge.model": judge, "judge.max_steps": 3, "judge.dev_pairs": 10}
    return changed(profile, changes | {"encoder.frozen_layers": 0})
