"""The one-pass encoder, as graphs over tokens, over mentions and over pairs."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from evcoref.encoder.mentions import DISTANCES, REACH
from evcoref.encoder.pair_head import KINDS, PairHead, full_precision
from evcoref.encoder.tags import ROLE_TAGS, TRIGGER_TAGS
from evcoref.linking.features.candidates import VIEWS
from evcoref.runtime.bundle.parts import EncoderSpec
from evcoref.schema.document import STATUSES
from evcoref.training.pretrained import blank, first_position, load_weights

_READING_SIZE = 128
_TRIGGER_SIZE = 128


class TokenOutput(NamedTuple):
    states: Tensor  # [windows, tokens, 2 * hidden]: the last layer, then the middle one
    triggers: Tensor  # [windows, tokens, trigger tags]


class MentionOutput(NamedTuple):
    vectors: Tensor  # [mentions, views, hidden]
    kinds: Tensor  # [mentions, KINDS]
    types: Tensor  # [mentions, types]
    statuses: Tensor  # [mentions, STATUSES]
    roles: Tensor  # [mentions, context, role tags]


def shares_rows(transformer: Any) -> bool:
    """These take a mask for each pair of tokens, and any positions."""
    return transformer.config.model_type in ("bert", "mpnet", "roberta", "xlm-roberta")


class TokenEncoder(nn.Module):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.word = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(3 * transformer.config.hidden_size, _TRIGGER_SIZE), nn.GELU()
        )
        self.triggers = nn.Sequential(
            nn.Conv1d(_TRIGGER_SIZE, _TRIGGER_SIZE // 2, kernel_size=3, padding=1),
            nn.GELU(),
            nn.Conv1d(_TRIGGER_SIZE // 2, len(TRIGGER_TAGS), kernel_size=1),
        )

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> TokenOutput:
        words = self.transformer.get_input_embeddings()(input_ids)
        apart = {"attention_mask": attention_mask}
        if shares_rows(self.transformer):
            together = attention_mask[:, :, None] == attention_mask[:, None]
            apart["attention_mask"] = (~together[:, None]).to(words.dtype) * -1e4
            before = together.long().tril(-1).sum(-1)
            apart["position_ids"] = first_position(self.transformer) + before
        layers = self.transformer(inputs_embeds=words, **apart, output_hidden_states=True)
        layers = layers.hidden_states
        # Low layers still say what a word is; the last, more what its sentence is about.
        last, middle, low = (
            functional.layer_norm(layers[n].float(), layers[n].shape[-1:])
            for n in (-1, len(layers) // 2, len(layers) // 4)
        )
        words = self.word(torch.cat([last, middle, low], -1))
        triggers = self.triggers(words.transpose(1, 2)).transpose(1, 2)
        return TokenOutput(torch.cat([last, middle], -1), triggers)


class ContextReading(nn.Module):
    """The tokens around a trigger, each as it relates to that one event."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.event, self.token = nn.Linear(size, _READING_SIZE), nn.Linear(size, _READING_SIZE)
        self.distance = nn.Embedding(DISTANCES, _READING_SIZE)
        # Waves, so that neighbouring distances start out alike.
        speed, phase = torch.randn(2, _READING_SIZE)
        places = torch.linspace(-8, 8, DISTANCES)[:, None]
        self.distance.weight.data = torch.sin(places * speed + phase)
        self.dropout = nn.Dropout(0.2)
        self.layers = nn.ModuleList(
            nn.Conv1d(_READING_SIZE, _READING_SIZE, 3, padding=reach, dilation=reach)
            for reach in (1, 2, 4)
        )

    def forward(self, states: Tensor, event: Tensor, context: Tensor, distance: Tensor) -> Tensor:
        """[mentions, context, size]. Padding stays zero, so that a batch's width plays no part."""
        real = (context >= 0)[:, None].to(states.dtype)
        tokens = self.token(states)[context.clamp(min=0)] + self.distance(distance)
        read = functional.gelu(self.event(event)[:, None] + tokens).transpose(1, 2) * real
        for layer in self.layers:
            read = read + functional.gelu(layer(self.dropout(read))) * real
        return read.transpose(1, 2)


class MentionHead(nn.Module):
    centre: Tensor

    def __init__(self, hidden: int, types: int) -> None:
        super().__init__()
        self.hidden = hidden
        self.register_buffer("centre", torch.zeros(len(VIEWS), hidden))
        self.kind = nn.Sequential(nn.Dropout(0.5), nn.Linear(hidden, KINDS), nn.Tanh())
        self.types = nn.Linear(2 * hidden, max(types, 1))
        self.statuses = nn.Linear(2 * hidden + _READING_SIZE, len(STATUSES))
        self.reading = ContextReading(2 * hidden)
        self.roles = nn.Linear(_READING_SIZE, ROLE_TAGS)

    @full_precision
    def forward(
        self, states: Tensor, trigger: Tensor, context: Tensor, distance: Tensor
    ) -> MentionOutput:
        """`states` is [tokens, 2 * hidden]; the rest is as `mention_inputs` builds it.

        A mention's views are its embedding, its trigger in the middle layer, and its context.
        """
        event, around = _mean(states, trigger), _mean(states[:, : self.hidden], context)
        vectors = torch.stack([event[:, : self.hidden], event[:, self.hidden :], around], 1)
        vectors = self.centred(functional.normalize(vectors, dim=-1))
        read = self.reading(states, event, context, distance)
        at_trigger = ((distance == REACH) & (context >= 0))[..., None].to(read.dtype)
        read_trigger = (read * at_trigger).sum(1) / at_trigger.sum(1)
        statuses = self.statuses(torch.cat([event, read_trigger], -1))
        return MentionOutput(
            vectors, self.kinds(vectors), self.types(event), statuses, self.roles(read)
        )

    def kinds(self, vectors: Tensor) -> Tensor:
        """What kind of event a mention is: "said" seldom corefers, and "quake" nearly always."""
        return self.kind(4 * vectors[:, 1])

    def centred(self, vectors: Tensor) -> Tensor:
        """A transformer's states all lean one way. Cosines say more once that is taken out."""
        return functional.normalize(vectors - self.centre, dim=-1)


def _mean(states: Tensor, tokens: Tensor) -> Tensor:
    """[tokens, size], and [mentions, length] padded with -1 -> [mentions, size]"""
    real = (tokens >= 0).to(states.dtype)
    return ((real / real.sum(1, keepdim=True))[:, None] @ states[tokens.clamp(min=0)])[:, 0]


class Encoder(nn.Module):
    def __init__(self, transformer: Any, spec: EncoderSpec) -> None:
        super().__init__()
        hidden = transformer.config.hidden_size
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        self.tokens = TokenEncoder(transformer)
        self.mentions = MentionHead(hidden, len(spec.types))
        self.pairs = PairHead()

    @classmethod
    def load(cls, folder: Path, spec: EncoderSpec) -> "Encoder":
        model = cls(blank(transformers.AutoModel, folder), spec)
        load_weights(model, folder)
        return model

    @property
    def transformer(self) -> Any:
        return self.tokens.transformer

    def graphs(self) -> dict[str, nn.Module]:
        return {
            "encoder": self.tokens,
            "mentions": self.mentions,
            "pairs": self.pairs,
        }
