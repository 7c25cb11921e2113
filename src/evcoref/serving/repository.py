"""A bundle as a Triton model repository."""

import re
import shutil
from contextlib import ExitStack
from pathlib import Path

from evcoref.bundle.manifest import MANIFEST, Manifest, digest, graph_file, read_manifest, verify
from evcoref.errors import BundleError
from evcoref.files import replacing
from evcoref.serving.configs import FRONT_CODE, FRONT_CONFIG, GRAPH_CODE, graph_config, graph_model
from evcoref.serving.protocol import MODEL

PARTS, GRAPH = "bundle", "model.onnx"
"""In a version folder: the front model's bundle without its graphs; a graph model's graph."""

_VERSION = "1"


def write_repository(bundle: Path, repository: Path) -> None:
    """Write the front model and a model for each graph. Other models in `repository` stay."""
    manifest = check_bundle(bundle)

    def copy(name: str, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(bundle / name, target)
        if digest(target) != manifest.files[name]:
            raise BundleError(f"{bundle}: {name} changed while it was copied. Try again.")

    with ExitStack() as staged:  # No model takes its place until all are whole.

        def stage(model: str, config: str, code: str) -> Path:
            version = staged.enter_context(replacing(repository / model)) / _VERSION
            version.mkdir(parents=True)
            (version.parent / "config.pbtxt").write_bytes(config.encode())
            (version / "model.py").write_bytes(code.encode())
            return version

        parts = stage(MODEL, FRONT_CONFIG, FRONT_CODE) / PARTS
        for name in _part_files(manifest):
            copy(name, parts / name)
        (parts / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
        for graph, signature in manifest.graphs.items():
            version = stage(graph_model(graph), graph_config(graph, signature), GRAPH_CODE)
            copy(graph_file(graph, manifest.precision), version / GRAPH)
    _remove_stale_graphs(repository, manifest)


def check_bundle(bundle: Path) -> Manifest:
    """The manifest of a bundle in which all that a repository needs is whole."""
    manifest = read_manifest(bundle)
    graphs = [graph_file(graph, manifest.precision) for graph in manifest.graphs]
    parts = _part_files(manifest)
    # These names become paths in the repository.
    if (
        not parts
        or any(".." in Path(name).parts for name in parts)
        or not all(re.fullmatch(r"\w+", graph, re.ASCII) for graph in manifest.graphs)
        or not manifest.files.keys() >= set(graphs)
    ):
        raise BundleError(f"{bundle / MANIFEST}: damaged (its list of files). Copy it again.")
    verify(bundle, manifest, [*parts, *graphs])
    return manifest


def _part_files(manifest: Manifest) -> list[str]:
    return [name for name in manifest.files if name.startswith(("encoder/", "judge/"))]


def _remove_stale_graphs(repository: Path, manifest: Manifest) -> None:
    """Such as an earlier bundle's judge. A model is ours if it runs our code."""
    current = set(map(graph_model, manifest.graphs))
    for code in list(repository.glob(f"{graph_model('*')}/{_VERSION}/model.py")):
        model = code.parents[1]
        if model.name not in current and code.read_bytes() == GRAPH_CODE.encode():
            shutil.rmtree(model)
