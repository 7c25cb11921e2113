"""Stop before training if the corpus is unsound."""

from evcoref.config import Params
from evcoref.pipeline.workspace import Workspace, write_json
from evcoref.schema.document import Document
from evcoref.validation.check import check_corpus


def validate(params: Params, work: Workspace) -> None:
    # Not through the reader, which would stop at the first fault: the report lists them all.
    documents = list(map(Document.model_validate_json, work.corpus.read_bytes().splitlines()))
    counts = check_corpus(documents, params.validation, work.validation)
    write_json(work.metrics("validate"), counts)
