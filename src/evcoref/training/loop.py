"""The training loop that every model uses."""

import logging
import math
import random
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from evcoref.config import TrainingParams
from evcoref.errors import ConfigError
from evcoref.training.checkpoints import Checkpoints
from evcoref.training.curves import draw_curves
from evcoref.training.processes import join, leave

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 120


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


@dataclass(frozen=True)
class TrainingFolders:
    """Where one training run keeps its checkpoints and its DVCLive curves."""

    checkpoints: Path
    curves: Path

    @classmethod
    def of(cls, root: Path, name: str) -> "TrainingFolders":
        return cls(root / "checkpoints" / name, root / "curves" / name)


class _Step(NamedTuple):
    epoch: int
    batches: Sequence[Any]
    """One for each process. An epoch's last step may have fewer."""


@dataclass
class _Progress:
    """How far training is. Accelerate saves it with the model and the optimizer."""

    steps_done: int = 0
    epochs: list[dict[str, float]] = field(default_factory=list)
    """The mean losses and the dev score of each finished epoch."""
    losses: list[dict[str, float]] = field(default_factory=list)
    """Of each step of the current epoch."""

    def end_epoch(self, dev_score: float) -> bool:
        """Returns whether no earlier epoch scored better."""
        is_best = all(dev_score >= epoch["dev/score"] for epoch in self.epochs)
        means = {
            f"train/{name}": fmean(row[name] for row in self.losses) for name in self.losses[0]
        }
        self.epochs.append({**means, "dev/score": dev_score})
        self.losses = []
        return is_best

    def state_dict(self) -> dict[str, Any]:
        return asdict(self)

    def load_state_dict(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


def fit(task: Task, params: TrainingParams, checkpoints: Checkpoints, curves: Path) -> None:
    """Train, and leave in `task` the weights of the epoch that scored best on dev.

    Under `accelerate launch` a step takes one batch for each process, and only the first process
    returns.
    """
    accelerator = join()
    processes, rank = accelerator.num_processes, accelerator.process_index
    if processes > 1 and rank == 0:
        log.info("training on %d processes, with as many batches a step", processes)
    task.to(accelerator.device)
    _freeze(task.model.transformer, params)
    task.eval()
    with accelerator.autocast():
        task.begin()
    steps = _steps(task, params, processes)
    optimizer = _optimizer(task, params)
    # Not given to `prepare`, which would advance it once for each process.
    schedule = get_linear_schedule_with_warmup(
        optimizer, int(params.warmup * len(steps)), len(steps)
    )
    # This also gives every process the first one's weights and buffers.
    prepared, optimizer = accelerator.prepare(task, optimizer)
    progress = _Progress()
    accelerator.register_for_checkpointing(schedule, progress)
    if checkpoints.load_last(accelerator):
        log.info("resuming from step %d of %d", progress.steps_done, len(steps))

    last_saved, first = time.monotonic(), progress.steps_done
    remaining = range(first, len(steps))
    bar = tqdm(remaining, initial=first, total=len(steps), mininterval=2, disable=rank > 0)
    for number in bar:
        epoch, batches = steps[number]
        # A seed for each step makes a resumed run the same as an unbroken one.
        torch.manual_seed(params.seed * 1_000_003 + number * processes + rank)
        task.train()
        losses = _backward(prepared, batches, accelerator)
        if not math.isfinite(losses["loss"]):
            raise ConfigError(f"training diverged at step {number}. Lower the learning rate.")
        if params.max_grad_norm:
            accelerator.clip_grad_norm_(task.parameters(), params.max_grad_norm)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if rank > 0:  # The first process alone scores and saves.
            continue

        progress.steps_done += 1
        progress.losses.append(losses)
        bar.set_postfix(epoch=epoch + 1, loss=f"{losses['loss']:.3f}", refresh=False)
        ends_epoch = number + 1 == len(steps) or steps[number + 1].epoch != epoch
        if ends_epoch:
            score = _dev_score(task, accelerator)
            log.info("epoch %d: dev score %.2f", epoch + 1, score)
            if progress.end_epoch(score):
                checkpoints.save_best(task, accelerator)
            draw_curves(progress.epochs, curves)
        if time.monotonic() - last_saved > CHECKPOINT_SECONDS:
            checkpoints.save_last(accelerator)
            last_saved = time.monotonic()
    del prepared
    leave(accelerator)
    checkpoints.load_best(task, accelerator)
    task.cpu().eval()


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


def _dev_score(task: Task, accelerator: Accelerator) -> float:
    task.eval()
    with torch.no_grad(), accelerator.autocast():
        return float(task.dev_score())


def _freeze(transformer: Any, params: TrainingParams) -> None:
    if params.frozen_layers:
        layers = next(m for m in transformer.modules() if isinstance(m, nn.ModuleList))
        transformer.requires_grad_(False)
        layers[params.frozen_layers :].requires_grad_(True)
    if params.freeze_embeddings:
        transformer.get_input_embeddings().requires_grad_(False)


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
