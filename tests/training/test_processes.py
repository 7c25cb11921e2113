"""Two real processes under `accelerate launch`, on the CPU."""

import json
import os
import subprocess
import sys

import pytest
import torch
import yaml

from evcoref.pipeline.ingest import ingest
from evcoref.pipeline.profiles import read_params
from evcoref.pipeline.workspace import Workspace
from evcoref.training.processes import launch
from tests.builders.params import shrunk
from tests.builders.project import ROOT, shipped_params
from tests.training import team


class BothBatches(team.Toy):
    """What two processes should add up to, in one."""

    def batches(self, rng):
        order = super().batches(rng)
        return [order[0:2], order[2:4], order[4:5]]

    def forward(self, batch):
        return {"loss": torch.stack([team.Toy.forward(self, n)["loss"] for n in batch]).mean()}


def notes(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


@pytest.fixture(scope="module")
def resumed(tmp_path_factory):
    """The first process is killed in step 5 of 9, and the same command is run again."""
    folder = tmp_path_factory.mktemp("team")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        patch.setenv("CUDA_VISIBLE_DEVICES", "")
        patch.setattr(torch.cuda, "device_count", lambda: 0)
        with pytest.raises(SystemExit):
            launch(2, ["-m", team.__name__, str(folder), "4"])
        for rank in (0, 1):
            (folder / f"steps-{rank}").unlink()
        launch(2, ["-m", team.__name__, str(folder)])
    return folder


def test_two_processes_end_like_one_that_takes_both_batches(resumed, tmp_path):
    alone = team.fit(BothBatches(), tmp_path)
    assert notes(resumed / "results")[0] == pytest.approx(alone.weights(), abs=1e-5)
    curves = [
        [float(n) for n in (f / "curves/plots/metrics/train/loss.tsv").read_text().split()[3::2]]
        for f in (resumed, tmp_path)
    ]
    assert len(curves[0]) == 3 and curves[0] == pytest.approx(curves[1], rel=1e-4)


def test_both_go_on_from_the_checkpoint_and_share_each_epoch(resumed):
    first, second = ([step["batch"] for step in notes(resumed / f"steps-{n}")] for n in (0, 1))
    assert len(first) == len(second) == 5
    assert sorted(first[-3:] + second[-3:-1]) == [0, 1, 2, 3, 4]


def test_only_one_process_goes_on_to_write_the_outputs(resumed):
    assert len(notes(resumed / "results")) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("rank", [0, 1])
def test_gloos_threads_end_with_training_and_not_in_a_destructor_that_holds_the_gil(resumed, rank):
    before, after = notes(resumed / f"threads-{rank}")
    assert before and not after


def test_no_port_is_open_to_the_network(resumed):
    steps = notes(resumed / "steps-0") + notes(resumed / "steps-1")
    assert {host for step in steps for host in step["listens"]} <= {"127.0.0.1", "::1"}


def test_the_processes_end_when_the_one_that_launched_them_is_killed(tmp_path):
    (tmp_path / "wait.py").write_text("import time\nprint('started', flush=True)\ntime.sleep(3000)")
    script = "from evcoref.training.processes import launch; launch(2, ['wait.py'])"
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE
    ) as parent:
        assert b"started" in parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=300)  # The pipe closes with its last writer.


def test_training_runs_on_the_cpu_where_accelerate_would_choose_mps():
    script = """import accelerate.state
from evcoref.training.processes import join
accelerate.state.get_torch_accelerator_backend = lambda: ("mps", 1)
print(join().device)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "cpu\n"


def test_the_encoders_stage_trains_on_two_processes(tmp_path, tiny_model):
    profile = shrunk(shipped_params()["sample"], tiny_model("bert"), tiny_model("bert"))
    params = {"profile": "sample", "corpus": "data", "sample": profile}
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(params))
    (tmp_path / "data").mkdir()
    work = Workspace(tmp_path / "artifacts", None)
    ingest(read_params(tmp_path / "params.yaml"), work)
    done = subprocess.run(
        [sys.executable, "-m", "stages.train_encoder", "--processes", "2"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": f"{os.environ['PYTHONPATH']}{os.pathsep}{ROOT}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("training on 2 processes") == done.stderr.count("epoch 1: dev") == 1
    assert list(work.encoder.glob("*.safetensors"))
    assert not list(work.root.glob("checkpoints/*"))
