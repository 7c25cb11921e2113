"""Longformer in a form that exports.

Its chunked attention does not trace with dynamic lengths. Without global tokens it computes just
what RoBERTa does under a band-shaped attention mask, from the same weights.
"""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

from evcoref.errors import ConfigError

_SHARED_SETTINGS = (
    "vocab_size hidden_size num_hidden_layers num_attention_heads intermediate_size hidden_act "
    "max_position_embeddings type_vocab_size layer_norm_eps pad_token_id"
)


class BandedRoberta(nn.Module):
    """A Longformer's weights in a RoBERTa whose tokens attend only to those within `reach`."""

    def __init__(self, longformer: Any) -> None:
        super().__init__()
        self.config = longformer.config
        windows = set(self.config.attention_window)
        if len(windows) > 1:
            raise ConfigError("a Longformer exports only if all its layers have one window size.")
        self.reach = windows.pop() // 2
        settings = {name: getattr(self.config, name) for name in _SHARED_SETTINGS.split()}
        self.roberta = transformers.RobertaModel(
            transformers.RobertaConfig(**settings), add_pooling_layer=False
        )
        weights = longformer.state_dict()
        self.roberta.load_state_dict({name: weights[name] for name in self.roberta.state_dict()})
        self.eval()

    def get_input_embeddings(self) -> nn.Module:
        return self.roberta.get_input_embeddings()

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor, **options: Any) -> Any:
        positions = torch.arange(inputs_embeds.shape[1])
        near = (positions[:, None] - positions).abs() <= self.reach
        allowed = near & attention_mask[:, None, None].bool()  # [windows, 1, tokens, tokens]
        mask = torch.where(allowed, 0.0, -1e9)
        return self.roberta(inputs_embeds=inputs_embeds, attention_mask=mask, **options)
