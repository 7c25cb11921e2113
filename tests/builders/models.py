"""Tiny transformers with random weights, and tokenizers learnt from the sample corpus."""

from functools import cache

import torch
import transformers

from evcoref.corpora import SAMPLE, read_corpus
from evcoref.judges.prompt import templates

FAMILIES = {
    "bert": (transformers.BertTokenizer, transformers.BertConfig, {}),
    "roberta": (transformers.RobertaTokenizer, transformers.RobertaConfig, {}),
    "mpnet": (transformers.MPNetTokenizer, transformers.MPNetConfig, {}),
    "longformer": (
        transformers.RobertaTokenizer,
        transformers.LongformerConfig,
        {"attention_window": 8},
    ),
}


@cache
def sample_documents():
    return tuple(read_corpus("markup", [SAMPLE]))


def write_model(folder, family, layers):
    """A model folder as the Hugging Face hub has them."""
    tokenizer_class, config_class, settings = FAMILIES[family]
    wording = [
        *(template.before + template.after for template in templates.TEMPLATES.values()),
        templates.ANCHOR + " with as participants at have event type, so they yes no not",
    ]
    texts = [document.text for document in sample_documents()] + wording * 20
    tokenizer = tokenizer_class().train_new_from_iterator(texts, 2000, show_progress=False)
    config = config_class(
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
        pad_token_id=tokenizer.pad_token_id,
        **settings,
    )
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
