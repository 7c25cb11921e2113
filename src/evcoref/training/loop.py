"""The one training loop."""

import logging
import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from tqdm import tqdm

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
        """One epoch."""
        raise NotImplementedError

    def dev_score(self) -> float:
        """Higher is better."""
        raise NotImplementedError

    def pretrained(self) -> list[nn.Parameter]:
        return list(self.model.transformer.parameters())


@dataclass(frozen=True)
class TrainingFolders:
    """Where one training run keeps its checkpoints and its DVCLive curves."""

    checkpoints: Path
    curves: Path

    @classmethod
    def of(cls, root: Path, name: str) -> "TrainingFolders":
        return cls(root / "checkpoints" / name, root / "curves" / name)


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
    # This also gives every process the first one's weights and buffers.
    prepared, optimizer = accelerator.prepare(task, _optimizer(task, params))
    trained = {name: weight for name, weight in task.named_parameters() if weight.requires_grad}

    first, history = 0, []
    losses: list[dict[str, float]] = []
    last, best = f"last-{processes}", f"best-{processes}"  # Another number takes other steps.
    if state := checkpoints.load(last):
        task.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        first, history, losses = state["step"], state["history"], state["losses"]
        log.info("resuming from step %d of %d", first, len(steps))
    saved = time.monotonic()
    left = range(first, len(steps))
    bar = tqdm(left, initial=first, total=len(steps), mininterval=2, disable=rank > 0)
    for step in bar:
        epoch, batches = steps[step]
        # A seed for each step makes a resumed run the same as an unbroken one.
        torch.manual_seed(params.seed * 1_000_003 + step * processes + rank)
        task.train()
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * _schedule(step, len(steps), params.warmup)
        means = _backward(prepared, batches, accelerator)
        if not math.isfinite(means["loss"]):
            raise ConfigError(f"training diverged at step {step}. Lower the learning rate.")
        accelerator.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if rank > 0:
            continue

        losses.append(means)
        bar.set_postfix(epoch=epoch + 1, loss=f"{means['loss']:.3f}", refresh=False)
        if step + 1 == len(steps) or steps[step + 1][0] != epoch:
            task.eval()
            with torch.no_grad(), accelerator.autocast():
                score = float(task.dev_score())
            log.info("epoch %d: dev score %.2f", epoch + 1, score)
            if all(score >= past["dev/score"] for past in history):
                checkpoints.save(best, trained)
            history.append({**_means(losses), "dev/score": score})
            losses = []
            draw_curves(history, curves)
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            progress = {"step": step + 1, "history": history, "losses": losses}
            state = {"weights": trained, "optimizer": optimizer.state_dict(), **progress}
            checkpoints.save(last, state)
            saved = time.monotonic()
    leave(accelerator)
    task.load_state_dict(checkpoints.load(best) or {}, strict=False)
    task.cpu().eval()


def _steps(task: Task, params: TrainingParams, processes: int) -> list[tuple[int, Sequence[Any]]]:
    """The epoch and the batches of each step. An epoch's last step may have too few."""
    epochs = [task.batches(random.Random(f"{params.seed}/{n}")) for n in range(params.epochs)]
    return [
        (epoch, batches[first : first + processes])
        for epoch, batches in enumerate(epochs)
        for first in range(0, len(batches), processes)
    ][: params.max_steps]


def _backward(model: nn.Module, batches: Sequence[Any], team: Accelerator) -> dict[str, float]:
    """Leave in every process the mean gradient over `batches`, and return their mean losses."""
    # All must take part in the exchange, so one that has no batch repeats another's at no weight.
    share = 1 / len(batches) if team.process_index < len(batches) else 0
    named: dict[str, Tensor] = model(batches[team.process_index % len(batches)])
    team.backward(named["loss"] * (share * team.num_processes))
    shares = torch.stack([loss.detach().float() for loss in named.values()]) * share
    return dict(zip(named, team.reduce(shares, "sum").tolist(), strict=True))


def _freeze(transformer: Any, params: TrainingParams) -> None:
    if params.frozen_layers:
        layers = next(m for m in transformer.modules() if isinstance(m, nn.ModuleList))
        transformer.requires_grad_(False)
        layers[params.frozen_layers :].requires_grad_(True)
    if params.freeze_embeddings:
        transformer.get_input_embeddings().requires_grad_(False)


def _optimizer(task: Task, params: TrainingParams) -> torch.optim.Optimizer:
    pretrained = set(task.pretrained())
    groups = [
        {"params": [w for w in task.parameters() if (w in pretrained) == old], "peak": rate}
        for old, rate in ((True, params.learning_rate), (False, params.head_learning_rate))
    ]
    return torch.optim.AdamW(groups, weight_decay=params.weight_decay, fused=True)


def _schedule(step: int, steps: int, warmup: float) -> float:
    """Up in a straight line, then down to zero."""
    rise = warmup * steps
    return (step + 1) / rise if step + 1 < rise else min(1, (steps - step) / max(steps - rise, 1))


def _means(losses: list[dict[str, float]]) -> dict[str, float]:
    return {f"train/{name}": sum(row[name] for row in losses) / len(losses) for name in losses[0]}
