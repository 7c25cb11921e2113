"""The corpus and an extractor in; the corpus with predicted arguments out."""

from stages import run

if __name__ == "__main__":
    run("arguments")
