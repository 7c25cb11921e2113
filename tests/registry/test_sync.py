from concurrent.futures import ThreadPoolExecutor

import pytest

from evcoref.errors import ConfigError, InputError
from evcoref.registry.folder import Folder
from evcoref.registry.store import open_store
from flows.sync import RECORD, sync
from tests.builders.s3 import new_bucket


@pytest.fixture
def source(location):
    return open_store(location)


@pytest.fixture
def corpus(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def remove(source, location, request):
    if isinstance(source, Folder):
        return lambda key: (source.root / key).unlink()
    bucket, prefix = location.removeprefix("s3://").split("/")
    s3 = request.getfixturevalue("s3")
    return lambda key: s3.delete_object(Bucket=bucket, Key=f"{prefix}/{key}")


def put(source, files):
    for key, text in files.items():
        assert source.swap(key, source.read(key), text.encode())


def held(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != RECORD)
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


class Listed:
    """A source with keys that MinIO would not take, though Amazon's S3 does."""

    def __init__(self, *keys):
        self.keys = keys

    def tags(self):
        return ((key, "tag") for key in self.keys)


def test_the_corpus_follows_additions_changes_and_deletions(source, corpus, remove):
    put(source, {"a.md": "one", "old/b.md": "two", "é +%20.md": "three", ".DS_Store": ""})
    sync(source, corpus)
    assert held(corpus) == {"a.md": "one", "old/b.md": "two", "é +%20.md": "three"}
    (corpus / "mine.md").write_text("own")
    (corpus / "é +%20.md").write_text("edited here")
    remove("old/b.md")
    put(source, {"a.md": "uno", "new/c.md": "four"})
    sync(source, corpus)
    assert held(corpus) == {
        "a.md": "uno",
        "é +%20.md": "three",
        "new/c.md": "four",
        "mine.md": "own",
    }
    assert not (corpus / "old").exists()


def test_only_what_is_missing_is_fetched_after_a_failure(source, corpus, monkeypatch):
    put(source, {"a.md": "one", "b.md": "two"})
    download, fetched = source.download, []

    def fail_second(key, file):
        download(key, file)
        fetched.append(key)
        if len(fetched) == 2:
            raise OSError

    monkeypatch.setattr(source, "download", fail_second)
    with pytest.raises(OSError):
        sync(source, corpus)
    assert list(held(corpus)) == fetched[:1]
    sync(source, corpus)
    sync(source, corpus)
    assert fetched[2:] == [fetched[1]] and held(corpus) == {"a.md": "one", "b.md": "two"}


def test_an_empty_source_deletes_nothing(source, corpus, remove):
    put(source, {"a.md": "one"})
    sync(source, corpus)
    remove("a.md")
    with pytest.raises(InputError, match="holds no files"):
        sync(source, corpus)
    assert held(corpus) == {"a.md": "one"}


def test_a_file_of_the_users_own_is_not_overwritten(source, corpus):
    put(source, {"a.md": "theirs"})
    corpus.mkdir()
    (corpus / "a.md").write_text("mine")
    with pytest.raises(InputError, match="did not come from"):
        sync(source, corpus)
    assert held(corpus) == {"a.md": "mine"}


@pytest.mark.parametrize("key", ["../a.md", "b/../../a.md", "{outside}/a.md", "link/a.md", "b//a"])
def test_a_key_cannot_lead_out_of_the_corpus(corpus, tmp_path, key):
    corpus.mkdir()
    (corpus / "link").symlink_to(tmp_path)
    with pytest.raises(InputError, match="would not stay inside"):
        sync(Listed("fine.md", key.format(outside=tmp_path)), corpus)
    assert not (tmp_path / "a.md").exists()


def test_a_name_that_is_both_file_and_folder_is_refused(corpus):
    with pytest.raises(InputError, match="'a' is a file and a folder"):
        sync(Listed("a", "a/b.md"), corpus)


def test_a_source_inside_the_corpus_is_refused(corpus):
    with pytest.raises(ConfigError, match="overlaps"):
        sync(Folder(corpus / "incoming"), corpus)


def test_a_listing_runs_past_the_first_page_and_keeps_to_its_prefix(s3):
    bucket, names = new_bucket(s3), [f"{n:04}.md" for n in range(1001)]
    keys = ["news/empty/", "newsletter/a.md", *(f"news/{name}" for name in names)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: s3.put_object(Bucket=bucket, Key=key), keys))
    assert [key for key, _ in open_store(f"s3://{bucket}/news").tags()] == names
