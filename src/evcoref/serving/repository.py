"""Bundles in a Triton model repository, each under a version number, and which one is live.

evcoref/            what clients call: an ensemble that names the live version
evcoref_v7/         the front model of version 7, with its bundle
evcoref_v7_pairs/   for a GPU only: one of its graphs, on the onnxruntime backend

Where the version never changes, `evcoref` is the front model itself: an ensemble does not pass on
that a client has given up.
"""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from evcoref.config import Precision
from evcoref.errors import BundleError, ConfigError
from evcoref.files import replacing, write_text
from evcoref.locks import locked
from evcoref.runtime.bundle.manifest import (
    MANIFEST,
    Manifest,
    Signature,
    digest,
    graph_file,
    read_manifest,
    verify,
)
from evcoref.scratch import remove_abandoned, scratch_folder
from evcoref.serving import configs
from evcoref.serving.protocol import MODEL, version_model

BUNDLE = "bundle"
"""In a front model's version folder: the files of the bundle that it needs."""

_CONFIG, _LOCK, _INSTANCES = "config.pbtxt", ".lock", ".instances"
_GPU_INSTANCES = 4
"""One Python process cannot keep a GPU busy."""


@dataclass(frozen=True)
class Gpu:
    """How NVIDIA's container is to run the transformers. The other graphs stay fp32, on CUDA."""

    convert: Callable[[Path, Path], object] = shutil.copyfile
    """From the fp32 graph. For FP16, CUDA and TensorRT both need `evcoref.export.half.halve`."""
    tensorrt: bool = False


def write_repository(
    bundle: Path,
    repository: Path,
    version: int = 1,
    gpu: Gpu | None = None,
    instances: int | None = None,
) -> None:
    """Write a repository of one version, which takes no rollouts. Other models in it stay."""
    if (repository / _LOCK).exists():
        raise ConfigError(f"{repository} is a server's own repository. Write to another folder.")
    _write_models(bundle, repository, MODEL, version, gpu, instances)


def write_version(
    bundle: Path, repository: Path, version: int, gpu: Gpu | None, instances: int | None
) -> None:
    """Add a version to a server's repository. `instances` is by default the server's own."""
    instances = instances or _server_instances(repository)
    _write_models(bundle, repository, version_model(version), version, gpu, instances)


def set_instances(repository: Path, instances: int | None) -> None:
    """Apply a starting server's `--instances` to the versions it has, and to those it will get."""
    if instances is None:
        (repository / _INSTANCES).unlink(missing_ok=True)
        return
    write_text(repository / _INSTANCES, str(instances))
    for version in _versions(repository):
        name = version_model(version)
        write_text(repository / name / _CONFIG, configs.front_config(name, version, instances))


def _server_instances(repository: Path) -> int | None:
    file = repository / _INSTANCES
    return int(file.read_text(encoding="ascii")) if file.exists() else None


def _versions(repository: Path) -> list[int]:
    names = (re.fullmatch(rf"{MODEL}_v(\d+)", path.name) for path in repository.iterdir())
    return [int(name[1]) for name in names if name]


def _write_models(
    bundle: Path, repository: Path, name: str, version: int, gpu: Gpu | None, instances: int | None
) -> None:
    """Write a version's models. The front model comes last, so a version that has one is whole."""
    if version < 0:
        raise ConfigError(f"version {version} is negative. Count from 0 or 1.")
    manifest = check_bundle(bundle, "fp32" if gpu else None)
    instances = instances or (_GPU_INSTANCES if gpu else 1)
    with ExitStack() as staged:

        def stage(model: str, config: str) -> Path:
            folder = staged.enter_context(replacing(repository / model)) / str(version)
            folder.mkdir(parents=True)
            (folder.parent / _CONFIG).write_bytes(config.encode())
            return folder

        front = stage(name, configs.front_config(name, version, instances))
        (front / "model.py").write_bytes(configs.FRONT_CODE.encode())
        # Takes the name of Python's cache folder: Triton reloads a model whose files have changed.
        (front / "__pycache__").touch()
        for file in _parts(manifest) + ([] if gpu else _graphs(manifest, manifest.precision)):
            (copy := front / BUNDLE / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundle / file, copy)
            if digest(copy) != manifest.files[file]:
                raise BundleError(f"{bundle}: {file} changed while it was copied. Try again.")
        (front / BUNDLE / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
        if gpu:
            for graph, signature in manifest.graphs.items():
                graph_gpu = gpu if _is_transformer(signature) else Gpu()
                config = configs.graph_config(graph, version, signature, graph_gpu.tensorrt)
                folder = stage(configs.graph_model(graph, version), config)
                graph_gpu.convert(bundle / graph_file(graph, "fp32"), folder / "model.onnx")
        remove_version(repository, version)


def _is_transformer(signature: Signature) -> bool:
    """Only these gain from FP16 and TensorRT. Tree ensembles run in neither."""
    return any(tensor.name == "attention_mask" for tensor in signature.inputs)


def remove_version(repository: Path, version: int) -> None:
    if read_live(repository) == version:
        write_live(repository, None)
    shutil.rmtree(repository / MODEL / str(version), ignore_errors=True)
    for model in models_of(repository, version):
        # Moved away first, so that a kill leaves no half of a model.
        with scratch_folder(repository) as trash:
            (repository / model).rename(trash / model)


def models_of(repository: Path, version: int) -> list[str]:
    """The names of a version's models: the front model, and then those that it calls."""
    front = version_model(version)
    return [path.name for name in (front, f"{front}_*") for path in sorted(repository.glob(name))]


def manifest_of(repository: Path, version: int) -> Manifest | None:
    folder = repository / version_model(version) / str(version) / BUNDLE
    return read_manifest(folder) if folder.exists() else None


def live_front(repository: Path) -> tuple[str, int]:
    """The name of the live front model, and its number of processes: 0 if none is live."""
    live = read_live(repository)
    name = (
        MODEL
        if live is None or not (repository / version_model(live)).exists()
        else version_model(live)
    )
    return name, _config_number("count", repository / name) or 0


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
    return _config_number("versions", repository / MODEL)


@contextmanager
def changing(repository: Path) -> Iterator[None]:
    """Keep other writers out, and clear away what a killed one left."""
    with locked(repository / _LOCK, f"changing {repository}"):
        remove_abandoned(repository)
        remove_abandoned(repository / MODEL)
        yield


def check_bundle(bundle: Path, precision: Precision | None = None) -> Manifest:
    """Check the files that a repository needs against their digests, and return the manifest."""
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


def _config_number(field: str, model: Path) -> int | None:
    """A number in a model's config. None if it has no config, as while a rollout removes it."""
    try:
        found = re.search(rf"\b{field}: *\[?(\d+)", (model / _CONFIG).read_text(encoding="utf-8"))
    except FileNotFoundError:
        return None
    return int(found[1]) if found else None


def _parts(manifest: Manifest) -> list[str]:
    """The bundle's files other than its graphs."""
    return [name for name in manifest.files if not name.endswith(".onnx")]


def _graphs(manifest: Manifest, precision: Precision) -> list[str]:
    return [graph_file(graph, precision) for graph in manifest.graphs]
