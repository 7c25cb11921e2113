"""The judge of De Langhe, De Clercq and Hoste 2023. With no structure it is their baseline."""

from typing import Any

from torch import Tensor, nn

from evcoref.judges.model import JudgeModel, Recipe
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.training.position_embeddings import PlaceEmbeddings


class DiscourseJudge(JudgeModel):
    def __init__(self, pretrained: Any, parts: JudgeParts, recipe: Recipe) -> None:
        super().__init__(pretrained, parts, recipe)
        size = self.transformer.get_input_embeddings().embedding_dim
        self.places = PlaceEmbeddings(recipe.depths, size)
        self.classify = nn.Sequential(nn.Dropout(0.1), nn.Linear(pretrained.config.hidden_size, 2))
        self.has_segments = getattr(pretrained.config, "type_vocab_size", 1) > 1

    def answers(self, **inputs: Tensor) -> dict[str, Tensor]:
        words = self.places(self.transformer.get_input_embeddings()(inputs["input_ids"]), inputs)
        segments = {"token_type_ids": inputs["segment"]} if self.has_segments else {}
        states = self.transformer(
            inputs_embeds=words, attention_mask=inputs["attention_mask"], **segments
        )[0]
        return {"coreference": self.classify(states[:, 0])}
