"""Fitting the encoder's pair head to the pretrained transformer, before any fine-tuning.

The head needs thousands of steps and fine-tuning allows hundreds. Also, a fine-tuned transformer
knows its training pairs by heart: a head fitted to that would trust it too much on new articles.
"""

import random

import torch
from torch import Tensor

from evcoref.config import EncoderParams
from evcoref.encoder.encoding import DocumentEncoder
from evcoref.encoder.model import Encoder
from evcoref.encoder.pair_head import full_precision
from evcoref.encoder.training_data import EncoderData
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.training.losses import pair_loss
from evcoref.training.torch_backend import TorchBackend, tensors

_RATE, _DECAY = 5e-3, 0.1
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
    _fit_head(model, [batch for batch in fixed if len(batch["pairs"])], params.head_steps, rng)


@full_precision
def _fit_head(
    model: Encoder, batches: list[dict[str, Tensor]], steps: int, rng: random.Random
) -> None:
    def loss(batch: dict[str, Tensor]) -> Tensor:
        kinds = model.mentions.kinds(batch["vectors"])
        return pair_loss(model.pairs(batch["features"], kinds[batch["pairs"]]).logits, batch)

    model.pairs.standardize.fit(torch.cat([batch["features"] for batch in batches]))
    head = torch.nn.ModuleList([model.pairs, model.mentions.kind]).train()
    optimizer = torch.optim.AdamW(head.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for _ in range(steps):
        chosen = rng.choices(batches, k=_BATCHES_A_STEP)
        torch.stack([loss(batch) for batch in chosen]).mean().backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    head.eval()
