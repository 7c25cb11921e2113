"""Gradient descent on a task: the steps that all training takes."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from evcoref.config import TrainingParams
from evcoref.errors import ConfigError


class Task(nn.Module):
    """A model with its data. `forward(batch)` gives named losses, of which `loss` is minimised."""

    model: Any
    """Has a pretrained `transformer`."""

    def begin(self) -> None:
        """Called once, on the training device, before the first step."""

    def batches(self, rng: random.Random) -> Sequence[Any]:
        """The batches of one epoch."""
        raise NotImplementedError

    def dev_score(self) -> float:
        """Higher is better."""
        raise NotImplementedError

    def pretrained(self) -> list[nn.Parameter]:
        """The weights that train at `learning_rate`. The rest train at `head_learning_rate`."""
        return list(self.model.transformer.parameters())


class StepResult(NamedTuple):
    epoch: int
    ends_epoch: bool
    losses: dict[str, float]


class _Step(NamedTuple):
    epoch: int
    batches: Sequence[Any]
    """One for each process. An epoch's last step may have fewer."""


class Descent:
    """With several processes, a step takes one batch for each."""

    def __init__(self, task: Task, params: TrainingParams, accelerator: Accelerator) -> None:
        self._task, self._params, self._accelerator = task, params, accelerator
        self._steps = _steps(task, params, accelerator.num_processes)
        optimizer = _optimizer(task, params)
        # Not given to `prepare`, which would advance it once for each process.
        self._schedule = get_linear_schedule_with_warmup(
            optimizer, int(params.warmup * len(self)), len(self)
        )
        accelerator.register_for_checkpointing(self._schedule)
        # This also gives every process the first one's weights and buffers.
        self._prepared, self._optimizer = accelerator.prepare(task, optimizer)

    def __len__(self) -> int:
        return len(self._steps)

    def run(self, first: int = 0) -> Iterator[StepResult]:
        """Take the steps from number `first` on, and pause after each."""
        params, accelerator = self._params, self._accelerator
        for number, (epoch, batches) in enumerate(self._steps[first:], first):
            # A seed for each step makes a resumed run the same as an unbroken one.
            turn = number * accelerator.num_processes + accelerator.process_index
            torch.manual_seed(params.seed * 1_000_003 + turn)
            self._task.train()
            losses = _backward(self._prepared, batches, accelerator)
            if not math.isfinite(losses["loss"]):
                raise ConfigError(f"training diverged at step {number}. Lower the learning rate.")
            if params.max_grad_norm:
                accelerator.clip_grad_norm_(self._task.parameters(), params.max_grad_norm)
            self._optimizer.step()
            self._schedule.step()
            self._optimizer.zero_grad()
            ends_epoch = number + 1 == len(self) or self._steps[number + 1].epoch != epoch
            yield StepResult(epoch, ends_epoch, losses)


def _steps(task: Task, params: TrainingParams, processes: int) -> list[_Step]:
    steps = []
    for epoch in range(params.epochs):
        batches = task.batches(random.Random(f"{params.seed}/{epoch}"))
        for first in range(0, len(batches), processes):
            steps.append(_Step(epoch, batches[first : first + processes]))
    return steps[: params.max_steps]


def _backward(
    model: nn.Module, batches: Sequence[Any], accelerator: Accelerator
) -> dict[str, float]:
    """Leave in every process the mean gradient over `batches`, and return their mean losses."""
    rank = accelerator.process_index
    # All must take part in the exchange, so one that has no batch repeats another's at no weight.
    weight = 1 / len(batches) if rank < len(batches) else 0
    losses: dict[str, Tensor] = model(batches[rank % len(batches)])
    # The exchange divides by the number of processes.
    accelerator.backward(losses["loss"] * (weight * accelerator.num_processes))
    weighted = torch.stack([loss.detach().float() for loss in losses.values()]) * weight
    return dict(zip(losses, accelerator.reduce(weighted, "sum").tolist(), strict=True))


def _optimizer(task: Task, params: TrainingParams) -> torch.optim.Optimizer:
    """AdamW. Biases and layer norms, which are the weights of one dimension, do not decay."""
    pretrained = set(task.pretrained())
    by_setting: dict[tuple[float, float], list[nn.Parameter]] = {}
    for weight in task.parameters():
        rate = params.learning_rate if weight in pretrained else params.head_learning_rate
        decay = params.weight_decay if weight.ndim > 1 else 0.0
        by_setting.setdefault((rate, decay), []).append(weight)
    groups = [
        {"params": weights, "lr": rate, "weight_decay": decay}
        for (rate, decay), weights in by_setting.items()
    ]
    return torch.optim.AdamW(groups, betas=(0.9, params.adam_beta2), fused=True)
