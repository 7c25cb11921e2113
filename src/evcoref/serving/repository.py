"""Bundles in a Triton model repository, each under a version number, and which one is live.

evcoref/            what clients call: an ensemble that names the live version
evcoref_v7/         the front model of version 7, with its bundle
evcoref_v7_pairs/   for a GPU only: one of its graphs, on the onnxruntime backend
"""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from evcoref.bundle.manifest import MANIFEST, Manifest, digest, graph_file, read_manifest, verify
from evcoref.config import Precision
from evcoref.errors import BundleError, ConfigError
from evcoref.files import read_text, replacing, write_text
from evcoref.serving import configs
from evcoref.serving.locks import locked
from evcoref.serving.protocol import MODEL, version_model

BUNDLE = "bundle"
"""In a front model's version folder: the files of the bundle that it needs."""

_CONFIG = "config.pbtxt"


@dataclass(frozen=True)
class Gpu:
    """For NVIDIA's container."""

    convert: Callable[[Path, Path], None]
    """Writes an fp32 graph as the GPU is to run it: `evcoref.export.half.halve`."""
    tensorrt: bool = False


def write_repository(
    bundle: Path, repository: Path, version: int = 1, gpu: Gpu | None = None
) -> None:
    """Make `bundle` the live version of a repository that no server is reading."""
    write_version(bundle, repository, version, gpu)
    write_live(repository, version)


def write_version(bundle: Path, repository: Path, version: int, gpu: Gpu | None = None) -> None:
    """The front model takes its place last, so a version that has one is whole."""
    if version < 0:
        raise ConfigError(f"version {version} is negative. Count from 0 or 1.")
    manifest = check_bundle(bundle, "fp32" if gpu else None)
    with ExitStack() as staged:

        def stage(model: str, config: str) -> Path:
            folder = staged.enter_context(replacing(repository / model)) / str(version)
            folder.mkdir(parents=True)
            (folder.parent / _CONFIG).write_bytes(config.encode())
            return folder

        front = stage(version_model(version), configs.front_config(version, bool(gpu)))
        (front / "model.py").write_bytes(configs.FRONT_CODE.encode())
        # Takes the name of Python's cache folder: Triton reloads a model whose files have changed.
        (front / "__pycache__").touch()
        for name in _parts(manifest) + ([] if gpu else _graphs(manifest, manifest.precision)):
            (copy := front / BUNDLE / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundle / name, copy)
            if digest(copy) != manifest.files[name]:
                raise BundleError(f"{bundle}: {name} changed while it was copied. Try again.")
        (front / BUNDLE / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
        if gpu:
            for graph, signature in manifest.graphs.items():
                config = configs.graph_config(graph, version, signature, gpu.tensorrt)
                folder = stage(configs.graph_model(graph, version), config)
                gpu.convert(bundle / graph_file(graph, "fp32"), folder / "model.onnx")
        remove_version(repository, version)


def remove_version(repository: Path, version: int) -> None:
    if read_live(repository) == version:
        write_live(repository, None)
    shutil.rmtree(repository / MODEL / str(version), ignore_errors=True)
    for model in models_of(repository, version):
        # Renamed first, so that a kill leaves no half of a model.
        shutil.rmtree((repository / model).rename(repository / f".{model}.{uuid4()}.partial"))


def models_of(repository: Path, version: int) -> list[str]:
    """The front model, and then those that it calls."""
    front = version_model(version)
    return [path.name for name in (front, f"{front}_*") for path in sorted(repository.glob(name))]


def manifest_of(repository: Path, version: int) -> Manifest | None:
    folder = repository / version_model(version) / str(version) / BUNDLE
    return read_manifest(folder) if folder.exists() else None


def write_live(repository: Path, version: int | None) -> None:
    """Name the version that the server takes when it starts, or next loads `evcoref`."""
    config = repository / MODEL / _CONFIG
    if version is None:
        config.unlink(missing_ok=True)
        return
    (folder := config.with_name(str(version))).mkdir(parents=True, exist_ok=True)
    (folder / "empty").touch()  # Triton needs the folder, and git or S3 would drop an empty one.
    write_text(config, configs.live_config(version))


def read_live(repository: Path) -> int | None:
    config = repository / MODEL / _CONFIG
    return configs.live_version(read_text(config)) if config.exists() else None


@contextmanager
def changing(repository: Path) -> Iterator[None]:
    """Keep other writers out, and clear away what a killed one left."""
    with locked(repository / ".lock", f"changing {repository}"):
        for folder in (repository, repository / MODEL):
            for partial in folder.glob(".*.partial"):
                shutil.rmtree(partial)
        yield


def check_bundle(bundle: Path, precision: Precision | None = None) -> Manifest:
    """The manifest of a bundle in which all that a repository needs is whole."""
    manifest = read_manifest(bundle)
    parts, graphs = _parts(manifest), _graphs(manifest, precision or manifest.precision)
    # These names become paths in the repository.
    if (
        not parts
        or any(".." in Path(name).parts or Path(name).is_absolute() for name in parts)
        or not all(re.fullmatch(r"\w+", graph, re.ASCII) for graph in manifest.graphs)
        or not manifest.files.keys() >= set(graphs)
    ):
        raise BundleError(f"{bundle / MANIFEST}: damaged (its list of files). Copy it again.")
    verify(bundle, manifest, [*parts, *graphs])
    return manifest


def _parts(manifest: Manifest) -> list[str]:
    return [name for name in manifest.files if not name.endswith(".onnx")]


def _graphs(manifest: Manifest, precision: Precision) -> list[str]:
    return [graph_file(graph, precision) for graph in manifest.graphs]
