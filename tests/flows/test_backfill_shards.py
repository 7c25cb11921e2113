"""What a backfill reuses and what it refuses, without a cluster."""

import shutil
from dataclasses import replace

import pytest

from evcoref import Document
from evcoref.errors import ConfigError
from evcoref.runtime.bundle.manifest import read_manifest, write_manifest
from evcoref.runtime.shards import Job, work_folder, work_on
from flows.backfill import backfill

DOCUMENTS = [Document(id=str(n), text=f"A bomb killed {n} people.") for n in range(5)]


def done(work, model, documents=DOCUMENTS, scope="document"):
    return [shard.result.exists() for shard in Job(work, model, scope).split(documents, 2)]


@pytest.fixture
def work(tmp_path, bundle):
    for shard in Job(tmp_path / "work", bundle, "document").split(DOCUMENTS, 2):
        work_on(shard)
    return tmp_path / "work"


def test_only_the_shard_of_a_changed_document_is_done_again(work, bundle):
    changed = [d.replace(text="It rained.") if d.id == "2" else d for d in DOCUMENTS]
    assert done(work, bundle, changed) == [True, False, True]


def test_another_scope_or_model_reuses_nothing(work, bundle, tmp_path):
    assert done(work, bundle, scope="collection") == [False] * 3
    other = shutil.copytree(bundle, tmp_path / "other")
    assert done(work, other) == [True] * 3
    write_manifest(other, read_manifest(other).model_copy(update={"linking": linking(other)}))
    assert done(work, other) == [False] * 3


def linking(model):
    scopes = read_manifest(model).linking
    return {scope: old.model_copy(update={"threshold": 0.123}) for scope, old in scopes.items()}


def test_a_worker_with_other_code_or_without_the_folder_says_so(work, bundle, tmp_path):
    shard = Job(work, bundle, "document").split(DOCUMENTS, 2)[0]
    with pytest.raises(ConfigError, match="another version of evcoref"):
        work_on(replace(shard, code="other"))
    with pytest.raises(ConfigError, match="a worker cannot see"):
        work_on(replace(shard, folder=tmp_path / "elsewhere"))


def test_the_work_folder_is_private_and_stays_after_a_failure(tmp_path):
    with pytest.raises(KeyError), work_folder(tmp_path, tmp_path / "out.jsonl") as folder:
        raise KeyError
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    with (
        pytest.raises(ConfigError, match="others can write"),
        work_folder(tmp_path, tmp_path / "out.jsonl"),
    ):
        pass


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("one.txt", "both input and output"),
        ("news/a.txt", "lies in an input folder"),
        ("model/manifest.json", "cannot write to"),
        ("news", "cannot write to"),
    ],
)
def test_the_output_replaces_no_input_model_or_folder(tmp_path, out, cause):
    files = [tmp_path / name for name in ("one.txt", "news/a.txt", "model/manifest.json")]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    state = backfill.fn([files[0], tmp_path / "news"], tmp_path / "model", tmp_path / out)
    assert state.is_failed() and cause in state.message
    assert [file.read_text() for file in files] == ["mine"] * 3
