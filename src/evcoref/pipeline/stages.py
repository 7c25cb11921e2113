"""The table of stages: what each one runs, reads and writes, in the order that they run.

DVC's stages and `evcoref train` both follow this table. After a change to it, or to what a stage
imports, run `python -m stages.write_dvc` to bring dvc.yaml up to date.
"""

from dataclasses import dataclass
from pkgutil import resolve_name

from evcoref.config import Params
from evcoref.pipeline.workspace import Workspace

ALL_PARAMS = tuple(Params.model_fields)


@dataclass(frozen=True)
class Stage:
    name: str
    function: str
    """`module:name`. It is imported only when the stage runs, since most stages load PyTorch."""
    params: tuple[str, ...] = ()
    """The sections, or dotted keys, of the profile that it reads."""
    inputs: tuple[str, ...] = ()
    """The outputs of earlier stages that it reads. These and `outputs` lie in the workspace."""
    outputs: tuple[str, ...] = ()
    reads_source: bool = False
    """Whether it reads the user's corpus file or folder."""
    package_data: tuple[str, ...] = ()
    """The folders of the evcoref package that it reads without importing them."""
    keeps_outputs: bool = False
    """Whether DVC leaves the last good outputs in place until the stage has succeeded. Without
    this, DVC's run cache can restore them when a parameter goes back to an earlier value."""
    distributed: bool = False
    """Whether it can train on several processes. Its first `params` are then the model's."""

    @property
    def module(self) -> str:
        return self.function.partition(":")[0]

    def run(self, params: Params, work: Workspace) -> None:
        resolve_name(self.function)(params, work)


STAGES = (
    Stage(
        "ingest",
        "evcoref.pipeline.ingest:ingest",
        params=("ingest",),
        outputs=("corpus.jsonl",),
        reads_source=True,
        package_data=("corpora/sample",),
        keeps_outputs=True,
    ),
    Stage(
        "check_judge",
        "evcoref.pipeline.check_judge:check_judge",
        params=("judge",),
        outputs=("has_judge.json",),
    ),
    Stage(
        "validate",
        "evcoref.pipeline.validate:validate",
        params=("validation",),
        inputs=("corpus.jsonl",),
        outputs=("validation", "metrics/validate.json"),
        keeps_outputs=True,
    ),
    Stage(
        "train_encoder",
        "evcoref.pipeline.encoder:train_encoder",
        params=("encoder",),
        inputs=("corpus.jsonl", "metrics/validate.json"),
        outputs=("encoder", "curves/encoder"),
        distributed=True,
    ),
    Stage(
        "train_linker",
        "evcoref.pipeline.linker:train_linker",
        params=("linker", "encoder"),
        inputs=("corpus.jsonl", "encoder"),
        outputs=("linker",),
    ),
    Stage(
        "arguments",
        "evcoref.pipeline.arguments:arguments",
        params=("arguments",),
        inputs=("corpus.jsonl", "has_judge.json", "encoder"),
        outputs=("arguments.jsonl", "stored_triggers.jsonl", "metrics/arguments.json"),
        reads_source=True,
    ),
    Stage(
        "undersample",
        "evcoref.pipeline.undersample:undersample",
        params=("undersample",),
        inputs=("corpus.jsonl", "has_judge.json", "encoder", "linker"),
        outputs=("pairs", "metrics/undersample.json"),
    ),
    Stage(
        "train_judge",
        "evcoref.pipeline.judge:train_judge",
        params=("judge", "arguments.extractor"),
        inputs=("arguments.jsonl", "pairs"),
        outputs=("judge", "curves/judge"),
        distributed=True,
    ),
    Stage(
        "export_graphs",
        "evcoref.pipeline.graphs:export_graphs",
        inputs=("encoder", "linker", "judge"),
        outputs=("graphs", "metrics/export_graphs.json"),
    ),
    Stage(
        "evaluate",
        "evcoref.pipeline.evaluate:evaluate",
        params=("evaluate", "arguments.extractor"),
        inputs=("arguments.jsonl", "stored_triggers.jsonl", "encoder", "linker", "judge", "graphs"),
        outputs=("evaluation", "metrics/evaluate.json"),
    ),
    Stage(
        "report",
        "evcoref.pipeline.report:report",
        params=ALL_PARAMS,
        inputs=("corpus.jsonl", "metrics/validate.json", "arguments.jsonl", "evaluation"),
        outputs=("report",),
        package_data=("corpora/sample", "report/static", "report/templates"),
    ),
    Stage(
        "export",
        "evcoref.pipeline.export:export",
        params=ALL_PARAMS,
        inputs=(
            "corpus.jsonl",
            "metrics/validate.json",
            "encoder",
            "linker",
            "judge",
            "graphs",
            "evaluation",
            "report/MODEL_CARD.md",
        ),
        outputs=("model",),
        keeps_outputs=True,
    ),
)


def stage_named(name: str) -> Stage:
    return {stage.name: stage for stage in STAGES}[name]
