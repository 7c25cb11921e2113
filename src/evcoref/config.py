"""The pipeline's parameters, a section for each stage. The defaults are the `sample` profile."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
)

from evcoref.errors import ConfigError, explain
from evcoref.schema.document import Scope
from evcoref.schema.label_scheme import ArgumentLabels, LinkLabels, TriggerLabels

Share = Annotated[float, Field(ge=0, le=1)]
Precision = Literal["int8", "int8-fine", "fp32"]
"""The fastest first."""
Clustering = Literal["average", "greedy"]
Judged = Literal["uncertain", "all"]
Structure = Literal["paragraph", "subsection", "location", "document"]
Triggers = Literal["gold", "encoder", "stored"]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Source(Section):
    format: str
    path: str = "."
    """Inside the corpus folder."""
    in_project: bool = False
    """Whether `path` is inside the project instead, as `labels` is."""
    options: dict[str, Any] = {}
    name: str | None = None
    """Names its scores. None is the format, with a number if another source has that name."""
    labels: str | None = None
    """A file of stand-off labels, relative to the project. The source is then those articles."""
    prefix: str = ""
    """Goes before its document ids and chain names, to keep them apart from another source's."""
    weight: PositiveFloat = 1
    """How often an epoch shows each of its documents, on average."""
    # What the source labels, as in `LabelScheme`. None is what its format is known to label, or
    # else what its own documents show.
    triggers: TriggerLabels | None = None
    links: LinkLabels | None = None
    arguments: ArgumentLabels | None = None
    types: str | None = None
    """The name of the scheme that its event types follow, or `none`."""


class IngestParams(Section):
    sources: tuple[Source, ...] = (Source(format="markup"),)

    @field_validator("sources")
    @classmethod
    def _names_differ(cls, sources: tuple[Source, ...]) -> tuple[Source, ...]:
        names = [source.name for source in sources if source.name]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two sources are named {name!r}. Give each its own `name`")
        return sources

    def source_names(self) -> list[str]:
        """A different name for each source: its own, or `jsonl`, `jsonl-2`, ... by its format."""
        taken = {source.name for source in self.sources}
        names = []
        for source in self.sources:
            name, number = source.name or source.format, 1
            while not source.name and name in taken:
                number += 1
                name = f"{source.format}-{number}"
            taken.add(name)
            names.append(name)
        return names


class ValidateParams(Section):
    linked_share: tuple[Share, Share] = (0.05, 0.98)
    """Bounds on the share of a split's mentions that corefer with another."""
    largest_chain_share: Share = 0.5
    """The most of a split's mentions, or of its documents, that one chain may hold."""


class TrainingParams(Section):
    model: str
    """A name on the Hugging Face hub, or a folder."""
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    head_learning_rate: PositiveFloat = 1e-3
    """For the weights that the pretrained model does not have."""
    warmup: Share = 0.1
    weight_decay: NonNegativeFloat = 0.01
    adam_beta2: Annotated[float, Field(ge=0, lt=1)] = 0.999
    max_grad_norm: PositiveFloat | None = 1
    """Gradients are clipped to this norm. None is no clipping."""
    freeze_embeddings: bool = True
    frozen_layers: NonNegativeInt = 0
    """How many of the lowest layers keep their pretrained weights."""
    attention_dropout: bool = False
    max_steps: PositiveInt | None = None
    """Ends training early, to give several runs the same budget."""
    seed: int = 42


class EncoderParams(TrainingParams):
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: PositiveInt = 12
    batch_size: PositiveInt = 4
    """In documents."""
    learning_rate: PositiveFloat = 1e-4
    head_learning_rate: PositiveFloat = 2e-3
    window: Annotated[int, Field(ge=8)] = 128
    """In tokens."""
    packed: bool = False
    """Whether a window holds as many sentences as fit, or one."""
    batch_tokens: PositiveInt = 1500
    """A batch of two or more documents is also full at this many labelled tokens."""
    held_out: Annotated[float, Field(ge=0, lt=1)] = 0
    """The share of train whose links the encoder does not learn, so that the linker can."""
    dev_documents: PositiveInt | None = None
    """About how many dev documents of each source choose the best epoch. None is all of them."""
    trigger_repeats: PositiveInt = 1
    """How often an epoch shows each document that is labelled for triggers alone."""
    word_dropout: Annotated[float, Field(ge=0, lt=1)] = 0
    """The share of tokens hidden in training, so that triggers are also known by their context."""
    label_smoothing: Share = 0
    """Of the trigger tags."""
    argument_confidence: Share = 0
    """The probability below which a predicted argument is left out."""
    head_steps: PositiveInt = 600
    """Steps that fit the pair head to the pretrained model, before fine-tuning."""
    circle_scale: PositiveFloat = 20
    circle_weight: NonNegativeFloat = 0.01
    pair_weight: NonNegativeFloat = 2


class LinkerParams(Section):
    """The boosted trees that score pairs of articles, and rescore pairs of mentions."""

    trees: PositiveInt = 250
    leaves: Annotated[int, Field(ge=2)] = 15
    learning_rate: PositiveFloat = 0.08
    wrong_link_cost: PositiveFloat = 1
    """How many missed links a wrong one is worth, between articles that are days apart."""
    folds: Annotated[int, Field(ge=2)] = 4
    """Dev is scored by cross-validation, for the rescorer learns from it."""
    seed: int = 42


class Seq2SeqParams(Section):
    """An argument model in OmniEvent's format."""

    model: str | None = None
    """A checkpoint folder, or a name on the Hugging Face hub."""
    schema_tag: str = "<ace>"
    max_length: PositiveInt = 160
    beams: PositiveInt = 4
    max_new_tokens: PositiveInt = 128
    batch_size: PositiveInt = 16
    fine_tune: TrainingParams | None = None
    """Train such a model on the corpus first, and use it in place of `model`."""


class ArgumentParams(Section):
    extractor: Literal["encoder", "omnievent", "stored", "gold", "none"] = "encoder"
    omnievent: Seq2SeqParams = Seq2SeqParams()
    stored: tuple[str, ...] = ()
    """OmniEvent's prediction files, inside the corpus folder."""
    stored_triggers: tuple[str, ...] = ()
    """Files of another system's triggers for the test split. They get arguments too."""


class UndersampleParams(Section):
    strategy: Literal["none", "random", "corefenn1", "corefenn2", "corefnm", "uncertain"] = (
        "corefnm"
    )
    k: PositiveInt = 3
    gamma: float = 0.2
    seed: int = 42
    scope: Scope = "document"
    """Whether the judge also trains on pairs from two documents."""


class PromptParams(Section):
    """What the judge reads. A bundle keeps these, to build the same prompts when it serves."""

    kind: str = "corefprompt"
    max_length: Annotated[int, Field(ge=32)] = 192
    prefix: bool = True
    anchors: bool = True
    arguments: Literal["none", "all", "balanced"] = "all"
    type_task: bool = True
    argument_task: bool = True
    structure: tuple[Structure, ...] = ()
    """The embeddings of the `discourse` judge."""


class JudgeParams(TrainingParams):
    model: str = "distilbert/distilroberta-base"
    epochs: PositiveInt = 1
    batch_size: PositiveInt = 4
    """In pairs."""
    learning_rate: PositiveFloat = 3e-5
    head_learning_rate: PositiveFloat = 1e-4
    prompt: PromptParams = PromptParams()
    types: tuple[str, ...] | None = None
    """The event types that get a label word; the rest are `other`. None is all that train has."""
    trigger_masking: bool = True
    tensor_matching: bool = True
    matching_size: PositiveInt = 64
    perspectives: PositiveInt = 128
    matching_rank: PositiveInt = 4
    dev_pairs: PositiveInt | None = 200
    """How many random dev pairs choose the best epoch. None is all of them."""


class EvaluateParams(Section):
    scopes: tuple[Scope, ...] | None = None
    """None is `document`, and `collection` too where chains cross documents."""
    clustering: Clustering = "average"
    pull: NonNegativeFloat = 0
    """How much more readily average link adds to a long chain."""
    threshold: Share | None = None
    """None is tuned on dev."""
    judged: Judged = "uncertain"
    budget: PositiveFloat = 0.5
    """Uncertain pairs judged per mention."""
    judge_weight: Share | None = None
    """The judge's share in a judged pair's score. None is tuned on dev; 1 where all are judged."""
    triggers: tuple[Triggers, ...] = ("gold", "encoder")
    """The mentions that test is scored on."""
    documents: PositiveInt | None = None
    """Use only this many random documents of dev and of test. None is all."""
    match: Literal["span", "start"] = "span"
    backend: Literal["onnx", "torch"] = "onnx"
    """`torch` scores the weights of the fp32 graphs, on a GPU if there is one."""
    precision: Precision | None = None
    """None is the fastest that dev allows."""
    int8_tolerance: NonNegativeFloat = 0.3
    """The most F1, of chains or of triggers, that int8 may cost on dev and still be the default."""


class Params(Section):
    ingest: IngestParams = IngestParams()
    validation: ValidateParams = ValidateParams()
    encoder: EncoderParams = EncoderParams()
    linker: LinkerParams = LinkerParams()
    arguments: ArgumentParams = ArgumentParams()
    undersample: UndersampleParams = UndersampleParams()
    judge: JudgeParams | None = JudgeParams()
    evaluate: EvaluateParams = EvaluateParams()


def parse_params(data: Any, place: str) -> Params:
    try:
        return Params.model_validate(data)
    except ValidationError as error:
        raise ConfigError(f"{place}: {explain(error)}. See docs/parameters.md.") from None
