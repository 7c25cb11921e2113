"""The corpus folder in; artifacts/corpus.jsonl out."""

from evcoref.pipeline.ingest import ingest
from stages import run

if __name__ == "__main__":
    run(ingest)
