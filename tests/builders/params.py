"""Parameters that take tiny models through the pipeline in seconds."""

from evcoref.config import Params


def tiny_sections(encoder, judge):
    """A profile as params.yaml would hold it. `judge` is a model folder, or None."""
    return {
        "encoder": {"model": encoder, "epochs": 8, "head_steps": 100, "learning_rate": 5e-3},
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
