"""The table of stages, and dvc.yaml against it and against the imports."""

from pathlib import Path

import pytest
import yaml

from evcoref.pipeline.stages import STAGES
from stages.write_dvc import dvc_stages, import_graph, imported_modules, source_file
from tests.builders.project import ROOT

WRITTEN = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
NAMES = [stage.name for stage in STAGES]
REMEDY = "dvc.yaml is out of date. Run `python -m stages.write_dvc`."


def stages_that_depend_on(file):
    return {
        name
        for name, stage in WRITTEN.items()
        if any(Path(file).is_relative_to(dependency) for dependency in stage["deps"])
    }


def test_dvc_yaml_follows_the_table_and_the_imports():
    assert list(WRITTEN.items()) == list(dvc_stages().items()), REMEDY


def test_a_stage_depends_on_the_modules_that_it_imports_and_on_no_others():
    graph = import_graph()
    imported = {stage.name: imported_modules(stage, graph) for stage in STAGES}
    for module in graph.modules:
        if source_file(module).name != "__init__.py":
            importers = {name for name, modules in imported.items() if module in modules}
            assert stages_that_depend_on(source_file(module)) == importers, f"{module}: {REMEDY}"


@pytest.mark.parametrize("module", ["text/structure.py", "text/dutch.py", "training/loop.py"])
def test_an_edit_to_what_the_models_learn_from_retrains_them(module):
    assert {"train_encoder", "train_judge"} <= stages_that_depend_on(f"src/evcoref/{module}")


def test_an_edit_to_how_resolving_shares_the_cores_retrains_nothing():
    rerun = stages_that_depend_on("src/evcoref/runtime/lanes.py")
    assert "evaluate" in rerun
    assert rerun.isdisjoint(NAMES[: NAMES.index("train_judge") + 1])


def test_a_stage_reads_only_what_an_earlier_stage_wrote():
    written = []
    for stage in STAGES:
        for name in stage.inputs:
            assert any(Path(name).is_relative_to(output) for output in written), (stage.name, name)
        written += stage.outputs


def test_each_stage_writes_its_outputs(trained):
    outputs = [name for stage in STAGES for name in stage.outputs]
    assert [name for name in outputs if not (trained.root / name).exists()] == []
