"""Loading pretrained transformers, and saving and loading trained weights."""

from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import safetensors.torch
import torch
import transformers
from tokenizers import Tokenizer
from torch import nn

from evcoref.errors import ConfigError
from evcoref.text.tokens import SpecialIds, Vocabulary

WEIGHTS = "model.safetensors"


def from_hub(loader: Any, name: str, **options: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return loader.from_pretrained(name, **options)
    except (OSError, ValueError, UnpicklingError) as error:
        cause = str(error).splitlines()[0]
        raise ConfigError(
            f"cannot load the pretrained model {name!r}: {cause} Name a model on the Hugging Face "
            "hub, or a folder."
        ) from None


def load_transformer(loader: Any, name: str, attention_dropout: bool) -> Any:
    """Without dropout inside attention PyTorch uses its fused kernel, also on a CPU."""
    config = from_hub(transformers.AutoConfig, name)
    if not attention_dropout:
        for field in ("attention_probs_dropout_prob", "attention_dropout"):
            if hasattr(config, field):
                setattr(config, field, 0.0)
    return from_hub(loader, name, config=config, dtype=torch.float32)


def first_position(transformer: Any) -> int:
    """The position id of the first token. RoBERTa and its kin keep lower ones for padding."""
    table = getattr(getattr(transformer, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return 0 if padding is None else padding + 1


def load_vocabulary(name: str, transformer: Any, length: int) -> Vocabulary:
    """The tokenizer of `name`. It is an error if `transformer` cannot take `length` tokens."""
    tokenizer = from_hub(transformers.AutoTokenizer, name)
    positions = getattr(transformer.config, "max_position_embeddings", length)
    limit = positions - first_position(transformer)
    if length > limit:
        raise ConfigError(f"{name} reads at most {limit} tokens, not {length}. Lower the length.")
    ids = {
        "first": tokenizer.cls_token_id,
        "separator": tokenizer.sep_token_id,
        "padding": tokenizer.pad_token_id,
        "unknown": tokenizer.unk_token_id,
        "mask": tokenizer.mask_token_id,
    }
    if None in ids.values():
        raise ConfigError(f"{name} lacks a BERT-style special token. Name a text encoder.")
    special = SpecialIds(**ids, size=transformer.get_input_embeddings().num_embeddings)
    return Vocabulary(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()), special)


def save_weights(model: Any, folder: Path) -> None:
    model.transformer.config.save_pretrained(folder)
    safetensors.torch.save_model(model, str(folder / WEIGHTS))


def blank(loader: Any, folder: Path) -> Any:
    """The transformer that `save_weights` described in `folder`, with no weights yet."""
    return loader.from_config(transformers.AutoConfig.from_pretrained(folder))


def load_weights(model: nn.Module, folder: Path) -> None:
    safetensors.torch.load_model(model, folder / WEIGHTS)
    model.eval()
