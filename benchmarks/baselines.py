"""What evcoref's speed is compared with."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from benchmarks.measuring import seconds
from evcoref.config import JudgeParams, PromptParams
from evcoref.encoder.windows import cut_windows, window_inputs
from evcoref.judges.sampling.pairs import Pair
from evcoref.judges.train import JudgeData, JudgeTask, judge_task
from evcoref.runtime.backend import Arrays
from evcoref.runtime.bundle.manifest import graph_file
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.schema.document import Document
from evcoref.text.language import language_of
from evcoref.training.torch_backend import best_device, has_bf16, tensors

_C_TOKENS = 1024


def papers(model: str) -> JudgeParams:
    """Xu, Li and Zhu's settings, on `model`."""
    prompt = PromptParams(max_length=512)
    return JudgeParams(model=model, prompt=prompt, freeze_embeddings=False, attention_dropout=True)


def pairs_in(groups: Sequence[Sequence[Document]]) -> list[Pair]:
    """Every pair of mentions within each group, in a fixed random order."""
    pairs = [
        Pair(first=(a.id, m.id), second=(b.id, n.id), coreferent=m.cluster == n.cluster)
        for group in groups
        for (a, m), (b, n) in combinations([(d, m) for d in group for m in d.mentions or ()], 2)
    ]
    return random.Random(0).sample(pairs, len(pairs))


def judging_rate(
    params: JudgeParams, documents: Sequence[Document], pairs: Sequence[Pair]
) -> float:
    """A: PyTorch in fp32. The weights are untrained, which changes no time."""
    task = _task(params, documents).eval()

    @torch.no_grad()
    def judge(batch: Sequence[Pair]) -> None:
        task.model(**tensors(task.inputs(batch), task)).logits.cpu()

    batches = _batches(pairs, params.batch_size)
    judge(batches[0])
    return len(pairs) / seconds(lambda: list(map(judge, batches)))


def training_rate(
    params: JudgeParams, documents: Sequence[Document], pairs: Sequence[Pair], bf16: bool
) -> float:
    task = _task(params, documents).train()
    task.model.transformer.get_input_embeddings().requires_grad_(not params.freeze_embeddings)
    optimizer = torch.optim.AdamW(task.parameters(), params.learning_rate, fused=True)

    def step(batch: Sequence[Pair]) -> float:
        with torch.autocast(best_device().type, torch.bfloat16, enabled=bf16 and has_bf16()):
            loss = task(batch)["loss"]
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    batches = _batches(pairs, params.batch_size)
    step(batches[0])
    return len(pairs) / seconds(lambda: list(map(step, batches)))


def bare_graph(model: Path, file: Path) -> Path:
    """C's graph: the encoder without its heads, in int8 with no care for accuracy."""
    inputs = ["input_ids", "attention_mask"]
    onnx.utils.extract_model(model / graph_file("encoder", "fp32"), file, inputs, ["states"])
    logging.getLogger().addHandler(logging.NullHandler())  # It would advise more steps.
    quantize_dynamic(file, file, ["MatMul"], per_channel=True, weight_type=QuantType.QInt8)
    return file


def bare_calls(model: Path, documents: Sequence[Document]) -> list[Arrays]:
    """C's inputs: the encoder's windows, in batches of one length that mix all the documents."""
    parts, by_length = EncoderParts.load(model / "encoder"), defaultdict(list)
    for document in documents:
        tokens = parts.vocabulary.tokenize(document, language_of(document, parts.spec.languages))
        for window in cut_windows(tokens, parts.spec.window, parts.spec.packed):
            row, _ = window_inputs({"input_ids": tokens.ids}, [[window]], parts.spec.special)
            by_length[len(window) + 2].append(row["input_ids"][0])
    return [
        {"input_ids": np.stack(batch), "attention_mask": np.ones((len(batch), length), np.int64)}
        for length, rows in by_length.items()
        for batch in _batches(rows, max(1, _C_TOKENS // length))
    ]


def _task(params: JudgeParams, documents: Sequence[Document]) -> JudgeTask:
    as_train = [document.replace(split="train") for document in documents]
    return judge_task(JudgeData(as_train, [], [], False), params).to(best_device())


def _batches(items: Sequence, size: int) -> list[Sequence]:
    return [items[first : first + size] for first in range(0, len(items), size)]
