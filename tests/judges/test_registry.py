import shutil
import subprocess
import sys

import pytest

from evcoref import Resolver
from evcoref.config import Params
from evcoref.errors import ConfigError
from evcoref.judges.registry import JUDGES, JudgeKind, model_class
from evcoref.pipeline.train import train
from evcoref.pipeline.workspace import Workspace
from tests.builders.documents import marked
from tests.builders.params import tiny_sections


def test_a_new_judge_is_one_folder_and_one_line(trained, tiny_model, tmp_path, monkeypatch):
    monkeypatch.setitem(JUDGES, "toy", JudgeKind("tests.judges.toy", "ToyBuilder", "ToyJudge"))
    profile = tiny_sections(tiny_model("roberta"), tiny_model("roberta"))
    profile["judge"] |= {
        "prompt": {"kind": "toy"},
        "max_steps": 60,
        "batch_size": 32,
        "epochs": 9,
        "head_learning_rate": 0.1,
    }
    profile["undersample"] = {"strategy": "random"}
    profile["evaluate"] = {
        "judged": "all",
        "threshold": 0.6,
        "scopes": ["document"],
        "triggers": ["gold"],
        "precision": "fp32",
    }
    # From a finished run, whose encoder is kept.
    work = Workspace(shutil.copytree(trained.root, tmp_path / "work"), None)
    train(Params.model_validate(profile), work)

    document = marked("The <fire> spread. Police <arrested> a man. The <fire> is out.")
    [resolved] = Resolver.load(work.model).resolve(document)
    fire, arrest, same_fire = (mention.cluster for mention in resolved.mentions)
    assert fire == same_fire != arrest


def test_an_unknown_judge_stops_the_run_before_anything_is_trained(tmp_path):
    work = Workspace(tmp_path, None)
    with pytest.raises(ConfigError, match=r"unknown judge 'corefpromt'\. Choose from: corefprompt"):
        train(Params(judge={"prompt": {"kind": "corefpromt"}}), work)
    assert not work.encoder.exists()


def test_an_unknown_judge_has_no_model():
    with pytest.raises(ConfigError, match="unknown judge"):
        model_class("corefpromt")


def test_the_inputs_of_every_judge_are_built_without_pytorch():
    program = (
        "import importlib, sys\n"
        "from evcoref.judges.registry import JUDGES\n"
        "for judge in JUDGES.values(): importlib.import_module(judge.package + '.input')\n"
        "assert not {'torch', 'transformers'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
