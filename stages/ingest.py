"""The corpus folder in; artifacts/corpus.jsonl out."""

from stages import run

if __name__ == "__main__":
    run("ingest")
