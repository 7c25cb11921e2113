"""The corpus and the encoder in; artifacts/linker out."""

from stages import run

if __name__ == "__main__":
    run("train_linker")
