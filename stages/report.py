"""Scores and dev's chains in; the evaluation page and the model card out."""

from stages import run

if __name__ == "__main__":
    run("report")
