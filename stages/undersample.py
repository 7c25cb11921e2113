"""The corpus and the encoder in; the judge's pairs and their statistics out."""

from stages import run

if __name__ == "__main__":
    run("undersample")
