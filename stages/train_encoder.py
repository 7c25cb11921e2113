"""The corpus in; artifacts/encoder and its training curves out."""

from evcoref.pipeline.encoder import train_encoder
from stages.launch import run_training

if __name__ == "__main__":
    run_training(train_encoder, "encoder")
