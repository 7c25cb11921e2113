import json
import re
import shlex
import shutil
import socket

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.version import Version

from evcoref.corpora import SAMPLE
from tests.builders.params import shrunk
from tests.builders.project import ROOT
from tests.cli.running import evcoref, records
from tests.docs.runner import run_page

GIVEN = {
    "id": "a",
    "text": "A bomb exploded. The blast killed two.",
    "mentions": [{"id": "x", "start": 7, "end": 15}, {"id": "y", "start": 21, "end": 26}],
}


@pytest.fixture(scope="module")
def model(training, tiny_model):
    """Trained on the sample that came with the install, with a judge."""
    tiny = tiny_model("roberta", layers=1)
    params = shrunk({"encoder": {}, "judge": {"epochs": 1}}, tiny, tiny)
    params["evaluate"] = {"judge_weight": 0.5, "documents": 4, "precision": "int8"}
    (training.root / "params.yaml").write_text(yaml.safe_dump(params))
    training.run("evcoref", "train", "--out", "model", "--params", "params.yaml")
    return training.root / "model"


@pytest.mark.parametrize("name", ["base", "client", "training"])
def test_evcoref_comes_from_the_install_and_alone(request, name):
    environment = request.getfixturevalue(name)
    found = environment.run("python", "-c", "import evcoref; print(evcoref.__file__)").stdout
    assert found == f"{environment.packages}/evcoref/__init__.py\n"
    assert not any(
        (environment.packages / other).exists() for other in ("stages", "flows", "tests")
    )


def test_the_base_install_has_no_pytorch_and_resolves_shows_and_scores(base, model):
    assert not (base.packages / "torch").exists()
    (base.root / "in.jsonl").write_text(json.dumps(GIVEN))
    base.run("evcoref", "resolve", "in.jsonl", "--model", model, "--out", "out.jsonl")
    [found] = records((base.root / "out.jsonl").read_bytes())
    assert [(m["id"], m["trigger"], m["cluster"][:3]) for m in found["mentions"]] == [
        ("x", "exploded", "a#e"),
        ("y", "blast", "a#e"),
    ]
    assert "The blast killed two." in base.run("evcoref", "show", "out.jsonl").stdout
    scores = base.run("evcoref", "score", "out.jsonl", "out.jsonl", "--json").stdout
    assert json.loads(scores)["bcub"]["f1"] == 100


@pytest.mark.parametrize("name", ["base", "client"])
def test_an_unpinned_install_reads_scraped_text_as_the_tested_versions_do(request, name, model):
    environment = request.getfixturevalue(name)
    table = environment.root / "in.csv"
    table.write_text("id,text\na,<p>A bomb ex&shy;ploded. The blast killed two.</p>\n")
    [found] = records(environment.run("evcoref", "resolve", table, "--model", model).stdout)
    [expected] = records(evcoref("resolve", table, "--model", model).stdout)
    assert found["language"] == "en"
    assert [m["trigger"] for m in found["mentions"]] == [m["trigger"] for m in expected["mentions"]]


def test_an_unpinned_client_loads_and_names_a_server_that_is_not_there(client):
    with socket.socket() as reserved:  # Bound and not listening, so that nothing else answers.
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        done = client.run("evcoref", "resolve", "-", "--server", address, "--retries", 0, code=4)
    assert address in done.stderr and "Traceback" not in done.stderr


def test_the_manuals_page_trains_on_a_users_corpus_without_splits(training, tiny_model, tmp_path):
    (tmp_path / "stories").mkdir()
    for file in sorted(SAMPLE.glob("*-explosion.md")) + sorted(SAMPLE.glob("*-fire.md")):
        story = re.sub(r"@split \w+\n", "", file.read_text("utf-8"))
        (tmp_path / "stories" / file.name).write_text(story, "utf-8")
    shutil.copytree(ROOT / "examples/news", tmp_path / "news")
    real = "sentence-transformers/paraphrase-mpnet-base-v2"
    tiny = {real: f"{tiny_model('roberta', layers=1)}\n  head_steps: 20"}
    run_page("docs/training.md", tmp_path, tiny, training.programs)
    manifest = json.loads((tmp_path / "model/manifest.json").read_bytes())
    assert set(manifest["linking"]) == {"document", "collection"}
    assert sum(split["documents"] for split in manifest["data"]["splits"].values()) == 14


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("train --out model", "train"),
        ("resolve - --server unused", "serve"),
    ],
)
def test_a_missing_extra_names_the_command_that_installs_it(base, arguments, extra):
    said = base.run("evcoref", *arguments.split(), code=5).stderr
    assert said.endswith(f' -m pip install "evcoref[{extra}]"\n') and "Traceback" not in said


def test_that_command_works_though_evcoref_is_on_no_index(base):
    (base.root / "a.json").write_text('{"%FEATURE_STRUCTURES": []}')
    said = base.run("evcoref", "convert", "--format", "webanno", "a.json", code=5).stderr
    plan = base.run(*shlex.split(said.split("Run: ")[1]), "--dry-run").stdout
    assert re.search(r"Would install .*dkpro.cassis", plan)
    assert "Requirement already satisfied: evcoref" in plan


@pytest.mark.parametrize(("platform", "newest"), [("darwin", "1.15.1"), ("linux", "99")])
def test_the_constraints_pin_one_faiss_and_on_a_mac_one_for_macos_14(platform, newest):
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if line.startswith("faiss-cpu")]
    [pin] = [pin for pin in pins if pin.marker.evaluate({"sys_platform": platform})]
    assert Version(str(pin.specifier).removeprefix("==")) <= Version(newest)
