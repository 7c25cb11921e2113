"""evcoref installed as users install it, outside the checkout."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.builders.project import ROOT


class Environment:
    def __init__(self, root, *options):
        subprocess.run([sys.executable, "-m", "venv", *options, root], check=True)
        self.root, self.programs = root, root / "bin"
        [self.packages] = root.glob("lib/*/site-packages")

    def run(self, program, *arguments, code=0):
        done = subprocess.run(
            [self.programs / program, *map(str, arguments)],
            cwd=self.root,
            env={key: value for key, value in os.environ.items() if key != "PYTHONPATH"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def install(self, requirement):
        """With no pins, as the manual has it, so pip takes the newest that the bounds allow."""
        pip("--python", self.programs / "python", "install", "--no-compile", requirement)


def pip(*arguments):
    unpinned = {k: v for k, v in os.environ.items() if k not in ("PIP_CONSTRAINT", "PYTHONPATH")}
    command = [sys.executable, "-m", "pip", "--quiet", *map(str, arguments)]
    subprocess.run(command, env=unpinned, check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository, so that changes count before they are committed."""
    root = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "src", root / "src")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, root)
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Start"]):
        subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True)
    return root


@pytest.fixture(scope="module")
def base(repository, tmp_path_factory):
    """From the wheel, with no extra, and nothing but what pip then fetches."""
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, repository)
    environment = Environment(tmp_path_factory.mktemp("base"))
    environment.install(*folder.glob("*.whl"))
    return environment


@pytest.fixture(scope="module")
def client(repository, tmp_path_factory):
    """From a git URL, with the `serve` extra, and nothing but what pip then fetches."""
    environment = Environment(tmp_path_factory.mktemp("client"), "--without-pip")
    environment.install(f"evcoref[serve] @ git+file://localhost{repository}")
    return environment


@pytest.fixture(scope="module")
def training(repository, tmp_path_factory):
    """From a git URL, with the `train` extra.

    That extra's libraries are gigabytes, so they are linked from this environment. No others are,
    so an undeclared dependency fails.
    """
    environment = Environment(tmp_path_factory.mktemp("training"), "--without-pip")
    for name in {name for name, _ in required("evcoref", "train", set())} - {"evcoref"}:
        library = distribution(name)
        for top in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            if not (link := environment.packages / top).exists():
                link.symlink_to(Path(library.locate_file(top)))
    environment.install(f"evcoref[train] @ git+file://localhost{repository}")
    return environment


def required(name, extra, found):
    """The (distribution, extra) pairs that `name[extra]` pulls in."""
    if (name, extra) not in found:
        found.add((name, extra))
        for requirement in map(Requirement, distribution(name).requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
                for wanted in requirement.extras or [""]:
                    required(requirement.name, wanted, found)
    return found
