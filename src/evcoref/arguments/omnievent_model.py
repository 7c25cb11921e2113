"""A T5 or mT5 model that writes out an event's arguments."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn
from tqdm import tqdm

from evcoref.arguments.omnievent import Format, Query, own_tokens
from evcoref.config import Seq2SeqParams
from evcoref.encoder.batching import pad
from evcoref.errors import ConfigError
from evcoref.schema.document import Argument, Document
from evcoref.text.language import DEFAULT, stated_language
from evcoref.text.tokens import sentence_starts
from evcoref.training.pretrained import from_hub
from evcoref.training.torch_backend import tensors


class ArgumentWriter(nn.Module):
    """The model with its tokenizer. `queries` and then `extract` give a document's arguments."""

    def __init__(self, transformer: Any, tokenizer: Any, params: Seq2SeqParams) -> None:
        super().__init__()
        self.transformer, self._tokenizer, self._params = transformer, tokenizer, params
        self.format = Format(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()), params)

    @classmethod
    def load(cls, name: str, params: Seq2SeqParams) -> Self:
        return cls(*_pretrained(name), params).eval()

    @classmethod
    def to_fine_tune(cls, name: str, params: Seq2SeqParams) -> Self:
        """Any T5 or mT5 model, given those tokens of the format that it lacks."""
        transformer, tokenizer = _pretrained(name)
        known = len(tokenizer)
        needed = own_tokens(tokenizer.backend_tokenizer, params.schema_tag)
        tokenizer.add_tokens(needed, special_tokens=True)
        if len(tokenizer) > transformer.get_input_embeddings().num_embeddings:
            _add_rows(transformer, len(tokenizer))
        # Spare rows are untrained and may stay frozen: make them like the rest, and distinct.
        for layer in (transformer.get_input_embeddings(), transformer.get_output_embeddings()):
            old, new = layer.weight.data[:known], layer.weight.data[known : len(tokenizer)]
            new.copy_(old.mean(0) + old.std(0) * torch.randn_like(new))
        return cls(transformer, tokenizer, params)

    def save(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def queries(self, document: Document) -> list[Query]:
        starts = sentence_starts(document, stated_language(document) or DEFAULT)
        return self.format.queries(document, starts)

    def inputs(self, queries: Sequence[Query]) -> dict[str, Tensor]:
        ids = pad([query.ids for query in queries], self._tokenizer.pad_token_id)
        mask = pad([[1] * len(query.ids) for query in queries], 0)
        return tensors({"input_ids": ids, "attention_mask": mask}, self)

    def extract(self, queries: Sequence[Query]) -> tuple[list[tuple[Argument, ...]], Counter[str]]:
        """Each query's arguments, and counts of the unusable output by its fault."""
        found: list[tuple[Argument, ...]] = [()] * len(queries)
        faults: Counter[str] = Counter()
        # Longest first, so that too large a batch fails at once.
        order = sorted(range(len(queries)), key=lambda n: -len(queries[n].ids))
        size = self._params.batch_size
        for first in tqdm(range(0, len(order), size), mininterval=2, delay=2, leave=False):
            batch = order[first : first + size]
            answers = self.transformer.generate(
                **self.inputs([queries[n] for n in batch]),
                num_beams=self._params.beams,
                max_new_tokens=self._params.max_new_tokens,
                do_sample=False,
            )  # [batch, 1 + tokens]: the decoder's start token comes first.
            for n, answer in zip(batch, answers[:, 1:].tolist(), strict=True):
                found[n] = self.format.arguments(queries[n], answer, faults)
        return found, faults


def _add_rows(transformer: Any, size: int) -> None:
    """Grow the input and output embeddings to `size` tokens."""
    head = transformer.get_output_embeddings().weight
    tied = head is transformer.get_input_embeddings().weight
    transformer.resize_token_embeddings(size, mean_resizing=False)
    if not tied:  # mT5 has an output layer of its own, which resizing replaces by the embeddings.
        rows = nn.functional.pad(head.data, (0, 0, 0, size - len(head)))
        transformer.get_output_embeddings().weight = nn.Parameter(rows)


def _pretrained(name: str) -> tuple[Any, Any]:
    kind = from_hub(transformers.AutoConfig, name).model_type
    if kind not in ("t5", "mt5"):
        raise ConfigError(f"arguments.omnievent: {name} is a {kind} model. Name a T5 or mT5 model.")
    transformer = from_hub(transformers.AutoModelForSeq2SeqLM, name, dtype=torch.float32)
    # Not AutoTokenizer: an old folder may name MT5Tokenizer, which transformers no longer has.
    return transformer, from_hub(transformers.T5Tokenizer, name)
