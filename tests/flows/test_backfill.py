"""The backfill flow, on a real Prefect server and real Dask workers."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

from evcoref.corpora import SAMPLE, read_corpus
from tests.builders.mixed_articles import GOOD, MIXED
from tests.builders.prefect import prefect_server
from tests.builders.project import ROOT
from tests.cli.running import evcoref

DOCUMENTS = 24


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with prefect_server(tmp_path_factory.mktemp("prefect")) as variables:
        yield os.environ | variables


@pytest.fixture
def corpus(tmp_path):
    """Raw and annotated documents in turn, with a field of the user's own."""
    documents = list(read_corpus("markup", [SAMPLE]))[:DOCUMENTS]
    lines = [
        (d if n % 2 else d.replace(mentions=None, desk={"page": n})).to_json() + "\n"
        for n, d in enumerate(documents)
    ]
    (tmp_path / "news.jsonl").write_text("".join(lines), encoding="utf-8")
    return tmp_path / "news.jsonl"


@contextmanager
def started(server, log, *command):
    with log.open("w") as stream:
        process = psutil.Popen(
            [sys.executable, "-m", *map(str, command)],
            cwd=ROOT,
            env=server,
            stdout=stream,
            stderr=subprocess.STDOUT,
        )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                member.kill()
        process.wait()


def until(found, process, log):
    while not (result := found()):
        assert process.poll() is None, log.read_text()
        time.sleep(0.01)
    return result


def stop_a_writing_worker(folder):
    """A worker that is stopped half way through a result, if there is one now."""
    for staging in folder.glob(".*.backfill/*/.*.partial"):
        worker = psutil.Process(int(staging.name.split(".")[-2]))
        worker.suspend()
        while worker.status() != psutil.STATUS_STOPPED:
            time.sleep(0.001)
        if any(staging.glob("*.out")):
            return worker
        worker.resume()
    return None


def results(folder):
    return list(folder.glob(".*.backfill/*/*.out"))


def resolved(corpus, bundle, scope):
    out = corpus.with_name("expected.jsonl")
    evcoref("resolve", corpus, "--model", bundle, "--scope", scope, "--out", out)
    return out.read_bytes()


def last_run(server):
    with httpx.Client(base_url=server["PREFECT_API_URL"], trust_env=False) as api:
        token = api.get("/csrf-token", params={"client": "test"}).json()["token"]
        headers = {"Prefect-Csrf-Token": token, "Prefect-Csrf-Client": "test"}
        query = {"sort": "START_TIME_DESC"}
        return api.post("/flow_runs/filter", json=query, headers=headers).json()[0]


def test_a_killed_worker_of_two_loses_and_duplicates_no_document(server, corpus, bundle, tmp_path):
    out, log = tmp_path / "out.jsonl", tmp_path / "log"
    options = ["--model", bundle, "--out", out, "--workers", 2, "--shard-size", 3]
    with started(server, log, "flows.backfill", corpus, *options) as flow:
        worker = until(lambda: stop_a_writing_worker(tmp_path), flow, log)
        family = flow.children(recursive=True)
        assert worker in family
        sockets = [c for member in [flow, *family] for c in member.net_connections()]
        assert {c.laddr.ip for c in sockets if c.status == "LISTEN"} == {"127.0.0.1"}
        worker.send_signal(signal.SIGKILL)
        assert flow.wait() == 0, log.read_text()

    ids = [[json.loads(line)["id"] for line in f.read_bytes().splitlines()] for f in (out, corpus)]
    assert ids[0] == ids[1] and len(ids[0]) == DOCUMENTS
    assert out.read_bytes() == resolved(corpus, bundle, "document")
    assert last_run(server)["state_type"] == "COMPLETED"
    assert not list(tmp_path.glob(".*"))


def test_a_killed_flow_goes_on_with_another_cluster(server, corpus, bundle, tmp_path):
    out, log, work = tmp_path / "out.jsonl", tmp_path / "log", tmp_path / "shared"
    command = ["flows.backfill", corpus, "--model", bundle, "--out", out, "--work", work]
    command += ["--scope", "collection", "--shard-size", 3]
    with started(server, log, *command, "--workers", 1) as flow:
        worker = until(lambda: results(work) and stop_a_writing_worker(work), flow, log)
        done = len(results(work))
        flow.kill()
        worker.kill()
    assert not out.exists()

    place = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    place += ["--scheduler-file", address := tmp_path / "scheduler.json"]
    dask_log = tmp_path / "scheduler.log"
    with started(server, dask_log, "dask", "scheduler", *place, "--port", 0) as scheduler:
        until(lambda: address.exists() and address.read_text().endswith("}"), scheduler, dask_log)
        command += ["--scheduler", json.loads(address.read_text())["address"]]
        with (
            started(server, tmp_path / "worker.log", "dask", "worker", *place, "--no-nanny"),
            started(server, log, *command) as flow,
        ):
            assert flow.wait() == 0, log.read_text()
    assert f"{8 - done} of 8 shards to do" in log.read_text()
    assert out.read_bytes() == resolved(corpus, bundle, "collection")


def test_bad_articles_are_named_and_the_others_written(server, corpus, bundle, tmp_path):
    with corpus.open("a") as lines:
        lines.write(GOOD)
    expected = resolved(corpus, bundle, "document")
    corpus.write_bytes(corpus.read_bytes().removesuffix(GOOD.encode()) + MIXED.encode())
    out, log = tmp_path / "out.jsonl", tmp_path / "log"
    options = ["--model", bundle, "--out", out, "--workers", 1]
    with started(server, log, "flows.backfill", corpus, *options) as flow:
        assert flow.wait() == 1
    said = log.read_text()
    assert said.count("Set aside: ") == 5 and "Traceback" not in said
    assert f"{corpus}:{DOCUMENTS + 3}: not valid JSON" in said and "'italian' reads as it" in said
    assert out.read_bytes() == expected and not results(tmp_path)
    assert last_run(server)["state_type"] == "FAILED"
