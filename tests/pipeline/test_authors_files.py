"""`make compare`, by the recipe in docs/papers.md for the files of CorefPrompt's authors."""

import re

import pytest
import yaml

from tests.builders.corefprompt import write_data_folder
from tests.builders.models import sample_documents
from tests.builders.params import shrunk
from tests.builders.project import ROOT, Project, shipped_params


def documented_recipe():
    [block] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/papers.md").read_text(), re.DOTALL)
    return yaml.safe_load(block)


@pytest.fixture(scope="module")
def english():
    return [document for document in sample_documents() if document.language == "en"]


@pytest.fixture(scope="module")
def compared(english, tiny_model, tmp_path_factory):
    """A project in which the tables `counts` and `prompts` have run, and what each run printed."""
    folder = tmp_path_factory.mktemp("compare")
    write_data_folder(folder / "their data", english)
    params = shipped_params()
    params["kbp"] = shrunk(
        params["kbp"], tiny_model("bert", layers=1), tiny_model("roberta", layers=1)
    )
    for section, keys in documented_recipe().items():
        params["kbp"][section] = params["kbp"][section] | keys
    project = Project(folder / "project", params, git=True)
    table = yaml.safe_load((ROOT / "comparisons.yaml").read_text())["prompts"]
    table["rows"] = {"CorefPrompt": table["rows"]["CorefPrompt, RoBERTa"]}
    table["columns"] |= {
        "Trigger P": "test.*.document.triggers.precision",
        "Trigger R": "test.*.document.triggers.recall",
    }
    rows = {
        "All": {"set": {"undersample.strategy": "none"}},
        "Even": {"set": {"undersample.strategy": "random"}},
    }
    columns = {"Yes": "coref", "No": "non_coref"}
    counts = {"profile": "kbp", "stage": "undersample", "columns": columns, "rows": rows}
    tables = {"counts": counts, "prompts": table}
    project.write("comparisons.yaml", tables)
    runs = {name: project.python("stages.compare", name, folder / "their data") for name in tables}
    return project, runs


def test_compare_runs_dvc_experiments_and_leaves_the_workspace(compared):
    project, runs = compared
    lines = runs["counts"].stdout.splitlines()[2:]
    every, even = ([int(cell) for cell in line.split("|")[2:4]] for line in lines)
    assert every[1] > every[0] == even[0] == even[1]
    assert [run.stderr.count("Running stage 'train_encoder'") for run in runs.values()] == [1, 0]
    assert project.dvc("exp", "list").stdout.count("counts-") == 2
    assert project.run("git", "status", "--short").stdout == " M comparisons.yaml\n"


def test_compare_runs_by_the_documented_recipe(compared, english):
    _, runs = compared
    printed = runs["prompts"].stdout
    header, _, row = ([cell.strip() for cell in line.split("|")] for line in printed.splitlines())
    scores = dict(zip(header, row, strict=True))
    assert 0 < float(scores["AVG"]) < 100 and scores["Paper's AVG"] == "51.3"
    # The scores are on the stored triggers, which lack one mention of each document.
    test = [document for document in english if document.split == "test"]
    recall = 100 * (1 - len(test) / sum(len(document.mentions) for document in test))
    assert (float(scores["Trigger P"]), float(scores["Trigger R"])) == (100, round(recall, 1))
