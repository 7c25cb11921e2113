"""Train the one-pass encoder."""

from evcoref.config import Params
from evcoref.encoder.train import train_encoder as train
from evcoref.pipeline.workspace import Corpus, Workspace
from evcoref.training.loop import TrainingFolders


def train_encoder(params: Params, work: Workspace) -> None:
    corpus = Corpus.read(work.corpus)
    train(
        corpus["train"],
        corpus["dev"],
        params.encoder,
        work.encoder,
        TrainingFolders.of(work.root, "encoder"),
    )
