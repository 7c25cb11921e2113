"""What a corpus must satisfy: each expectation, with the words for those who break it."""

from dataclasses import dataclass

import great_expectations.expectations as gxe
from great_expectations.expectations.row_conditions import Column

from evcoref.config import ValidateParams

# A small split may well be one story in which every mention is linked, so each upper bound holds
# only from the size at which passing it is more likely a mistake than chance.
LINKED_FROM_MENTIONS = 100
CHAIN_FROM_MENTIONS = 20
CHAIN_FROM_DOCUMENTS = 20

_OFFSETS = "Offsets are half-open and count the Unicode code points of `text`, from 0."
_NAMES = (
    "Equal `cluster` strings are one event in any document: if the names restart in each "
    "document, put the document's id in front of them."
)
_SPAN = "document {document}, {name}: {start}-{end} in a text of {size} characters."
_MENTION = "document {document}, mention {mention} at {start}-{end}"
_LINKED = "split {part}: {linked} of {chained_mentions} mentions ({linked_share:.1%}) corefer."
_ENDS = "from {first} to {last}."


@dataclass(frozen=True)
class Check:
    title: str
    expectation: gxe.Expectation
    offender: str
    """A template over the columns of a row that fails."""
    remedy: str


def suites(params: ValidateParams) -> dict[str, list[Check]]:
    """The checks on each table."""
    return {
        "splits": _filled_splits(),
        "parts": _linked_share(*params.linked_share),
        "sources": [
            Check(
                "Every source has the labels that it declares",
                gxe.ExpectColumnValuesToBeBetween(column="absent_labels", max_value=0),
                "source {source} declares {absent}, but has no such label.",
                "Declare what it does label in `ingest.sources`, or training will learn that there "
                "are none.",
            )
        ],
        "documents": _documents(),
        "spans": _spans(),
        "mentions": _mentions(),
        "texts": [
            Check(
                "No text is in two splits",
                gxe.ExpectColumnValuesToBeBetween(column="splits", max_value=1),
                "text {value}.{train}{dev}{test}",
                "Keep it in one split, or the scores will reward memorising it.",
            )
        ],
        "names": [
            Check(
                "No chain is in two splits",
                gxe.ExpectColumnValuesToBeBetween(column="splits", max_value=1),
                "chain {value}.{train}{dev}{test}",
                f"{_NAMES} If it is one event, move all its documents to one split.",
            )
        ],
        "chains": _chain_sizes(params.largest_chain_share),
    }


def _filled_splits() -> list[Check]:
    # Each is asked only where the one before holds, so that an empty split is reported once.
    return [
        Check(
            "Every split has documents",
            gxe.ExpectColumnValuesToBeBetween(column="documents", min_value=1),
            "split {split} has no documents.",
            "Set `split` so that train, dev and test each get some.",
        ),
        Check(
            "Every split has mentions",
            gxe.ExpectColumnValuesToBeBetween(
                column="mentions", min_value=1, row_condition=Column("documents") > 0
            ),
            "split {split} has no mentions.",
            "Give it documents whose events are labelled in `mentions`.",
        ),
        Check(
            "Every split has chains",
            gxe.ExpectColumnValuesToBeBetween(
                column="chains", min_value=1, row_condition=Column("mentions") > 0
            ),
            "split {split} has no mention with a cluster.",
            "Give it documents in which the mentions of one event have the same `cluster`.",
        ),
    ]


def _linked_share(least: float, most: float) -> list[Check]:
    return [
        Check(
            f"At least {_percent(least)} of a split's mentions corefer",
            gxe.ExpectColumnValuesToBeBetween(
                column="linked_share", min_value=least, row_condition=Column("chains") > 0
            ),
            _LINKED,
            "Give the mentions of one event the same `cluster`. If the labels are right, widen "
            "`validation.linked_share`.",
        ),
        Check(
            f"At most {_percent(most)} of a split's mentions corefer "
            f"(from {LINKED_FROM_MENTIONS} mentions)",
            gxe.ExpectColumnValuesToBeBetween(
                column="linked_share",
                max_value=most,
                row_condition=Column("chained_mentions") >= LINKED_FROM_MENTIONS,
            ),
            _LINKED,
            f"{_NAMES} If the labels are right, widen `validation.linked_share`.",
        ),
    ]


def _documents() -> list[Check]:
    return [
        Check(
            "Every document has a split",
            gxe.ExpectColumnValuesToNotBeNull(column="split"),
            "document {document}.",
            "Set its `split` to train, dev or test.",
        ),
        Check(
            "Every document has `mentions`",
            gxe.ExpectColumnValuesToNotBeNull(column="mentions"),
            "document {document}.",
            "Label it or leave it out. If it mentions no event, give it an empty list.",
        ),
        Check(
            "Document ids are unique",
            gxe.ExpectColumnValuesToBeUnique(column="document"),
            "document {document}, number {number} in the corpus.",
            "Give each document its own id, and read each source once.",
        ),
    ]


def _spans() -> list[Check]:
    return [
        Check(
            "No span starts before the text",
            gxe.ExpectColumnValuesToBeBetween(column="start", min_value=0),
            _SPAN,
            f"Correct `start`. {_OFFSETS}",
        ),
        Check(
            "No span ends after the text",
            gxe.ExpectColumnPairValuesAToBeGreaterThanB(
                column_A="size", column_B="end", or_equal=True
            ),
            _SPAN,
            f"Correct `end`. {_OFFSETS}",
        ),
        Check(
            "No span is empty or reversed",
            gxe.ExpectColumnPairValuesAToBeGreaterThanB(column_A="end", column_B="start"),
            _SPAN,
            f"Make `end` greater than `start`. {_OFFSETS}",
        ),
    ]


def _mentions() -> list[Check]:
    in_text = Column("bad_spans") == 0  # The others already fail as spans.
    return [
        Check(
            "Mention ids are unique in their document",
            gxe.ExpectCompoundColumnsToBeUnique(column_list=["number", "mention"]),
            f"{_MENTION}.",
            "Give each mention its own id.",
        ),
        Check(
            "Every trigger equals the text at its span",
            gxe.ExpectColumnPairValuesToBeEqual(
                column_A="trigger", column_B="text", row_condition=in_text
            ),
            f"{_MENTION}: the trigger is {{trigger}} but the text is {{text}}.",
            f"Correct the offsets, or restore the text as it was labelled. {_OFFSETS}",
        ),
        Check(
            "Every mention holds its pieces",
            gxe.ExpectColumnValuesToBeInSet(
                column="holds_pieces", value_set=[True], row_condition=in_text
            ),
            f"{_MENTION}.",
            "Let `start` and `end` run from the first of its `pieces` to the last.",
        ),
        Check(
            "Every mention is in an annotated region",
            gxe.ExpectColumnValuesToBeInSet(
                column="annotated", value_set=[True], row_condition=in_text
            ),
            f"{_MENTION}.",
            "Add its sentence to `annotated`, or remove that field if the whole text is labelled.",
        ),
    ]


def _chain_sizes(most: float) -> list[Check]:
    remedy = f"{_NAMES} If it is one event, raise `validation.largest_chain_share`."
    return [
        Check(
            f"No chain has over {_percent(most)} of a split's mentions "
            f"(from {CHAIN_FROM_MENTIONS} mentions)",
            gxe.ExpectColumnValuesToBeBetween(
                column="mention_share",
                max_value=most,
                row_condition=Column("chained_mentions") >= CHAIN_FROM_MENTIONS,
            ),
            "chain {chain} has {mentions} of the {chained_mentions} mentions in {part}, " + _ENDS,
            remedy,
        ),
        # Names that restart in each document make many large chains, none with half the mentions.
        Check(
            f"No chain is in over {_percent(most)} of a split's documents "
            f"(from {CHAIN_FROM_DOCUMENTS} documents)",
            gxe.ExpectColumnValuesToBeBetween(
                column="document_share",
                max_value=most,
                row_condition=Column("chained_documents") >= CHAIN_FROM_DOCUMENTS,
            ),
            "chain {chain} is in {documents} of the {chained_documents} documents in {part}, "
            + _ENDS,
            remedy,
        ),
    ]


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
