"""The corpus in; artifacts/encoder and its training curves out."""

from stages import run

if __name__ == "__main__":
    run("train_encoder")
