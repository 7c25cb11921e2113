"""Fitting the encoder's pair head to the pretrained transformer, before any fine-tuning.

The head needs thousands of steps and fine-tuning allows hundreds. Also, a fine-tuned transformer
knows its training pairs by heart: a head fitted to that would trust it too much on new articles.
"""

import random

import torch
from accelerate import Accelerator
from torch import Tensor, nn

from evcoref.config import EncoderParams
from evcoref.encoder.encoding import DocumentEncoder
from evcoref.encoder.model import Encoder
from evcoref.encoder.pair_head import full_precision
from evcoref.encoder.training_data import EncoderData
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.training.descent import Descent, Task
from evcoref.training.losses import pair_loss
from evcoref.training.torch_backend import TorchBackend, tensors

_Pairs = dict[str, Tensor]
"""A batch's vectors, and its pairs with their features and labels."""

_HEAD_SETTINGS = {
    "epochs": 1,
    "max_steps": None,
    "head_learning_rate": 5e-3,
    "warmup": 0,
    "weight_decay": 0.1,
    "max_grad_norm": None,
}
_BATCH_DOCUMENTS = 12
_BATCHES_A_STEP = 4
_MOST_BATCHES = 150
"""The head is small, and more would only take time and memory."""


def warm_start(
    model: Encoder, parts: EncoderParts, data: EncoderData, params: EncoderParams
) -> None:
    rng = random.Random(params.seed)
    batches = [batch for _ in range(3) for batch in data.batches(rng, _BATCH_DOCUMENTS)]
    batches = batches[:_MOST_BATCHES]
    used = sorted({n for batch in batches for n in batch.linked if data.examples[n].sites})
    encoder = DocumentEncoder(parts, TorchBackend(model.graphs()))
    encodings = encoder.read(data.examples[n].document for n in used)
    vectors = {
        n: model.mentions.centre.new_tensor(encoded.vectors)
        for n, encoded in zip(used, encodings, strict=True)
    }
    model.mentions.centre = torch.cat(list(vectors.values())).mean(0)
    fixed = []
    for batch in batches:
        if own := [vectors[n] for n in batch.linked if n in vectors]:
            centred = model.mentions.centred(torch.cat(own))
            pairs = tensors(data.pairs(batch, centred.cpu().numpy()), model)
            fixed.append({"vectors": centred, **pairs})
    fixed = [batch for batch in fixed if len(batch["pairs"])]
    model.pairs.standardize.fit(torch.cat([batch["features"] for batch in fixed]))
    task = _HeadTask(model, fixed, params.head_steps)
    # An Accelerator of its own, so that the head's optimizer is no part of a checkpoint.
    for _ in Descent(task, params.model_copy(update=_HEAD_SETTINGS), Accelerator()).run():
        pass
    task.eval()


class _HeadTask(Task):
    """The pair head and the mentions' kinds, on vectors and features that stay fixed."""

    def __init__(self, model: Encoder, fixed: list[_Pairs], steps: int) -> None:
        super().__init__()
        self.pairs, self.kind, self._kinds = model.pairs, model.mentions.kind, model.mentions.kinds
        self._fixed, self._steps = fixed, steps

    def pretrained(self) -> list[nn.Parameter]:
        return []

    def batches(self, rng: random.Random) -> list[list[_Pairs]]:
        return [rng.choices(self._fixed, k=_BATCHES_A_STEP) for _ in range(self._steps)]

    @full_precision
    def forward(self, batches: list[_Pairs]) -> dict[str, Tensor]:
        losses = []
        for batch in batches:
            kinds = self._kinds(batch["vectors"])[batch["pairs"]]
            losses.append(pair_loss(self.pairs(batch["features"], kinds).logits, batch))
        return {"loss": torch.stack(losses).mean()}
