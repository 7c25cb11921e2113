"""Every stage in turn, without DVC."""

from evcoref.config import Params
from evcoref.pipeline.arguments import arguments
from evcoref.pipeline.encoder import train_encoder
from evcoref.pipeline.evaluate import evaluate
from evcoref.pipeline.export import export
from evcoref.pipeline.graphs import export_graphs
from evcoref.pipeline.ingest import ingest
from evcoref.pipeline.judge import train_judge
from evcoref.pipeline.report import report
from evcoref.pipeline.undersample import undersample
from evcoref.pipeline.validate import validate
from evcoref.pipeline.workspace import Workspace

STAGES = (
    ingest,
    validate,
    train_encoder,
    arguments,
    undersample,
    train_judge,
    export_graphs,
    evaluate,
    report,
    export,
)


def train(params: Params, work: Workspace) -> None:
    for stage in STAGES:
        stage(params, work)
