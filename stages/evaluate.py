"""The graphs in; thresholds, precision, scores, metrics and plots out."""

from stages import run

if __name__ == "__main__":
    run("evaluate")
