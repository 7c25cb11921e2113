"""A copy of the project to run real DVC in."""

import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from stages import dvc_command

ROOT = Path(__file__).parents[2]
FOLDERS = ["src", "stages", "flows", "labels", "examples", "model_repository"]
FILES = """dvc.yaml params.yaml comparisons.yaml .gitignore .dvcignore .dvc/config .dvc/.gitignore
data/.gitignore"""
# A run in this checkout leaves a bundle in model_repository.
_GENERATED = shutil.ignore_patterns("*.pyc", "*.onnx")


def shipped_params():
    return yaml.safe_load((ROOT / "params.yaml").read_text())


class Project:
    def __init__(self, root, params, git):
        self.root = root
        for folder in FOLDERS:
            shutil.copytree(ROOT / folder, root / folder, ignore=_GENERATED)
        for name in FILES.split():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, root / name)
        self.write("params.yaml", params)
        if git:
            self.run("git", "init")
            self.run("git", "config", "user.name", "test")
            self.run("git", "config", "user.email", "test@example.com")
            self.run("git", "add", ".")
            self.run("git", "commit", "-m", "Start")
        else:
            self.dvc("config", "--local", "core.no_scm", "true")

    def write(self, name, data):
        (self.root / name).write_text(yaml.safe_dump(data, sort_keys=False))

    def run(self, *command, succeeds=True, **variables):
        environment = dvc_command()[1] | variables
        done = subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True
        )
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done

    def python(self, *arguments, **options):
        return self.run(sys.executable, "-m", *arguments, **options)

    def dvc(self, *arguments, **options):
        return self.python("dvc", *arguments, **options)
