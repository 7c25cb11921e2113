"""Fetching the public corpora from their publishers."""

import hashlib
import logging
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote

from evcoref.corpora.ecbplus import SENTENCE_LIST
from evcoref.corpora.meantime import DUTCH_FOLDER
from evcoref.corpora.ucdcr.files import MENTIONS, TOKENS
from evcoref.errors import InputError
from evcoref.files import replacing

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Download:
    url: str
    """A folder at one commit, which pins the content."""
    files: Mapping[str, str | None]
    """Each file's path in that folder, and its SHA-256 where that is known."""
    extends: "Download | None" = None
    """Files from another commit, which belong in the same folder."""


_GITHUB = "https://raw.githubusercontent.com"
_UCDCR_REPOSITORY = f"{_GITHUB}/anastasia-zhukova/Diverse_CDCR_datasets"
_UCDCR = f"{_UCDCR_REPOSITORY}/5273861161ed48e2f9c3e95c88cb9ef71478dbc6"
_UCDCR_FILES: dict[str, str | None] = {
    f"{folder}/{name}": None for folder in ("train", "val", "test") for name in (TOKENS, MENTIONS)
}
_MEANTIME = Download(
    f"{_UCDCR}/MEANTIME-prep/output_data",
    _UCDCR_FILES
    | {
        f"val/{TOKENS}": "8bcc7bd7fa18efc2f7b828de37d74cd35fa62dcddcee9b2127ecc0988183313b",
        f"val/{MENTIONS}": "5e31dd7ed046ae5c0f3a05e18da97c80f12c517e4e5df4aa6ccfcfd5faba4cfd",
    },
)

DOWNLOADS = {
    "ecbplus": Download(
        f"{_GITHUB}/cltl/ecbPlus/3aa071e12fd08fc0705b16bb1841e7a9c5c22420/ECB%2B_LREC2014",
        {"ECB+.zip": None, SENTENCE_LIST: None},
    ),
    "gvc": Download(
        f"{_UCDCR}/GVC-prep/output_data",
        _UCDCR_FILES
        | {
            f"val/{TOKENS}": "709ef742591f6c9941b8ed363f60fbd3e4e96aefe82c8f067c166f42a1f7333d",
            f"val/{MENTIONS}": "3cd383ec7c440782b96f0ffbd38668031fd0de9f6901550ebd2d4f453977c898",
        },
    ),
    "meantime": _MEANTIME,
    "meantime-bilingual": Download(
        f"{_UCDCR_REPOSITORY}/9dfb46284593bdd35d1a5b5c758c9aa71cb43f1a/MEANTIME-prep/output_data",
        {f"{DUTCH_FOLDER}/{TOKENS}": None},
        extends=_MEANTIME,
    ),
    "wikinews": Download(
        f"{_GITHUB}/vanatteveldt/wikinews/347254178bf343f3801aac1d03c41cc09c35decb/data",
        {
            "wikinews_2019.csv": "d65f87b01244679d01c89ec15616fbd8413e7852732432d5895fa4db9b21ac9e",
            "wikinews_2020.csv": "42f833b55a848b6a9070c3be7e7ab5e55d3150a3e128419130df5b8283a62f4a",
        },
    ),
}
"""By the name of the format that reads them."""


def download(corpus: Download, folder: Path) -> Path:
    """Fill `folder` with the corpus's files. Those that are already there and sound are kept."""
    if corpus.extends:
        download(corpus.extends, folder)
    for name, digest in corpus.files.items():
        file = folder / name
        if file.exists() and _matches(file.read_bytes(), digest):
            continue
        url = f"{corpus.url}/{quote(name)}"
        log.info("downloading %s", url)
        try:
            with urllib.request.urlopen(url, timeout=60) as response:
                content = response.read()
        except (OSError, HTTPException) as error:
            raise InputError(f"cannot download {url} ({error}). {_remedy(corpus)}") from None
        if not _matches(content, digest):
            raise InputError(f"{url}: its SHA-256 is not the pinned {digest}. {_remedy(corpus)}")
        with replacing(file) as path:
            path.write_bytes(content)
    return folder


def _matches(content: bytes, digest: str | None) -> bool:
    return digest is None or hashlib.sha256(content).hexdigest() == digest


def _remedy(corpus: Download) -> str:
    return (
        f"Try again, or fetch {', '.join(corpus.files)} yourself and name your copy: "
        "`make run PROFILE=NAME CORPUS=DIR`. docs/parameters.md gives the layout of DIR."
    )
