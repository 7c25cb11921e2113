"""What a killed process leaves on disk, and what is said when a disk is full."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from evcoref.corpora import SAMPLE
from evcoref.registry.folder import Folder
from tests.cli.running import command, evcoref

WRITE_HALF = """
import sys
from pathlib import Path
from evcoref.files import replacing
from evcoref.scratch import temporary_folder

with replacing(Path(sys.argv[1])) as path, temporary_folder() as folder:
    for file in (path, folder / "article"):
        file.write_text("A bomb exploded.")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def writer(tmp_path):
    """`with writer(target)` is a process that has begun to write there, and in TMPDIR."""
    (tmp_path / "tmp").mkdir()

    @contextmanager
    def start(target):
        with subprocess.Popen(
            [sys.executable, "-c", WRITE_HALF, target],
            env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as process:
            assert process.stdout.readline()
            yield process

    return start


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_the_next_run_removes_what_a_killed_one_left(writer, tmp_path):
    with writer(tmp_path / "first.jsonl") as killed:
        killed.kill()
    partial = list(tmp_path.rglob("*.partial"))
    assert [folder.stat().st_mode & 0o777 for folder in partial] == [0o700, 0o700]
    with writer(tmp_path / "second.jsonl"):
        pass
    assert names(tmp_path) == ["second.jsonl", "tmp"]


def test_the_files_of_a_running_process_and_of_the_user_stay(writer, tmp_path):
    theirs = [".evcoref-notes.lock", ".evcoref-notes.partial", ".mine.partial"]
    for name in theirs:
        (tmp_path / name).touch()
    with writer(tmp_path / "slow.jsonl") as slow, writer(tmp_path / "quick.jsonl"):
        assert len(list(tmp_path.rglob("*.partial/*"))) == 4
    assert slow.returncode == 0
    assert names(tmp_path) == [*theirs, "quick.jsonl", "slow.jsonl", "tmp"]


def test_any_write_to_a_registry_removes_a_killed_upload(writer, tmp_path):
    with writer(tmp_path / "registry/files/abc") as killed:
        killed.kill()
    Folder(tmp_path / "registry").swap("live.json", None, b"{}")
    assert names(tmp_path / "registry") == [".lock", "files", "live.json"]


def test_a_full_device_is_named():
    done = evcoref("convert", "--format", "markup", SAMPLE, "--out", "/dev/full", code=6)
    assert "/dev/full: No space left on device. Make room" in done.stderr


@pytest.mark.parametrize(("out", "full"), [("out.jsonl", "out.jsonl"), ("out.conll", "tmp")])
def test_the_place_that_has_no_room_is_named(tmp_path, out, full):
    """A limit on the size of files stands in for a full disk. CoNLL waits in TMPDIR first."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    (tmp_path / "tmp").mkdir()
    done = subprocess.run(
        command("convert", "--format", "markup", SAMPLE, "--out", tmp_path / out),
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp"), "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=limit,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 6
    assert f"{tmp_path / full}: File too large. Make room" in done.stderr
    assert names(tmp_path) == ["tmp"]
