"""CorefPrompt and the plainer prompts. Equation numbers are those of Xu, Li and Zhu 2023."""

import re
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from evcoref.errors import ConfigError
from evcoref.judges.matching import EventPooling, Matching
from evcoref.judges.model import JudgeModel, Recipe
from evcoref.judges.prompt.templates import COMPATIBLE, INCOMPATIBLE, LEARNABLE, MASKS, template_for
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.text.tokens import Vocabulary


class LabelWords(nn.Module):
    """The language-model decoder, for a few virtual words in place of the whole vocabulary."""

    def __init__(self, descriptions: Sequence[str], table: Tensor, vocabulary: Vocabulary) -> None:
        super().__init__()
        phrases = [" " + re.sub(r"[\W_]+", " ", text).strip() for text in descriptions]
        words = [vocabulary.encode(phrase) or [vocabulary.special.unknown] for phrase in phrases]
        self.weight = nn.Parameter(torch.stack([table[ids].mean(0) for ids in words]))  # Eq. 2
        self.bias = nn.Parameter(torch.zeros(len(words)))

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.weight, self.bias)


class PromptJudge(JudgeModel):
    loader = transformers.AutoModelForMaskedLM

    def __init__(self, pretrained: Any, parts: JudgeParts, recipe: Recipe) -> None:
        super().__init__(pretrained, parts, recipe)
        params = recipe.params
        template, vocabulary = template_for(params.prompt), parts.vocabulary
        table = pretrained.get_input_embeddings().weight.detach()
        hidden, self.size = pretrained.config.hidden_size, vocabulary.special.size
        self.head = _transform(pretrained)
        self.learnable = nn.Embedding(len(LEARNABLE), table.shape[1])
        self.learnable.weight.data = table.mean(0) + table.std(0) * self.learnable.weight.data / 2

        written = template.before + template.after
        self.tasks = [name for name in MASKS if f"{{{name}}}" in written]
        self.coreference = LabelWords(template.answers, table, vocabulary)
        self.compatibility = LabelWords([INCOMPATIBLE, COMPATIBLE], table, vocabulary)
        self.types = LabelWords(recipe.types, table, vocabulary) if template.anchors else None

        self.updates = nn.ModuleDict()
        if params.tensor_matching and params.prompt.kind == "corefprompt":
            sizes = params.matching_size, params.perspectives, params.matching_rank
            self.pooling, self.matching = EventPooling(hidden), Matching(hidden, *sizes)
            for task in self.tasks:
                # Starts as the identity, so that the mask's own prediction is the first guess.
                update = self.updates[task] = nn.Linear(hidden + self.matching.size, hidden, False)
                nn.init.eye_(update.weight)

    def answers(self, **inputs: Tensor) -> dict[str, Tensor]:
        ids = inputs["input_ids"]
        words = self.transformer.get_input_embeddings()(ids.clamp(max=self.size - 1))
        learnable = self.learnable((ids - self.size).clamp(min=0))
        embeddings = torch.where((ids >= self.size)[..., None], learnable, words)
        states = self.transformer(inputs_embeds=embeddings, attention_mask=inputs["attention_mask"])
        states = states[0]

        numbers = torch.arange(1, len(MASKS) + 1, device=ids.device)[:, None]
        at_masks = (inputs["masks"][:, None] == numbers).to(states.dtype) @ states
        masks = dict(zip(MASKS, at_masks.unbind(1), strict=True))  # Each [batch, hidden].
        if self.updates:
            events = self.matching(self.pooling(states, inputs["events"]))  # Eq. 6
            for task, update in self.updates.items():
                # Without anchors there are no type masks to match.
                on_types = task == "type_match" and self.types is not None
                match = self.matching(at_masks[:, -2:]) if on_types else events
                masks[task] = update(torch.cat([masks[task], match], -1))  # Eq. 7 to 9

        words_of = dict.fromkeys(self.tasks, self.compatibility)
        words_of["coreference"] = self.coreference
        if self.types is not None:
            words_of |= {"first_type": self.types, "second_type": self.types}
        return {task: labels(self.head(masks[task])) for task, labels in words_of.items()}

    def pretrained(self) -> list[nn.Parameter]:
        return [*super().pretrained(), *self.head.parameters(), *self.updates.parameters()]


def _transform(pretrained: Any) -> nn.Module:
    """The language-model head up to its decoder."""
    heads = [m for name, m in pretrained.named_children() if name in ("lm_head", "cls", "head")]
    if not heads:
        raise ConfigError(
            f"a prompt cannot use the language-model head of {type(pretrained).__name__}. Name a "
            "model of the BERT or RoBERTa family as judge.model."
        )
    decoder = pretrained.get_output_embeddings()
    for module in heads[0].modules():
        if getattr(module, "decoder", None) is decoder:
            module.decoder, module.bias = nn.Identity(), None
    return heads[0]
