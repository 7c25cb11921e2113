"""CorefPrompt's loss and its regularisation (Xu, Li and Zhu 2023, section 3.5)."""

from collections.abc import Mapping

import torch
from torch import Tensor

from evcoref.judges.prompt.input import COPY, FIRST, SECOND

# The three terms of equation 10: event types, compatibility and coreference.
_TERMS = ("first_type", "second_type"), ("type_match", "argument_match"), ("coreference",)


def joint_loss(losses: Mapping[str, Tensor]) -> Tensor:
    """Equation 10: the sum of log(1 + loss) over its terms. A term is the mean of its tasks.

    A prompt with one task has nothing to balance, and keeps its plain loss.
    """
    if len(losses) == 1:
        return losses["coreference"]
    terms = []
    for tasks in _TERMS:
        if present := [losses[task] for task in tasks if task in losses]:
            terms.append(torch.stack(present).mean())
    return torch.stack(terms).log1p().sum()


def mask_triggers(inputs: Mapping[str, Tensor], mask_id: int) -> dict[str, Tensor]:
    """The same prompts, with every occurrence of both triggers replaced by mask tokens."""
    is_trigger = (inputs["events"] & (FIRST | SECOND | COPY)) > 0
    return {**inputs, "input_ids": inputs["input_ids"].masked_fill(is_trigger, mask_id)}
