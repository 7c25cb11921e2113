"""Train the linker's scorers on what the trained encoder gives."""

from evcoref.config import Params
from evcoref.linking.gold import held_out
from evcoref.linking.train.fit import train_linker as train
from evcoref.pipeline.workspace import Corpus, Workspace
from evcoref.training.trained import trained_encoder


def train_linker(params: Params, work: Workspace) -> None:
    corpus = Corpus.read(work.corpus)
    hidden = held_out(corpus["train"], params.encoder.held_out, params.encoder.seed)
    unseen = [document for document in corpus["train"] if document.id in hidden] + corpus["dev"]
    with trained_encoder(work.encoder) as encoder:
        train(corpus["train"], unseen, encoder, params.linker, work.linker)
