"""Fetching ECB+ from its publisher."""

import logging
import urllib.request
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote

from evcoref.corpora.ecbplus import SENTENCE_LIST
from evcoref.errors import InputError
from evcoref.files import replacing

log = logging.getLogger(__name__)

ECBPLUS = (
    "https://raw.githubusercontent.com/cltl/ecbPlus/3aa071e12fd08fc0705b16bb1841e7a9c5c22420/"
    "ECB%2B_LREC2014"
)


def download_ecbplus(folder: Path, url: str = ECBPLUS) -> Path:
    """The commit in `url` pins the content. Files that are already in `folder` are kept."""
    for name in ("ECB+.zip", SENTENCE_LIST):
        if (folder / name).exists():
            continue
        log.info("downloading %s", name)
        try:
            with (
                urllib.request.urlopen(f"{url}/{quote(name)}", timeout=60) as response,
                replacing(folder / name) as path,
            ):
                path.write_bytes(response.read())
        except (OSError, HTTPException) as error:
            raise InputError(
                f"cannot download {url}/{quote(name)} ({error}). Fetch ECB+.zip and "
                f"{SENTENCE_LIST} yourself, and name their folder: `make run PROFILE=ecbplus "
                "CORPUS=DIR`."
            ) from None
    return folder
