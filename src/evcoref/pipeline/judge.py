"""Train the judge, if the profile has one."""

import random

from evcoref.config import Params
from evcoref.errors import InputError
from evcoref.files import replacing
from evcoref.judges import train as judge
from evcoref.judges.sampling.pairs import read_pairs
from evcoref.pipeline.workspace import Corpus, Workspace
from evcoref.training.loop import TrainingFolders


def train_judge(params: Params, work: Workspace) -> None:
    folders = TrainingFolders.of(work.root, "judge")
    if params.judge is None:
        # DVC expects every output, so these are left as empty folders.
        for out in (work.judge, folders.curves):
            with replacing(out) as folder:
                folder.mkdir()
        return
    train, dev = (read_pairs(work.pairs / f"{split}.jsonl") for split in ("train", "dev"))
    if not train:
        raise InputError(
            "undersampling left no pair to train the judge on. Choose another "
            "undersample.strategy or undersample.scope, or set judge to null."
        )
    if params.judge.dev_pairs and params.judge.dev_pairs < len(dev):
        dev = random.Random(0).sample(dev, params.judge.dev_pairs)
    documents = Corpus.read(work.arguments).documents
    given_arguments = params.arguments.extractor != "encoder"
    data = judge.JudgeData(documents, train, dev, given_arguments)
    judge.train_judge(data, params.judge, work.judge, folders)
