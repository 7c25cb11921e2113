import json
import shutil
import subprocess
from pathlib import Path

import pytest

from evcoref.errors import BundleError
from evcoref.serving.repository import Gpu, write_repository

COMMITTED = Path(__file__).parents[2] / "model_repository"
FRONT_FILES = ["evcoref/config.pbtxt", "evcoref/1/model.py"]


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def edit_manifest(bundle, change):
    manifest = json.loads((bundle / "manifest.json").read_bytes())
    change(manifest)
    (bundle / "manifest.json").write_text(json.dumps(manifest))


@pytest.fixture
def repository(bundle, tmp_path):
    write_repository(bundle, tmp_path / "models")
    return tmp_path / "models"


@pytest.mark.parametrize("name", FRONT_FILES)
def test_the_committed_front_model_is_what_export_writes(repository, name):
    assert (COMMITTED / name).read_bytes() == (repository / name).read_bytes()


def test_git_ignores_all_that_export_adds(repository):
    shutil.copy(COMMITTED / ".gitignore", repository)
    subprocess.run(["git", "init", "-q"], cwd=repository, check=True)
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=repository)
    assert set(seen.decode().split()) == {".gitignore", *FRONT_FILES}


def test_a_repository_does_not_depend_on_where_it_or_its_bundle_lay(repository, own_bundle):
    elsewhere = repository.with_name("elsewhere")
    write_repository(own_bundle, elsewhere)
    shutil.rmtree(own_bundle)
    assert contents(elsewhere) == contents(repository)


def test_a_stale_judge_goes_and_other_models_stay(repository, own_bundle):
    theirs = repository / "evcoref_summary/1/model.py"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("# a user's own model")

    def drop_judge(manifest):
        del manifest["graphs"]["judge"]
        manifest["files"] = {k: v for k, v in manifest["files"].items() if "judge" not in k}

    write_repository(own_bundle, repository, gpu=Gpu())
    edit_manifest(own_bundle, drop_judge)
    assert list(repository.rglob("*judge*"))
    write_repository(own_bundle, repository)
    assert not list(repository.rglob("*judge*"))
    assert theirs.read_text() == "# a user's own model"


def test_an_altered_bundle_leaves_the_repository_whole(repository, own_bundle):
    before = contents(repository)
    for file in own_bundle.rglob("pairs.onnx"):
        file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(BundleError, match=r"pairs\.onnx is truncated or altered"):
        write_repository(own_bundle, repository)
    assert contents(repository) == before


def test_a_copy_that_fails_halfway_leaves_the_repository_whole(repository, own_bundle, monkeypatch):
    edit_manifest(own_bundle, lambda manifest: manifest.update(scores={}))
    before, copyfile = contents(repository), shutil.copyfile
    monkeypatch.setattr(
        shutil, "copyfile", lambda a, b: b.touch() if a.stem == "pairs" else copyfile(a, b)
    )
    with pytest.raises(BundleError, match="changed while it was copied"):
        write_repository(own_bundle, repository)
    assert contents(repository) == before


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest["files"].clear(),
        lambda manifest: manifest["files"].update({"encoder/../../notes.txt": "0"}),
        lambda manifest: manifest["graphs"].update({"../up": manifest["graphs"]["pairs"]}),
    ],
)
def test_a_manifest_with_a_damaged_list_of_files_is_refused(own_bundle, tmp_path, change):
    edit_manifest(own_bundle, change)
    with pytest.raises(BundleError, match="damaged"):
        write_repository(own_bundle, tmp_path / "models")
