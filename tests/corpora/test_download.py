import hashlib
import re

import pytest

from evcoref.corpora.download import DOWNLOADS, Download, download
from evcoref.errors import InputError
from tests.builders.web import serving

FILES = {"val/tokens.csv": hashlib.sha256(b"tokens").hexdigest(), "A+B.zip": None}


@pytest.fixture
def published(tmp_path):
    folder = tmp_path / "published"
    (folder / "val").mkdir(parents=True)
    (folder / "val/tokens.csv").write_bytes(b"tokens")
    (folder / "A+B.zip").write_bytes(b"archive")
    return folder


@pytest.fixture
def fetch(published, tmp_path):
    with serving(published) as url:
        yield lambda: download(Download(url, FILES), tmp_path / "copy")


def test_files_are_fetched_once(published, fetch):
    fetch()
    for name in FILES:
        (published / name).unlink()
    folder = fetch()
    assert [(folder / name).read_bytes() for name in FILES] == [b"tokens", b"archive"]


def test_a_damaged_copy_is_fetched_again(fetch):
    (fetch() / "val/tokens.csv").write_bytes(b"tok")
    assert (fetch() / "val/tokens.csv").read_bytes() == b"tokens"


def test_a_file_with_another_digest_is_refused_and_not_kept(published, fetch, tmp_path):
    (published / "val/tokens.csv").write_bytes(b"<html>Sign in</html>")
    with pytest.raises(InputError, match=r"val/tokens.csv: its SHA-256 is not the pinned"):
        fetch()
    assert not (tmp_path / "copy").exists()


def test_a_failed_download_says_how_to_do_without(published, fetch):
    (published / "A+B.zip").unlink()
    with pytest.raises(InputError, match=r"cannot download .*404.*CORPUS=DIR"):
        fetch()


@pytest.mark.parametrize("name", DOWNLOADS)
def test_every_download_names_a_commit(name):
    assert re.match(r"https://.*/[0-9a-f]{40}/", DOWNLOADS[name].url)
