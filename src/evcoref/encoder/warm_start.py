"""Fitting the encoder's pair heads to the pretrained transformer, before any fine-tuning.

The heads need thousands of steps and fine-tuning allows hundreds. Also, a fine-tuned transformer
knows its training pairs by heart: heads fitted to that would trust it too much on new articles.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from evcoref.config import EncoderParams
from evcoref.encoder.encoding import Reader, Reading
from evcoref.encoder.model import Encoder, MentionHead
from evcoref.encoder.pair_head import full_precision
from evcoref.encoder.training_data import EncoderData
from evcoref.linking.gold import chain_numbers, crosses_documents, has_chains
from evcoref.linking.groups import first_scores, related
from evcoref.linking.support import support_features
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.training.losses import pair_loss
from evcoref.training.torch_backend import TorchBackend, tensors

_RATE, _DECAY = 5e-3, 0.1
_BATCH_DOCUMENTS = 12
_BATCHES_A_STEP = 4
_SUPPORT_PAIRS = 1024


def warm_start(
    model: Encoder, parts: EncoderParts, data: EncoderData, params: EncoderParams
) -> None:
    reader = Reader(parts, TorchBackend(model.graphs()))
    readings = list(reader.read(example.document for example in data.examples))
    readings = _centre(model.mentions, readings)
    chance = random.Random(params.seed)
    _fit_pairs(model, readings, data, params.head_steps, chance)
    readings = [_with_kinds(model.mentions, reading) for reading in readings]
    chained = [reading for reading in readings if has_chains(reading.document)]
    if crosses_documents([reading.document for reading in chained]):
        _fit_support(model, chained, params.head_steps, chance)
    model.support.requires_grad_(False)


def _centre(head: MentionHead, readings: Sequence[Reading]) -> list[Reading]:
    """Set the head's centre, and give the readings as it would now make them."""
    vectors = {n: head.centre.new_tensor(r.vectors) for n, r in enumerate(readings) if r.mentions}
    head.centre = torch.cat(list(vectors.values())).mean(0)
    return [
        replace(reading, vectors=head.centred(vectors[n]).cpu().numpy())
        if n in vectors
        else reading
        for n, reading in enumerate(readings)
    ]


@torch.no_grad()
@full_precision
def _with_kinds(head: MentionHead, reading: Reading) -> Reading:
    if not reading.mentions:
        return reading
    return replace(reading, kinds=head.kinds(head.centre.new_tensor(reading.vectors)).cpu().numpy())


@full_precision
def _fit_pairs(
    model: Encoder,
    readings: Sequence[Reading],
    data: EncoderData,
    steps: int,
    chance: random.Random,
) -> None:
    head, batches = model.pairs, []
    for batch in [b for _ in range(3) for b in data.batches(_BATCH_DOCUMENTS, chance)]:
        if own := [readings[n].vectors for n in batch.documents if readings[n].mentions]:
            vectors = np.concatenate(own)
            batches.append(tensors({"vectors": vectors, **data.pairs(batch, vectors)}, head))
    batches = [batch for batch in batches if len(batch["pairs"])]

    def logits(batch: dict[str, Tensor]) -> Tensor:
        kinds = model.mentions.kinds(batch["vectors"])
        return head(batch["features"], kinds[batch["pairs"]]).logits

    def loss() -> Tensor:
        chosen = chance.choices(batches, k=_BATCHES_A_STEP)
        return torch.stack([pair_loss(logits(batch), batch) for batch in chosen]).mean()

    head.standardize.fit(torch.cat([batch["features"] for batch in batches]))
    _descend(nn.ModuleList([head, model.mentions.kind]), loss, steps)


@full_precision
def _fit_support(
    model: Encoder, readings: Sequence[Reading], steps: int, chance: random.Random
) -> None:
    features, labels = [], []
    backend = TorchBackend(model.graphs())
    # Requests come in all sizes, and a mention has less support in a small one.
    for share in (1, 0.5, 0.25, 0.25, 0.12, 0.12):
        some = [reading for reading in readings if chance.random() < share]
        for group, stories in related(some, "collection"):
            links = first_scores(group, stories, backend)
            chains = chain_numbers([reading.document for reading in group])[links.pairs]
            features.append(support_features(links))
            labels.append(chains[:, 0] == chains[:, 1])
    head = model.support
    given = tensors({"features": np.concatenate(features), "labels": np.concatenate(labels)}, head)

    def loss() -> Tensor:
        rows = torch.randint(len(given["labels"]), (_SUPPORT_PAIRS,))
        logits = head(given["features"][rows]).logits
        return nn.functional.binary_cross_entropy_with_logits(logits, given["labels"][rows].float())

    head.standardize.fit(given["features"])
    _descend(head, loss, steps)


def _descend(head: nn.Module, loss: Callable[[], Tensor], steps: int) -> None:
    optimizer = torch.optim.AdamW(head.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    head.train()
    for _ in range(steps):
        loss().backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    head.eval()
