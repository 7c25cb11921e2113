"""A toy for `accelerate launch`: `python -m tests.training.team FOLDER [STEP_TO_DIE_AT]`."""

import json
import os
import signal
import sys
from pathlib import Path

import psutil
import torch
from accelerate import Accelerator
from torch import nn

from evcoref.config import TrainingParams
from evcoref.training import loop, processes
from evcoref.training.checkpoints import Checkpoints
from evcoref.training.descent import Task

PARAMS = TrainingParams(
    model="toy", epochs=3, batch_size=1, learning_rate=0.1, freeze_embeddings=False
)
BATCHES = 5


class Toy(Task):
    """Only batch 0 uses the `rare` head, and `begin` gives each process other weights."""

    def __init__(self, rank=0):
        super().__init__()
        torch.manual_seed(0)
        self.model = nn.ModuleDict({n: nn.Linear(2, 2) for n in ("transformer", "rare", "never")})
        self.register_buffer("shift", torch.zeros(2))
        self.rank = rank

    def begin(self):
        torch.manual_seed(self.rank)
        self.model.rare.reset_parameters()
        self.shift.normal_()

    def batches(self, rng):
        return rng.sample(range(BATCHES), BATCHES)

    def forward(self, batch):
        with torch.autocast("cpu", enabled=False):
            hidden = self.model.transformer(self.shift + batch)
            return {"loss": (self.model.rare(hidden) if batch == 0 else hidden).square().mean()}

    def dev_score(self):
        return 0

    def weights(self):
        return nn.utils.parameters_to_vector(self.parameters()).tolist()


class Watched(Toy):
    def __init__(self, folder, dies_at):
        super().__init__(int(os.environ["RANK"]))
        self.folder, self.dies_at, self.steps = folder, dies_at, 0

    def forward(self, batch):
        if self.steps == self.dies_at and self.rank == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        self.steps += 1
        both = psutil.Process(), psutil.Process().parent()
        hosts = [c.laddr.ip for p in both for c in p.net_connections() if c.status == "LISTEN"]
        note(self.folder / f"steps-{self.rank}", {"batch": batch, "listens": hosts})
        return super().forward(batch)


def note_threads(folder):
    names = [file.read_text().strip() for file in Path("/proc/self/task").glob("*/comm")]
    note(folder / f"threads-{os.environ['RANK']}", [name for name in names if "gloo" in name])


def noting_threads(end_training, folder):
    def noting(accelerator):
        note_threads(folder)
        end_training(accelerator)
        note_threads(folder)

    return noting


def note(file, value):
    with file.open("a") as lines:
        print(json.dumps(value), file=lines)


def fit(task, folder):
    loop.fit(task, PARAMS, Checkpoints(folder / "checkpoints", [PARAMS]), folder / "curves")
    return task


if __name__ == "__main__":
    assert processes.is_launched()
    loop.CHECKPOINT_SECONDS = -1
    folder, dies_at = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None
    Accelerator.end_training = noting_threads(Accelerator.end_training, folder)
    note(folder / "results", fit(Watched(folder, dies_at), folder).weights())
