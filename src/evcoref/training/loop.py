"""Training a model to its best epoch, with dev scores, checkpoints and curves."""

import logging
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate import Accelerator
from torch import nn
from tqdm import tqdm

from evcoref.config import TrainingParams
from evcoref.training.checkpoints import Checkpoints
from evcoref.training.curves import draw_curves
from evcoref.training.descent import Descent, Task
from evcoref.training.processes import join, leave

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class TrainingFolders:
    """Where one training run keeps its checkpoints and its DVCLive curves."""

    checkpoints: Path
    curves: Path

    @classmethod
    def of(cls, root: Path, name: str) -> "TrainingFolders":
        return cls(root / "checkpoints" / name, root / "curves" / name)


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
    if (processes := accelerator.num_processes) > 1 and accelerator.is_main_process:
        log.info("training on %d processes, with as many batches a step", processes)
    task.to(accelerator.device)
    _freeze(task.model.transformer, params)
    task.eval()
    with accelerator.autocast():
        task.begin()
    _run_epochs(task, params, accelerator, checkpoints, curves)
    leave(accelerator)
    checkpoints.load_best(task, accelerator)
    task.cpu().eval()


def _run_epochs(
    task: Task,
    params: TrainingParams,
    accelerator: Accelerator,
    checkpoints: Checkpoints,
    curves: Path,
) -> None:
    descent, progress = Descent(task, params, accelerator), _Progress()
    accelerator.register_for_checkpointing(progress)
    if checkpoints.load_last(accelerator):
        log.info("resuming from step %d of %d", progress.steps_done, len(descent))
    last_saved, first = time.monotonic(), progress.steps_done
    is_first = accelerator.is_main_process
    steps = descent.run(first)
    bar = tqdm(steps, initial=first, total=len(descent), mininterval=2, disable=not is_first)
    for epoch, ends_epoch, losses in bar:
        if not is_first:  # The first process alone scores and saves.
            continue
        progress.steps_done += 1
        progress.losses.append(losses)
        bar.set_postfix(epoch=epoch + 1, loss=f"{losses['loss']:.3f}", refresh=False)
        if ends_epoch:
            score = _dev_score(task, accelerator)
            log.info("epoch %d: dev score %.2f", epoch + 1, score)
            if progress.end_epoch(score):
                checkpoints.save_best(task, accelerator)
            draw_curves(progress.epochs, curves)
        if time.monotonic() - last_saved > CHECKPOINT_SECONDS:
            checkpoints.save_last(accelerator)
            last_saved = time.monotonic()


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
