import subprocess

import numpy as np
import pytest
import torch
from torch import nn

from evcoref.config import TrainingParams
from evcoref.errors import ConfigError
from evcoref.training import loop
from evcoref.training.checkpoints import Checkpoints
from evcoref.training.descent import Task


class Killed(BaseException):
    pass


class Toy(Task):
    def __init__(self, scores=(), dies_at=None):
        super().__init__()
        torch.manual_seed(0)
        self.model = nn.ModuleDict({"transformer": nn.Linear(3, 3), "head": nn.Linear(3, 1)})
        self.scores, self.dies_at = list(scores), dies_at
        self.steps, self.snapshots = 0, []

    def batches(self, rng):
        return [torch.tensor([rng.random() for _ in range(3)]) for _ in range(4)]

    def forward(self, batch):
        if self.steps == self.dies_at:
            raise Killed
        self.steps += 1
        hidden = nn.functional.dropout(self.model.transformer(batch), 0.3)
        return {"loss": (self.model.head(hidden).float() - batch.sum()).square().sum()}

    def dev_score(self):
        self.snapshots.append(self.weights())
        return self.scores.pop(0) if self.scores else 0

    def weights(self):
        return nn.utils.parameters_to_vector(self.parameters()).tolist()


def fit(task, folder, **changes):
    settings = {"epochs": 3, "batch_size": 1, "learning_rate": 0.1, "freeze_embeddings": False}
    params = TrainingParams(model="toy", **settings | changes)
    loop.fit(task, params, Checkpoints(folder / "checkpoints", [params]), folder / "curves")
    return task


@pytest.fixture
def killed(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    with pytest.raises(Killed):
        fit(Toy(dies_at=6), tmp_path / "killed")
    return tmp_path / "killed"


def test_a_killed_run_resumes_and_ends_exactly_like_an_unbroken_one(killed, tmp_path):
    resumed = fit(Toy(), killed)
    assert resumed.steps == 6
    assert resumed.weights() == fit(Toy(), tmp_path).weights()
    curve = "curves/plots/metrics/train/loss.tsv"
    assert (killed / curve).read_text() == (tmp_path / curve).read_text()


def test_other_parameters_do_not_take_up_the_checkpoint(killed):
    assert fit(Toy(), killed, learning_rate=0.2).steps == 12


def test_the_best_epoch_on_dev_is_kept(tmp_path):
    task = fit(Toy(scores=[1, 3, 2]), tmp_path)
    assert task.weights() == task.snapshots[1] != task.snapshots[2]
    curve = (tmp_path / "curves/plots/metrics/dev/score.tsv").read_text()
    assert [float(score) for score in curve.split()[3::2]] == [1, 3, 2]


def test_max_steps_ends_training_inside_an_epoch(tmp_path):
    task = fit(Toy(), tmp_path, max_steps=6)
    assert (task.steps, len(task.snapshots)) == (6, 2)


def test_checkpoints_leave_out_frozen_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    task = Toy()
    task.model.transformer.frozen = nn.Parameter(torch.randn(1_000_000), requires_grad=False)
    fit(task, tmp_path, epochs=1)
    files = [file for file in (tmp_path / "checkpoints").rglob("*") if file.is_file()]
    assert 0 < sum(file.stat().st_size for file in files) < 200_000


class Sloped(Toy):
    """The loss is the head's bias times `slopes[step]`, so Adam's steps can be worked out."""

    def __init__(self, slopes):
        super().__init__()
        self.slopes, self.biases = list(slopes), []

    def forward(self, batch):
        self.biases.append(self.model.head.bias.item())
        unused = 0 * self.model.head.weight.sum()
        return {"loss": self.model.head.bias.sum() * self.slopes.pop(0) + unused}

    def moves(self):
        return -np.diff([*self.biases, self.model.head.bias.item()])


def test_the_rate_rises_and_then_falls_in_straight_lines(tmp_path):
    task = fit(Sloped([1] * 8), tmp_path, epochs=2, warmup=0.25, head_learning_rate=0.6)
    assert task.moves() == pytest.approx([0, 0.3, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1], abs=1e-5)


def test_weights_decay_and_biases_do_not(tmp_path):
    before = Toy().model.head
    settings = {"max_steps": 1, "weight_decay": 0.5, "head_learning_rate": 1}
    after = fit(Sloped([0]), tmp_path, **settings).model.head
    torch.testing.assert_close(after.weight, before.weight / 2)
    assert after.bias == before.bias


@pytest.mark.parametrize(
    ("norm", "beta2", "gradient"), [(1, 0.999, 1), (None, 0.999, 10), (None, 0.5, 10)]
)
def test_clipping_and_beta2_are_as_set(norm, beta2, gradient, tmp_path):
    settings = {"max_steps": 2, "head_learning_rate": 1, "max_grad_norm": norm, "adam_beta2": beta2}
    task = fit(Sloped([1, 10]), tmp_path, **settings)
    # Adam's second step, after gradients of 1 and `gradient`, at half the rate.
    mean, square = (0.9 + gradient) / 1.9, (beta2 + gradient**2) / (beta2 + 1)
    assert task.moves()[1] == pytest.approx(mean / square**0.5 / 2, rel=1e-3)


def test_divergence_stops_training(tmp_path):
    with pytest.raises(ConfigError, match="Lower the learning rate"):
        fit(Toy(), tmp_path, learning_rate=1e30)


def test_training_leaves_the_users_git_repository_alone(tmp_path, monkeypatch):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    monkeypatch.chdir(tmp_path)
    fit(Toy(), tmp_path / "run")
    assert {path.name for path in tmp_path.iterdir()} == {".git", "run"}
