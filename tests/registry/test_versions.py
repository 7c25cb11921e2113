"""The registry on a folder and on MinIO, with bundles that are sealed but hold no real model."""

import hashlib
import io
import json
import pickle
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

from evcoref.cli import main
from evcoref.errors import BundleError
from evcoref.registry.errors import ConflictError, RegistryError, UnavailableError
from evcoref.registry.records import Pointer
from evcoref.registry.registry import Registry
from evcoref.registry.store import open_store
from evcoref.runtime.bundle.manifest import Manifest, write_manifest
from tests.builders.s3 import new_bucket, s3_server


def sealed(folder, weights=b"\x08weights", name="fp32/encoder.onnx"):
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_bytes(weights)
    origin = {"data": {"sha256": "abc"}, "params": {"seed": 7}, "scores": {"dev": 50}}
    features = {"names": {}, "constants": {}}
    manifest = Manifest(precision="fp32", linking={}, graphs={}, features=features, **origin)
    write_manifest(folder, manifest)
    return folder


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def at_once(work, items):
    start = Barrier(len(items))
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(lambda item: (start.wait(), work(item))[1], items))


def run(location, *arguments):
    arguments = ["registry", *map(str, arguments), "--registry", location]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def registry(location):
    return Registry(open_store(location), create=True)


def test_versions_are_numbered_and_come_back_byte_for_byte(registry, tmp_path):
    first, second = sealed(tmp_path / "1"), sealed(tmp_path / "2", b"\x08other")
    assert [registry.publish(b).number for b in (first, second, first)] == [1, 2, 1]
    for number, bundle in enumerate((first, second), 1):
        registry.pull(number, tmp_path / "pulled")
        assert contents(tmp_path / "pulled") == contents(bundle)


def test_rival_publishers_each_get_a_number_of_their_own(registry, tmp_path):
    bundles = [sealed(tmp_path / str(n), b"\x08%d" % n) for n in range(6)]
    published = at_once(registry.publish, bundles)
    assert registry.versions() == sorted(published, key=lambda version: version.number)
    assert {version.number for version in published} == {1, 2, 3, 4, 5, 6}


def test_of_concurrent_promotions_exactly_one_wins(registry, location, tmp_path):
    numbers = [registry.publish(sealed(tmp_path / str(n), b"\x08%d" % n)).number for n in range(4)]
    rivals = {number: Registry(open_store(location)) for number in numbers}

    def promote(number):
        try:
            rivals[number].move(before, before.promoted(number))
        except ConflictError:
            return None
        return number

    for moves in range(1, 11):  # The first creates the pointer, and the others replace it.
        before = registry.pointer()
        winners = list(filter(None, at_once(promote, numbers)))
        assert winners == [registry.pointer().live]
        assert len(registry.pointer().history) == moves


def test_a_swap_needs_the_key_to_exist(registry):
    assert not registry.store.swap("absent", b"old", b"new")
    assert registry.store.read("absent") is None


@pytest.mark.parametrize("damage", [b"\x08weigh", b"\x08weightz"], ids=["truncated", "altered"])
def test_a_damaged_version_is_refused_until_it_is_published_again(registry, tmp_path, damage):
    bundle, out = sealed(tmp_path / "bundle"), sealed(tmp_path / "out", b"\x08earlier")
    registry.publish(bundle)
    key = "files/" + hashlib.sha256(b"\x08weights").hexdigest()
    assert registry.store.swap(key, b"\x08weights", damage)
    with pytest.raises(BundleError, match=r"encoder\.onnx of version 1 is truncated or altered"):
        registry.pull(1, out)
    assert (out / "fp32/encoder.onnx").read_bytes() == b"\x08earlier"
    registry.pull(registry.publish(bundle).number, out)
    assert contents(out) == contents(bundle)


def test_an_altered_bundle_is_not_published(registry, tmp_path):
    (sealed(tmp_path / "bundle") / "fp32/encoder.onnx").write_bytes(b"\x08")
    with pytest.raises(BundleError, match="truncated or altered"):
        registry.publish(tmp_path / "bundle")
    assert registry.versions() == []


def saved(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def archive(stream):
    with zipfile.ZipFile(stream, "w") as file:
        file.writestr("archive/data.pkl", pickle.dumps({}))


@pytest.mark.parametrize(
    "data",
    [
        pickle.dumps({"a": 1}, 0),
        pickle.dumps({"a": 1}, 5),
        saved(archive),
        saved(lambda stream: np.save(stream, np.array([{}]))),
    ],
    ids=["text", "binary", "torch", "numpy"],
)
def test_a_pickle_is_refused_whatever_its_name(tmp_path, data):
    done = run(str(tmp_path / "registry"), "publish", sealed(tmp_path / "b", data, "x/spec.json"))
    assert done.exit_code and "spec.json: a pickle" in done.stderr
    assert not (tmp_path / "registry/files").exists()


def test_a_record_cannot_name_a_path_outside_the_bundle(registry, tmp_path):
    registry.publish(sealed(tmp_path / "bundle"))
    record = registry.store.read("versions/1.json")
    registry.store.swap("versions/1.json", record, record.replace(b"fp32/", b"../../"))
    with pytest.raises(RegistryError, match="leads out of the bundle"):
        registry.pull(1, tmp_path / "out")


def test_a_pull_does_not_replace_other_files(registry, tmp_path):
    registry.publish(sealed(tmp_path / "bundle"))
    with pytest.raises(RegistryError, match="holds more than a bundle"):
        registry.pull(1, tmp_path)


def test_a_missing_or_newer_registry_is_named(location):
    assert "no registry here" in run(location, "list").stderr
    open_store(location).swap("registry.json", None, b'{"format": 2, "more": 1}')
    assert "has format 2" in run(location, "list").stderr


@pytest.mark.parametrize(
    ("moves", "live", "previous"),
    [
        ("", None, None),
        ("1", 1, None),
        ("123", 3, 2),
        ("123<", 2, 1),
        ("123<<", 1, None),
        ("12<3", 3, 1),
        ("121<", 2, None),
        ("12<2", 2, 1),
    ],
)
def test_a_rollback_never_leads_to_a_version_that_was_rolled_back(moves, live, previous):
    pointer = Pointer()
    for move in moves:
        pointer = pointer.rolled_back() if move == "<" else pointer.promoted(int(move))
    assert (pointer.live, pointer.previous) == (live, previous)


def test_show_gives_the_digests_scores_and_lineage(location, tmp_path):
    def git(*arguments):
        names = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *names, *arguments], cwd=tmp_path, text=True)

    (tmp_path / "code.py").write_text("1")
    (tmp_path / "dvc.lock").write_text("1")
    git("init", "-q"), git("add", "."), git("commit", "-m", "Start")
    (tmp_path / "dvc.lock").write_text("2")
    assert run(location, "publish", sealed(tmp_path / "clean")).stdout == "1\n"
    (tmp_path / "code.py").write_text("2")
    assert run(location, "publish", sealed(tmp_path / "edited", b"\x08")).stdout == "2\n"
    clean, edited = (json.loads(run(location, "show", n).stdout) for n in (1, 2))
    commit = git("rev-parse", "HEAD").strip()
    assert clean["lineage"] == {"commit": commit, "data": {"sha256": "abc"}, "params": {"seed": 7}}
    assert edited["lineage"]["commit"] == f"{commit}-dirty"
    assert clean["files"]["fp32/encoder.onnx"] == hashlib.sha256(b"\x08weights").hexdigest()
    assert clean["scores"] == {"dev": 50}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["promote", 1], "version 1 cannot go live: it does not load"),
        (["promote", 2], "has no version 2"),
        (["promote", 1, "--if-live", 3], "nothing was changed"),
        (["promote", 1, "--repository", "models"], "go together"),
        (["rollback"], "no earlier version"),
        (["show"], "no version is live"),
    ],
)
def test_a_command_that_cannot_work_says_why_and_moves_nothing(tmp_path, arguments, message):
    location = str(tmp_path / "registry")
    run(location, "publish", sealed(tmp_path / "bundle"))
    done = run(location, *arguments)
    assert done.exit_code and message in done.stderr
    assert run(location, "list").stdout.splitlines()[1].split()[:2] == ["1", "published"]


def test_messages_quote_no_credentials(s3, monkeypatch):
    location = f"s3://{new_bucket(s3)}"
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    refused, misplaced = run(location, "list"), run("s3://me:hunter2@bucket", "list")
    assert "SignatureDoesNotMatch" in refused.stderr and "AWS_ACCESS_KEY_ID" in misplaced.stderr
    assert "hunter2" not in refused.output + misplaced.output


def test_only_an_outage_counts_as_passing(s3, tmp_path, monkeypatch):
    with pytest.raises(RegistryError, match="NoSuchBucket") as caught:
        open_store("s3://absent").read("key")
    assert not isinstance(caught.value, UnavailableError)
    with s3_server(tmp_path):
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
        stopped = open_store("s3://bucket")
        monkeypatch.undo()
    with pytest.raises(UnavailableError):
        stopped.read("key")


@pytest.fixture
def as_amazon(s3):
    """A store whose calls of the named kinds get the 403 that Amazon's documentation gives."""

    def deny(*operations):
        store = open_store(f"s3://{new_bucket(s3)}/registry")
        store.swap("live.json.old", None, b"kept")

        def forbid(**_):
            error = {"Error": {"Code": "AccessDenied"}, "ResponseMetadata": {"HTTPStatusCode": 403}}
            return SimpleNamespace(status_code=403), error

        for operation in operations:
            store._s3.meta.events.register(f"before-call.s3.{operation}", forbid)
        return store

    return deny


def test_a_403_means_missing_only_if_a_listing_lacks_the_key(as_amazon):
    store = as_amazon("GetObject")
    assert store.read("live.json") is None
    with pytest.raises(RegistryError, match="AccessDenied"):
        store.read("live.json.old")


def test_a_403_without_the_right_to_list_names_that_right(as_amazon):
    with pytest.raises(RegistryError, match=r"live\.json: .* s3:ListBucket"):
        as_amazon("GetObject", "ListObjectsV2").read("live.json")
