"""Versions come and go on one server, which starts empty."""

import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from threading import Event
from time import sleep

import numpy as np
import pytest
import tritonclient.grpc as grpc
from tritonclient.utils import InferenceServerException

from evcoref import Client, Document, Resolver
from evcoref.errors import BundleError, ConfigError, ServerError
from evcoref.runtime.bundle.manifest import read_manifest, write_manifest
from evcoref.serving.keys import UNSENDABLE_KEY
from evcoref.serving.repository import write_repository
from evcoref.serving.rollout import Rollout
from evcoref.serving.server import serve

SPANS = [{"id": "m1", "start": 7, "end": 15}, {"id": "m2", "start": 30, "end": 35}]
ARTICLE = {"id": "a", "text": "A bomb exploded in Kabul. The blast killed two.", "mentions": SPANS}
MANY = [Document(**{**ARTICLE, "id": str(n)}) for n in range(70)]

# Dies outright when the rollout reaches the named function.
KILLED = """
import os, pkgutil, sys, threading
from pathlib import Path
from evcoref.serving.rollout import Rollout

address, repository, bundle, owner, name, delay = sys.argv[1:]
real = getattr(pkgutil.resolve_name(owner), name)
def die(*arguments):
    if not float(delay):
        os.kill(os.getpid(), 9)
    threading.Timer(float(delay), os.kill, [os.getpid(), 9]).start()
    real(*arguments)
    threading.Event().wait()
setattr(pkgutil.resolve_name(owner), name, die)
rollout = Rollout(address, Path(repository))
rollout.stage(Path(bundle), 3)
rollout.activate(3)
rollout.activate(1)
rollout.discard(3)
"""


@pytest.fixture(scope="module")
def bundles(bundle, tmp_path_factory):
    """Version 1 links nothing. Version 2 links all, and has one graph less."""
    made = {}
    for version, threshold in {1: 1.0, 2: 0.0}.items():
        made[version] = shutil.copytree(bundle, tmp_path_factory.mktemp("bundle") / "model")
        manifest = read_manifest(bundle)
        for scope, linking in manifest.linking.items():
            manifest.linking[scope] = linking.model_copy(update={"threshold": threshold})
        if version == 2:
            del manifest.graphs["judge"]
            shutil.rmtree(made[2] / "judge")
        write_manifest(made[version], manifest)
    return made


@pytest.fixture(scope="module")
def expected(bundles):
    results = {version: Resolver.load(made).resolve(MANY) for version, made in bundles.items()}
    assert results[1] != results[2]
    return results


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("rollout") / "mijn modellen é"


@pytest.fixture(scope="module")
def command(start, folder):
    with start("--repository", folder) as running:
        with Client(running.address) as client, pytest.raises(ServerError, match="roll one out"):
            client.resolve(ARTICLE)
        assert Rollout(running.address, folder).live() is None
        yield running


@pytest.fixture
def rollout(command, folder, bundles):
    """Version 1 is live, and 2 staged."""
    steps = Rollout(command.address, folder)
    for version, made in bundles.items():
        steps.stage(made, version)
    steps.activate(1)
    return steps


@pytest.fixture
def client(command):
    with Client(command.address, retries=0) as connected:
        yield connected


def test_a_staged_version_answers_only_those_who_ask_for_it(rollout, client, expected):
    with rollout.client(2) as pinned:
        staged, live = pinned.answer(MANY), client.answer(MANY)
    assert (staged.version, staged.documents) == (2, expected[2])
    assert (live.version, live.documents) == (rollout.live(), expected[1])


def test_traffic_moves_up_and_down_with_no_failed_or_mixed_answer(rollout, client, expected):
    stop, seen = Event(), []

    def call(size):
        while not stop.is_set():
            answer = client.answer(MANY[:size])
            assert answer.documents == expected[answer.version][:size]
            seen.append(answer.version)

    with ThreadPoolExecutor(4) as pool:
        callers = [pool.submit(call, size) for size in (1, 1, 2, 40)]
        try:
            for version in (2, 1, 2, 1, 2):
                rollout.activate(version)
                assert client.answer([]).version == version
                while seen[-1:] != [version] and not any(caller.done() for caller in callers):
                    sleep(0.02)
            rollout.discard(1)
        finally:
            stop.set()
    assert [caller.exception() for caller in callers] == [None] * 4


def test_a_stream_stays_with_its_first_version_or_says_that_it_cannot(rollout, client, expected):
    kept, lost = client.stream(MANY, "document"), client.stream(MANY, "document")
    first = [next(kept), next(lost)]
    rollout.activate(2)
    assert [first[0], *kept] == expected[1]
    rollout.discard(1)
    assert list(islice(lost, 31)) == expected[1][1:32]
    with pytest.raises(ServerError, match="changed to another model partway"):
        next(lost)


def test_long_work_is_dropped_when_its_client_gives_up(rollout, articles):
    with Client(rollout.address, 2) as hasty, pytest.raises(ServerError, match="no answer in"):
        hasty.resolve([articles[0].text] * 5_000, "collection")  # A minute's work.
    with Client(rollout.address, 20) as patient:
        assert patient.resolve([]) == []


def test_a_long_request_through_the_ensemble_is_answered_though_its_version_is_discarded(
    rollout, command, articles
):
    texts = [f"{articles[0].text} Day {n}." for n in range(150)]
    tensor = grpc.InferInput("REQUEST", [1, 1], "BYTES")
    tensor.set_data_from_numpy(np.array([[json.dumps({"documents": texts}).encode()]], object))
    (stub,) = command.processes("evcoref_v1")
    with grpc.InferenceServerClient(command.address) as plain, ThreadPoolExecutor() as pool:
        idle = stub.cpu_times().user
        call = pool.submit(plain.infer, "evcoref", [tensor])
        while stub.cpu_times().user < idle + 0.1 and not call.done():
            sleep(0.01)
        rollout.activate(2)
        rollout.discard(1)
        answer = json.loads(call.result().as_numpy("RESPONSE")[0, 0])
    assert [document["text"] for document in answer["documents"]] == texts


def test_repeating_a_step_starts_no_process(rollout, command, bundles):
    before = command.processes("")
    for version, made in bundles.items():
        rollout.stage(made, version)
    for version in (2, 2, 1):
        rollout.activate(version)
    rollout.discard(9)
    assert command.processes("") == before


def test_a_bundle_that_fails_leaves_nothing_and_the_server_ready(
    rollout, client, command, folder, broken_bundle
):
    with pytest.raises(ServerError, match=r"could not load evcoref_v3.*INVALID_PROTOBUF"):
        rollout.stage(broken_bundle, 3)
    (broken_bundle / "encoder/spec.json").write_text("{}")
    with pytest.raises(BundleError, match="altered"):
        rollout.stage(broken_bundle, 3)
    assert not list(folder.glob("*v3*"))
    assert client.answer(ARTICLE).version == 1
    with grpc.InferenceServerClient(command.address) as plain:
        assert plain.is_server_ready()


def test_steps_that_would_harm_the_live_version_are_refused(rollout, command, bundles, tmp_path):
    for step, cause in [
        (lambda: rollout.discard(1), "version 1 is live"),
        (lambda: rollout.stage(bundles[2], 1), "live as another bundle"),
        (lambda: rollout.activate(9), "Stage it first"),
        (lambda: Rollout(command.address, tmp_path).discard(2), "Give the folder that it has"),
        (lambda: Rollout(command.address, rollout.repository, "x" * 16).activate(2), "refused the"),
    ]:
        with pytest.raises(ServerError, match=cause):
            step()
    with pytest.raises(ConfigError, match="server's own repository"):
        write_repository(bundles[2], rollout.repository)
    assert rollout.live() == 1


def test_only_the_servers_user_can_load_models_and_ps_shows_no_key(command, folder):
    assert (folder / ".control").is_socket()
    assert (folder / ".control").stat().st_mode & 0o077 == 0
    listening = [c.laddr.port for c in command.triton.net_connections() if c.status == "LISTEN"]
    assert listening == [int(command.address.split(":")[1])]
    shown = {word.partition(":key=")[2] for word in command.triton.cmdline() if ":key=" in word}
    assert shown == {UNSENDABLE_KEY}
    with grpc.InferenceServerClient(command.address) as plain:
        with pytest.raises(InferenceServerException, match="restricted"):
            plain.unload_model("evcoref")
        with pytest.raises(InferenceServerException, match="RESOURCE_EXHAUSTED"):
            plain.unload_model("evcoref", {"triton-grpc-protocol-key": UNSENDABLE_KEY})


def test_a_second_server_cannot_take_over_the_repository(rollout, folder):
    with pytest.raises(ConfigError, match="another server is reading"), serve(repository=folder):
        pass
    rollout.activate(2)


@pytest.mark.parametrize(
    "moment",
    [
        ("shutil", "copyfile", "0"),
        ("evcoref.serving.control:Control", "load", "0.3"),
        ("evcoref.serving.repository", "write_live", "0.1"),
        ("evcoref.serving.repository", "scratch_folder", "0"),
    ],
    ids=["copying", "loading", "activating", "deleting"],
)
def test_a_killed_rollout_leaves_the_live_version_and_can_be_repeated(
    rollout, client, folder, bundles, expected, moment
):
    arguments = [rollout.address, folder, bundles[2], *moment]
    killed = subprocess.run([sys.executable, "-c", KILLED, *arguments])
    assert killed.returncode == -signal.SIGKILL
    assert client.resolve(MANY[:1]) == expected[1][:1]

    rollout.stage(bundles[2], 3)
    assert "versions: 1 " in (folder / "evcoref/config.pbtxt").read_text()
    rollout.activate(3)
    assert client.resolve(MANY[:1]) == expected[2][:1]
    rollout.activate(1)
    rollout.discard(3)
    assert not [*folder.glob("*v3*"), *folder.rglob("*.partial")]


def test_a_staged_version_that_died_is_loaded_again_before_it_gets_traffic(
    rollout, client, command
):
    live = command.processes("evcoref_v1")
    command.processes("evcoref_v2")[0].kill()
    rollout.activate(2)
    assert client.answer(ARTICLE).version == 2
    assert command.processes("evcoref_v1") == live


def test_a_new_server_starts_with_the_version_last_activated(rollout, folder, bundles, tmp_path):
    copy = tmp_path / "moved"
    subprocess.run(["cp", "-a", folder, copy], check=True)  # With a socket that nobody answers.
    with serve(bundles[2], repository=copy, instances=2) as server:
        assert Rollout(server.address, copy).live() == 1
        with grpc.InferenceServerClient(server.address) as plain:
            assert plain.get_model_config("evcoref_v1").config.instance_group[0].count == 2
