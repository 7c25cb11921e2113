"""Arguments from a model in OmniEvent's format, fine-tuned first if the parameters ask for it."""

import logging
from collections.abc import Sequence
from itertools import islice

from evcoref.arguments.omnievent_model import ArgumentWriter
from evcoref.arguments.omnievent_train import train_omnievent
from evcoref.config import Seq2SeqParams
from evcoref.errors import ConfigError
from evcoref.pipeline.workspace import Corpus, Workspace
from evcoref.schema.document import Argument, Document
from evcoref.training.loop import TrainingFolders
from evcoref.training.torch_backend import best_device

log = logging.getLogger(__name__)


def omnievent_arguments(
    documents: Sequence[Document], params: Seq2SeqParams, work: Workspace
) -> list[list[tuple[Argument, ...]]]:
    """The arguments of each mention of each document, with the model's roles in lower case."""
    name = params.model
    if params.fine_tune:
        out, folders = work.root / "omnievent", TrainingFolders.of(work.root, "omnievent")
        train_omnievent(Corpus.read(work.corpus).documents, params, params.fine_tune, out, folders)
        name = str(out)
    if not name:
        raise ConfigError(
            "arguments.extractor is omnievent, but it has no model. Set arguments.omnievent.model "
            "to a checkpoint folder, or arguments.omnievent.fine_tune to train one."
        )
    model = ArgumentWriter.load(name, params).to(best_device())
    found, faults = model.extract([query for d in documents for query in model.queries(d)])
    if faults:
        kept = sum(map(len, found))
        log.warning("%d generated arguments are kept, and these left out: %s", kept, dict(faults))
    remaining = iter(found)
    return [list(islice(remaining, len(document.mentions or ()))) for document in documents]
