"""A tiny mT5 with random weights, in the files that transformers 4 wrote, and a corpus for it."""

import json
import re

import sentencepiece
import torch
import transformers

from evcoref.schema.document import Argument, Document, Mention

ARTICLES = [
    "[attacker Red rebels] [* shelled] [place Port Ede] at [time 10:30]. "
    "[victim Two men] [* died], police said.",
    "[agent Zoë] [* left] [origin Port Ede] by [vehicle boat].\r\nIt [* rained].",
    "police said the [agent police] [* arrested] [person Two men].",
]


def marked(source, id="d", split=None):
    """`[* words]` is a trigger, and `[role words]` an argument of its sentence's trigger."""
    text, mentions = "", []
    for sentence in re.split(r"(?<=\.)(?=\s)", source):
        spans = []
        for plain, role, words in re.findall(r"([^[]+)|\[(\S+) ([^]]+)]", sentence):
            if role:
                spans.append(Argument(start=len(text), end=len(text) + len(words), role=role))
            text += plain or words
        arguments = tuple(span for span in spans if span.role != "*")
        mentions += [
            Mention(id=f"m{span.start}", start=span.start, end=span.end, arguments=arguments)
            for span in spans
            if span.role == "*"
        ]
    return Document(id=id, text=text, split=split, language="en", mentions=tuple(mentions))


def write_mt5(folder):
    """As pretrained: no markers, an output layer of its own, and no `tokenizer.json`."""
    folder.mkdir()
    with (folder / "spiece.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*ARTICLES, "participant: place: time: </_01x>"] * 4),
            model_writer=file,
            vocab_size=120,
            hard_vocab_limit=False,
            character_coverage=1.0,
            user_defined_symbols=["▁<extra_id_0>", "▁<extra_id_1>"],
            pad_id=0,
            eos_id=1,
            unk_id=2,
            bos_id=-1,
            num_threads=1,
            minloglevel=2,
        )
    size = len(sentencepiece.SentencePieceProcessor(str(folder / "spiece.model")))
    special = {"eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
    _write_json(folder / "special_tokens_map.json", special)
    tokenizer = special | {"extra_ids": 0, "tokenizer_class": "MT5Tokenizer"}
    _write_json(folder / "tokenizer_config.json", tokenizer | {"additional_special_tokens": None})
    config = transformers.MT5Config(
        vocab_size=size, d_model=32, d_kv=8, d_ff=64, num_layers=1, num_heads=4, dropout_rate=0.0
    )
    torch.manual_seed(0)
    weights = transformers.MT5ForConditionalGeneration(config).state_dict()
    _write_weights(folder, config, weights | {"lm_head.weight": torch.randn(size, 32) / 8})
    return folder


def write_like_omnievent(folder, pretrained, tuned):
    """The model at `tuned` as `spiece.model`, `added_tokens.json` and `pytorch_model.bin`."""
    folder.mkdir()
    for name in ("spiece.model", "special_tokens_map.json", "tokenizer_config.json"):
        (folder / name).write_bytes((pretrained / name).read_bytes())
    tokenizer = transformers.AutoTokenizer.from_pretrained(tuned)
    added = ["<event>", "</event>", "<extra_id_0>", "<extra_id_1>", "<ace>"]
    ids = tokenizer.convert_tokens_to_ids(added)
    _write_json(folder / "added_tokens.json", dict(zip(added, ids, strict=True)))
    model = transformers.MT5ForConditionalGeneration.from_pretrained(tuned)
    _write_weights(folder, model.config, model.state_dict())
    return folder


def _write_weights(folder, config, weights):
    _write_json(folder / "config.json", config.to_diff_dict() | {"tie_word_embeddings": False})
    torch.save(weights, folder / "pytorch_model.bin")


def _write_json(file, data):
    file.write_text(json.dumps(data), encoding="utf-8")
