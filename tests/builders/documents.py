"""Documents from marked text, and a vocabulary with a token for each word."""

import re

from tokenizers import Tokenizer, models, pre_tokenizers

from evcoref.judges.prompt.templates import LEARNABLE
from evcoref.schema.document import Document, Mention
from evcoref.text.tokens import SpecialIds, Vocabulary

SPECIAL = ["[CLS]", "[SEP]", "[PAD]", "[UNK]", "[MASK]"]


def marked(text, id="d", **fields):
    """`A <bomb|e1> went <off>` has the mentions m1, of chain e1, and m2."""
    plain, mentions = "", []
    for n, part in enumerate(re.split(r"<([^<>]*)>", text)):
        trigger, _, chain = part.partition("|") if n % 2 else (part, "", "")
        if n % 2:
            span = {"start": len(plain), "end": len(plain) + len(trigger)}
            mentions.append(Mention(id=f"m{len(mentions) + 1}", cluster=chain or None, **span))
        plain += trigger
    return Document(id=id, text=plain, mentions=tuple(mentions), **fields)


def span_of(text, phrase):
    return {"start": text.index(phrase), "end": text.index(phrase) + len(phrase)}


def word_vocabulary(*texts):
    words = dict.fromkeys([*SPECIAL, *re.findall(r"\w+|[^\w\s]", " ".join(texts))])
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    special = SpecialIds(first=0, separator=1, padding=2, unknown=3, mask=4, size=len(words))
    return Vocabulary(tokenizer, special)


def spelled(ids, vocabulary):
    size = vocabulary.special.size
    return " ".join(
        f"[{LEARNABLE[id - size]}]" if id >= size else vocabulary.tokenizer.id_to_token(id)
        for id in ids
    )


def chains_of(documents):
    """The partition of all mentions, free of chain names."""
    chains = {}
    for document in documents:
        for mention in document.mentions:
            chains.setdefault(mention.cluster, set()).add(
                (document.text, mention.start, mention.end)
            )
    return {frozenset(chain) for chain in chains.values()}
