"""The corpus in; artifacts/encoder and its training curves out."""

from evcoref.pipeline.encoder import train_encoder
from stages import run

if __name__ == "__main__":
    run(train_encoder)
