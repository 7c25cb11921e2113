"""Pairs and predicted arguments in; artifacts/judge and its training curves out."""

from evcoref.pipeline.judge import train_judge
from stages import run

if __name__ == "__main__":
    run(train_judge)
