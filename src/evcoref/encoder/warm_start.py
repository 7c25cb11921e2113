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
from evcoref.encoder.encoding import DocumentEncoder, EncodedDocument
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
    reader = DocumentEncoder(parts, TorchBackend(model.graphs()))
    encodings = list(reader.read(example.document for example in data.examples))
    encodings = _centre(model.mentions, encodings)
    rng = random.Random(params.seed)
    _fit_pairs(model, encodings, data, params.head_steps, rng)
    encodings = [_with_kinds(model.mentions, encoded) for encoded in encodings]
    chained = [encoded for encoded in encodings if has_chains(encoded.document)]
    if crosses_documents([encoded.document for encoded in chained]):
        _fit_support(model, chained, params.head_steps, rng)
    model.support.requires_grad_(False)


def _centre(head: MentionHead, encodings: Sequence[EncodedDocument]) -> list[EncodedDocument]:
    """Set the head's centre, and give the readings as it would now make them."""
    vectors = {n: head.centre.new_tensor(r.vectors) for n, r in enumerate(encodings) if r.mentions}
    head.centre = torch.cat(list(vectors.values())).mean(0)
    return [
        replace(encoded, vectors=head.centred(vectors[n]).cpu().numpy())
        if n in vectors
        else encoded
        for n, encoded in enumerate(encodings)
    ]


@torch.no_grad()
@full_precision
def _with_kinds(head: MentionHead, encoded: EncodedDocument) -> EncodedDocument:
    if not encoded.mentions:
        return encoded
    return replace(encoded, kinds=head.kinds(head.centre.new_tensor(encoded.vectors)).cpu().numpy())


@full_precision
def _fit_pairs(
    model: Encoder,
    encodings: Sequence[EncodedDocument],
    data: EncoderData,
    steps: int,
    rng: random.Random,
) -> None:
    head, batches = model.pairs, []
    for batch in [b for _ in range(3) for b in data.batches(_BATCH_DOCUMENTS, rng)]:
        if own := [encodings[n].vectors for n in batch.documents if encodings[n].mentions]:
            vectors = np.concatenate(own)
            batches.append(tensors({"vectors": vectors, **data.pairs(batch, vectors)}, head))
    batches = [batch for batch in batches if len(batch["pairs"])]

    def logits(batch: dict[str, Tensor]) -> Tensor:
        kinds = model.mentions.kinds(batch["vectors"])
        return head(batch["features"], kinds[batch["pairs"]]).logits

    def loss() -> Tensor:
        chosen = rng.choices(batches, k=_BATCHES_A_STEP)
        return torch.stack([pair_loss(logits(batch), batch) for batch in chosen]).mean()

    head.standardize.fit(torch.cat([batch["features"] for batch in batches]))
    _descend(nn.ModuleList([head, model.mentions.kind]), loss, steps)


@full_precision
def _fit_support(
    model: Encoder, encodings: Sequence[EncodedDocument], steps: int, rng: random.Random
) -> None:
    features, labels = [], []
    backend = TorchBackend(model.graphs())
    # Requests come in all sizes, and a mention has less support in a small one.
    for share in (1, 0.5, 0.25, 0.25, 0.12, 0.12):
        some = [encoded for encoded in encodings if rng.random() < share]
        for group, stories in related(some, "collection"):
            links = first_scores(group, stories, backend)
            chains = chain_numbers([encoded.document for encoded in group])[links.pairs]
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
