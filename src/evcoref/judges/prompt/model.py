"""CorefPrompt and the plainer prompts. Equation numbers are those of Xu, Li and Zhu 2023."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Self

import torch
import transformers
from torch import Tensor, nn

from evcoref.config import JudgeParams
from evcoref.errors import ConfigError
from evcoref.judges.model import JudgeModel, Recipe
from evcoref.judges.prompt.labels import event_types, pair_labels
from evcoref.judges.prompt.loss import joint_loss, mask_triggers
from evcoref.judges.prompt.matching import EventPooling, MaskUpdate, Matching
from evcoref.judges.prompt.templates import COMPATIBLE, INCOMPATIBLE, LEARNABLE, MASKS, template_for
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.schema.document import Document, Mention
from evcoref.text.tokens import Vocabulary
from evcoref.training.losses import label_loss


class LabelWords(nn.Module):
    """The language-model decoder, for a few virtual words in place of the whole vocabulary."""

    def __init__(self, descriptions: Sequence[str], table: Tensor, vocabulary: Vocabulary) -> None:
        super().__init__()
        phrases = [" " + re.sub(r"[\W_]+", " ", text).strip() for text in descriptions]
        token_ids = [vocabulary.encode(text) or [vocabulary.special.unknown] for text in phrases]
        # Equation 2: a label word starts as the mean embedding of its description.
        self.weight = nn.Parameter(torch.stack([table[ids].mean(0) for ids in token_ids]))
        self.bias = nn.Parameter(torch.zeros(len(phrases)))

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.weight, self.bias)


class PromptRecipe(Recipe):
    types: tuple[str, ...]
    """The event types that have a label word."""

    @classmethod
    def of(cls, params: JudgeParams, train: Sequence[Document]) -> Self:
        return cls(params=params, types=event_types(params, train))


class PromptJudge(JudgeModel):
    """A masked language model that answers each task at one of the prompt's mask tokens."""

    loader = transformers.AutoModelForMaskedLM
    recipe_class = PromptRecipe
    recipe: PromptRecipe

    def __init__(self, pretrained: Any, parts: JudgeParts, recipe: PromptRecipe) -> None:
        super().__init__(pretrained, parts, recipe)
        params, vocabulary = recipe.params, parts.vocabulary
        template = template_for(params.prompt)
        is_corefprompt = params.prompt.kind == "corefprompt"
        self.special = vocabulary.special
        self.masks_triggers = is_corefprompt and params.trigger_masking
        self.head = _head_without_decoder(pretrained)

        # Markers and soft tokens start scattered around the mean word embedding.
        table = pretrained.get_input_embeddings().weight.detach()
        self.learnable = nn.Embedding(len(LEARNABLE), table.shape[1])
        noise = self.learnable.weight.data
        self.learnable.weight.data = table.mean(0) + table.std(0) * noise / 2

        self.tasks = [name for name in MASKS if f"{{{name}}}" in template.before + template.after]
        """Those that the template asks for. The two type tasks are in the anchors."""
        self.coreference = LabelWords(template.answers, table, vocabulary)
        self.compatibility = LabelWords([INCOMPATIBLE, COMPATIBLE], table, vocabulary)
        self.types = LabelWords(recipe.types, table, vocabulary) if template.anchors else None

        self.updates = nn.ModuleDict()
        if is_corefprompt and params.tensor_matching:
            hidden = pretrained.config.hidden_size
            self.pooling = EventPooling(hidden)
            self.matching = Matching(
                hidden, params.matching_size, params.perspectives, params.matching_rank
            )
            for task in self.tasks:
                self.updates[task] = MaskUpdate(hidden, self.matching.size)

    def answers(self, **inputs: Tensor) -> dict[str, Tensor]:
        embeddings = self._embed(inputs["input_ids"])
        output = self.transformer(inputs_embeds=embeddings, attention_mask=inputs["attention_mask"])
        states = output[0]  # [batch, tokens, hidden]
        mask_states = _states_at_masks(states, inputs["masks"])
        if self.updates:
            mask_states |= self._updated(mask_states, self.pooling(states, inputs["events"]))

        label_words = dict.fromkeys(self.tasks, self.compatibility)
        label_words["coreference"] = self.coreference
        if self.types is not None:
            label_words |= {"first_type": self.types, "second_type": self.types}
        return {task: words(self.head(mask_states[task])) for task, words in label_words.items()}

    def labels(self, first: Mention, second: Mention, coreferent: bool) -> dict[str, int]:
        return pair_labels(first, second, coreferent, self.recipe.types)

    def losses(
        self, inputs: Mapping[str, Tensor], labels: Mapping[str, Tensor]
    ) -> dict[str, Tensor]:
        """The mean loss of the prompts as they are and, if set, with their triggers masked."""
        versions = [inputs]
        if self.masks_triggers:
            versions.append(mask_triggers(inputs, self.special.mask))
        # The versions go through the model as one batch.
        answers = self.answers(
            **{name: torch.cat([version[name] for version in versions]) for name in inputs}
        )
        by_version: list[dict[str, Tensor]] = [{} for _ in versions]
        for task, logits in answers.items():
            for losses, version_logits in zip(by_version, logits.chunk(len(versions)), strict=True):
                losses[task] = label_loss(version_logits, labels[task])
        return {
            "loss": torch.stack([joint_loss(losses) for losses in by_version]).mean(),
            **by_version[0],
        }

    def pretrained(self) -> list[nn.Parameter]:
        # A block that starts as the identity stands in the pretrained model's own path.
        identities = [
            self.get_parameter(f"updates.{task}.of_state.weight") for task in self.updates
        ]
        return [*super().pretrained(), *self.head.parameters(), *identities]

    def _embed(self, ids: Tensor) -> Tensor:
        """Ids beyond the vocabulary are the learnable tokens."""
        size = self.special.size
        words = self.transformer.get_input_embeddings()(ids.clamp(max=size - 1))
        learnable = self.learnable((ids - size).clamp(min=0))
        return torch.where((ids >= size)[..., None], learnable, words)

    def _updated(self, mask_states: Mapping[str, Tensor], events: Tensor) -> dict[str, Tensor]:
        """Equations 6 to 9. `events` is the two event embeddings, [batch, 2, hidden]."""
        features = dict.fromkeys(self.tasks, self.matching(events))
        # Without anchors there are no type masks, and this task uses the events' features too.
        if "type_match" in features and self.types is not None:
            types = torch.stack([mask_states["first_type"], mask_states["second_type"]], 1)
            features["type_match"] = self.matching(types)
        return {task: self.updates[task](mask_states[task], features[task]) for task in self.tasks}


def _states_at_masks(states: Tensor, masks: Tensor) -> dict[str, Tensor]:
    """The state [batch, hidden] at each task's mask token. Zero if the prompt has no such mask."""
    task_numbers = torch.arange(1, len(MASKS) + 1, device=masks.device)[:, None]
    one_hot = (masks[:, None] == task_numbers).to(states.dtype)  # [batch, tasks, tokens]
    return dict(zip(MASKS, (one_hot @ states).unbind(1), strict=True))


def _head_without_decoder(pretrained: Any) -> nn.Module:
    """The language-model head, with its projection onto the vocabulary taken out."""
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
