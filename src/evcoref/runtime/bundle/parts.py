"""What the encoder and the judge need beside their weights. Training writes these folders, and a
bundle holds copies of them."""

from dataclasses import dataclass
from pathlib import Path

from evcoref.config import PromptParams, Section
from evcoref.text.tokens import SpecialIds, Vocabulary
from evcoref.text.words import Idf

SPEC, TOKENIZER, IDF = "spec.json", "tokenizer.json", "rarity.json"


class EncoderSpec(Section):
    special: SpecialIds
    window: int
    packed: bool
    shared_rows: bool = False
    """Whether the graph keeps several windows in one row apart."""
    types: tuple[str, ...]
    languages: tuple[str, ...]
    arguments: bool = True
    """False if the corpus had none, so that the argument head has learnt nothing."""
    argument_confidence: float = 0
    """An argument that the head is less sure of is left out."""
    statuses: bool = False
    """Whether it has learnt the status of an event."""
    depths: dict[str, int] = {}
    """Only in bundles of format 1: the structure embeddings that their encoder takes."""

    @property
    def heads(self) -> list[str]:
        """The outputs of the `mentions` graph that had labels to learn from."""
        learnt = {"types": self.types, "roles": self.arguments, "statuses": self.statuses}
        return [name for name, is_learnt in learnt.items() if is_learnt]


class JudgeSpec(Section):
    special: SpecialIds
    prompt: PromptParams
    given_arguments: bool = False
    """Whether given mentions bring their own arguments, in place of the encoder's."""


@dataclass(frozen=True)
class EncoderParts:
    spec: EncoderSpec
    vocabulary: Vocabulary
    idf: Idf

    @classmethod
    def load(cls, folder: Path) -> "EncoderParts":
        spec = EncoderSpec.model_validate_json((folder / SPEC).read_bytes())
        idf = Idf.model_validate_json((folder / IDF).read_bytes())
        return cls(spec, Vocabulary.load(folder / TOKENIZER, spec.special), idf)

    def save(self, folder: Path) -> None:
        _save(folder, self.spec, self.vocabulary)
        (folder / IDF).write_text(self.idf.model_dump_json(), encoding="utf-8")


@dataclass(frozen=True)
class JudgeParts:
    spec: JudgeSpec
    vocabulary: Vocabulary

    @classmethod
    def load(cls, folder: Path) -> "JudgeParts":
        spec = JudgeSpec.model_validate_json((folder / SPEC).read_bytes())
        return cls(spec, Vocabulary.load(folder / TOKENIZER, spec.special))

    def save(self, folder: Path) -> None:
        _save(folder, self.spec, self.vocabulary)


def load_parts(encoder: Path, judge: Path | None) -> tuple[EncoderParts, JudgeParts | None]:
    """A model without a judge has no judge folder, or an empty one."""
    has_judge = judge is not None and (judge / SPEC).exists()
    return EncoderParts.load(encoder), JudgeParts.load(judge) if judge and has_judge else None


def _save(folder: Path, spec: Section, vocabulary: Vocabulary) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SPEC).write_text(spec.model_dump_json(indent=2), encoding="utf-8")
    vocabulary.tokenizer.save(str(folder / TOKENIZER), pretty=False)
