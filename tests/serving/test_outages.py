"""Restarts, crashes and long requests on a real server, while other clients call it."""

import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event
from time import sleep

import numpy as np
import pytest
import tritonclient.grpc as grpc

from evcoref import Client
from evcoref.errors import ServerError
from evcoref.registry.registry import Registry
from evcoref.registry.store import open_store
from evcoref.runtime.bundle.manifest import read_manifest, write_manifest
from evcoref.serving.rollout import Rollout
from tests.cli.running import evcoref

TEXT = "A bomb exploded in Kabul. The blast killed two."

# Runs the command, and dies outright when the named method has returned.
KILLED = """
import os, pkgutil, sys
from evcoref.cli import main

owner, name = pkgutil.resolve_name(sys.argv[1]), sys.argv[2]
real = getattr(owner, name)
def fatal(*arguments):
    real(*arguments)
    os.kill(os.getpid(), 9)
setattr(owner, name, fatal)
main(sys.argv[3:])
"""


@pytest.fixture(scope="module")
def collection(articles):
    """Minutes of work."""
    return [articles[0].text] * 10_000


@contextmanager
def clients(address, count):
    """They call throughout, and no call may fail. Yields a function that waits for more answers."""
    done, answers = Event(), [0] * count

    def call(number):
        with Client(address) as client:
            while not done.wait(0.02):
                assert client.resolve(TEXT)[0].text == TEXT
                answers[number] += 1

    def wait_for_answers():
        for number, before in enumerate(list(answers)):
            while answers[number] < before + 2 and not callers[number].done():
                sleep(0.02)

    with ThreadPoolExecutor(count) as pool:
        callers = [pool.submit(call, number) for number in range(count)]
        try:
            wait_for_answers()
            yield wait_for_answers
        finally:
            done.set()
    assert [caller.exception() for caller in callers] == [None] * count


def cpu_seconds(processes):
    return sum(process.cpu_times().user for process in processes)


def wait_until_busy(processes):
    idle = cpu_seconds(processes)
    while cpu_seconds(processes) < idle + 0.5:
        sleep(0.05)


def assert_work_stops(stubs):
    """Long before its end, which is minutes away."""
    abandoned, before = cpu_seconds(stubs), 0
    while (now := cpu_seconds(stubs)) > before:
        assert now < abandoned + 10
        before = now
        sleep(1)


@contextmanager
def abandoned_by_a_plain_client(address, collection, stubs):
    """The server works on `collection` throughout the block. Then its client hangs up."""
    row = json.dumps({"documents": collection, "scope": "collection"}).encode()
    tensor = grpc.InferInput("REQUEST", [1, 1], "BYTES")
    tensor.set_data_from_numpy(np.array([[row]], dtype=object))
    outcomes = []
    with grpc.InferenceServerClient(address) as plain:
        plain.async_infer("evcoref", [tensor], lambda result, error: outcomes.append(error))
        wait_until_busy(stubs)
        yield
        assert outcomes == []


def test_by_default_small_requests_pass_a_collection_and_an_abandoned_one_stops(
    start, bundle, collection
):
    with start("--model", bundle) as command, Client(command.address, 60, retries=0) as client:
        stubs = command.processes("stub")
        alone = client.resolve(TEXT)
        with abandoned_by_a_plain_client(command.address, collection, stubs):
            assert [client.resolve(TEXT) for _ in range(10)] == [alone] * 10
        assert_work_stops(stubs)
        assert len(client.resolve(collection[:100], "collection")) == 100


def test_a_restart_under_four_clients_fails_no_call(start, bundle):
    with ExitStack() as servers:
        first = servers.enter_context(start("--model", bundle))
        port = first.address.split(":")[1]
        with clients(first.address, 4) as wait_for_answers:
            first.process.terminate()
            assert first.process.wait() == 0
            servers.enter_context(start("--model", bundle, "--grpc-port", port))
            wait_for_answers()


def test_a_request_that_kills_the_model_is_not_run_again_and_others_only_wait(
    start, bundle, collection
):
    with (
        start("--model", bundle) as command,
        Client(command.address, 120) as client,
        ThreadPoolExecutor() as pool,
    ):
        (stub,) = command.processes("stub")
        fatal = pool.submit(client.resolve, collection, "collection")
        wait_until_busy([stub])
        others = [pool.submit(client.resolve, TEXT) for _ in range(3)]
        sleep(0.2)
        stub.kill()  # As the kernel does when memory runs out.
        with pytest.raises(ServerError, match="died while it worked on this request") as caught:
            fatal.result()
        assert "TLS" not in str(caught.value)
        assert [other.result()[0].text for other in others] == [TEXT] * 3


@pytest.fixture(scope="module")
def site(start, bundle, tmp_path_factory):
    """A server with two instances, and a registry that has promoted versions 1, 2 and 3 on it."""
    folder = tmp_path_factory.mktemp("site")
    registry = Registry(open_store(folder / "registry"), create=True)
    own = shutil.copytree(bundle, folder / "bundle")
    with start("--repository", folder / "models", "--instances", "2") as command:
        command.registry, command.rollout = registry, Rollout(command.address, folder / "models")
        command.options = [
            *("--registry", folder / "registry"),
            *("--server", command.address),
            *("--repository", folder / "models"),
        ]
        for number in (1, 2, 3):
            write_manifest(own, read_manifest(own).model_copy(update={"params": {"n": number}}))
            pointer = registry.pointer()
            registry.move(pointer, pointer.promoted(registry.publish(own).number))
        evcoref("registry", "promote", 3, *command.options)
        yield command


def test_after_a_promotion_a_small_request_passes_a_collection_on_the_second_instance(
    site, collection
):
    stubs = site.processes("evcoref_v3")
    assert len(stubs) == 2
    with ThreadPoolExecutor() as pool, Client(site.address, 60, retries=0) as other:
        with Client(site.address) as client:
            large = pool.submit(client.resolve, collection, "collection")
            wait_until_busy(stubs)
            assert [other.resolve(TEXT)[0].text for _ in range(10)] == [TEXT] * 10
            assert not large.done()
        assert isinstance(large.exception(), ServerError)
    assert_work_stops(stubs)


def test_a_collection_of_a_few_articles_avoids_the_ensemble_that_cannot_drop_it(site, collection):
    def answered_by_ensemble():
        with grpc.InferenceServerClient(site.address) as triton:
            return triton.get_inference_statistics("evcoref").model_stats[0].inference_count

    before = answered_by_ensemble()
    with Client(site.address) as client:
        assert client.answer(collection[:20], "collection").version == 3
    assert answered_by_ensemble() == before


@pytest.mark.parametrize(
    ("moment", "serving", "options"),
    [
        (("evcoref.registry.registry:Registry", "move"), 3, []),
        (("evcoref.serving.rollout:Rollout", "activate"), 2, ["--if-live", 3]),
    ],
    ids=["after the pointer moved", "after the traffic moved"],
)
def test_a_killed_rollback_is_finished_by_repeating_it(site, moment, serving, options):
    evcoref("registry", "promote", 3, *site.options)
    rollback = ["registry", "rollback", *map(str, [*options, *site.options])]
    killed = subprocess.run([sys.executable, "-c", KILLED, *moment, *rollback])
    assert killed.returncode == -signal.SIGKILL
    pointer = site.registry.pointer()
    assert (pointer.live, site.rollout.live()) == (2, serving)

    assert "Finishing the rollback of version 3" in evcoref(*rollback).stderr
    assert (site.registry.pointer(), site.rollout.live()) == (pointer, 2)


def test_a_finished_rollback_is_not_taken_for_a_killed_one(site):
    evcoref("registry", "promote", 3, *site.options)
    for expected in (2, 1):
        evcoref("registry", "rollback", *site.options)
        assert (site.registry.pointer().live, site.rollout.live()) == (expected, expected)
