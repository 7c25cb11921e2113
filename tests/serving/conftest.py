import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from evcoref.pipeline.workspace import Corpus
from evcoref.runtime.bundle.manifest import read_manifest, write_manifest
from evcoref.serving.client import Client
from evcoref.serving.server import serve


@pytest.fixture(scope="session")
def server(triton, bundle):
    with serve(bundle, metrics_port=0) as running:
        yield running


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture(scope="session")
def articles(trained):
    return Corpus.read(trained.corpus)["test"]


@pytest.fixture
def own_bundle(bundle, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(bundle, tmp_path / "model")


@pytest.fixture
def broken_bundle(own_bundle):
    """Its digests are right, and a graph is not one."""
    for file in own_bundle.rglob("pairs.onnx"):
        file.write_text("not a graph")
    write_manifest(own_bundle, read_manifest(own_bundle))
    return own_bundle


class Command:
    """A running `evcoref serve`, and all that it has made."""

    def __init__(self, process, temporary):
        self.process, self.temporary, self.said = process, temporary, ""
        self.address = self.read_until(r"Ready: serving gRPC on (\S+)\. ")[1]
        self.children = self.processes("")
        (self.triton,) = self.processes("tritonserver")
        self.shared = [Path(m.path) for m in self.triton.memory_maps() if "/dev/shm" in m.path]

    def read_until(self, pattern):
        while not (found := re.search(pattern, line := self.process.stderr.readline())):
            assert line, self.said
            self.said += line
        return found

    def processes(self, word):
        children = psutil.Process(self.process.pid).children(recursive=True)
        return [c for c in children if c.status() != "zombie" and word in " ".join(c.cmdline()[:2])]

    def leftovers(self):
        living = [c for c in self.children if c.is_running() and c.status() != "zombie"]
        return [*living, *filter(Path.exists, self.shared), *self.temporary.iterdir()]


@pytest.fixture(scope="session")
def start(triton, tmp_path_factory):
    """`with start(*options, **variables) as command` runs `evcoref serve`."""

    @contextmanager
    def started(*options, **variables):
        folder = tmp_path_factory.mktemp("serve")
        (temporary := folder / "tijdelijke bestanden é").mkdir()
        (cache := folder / "eigen caché").symlink_to(triton.parent)
        # With the caller's own packages on the path: numpy 2 must not reach Triton.
        variables |= {"TMPDIR": temporary, "EVCOREF_CACHE": cache, "PYTHONPATH": ":".join(sys.path)}
        with subprocess.Popen(
            [sys.executable, "-m", "evcoref", "serve", "--grpc-port", "0", *options],
            env={**os.environ, **variables},
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                yield Command(process, temporary)
            finally:
                process.terminate()

    return started
