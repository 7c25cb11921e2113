"""The programs of the containers, run without one."""

import shutil
import subprocess
import sys

from click.testing import CliRunner

from evcoref.registry.registry import Registry
from evcoref.registry.store import open_store
from evcoref.runtime.bundle.manifest import read_manifest, write_manifest
from evcoref.serving.client import Client
from evcoref.serving.server import serve
from infra import replica
from stages import dvc_command
from tests.builders.project import ROOT
from tests.infra.test_files import instructions


def test_a_replica_follows_promotions_and_is_ready_only_with_a_model(triton, bundle, tmp_path):
    registry = Registry(open_store(str(tmp_path / "registry")), create=True)
    broken = shutil.copytree(bundle, tmp_path / "broken")
    for file in broken.rglob("pairs.onnx"):
        file.write_text("not a graph")
    write_manifest(broken, read_manifest(broken))
    other = shutil.copytree(bundle, tmp_path / "other")
    write_manifest(other, read_manifest(other).model_copy(update={"params": {}}))

    with serve(repository=tmp_path / "models") as server, Client(server.address) as client:
        options = ["--server", server.address, "--repository", str(tmp_path / "models")]

        def probes():
            codes = (CliRunner().invoke(replica.main, [*options, p]) for p in ("alive", "ready"))
            return [done.exit_code == 0 for done in codes]

        def promote(model, said):
            pointer = registry.pointer()
            registry.move(pointer, pointer.promoted(registry.publish(model).number, ""))
            assert any(said in line for line in follower.stderr)
            return client.answer("A bomb exploded.").version

        assert probes() == [True, False]
        follow = ["follow", "--registry", tmp_path / "registry", "--every", "0.5"]
        command = [sys.executable, replica.__file__, *options, *follow]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as follower:
            try:
                assert promote(bundle, "Live version: 1") == 1
                assert probes() == [True, True]
                assert promote(broken, "Will try again") == 1
                assert promote(other, "Live version: 3") == 3
            finally:
                follower.terminate()
    assert follower.returncode == 0
    assert probes() == [False, False]


def test_the_worker_gets_the_images_code_and_keeps_its_outputs(tmp_path):
    image, project = tmp_path / "image", tmp_path / "state/project"
    for line in instructions(ROOT / "infra/images/worker.Dockerfile", "COPY"):
        *sources, target = line.split()
        (image / target).mkdir(parents=True, exist_ok=True)
        for source in sources:
            if (ROOT / source).is_dir():
                shutil.copytree(ROOT / source, image / target, dirs_exist_ok=True)
            else:
                shutil.copy(ROOT / source, image / target)
    for left in ("src/old.py", "artifacts/checkpoint"):
        (project / left).parent.mkdir(parents=True)
        (project / left).touch()

    environment = dvc_command()[1] | {"EVCOREF_DVC_REMOTE": str(tmp_path / "remote")}
    command = ["sh", image / "infra/start-worker.sh", project, "dvc", "repro", "ingest"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (project / "artifacts/corpus.jsonl").stat().st_size
    assert (project / "artifacts/checkpoint").exists() and not (project / "src/old.py").exists()
    assert str(tmp_path / "remote") in (project / ".dvc/config.local").read_text()
