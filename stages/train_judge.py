"""Pairs and predicted arguments in; artifacts/judge and its training curves out."""

from stages import run

if __name__ == "__main__":
    run("train_judge")
