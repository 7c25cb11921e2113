"""The judge of De Langhe, De Clercq and Hoste 2023. With no structure it is their baseline."""

from collections.abc import Sequence
from typing import Any, Self

from torch import Tensor, nn

from evcoref.config import JudgeParams
from evcoref.judges.discourse.embeddings import DiscourseEmbeddings
from evcoref.judges.model import JudgeModel, Recipe
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.schema.document import Document
from evcoref.text.discourse_positions import depths


class DiscourseRecipe(Recipe):
    depths: dict[str, int]
    """For each kind of discourse position, how many values training has seen."""

    @classmethod
    def of(cls, params: JudgeParams, train: Sequence[Document]) -> Self:
        return cls(params=params, depths=depths(train, params.prompt.structure))


class DiscourseJudge(JudgeModel):
    """Adds discourse embeddings to the word embeddings, and classifies the first token's state."""

    recipe_class = DiscourseRecipe

    def __init__(self, pretrained: Any, parts: JudgeParts, recipe: DiscourseRecipe) -> None:
        super().__init__(pretrained, parts, recipe)
        size = self.transformer.get_input_embeddings().embedding_dim
        self.positions = DiscourseEmbeddings(recipe.depths, size)
        self.classify = nn.Sequential(nn.Dropout(0.1), nn.Linear(pretrained.config.hidden_size, 2))
        self.has_segments = getattr(pretrained.config, "type_vocab_size", 1) > 1

    def answers(self, **inputs: Tensor) -> dict[str, Tensor]:
        words = self.positions(self.transformer.get_input_embeddings()(inputs["input_ids"]), inputs)
        segments = {"token_type_ids": inputs["segment"]} if self.has_segments else {}
        states = self.transformer(
            inputs_embeds=words, attention_mask=inputs["attention_mask"], **segments
        )[0]
        return {"coreference": self.classify(states[:, 0])}
