"""The labels of CorefPrompt's five masks (Xu, Li and Zhu 2023, section 3.4)."""

from collections.abc import Sequence

from evcoref.config import JudgeParams
from evcoref.encoder.tags import IGNORED
from evcoref.schema.document import Document, Mention

OTHER = "other"


def event_types(params: JudgeParams, train: Sequence[Document]) -> tuple[str, ...]:
    """The event types that get a label word. The last is `other`, which stands for the rest."""
    in_train = (m.type for document in train for m in document.mentions or () if m.type)
    named = set(params.types or in_train) - {OTHER}
    return (*sorted(named), OTHER)


def pair_labels(
    first: Mention, second: Mention, coreferent: bool, types: Sequence[str]
) -> dict[str, int]:
    first_type, second_type = _type_label(first, types), _type_label(second, types)
    both_have_types = IGNORED not in (first_type, second_type)
    return {
        "coreference": int(coreferent),
        "argument_match": int(coreferent),  # The paper gives it no labels of its own.
        "type_match": int(first_type == second_type) if both_have_types else IGNORED,
        "first_type": first_type,
        "second_type": second_type,
    }


def _type_label(mention: Mention, types: Sequence[str]) -> int:
    if not mention.type:
        return IGNORED
    return types.index(mention.type if mention.type in types else OTHER)
