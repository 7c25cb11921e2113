"""Checking a bundle before it is published, and recording where it came from."""

import pickletools
import subprocess
from contextlib import suppress
from pathlib import Path

from evcoref.errors import BundleError
from evcoref.registry.records import Lineage, Version
from evcoref.registry.store import stays_inside
from evcoref.runtime.bundle.manifest import MANIFEST, digest, read_manifest, verify

_PICKLE_SUFFIXES = {".pkl", ".pickle", ".joblib", ".pt", ".pth", ".ckpt"}
_ZIP, _NUMPY = b"PK\3\4", b"\x93NUMPY"


def describe(bundle: Path) -> Version:
    """Check that a bundle is whole and has no pickles. Returns its record, with number 0."""
    manifest = read_manifest(bundle)
    if not manifest.files or not all(map(stays_inside, manifest.files)):
        raise BundleError(f"{bundle / MANIFEST}: damaged (its list of files). Export it again.")
    verify(bundle, manifest)
    for file in bundle.rglob("*"):
        if file.is_file() and _may_unpickle(file):
            raise BundleError(
                f"{file}: a pickle, or an archive that can hold one. Loading those runs code, so "
                "the registry takes none. Remove it, or save it as JSON, ONNX or safetensors."
            )
    return Version(
        number=0,
        files=manifest.files | {MANIFEST: digest(bundle / MANIFEST)},
        scores=manifest.scores,
        lineage=Lineage(commit=_commit(bundle), data=manifest.data, params=manifest.params),
    )


def _may_unpickle(file: Path) -> bool:
    with file.open("rb") as stream:
        head = stream.read(256)
        is_object_array = head.startswith(_NUMPY) and b"'|O'" in head
        if file.suffix in _PICKLE_SUFFIXES or head.startswith(_ZIP) or is_object_array:
            return True
        stream.seek(0)
        try:
            return sum(1 for _ in pickletools.genops(stream)) > 1  # This parses, and runs nothing.
        except (ValueError, MemoryError):
            return False


def _commit(folder: Path) -> str | None:
    def git(*arguments: str) -> str:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
        return done.stdout.decode(errors="replace").strip()

    with suppress(OSError, subprocess.CalledProcessError):
        # Every run rewrites the lock, and the parameters are recorded on their own.
        edited = git("diff", "--name-only", "HEAD", "--", ":/", ":/!dvc.lock", ":/!params.yaml")
        return git("rev-parse", "HEAD") + ("-dirty" if edited else "")
    return None
