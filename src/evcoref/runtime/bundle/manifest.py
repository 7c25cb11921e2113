"""`manifest.json`: a bundle's settings, scores, origin and file digests."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from evcoref.config import Clustering, Judged, Precision, Section
from evcoref.errors import BundleError, explain
from evcoref.runtime.bundle.upgrades import upgraded
from evcoref.schema.document import Scope

FORMAT = 2
MANIFEST = "manifest.json"


class Tensor(Section):
    name: str
    type: Literal["int64", "float32"]
    shape: tuple[int, ...]
    """-1 where the size varies."""


class Signature(Section):
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]


class Calibration(Section):
    """A line through the logit of a score, fitted on dev."""

    slope: float = 1
    offset: float = 0


class LinkSettings(Section):
    """How pair scores become chains, in one scope."""

    threshold: float
    clustering: Clustering = "average"
    pull: float = 0
    judged: Judged = "uncertain"
    budget: float = 0
    judge_weight: float = 0
    """0 leaves the judge out."""
    linked: Calibration = Calibration()
    alone: Calibration = Calibration()
    """For the confidence of a mention in a chain, and of one that stands alone."""


class FeatureSpec(Section):
    """The features that a model was trained on."""

    names: dict[str, tuple[str, ...]]
    """For each graph that scores pairs, the columns of its `features` input."""
    constants: dict[str, float]
    """The numbers in the code that the features' values depend on."""


class Manifest(Section):
    format: int = FORMAT
    precision: Precision
    """The graphs that run by default, and that earned `scores`."""
    linking: dict[Scope, LinkSettings]
    graphs: dict[str, Signature]
    features: FeatureSpec
    scores: dict[str, Any] = {}
    data: dict[str, Any] = {}
    params: dict[str, Any] = {}
    files: dict[str, str] = {}
    """Path in the bundle -> SHA-256."""


def graph_file(graph: str, precision: Precision) -> str:
    return f"{precision}/{graph}.onnx"


def digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Seal `folder` as a bundle, with the digests of all that it holds."""
    files = sorted(file for file in folder.rglob("*") if file.is_file() and file.name != MANIFEST)
    digests = {file.relative_to(folder).as_posix(): digest(file) for file in files}
    sealed = manifest.model_copy(update={"files": digests})
    (folder / MANIFEST).write_text(sealed.model_dump_json(indent=2), encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    remedy = "Name the folder that `dvc repro` (artifacts/model) or `evcoref train` wrote."
    if not folder.is_dir():
        raise BundleError(f"{folder}: no such model folder. {remedy}")
    if not (folder / MANIFEST).is_file():
        raise BundleError(f"{folder}: not a model folder, for it has no {MANIFEST}. {remedy}")
    try:
        data = json.loads((folder / MANIFEST).read_bytes())
        if data["format"] > FORMAT:
            raise BundleError(
                f"{folder}: the model has format {data['format']}, and this evcoref reads up to "
                f"{FORMAT}. Upgrade evcoref."
            )
        return Manifest.model_validate(upgraded(data))
    except (ValueError, KeyError, TypeError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else error
        raise BundleError(f"{folder / MANIFEST}: damaged ({cause}). Copy it again.") from None


def verify(folder: Path, manifest: Manifest, prefixes: Iterable[str] = ("",)) -> None:
    """Check the files whose paths start with one of `prefixes` against their digests."""
    for name, expected in manifest.files.items():
        if not name.startswith(tuple(prefixes)):
            continue
        if not (folder / name).is_file():
            raise BundleError(f"{folder}: the model is partial: {name} is missing. Copy it again.")
        if digest(folder / name) != expected:
            raise BundleError(f"{folder}: {name} is truncated or altered. Copy the model again.")


def is_replaceable(folder: Path) -> bool:
    """Whether putting a bundle at `folder` would lose nothing but an earlier bundle."""
    if not folder.is_dir():
        return not folder.exists()
    if not (folder / MANIFEST).exists():
        return not any(folder.iterdir())
    files = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    return files <= {MANIFEST, *read_manifest(folder).files}
