"""artifacts/corpus.jsonl in; a report and the counts of each split out. Fails on unsound data."""

from stages import run

if __name__ == "__main__":
    run("validate")
