"""The pairwise judge's input: the context of a prompt, with no template or markers."""

from evcoref.config import PromptParams
from evcoref.judges.prompt.input import PromptBuilder
from evcoref.judges.prompt.templates import Template
from evcoref.text.tokens import Vocabulary


class PairwiseBuilder(PromptBuilder):
    def __init__(self, params: PromptParams, vocabulary: Vocabulary) -> None:
        super().__init__(params, vocabulary, Template(markers=False))
