"""Not a stage: `make compare` calls this to run a table of comparisons.yaml as DVC experiments."""

import json
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any

import click
import dvc.api
from pydantic import ValidationError

from evcoref.cli.terminal import plain_messages
from evcoref.config import parse_params
from evcoref.errors import ConfigError, explain
from evcoref.evaluation.comparison import Comparison, changed
from evcoref.pipeline.profiles import check_profile, read_yaml
from stages import DATA, PARAMS, corpus_path, dvc_command

COMPARISONS = Path("comparisons.yaml")
_RESULTS = {
    "evaluate": "artifacts/evaluation/scores.json",
    "undersample": "artifacts/metrics/undersample.json",
}


@click.command()
@click.argument("name")
@click.argument("corpus", default="")
@click.option("--profile", help="Run the table's rows on this profile in place of its own.")
def compare(name: str, corpus: str, profile: str | None) -> None:
    """Print the table NAME. The workspace and its bundle stay as they are."""
    with plain_messages():
        comparison, params = _comparison(name), read_yaml(PARAMS)
        profile = profile or comparison.profile
        check_profile(profile, params, PARAMS)
        if not Path(".git").exists():
            raise ConfigError("DVC experiments need git. Run this in a clone of the repository.")
        runs = {row: comparison.runs(row) for row in comparison.rows}
        for row, own in runs.items():  # A mistake in the last row should not cost the others' time.
            parse_params(changed(params[profile], own[0]), f"{COMPARISONS}: {name}: {row}")
        # An experiment runs in a copy of the tracked files, so it needs the corpus's whole path.
        path = corpus_path(Path(corpus).expanduser() if corpus else None)
        shared = {"profile": profile, "corpus": str(path.resolve() if path else DATA)}
        results = {
            row: [
                _run(name, comparison.stage, shared | {f"{profile}.{k}": v for k, v in run.items()})
                for run in own
            ]
            for row, own in runs.items()
        }
    click.echo(comparison.table(results))


def _comparison(name: str) -> Comparison:
    known = read_yaml(COMPARISONS)
    if name not in known:
        raise ConfigError(f"{COMPARISONS} has no table {name!r}. Choose from: {', '.join(known)}.")
    try:
        return Comparison.model_validate(known[name])
    except ValidationError as error:
        raise ConfigError(f"{COMPARISONS}: {name}: {explain(error)}.") from None


def _run(name: str, stage: str, changes: dict[str, Any]) -> Any:
    """Stages that an earlier experiment ran with the same inputs come from DVC's run cache."""
    experiment = f"{name}-{uuid.uuid4().hex[:6]}"
    command, environment = dvc_command("exp", "run", "--temp", "--name", experiment, stage)
    for key, value in changes.items():
        command += ["--set-param", f"++{key}={json.dumps(value, ensure_ascii=False)}"]
    if subprocess.run(command, stdout=sys.stderr, env=environment).returncode:
        raise ConfigError(f"the experiment with {changes} failed. Its message is above.")
    return json.loads(dvc.api.read(_RESULTS[stage], rev=experiment))


if __name__ == "__main__":
    compare()
