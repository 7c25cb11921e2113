"""Pairs and predicted arguments in; artifacts/judge and its training curves out."""

from evcoref.pipeline.judge import train_judge
from stages.launch import run_training

if __name__ == "__main__":
    run_training(train_judge, "judge")
