"""Not a stage: `python -m stages.write_dvc` rewrites the stages in dvc.yaml.

They come from the table in `evcoref.pipeline.stages`. A stage also depends on each module that it
imports, directly or not, so an edit reruns the stages that it can affect and no others.
"""

from pathlib import Path
from typing import Any

import grimp
from dvc.utils.serialize import modify_yaml

from evcoref.corpora import FORMATS
from evcoref.judges.registry import JUDGES
from evcoref.pipeline.stages import ALL_PARAMS, STAGES, Stage
from stages import ARTIFACTS, GPU_REPOSITORY, MODEL_REPOSITORY

ROOT = Path(__file__).parents[1]
PACKAGE = Path("src/evcoref")
# The modules that ask the judges' registry for one part of a judge.
_JUDGE_IMPORTERS = {"evcoref.judges.judging": "input", "evcoref.judges.weights": "model"}


def dvc_stages() -> dict[str, Any]:
    """What `stages` in dvc.yaml should be."""
    graph = import_graph()
    return {stage.name: _dvc_stage(stage, graph) for stage in STAGES}


def import_graph() -> grimp.ImportGraph:
    graph = grimp.build_graph(
        "evcoref", "stages", exclude_type_checking_imports=True, cache_dir=None
    )
    # `stages` itself only reads params.yaml, starts processes and prints errors.
    for module in graph.find_modules_directly_imported_by("stages"):
        graph.remove_import(importer="stages", imported=module)
    # Registries import these by name, which grimp cannot see.
    for module in FORMATS.values():
        graph.add_import(importer="evcoref.corpora", imported=f"evcoref.corpora.{module}")
    for judge in JUDGES.values():
        for importer, part in _JUDGE_IMPORTERS.items():
            graph.add_import(importer=importer, imported=f"{judge.package}.{part}")
    return graph


def imported_modules(stage: Stage, graph: grimp.ImportGraph) -> set[str]:
    """The stage's own modules, and all that they import."""
    own = {stage.module, f"stages.{stage.name}"}
    return own.union(*(graph.find_upstream_modules(module) for module in own))


def source_file(module: str) -> Path:
    path = Path(*module.split("."))
    if module.startswith("evcoref"):
        path = "src" / path
    return path / "__init__.py" if (ROOT / path).is_dir() else path.with_suffix(".py")


def _dvc_stage(stage: Stage, graph: grimp.ImportGraph) -> dict[str, Any]:
    command = f"${{python}} -m stages.{stage.name}"
    if stage.distributed:
        command += " --processes ${processes}"
    data = ["${corpus}"] if stage.reads_source else []
    if stage.name == "ingest":
        data.append("labels")  # The stand-off labels that sources name.
    data += [(ARTIFACTS / name).as_posix() for name in stage.inputs]
    entry = {
        "cmd": command,
        "deps": data + _code_dependencies(stage, graph),
        "params": _params(stage),
        "outs": _outputs(stage),
    }
    return {key: value for key, value in entry.items() if value}


def _code_dependencies(stage: Stage, graph: grimp.ImportGraph) -> list[str]:
    """The files of the imported modules. A folder stands for its files if all are imported."""
    files = {source_file(module) for module in imported_modules(stage, graph)}
    paths = files | {PACKAGE / name for name in stage.package_data}
    for folder in {file.parent for file in files}:
        modules = {file.relative_to(ROOT) for file in (ROOT / folder).rglob("*.py")}
        if all(file in files or file.name == "__init__.py" for file in modules):
            paths.add(folder)
    return sorted(path.as_posix() for path in paths if paths.isdisjoint(path.parents))


def _params(stage: Stage) -> list[str]:
    if stage.params == ALL_PARAMS:
        return ["${profile}"]
    return [f"${{profile}}.{key}" for key in stage.params]


def _outputs(stage: Stage) -> list[Any]:
    paths = [(ARTIFACTS / name).as_posix() for name in stage.outputs]
    outputs: list[Any] = list(paths)
    if stage.keeps_outputs:
        outputs = [{path: {"persist": True}} for path in paths]
    if stage.name == "export":
        for repository in (GPU_REPOSITORY, MODEL_REPOSITORY):
            outputs.append({repository.as_posix(): {"persist": True, "cache": False}})
    return outputs


if __name__ == "__main__":
    with modify_yaml(ROOT / "dvc.yaml") as dvc_file:
        dvc_file["stages"] = dvc_stages()
