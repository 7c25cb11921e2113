"""Exit codes, signals and progress."""

import signal
import socket
import subprocess
import sys
import time

import pytest

from evcoref.cli import progress
from evcoref.corpora import SAMPLE
from tests.cli.running import command, evcoref


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("convert --format jsonl absent", 1, "absent: no such file or folder"),
        ("resolve a.txt", 2, "either --model"),
        ("resolve a.txt --model absent", 3, "no such model folder"),
        ("resolve a.txt --server CLOSED --retries 0", 4, "cannot reach"),
        ("convert --format webanno a.json", 5, 'pip install "evcoref[formats]"'),
        ("convert --format articles - --out a.txt/out", 6, "File exists"),
    ],
)
def test_each_kind_of_failure_has_its_code(tmp_path, monkeypatch, arguments, code, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Fire")
    (tmp_path / "a.json").write_text('{"%FEATURE_STRUCTURES": []}')
    monkeypatch.setitem(sys.modules, "cassis", None)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        arguments = arguments.replace("CLOSED", "{}:{}".format(*closed.getsockname()))
        assert message in evcoref(*arguments.split(), code=code).stderr


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_leaves_nothing_half_written(tmp_path, number, code):
    with subprocess.Popen(
        command("convert", "--format", "jsonl", "-", "--out", tmp_path / "out.jsonl"),
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background inherits "ignore".
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not any(tmp_path.glob(".*/*")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (code, b"")
    assert list(tmp_path.iterdir()) == []


def test_a_reader_that_has_seen_enough_ends_it_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command("convert", "--format", "markup", SAMPLE), **pipes) as process:
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize(
    ("terminal", "quiet_seconds", "shown"), [(True, 0, True), (True, 600, False), (False, 0, False)]
)
def test_progress_is_shown_only_on_a_terminal_and_in_a_long_run(
    capsys, monkeypatch, terminal, quiet_seconds, shown
):
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet_seconds)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    seen = ""

    def link(documents):
        nonlocal seen
        gathered = list(documents)
        while "Linking" not in (seen := seen + capsys.readouterr().err) and shown:
            time.sleep(0.01)
        yield from gathered

    assert list(progress.linked(link, iter("abc"), 3)) == ["a", "b", "c"]
    assert "0/3" in seen if shown else seen == ""
    assert capsys.readouterr().out == ""


def test_help_loads_no_model_library():
    code = "import sys, evcoref.cli; assert not {'numpy', 'pydantic', 'torch'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
