"""Loading a trained encoder and judge into PyTorch, to export or run them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from evcoref.encoder.encoding import DocumentEncoder
from evcoref.encoder.model import Encoder
from evcoref.judges.weights import load_judge
from evcoref.runtime.bundle.parts import EncoderParts, JudgeParts, load_parts
from evcoref.training.torch_backend import TorchBackend, best_device, has_bf16


@dataclass(frozen=True)
class Trained:
    """The models' parts, and a PyTorch module for each graph that a bundle will have."""

    encoder: EncoderParts
    judge: JudgeParts | None
    graphs: dict[str, nn.Module]

    @classmethod
    def load(cls, encoder: Path, judge: Path | None = None) -> "Trained":
        encoder_parts, judge_parts = load_parts(encoder, judge)
        graphs = Encoder.load(encoder, encoder_parts.spec).graphs()
        if judge and judge_parts:
            graphs["judge"] = load_judge(judge, judge_parts)
        return cls(encoder_parts, judge_parts, graphs)

    def backend(self) -> TorchBackend:
        return TorchBackend({name: graph.to(best_device()) for name, graph in self.graphs.items()})


@contextmanager
def trained_encoder(encoder: Path) -> Iterator[DocumentEncoder]:
    """A trained encoder in the precision that it was trained in, to prepare the judge's data."""
    trained = Trained.load(encoder)
    with torch.autocast(best_device().type, torch.bfloat16, enabled=has_bf16()):
        yield DocumentEncoder(trained.encoder, trained.backend())
