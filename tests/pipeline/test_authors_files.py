"""The recipe in docs/papers.md for the converted files of CorefPrompt's authors."""

import re

import yaml

from tests.builders.corefprompt import write_data_folder
from tests.builders.models import sample_documents
from tests.builders.params import shrunk
from tests.builders.project import ROOT, Project, shipped_params


def documented_recipe():
    [block] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/papers.md").read_text(), re.DOTALL)
    return yaml.safe_load(block)


def test_compare_runs_by_the_documented_recipe(tiny_model, tmp_path):
    english = [document for document in sample_documents() if document.language == "en"]
    write_data_folder(tmp_path / "their data", english)
    params = shipped_params()
    params["kbp"] = shrunk(params["kbp"], tiny_model("bert"), tiny_model("roberta"))
    for section, keys in documented_recipe().items():
        params["kbp"][section] = params["kbp"][section] | keys
    project = Project(tmp_path / "project", params, git=True)
    table = yaml.safe_load((ROOT / "comparisons.yaml").read_text())["prompts"]
    table["rows"] = {"CorefPrompt": table["rows"]["CorefPrompt, RoBERTa"]}
    table["columns"] |= {
        "Trigger P": "test.*.document.triggers.precision",
        "Trigger R": "test.*.document.triggers.recall",
    }
    project.write("comparisons.yaml", {"prompts": table})

    printed = project.python("stages.compare", "prompts", str(tmp_path / "their data")).stdout

    header, _, row = ([cell.strip() for cell in line.split("|")] for line in printed.splitlines())
    scores = dict(zip(header, row, strict=True))
    assert 0 < float(scores["AVG"]) < 100 and scores["Paper's AVG"] == "51.3"
    # The scores are on the stored triggers, which lack one mention of each document.
    test = [document for document in english if document.split == "test"]
    recall = 100 * (1 - len(test) / sum(len(document.mentions) for document in test))
    assert (float(scores["Trigger P"]), float(scores["Trigger R"])) == (100, round(recall, 1))
