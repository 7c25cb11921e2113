import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref.config import PromptParams
from evcoref.errors import ConfigError
from evcoref.judges.prompt import templates
from evcoref.judges.prompt.input import FIRST_MARKER
from evcoref.judges.registry import row_builder
from evcoref.judges.sides import Article, PairSide
from evcoref.schema.document import Argument, Document, Mention
from tests.builders.documents import marked, span_of, spelled, word_vocabulary

# The event pair of the paper's introduction (ev1 and ev5), in a shortened retelling.
FIRST = "Former Pakistani dancing girl commits suicide 12 years after an acid attack."
BETWEEN = "She had undergone 39 surgeries."
SECOND = "Leapt to her death from sixth floor Rome building earlier this month."
TEXT = f"{FIRST} {BETWEEN} {SECOND}"
SEGMENT = TEXT.replace("suicide", "[E1S] suicide [E1E]").replace("death", "[E2S] death [E2E]")
ONE, TWO = "[E1S] suicide [E1E]", "[E2S] death [E2E]"

PREFIX = (
    f"In the following text, the focus is on the events expressed by {ONE} and {TWO}, and it "
    "needs to judge whether they refer to the same or different events."
)
CONCLUSION = f"In conclusion, the events expressed by {ONE} and {TWO}"
INFERENCE = (
    f"{CONCLUSION} have [MASK] event type and [MASK] participants, so they refer to [MASK] event."
)
VOCABULARY = word_vocabulary(TEXT, PREFIX, INFERENCE, "Here expresses a with as at do ? : word")


def event(article, trigger, **arguments):
    text = article.document.text
    found = tuple(Argument(role=role, **span_of(text, p)) for role, p in arguments.items())
    return PairSide(article, Mention(id=trigger, arguments=found, **span_of(text, trigger)))


def prompt(**params):
    article = Article(Document(id="d", text=TEXT), "en", VOCABULARY)
    first = event(article, "suicide", victim="Former Pakistani dancing girl")
    second = event(
        article, "death", victim="her", place="sixth floor Rome building", time="earlier this month"
    )
    return row_builder(PromptParams(max_length=512, **params), VOCABULARY)(first, second)


def assert_reads(row, expected):
    words = " ".join(re.findall(r"\[\w+\]|\w+|[^\w\s]", expected))
    assert spelled(row["input_ids"], VOCABULARY) == f"[CLS] {words} [SEP]"


def anchored(first="", second=""):
    return SEGMENT.replace(BETWEEN, f"Here {ONE} expresses a [MASK] event{first}. {BETWEEN}") + (
        f" Here {TWO} expresses a [MASK] event{second}."
    )


GIRL, HER = " with Former Pakistani dancing girl as participants", " with her as participants"
ANCHORED = anchored(GIRL, f"{HER} at sixth floor Rome building")


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, f"{PREFIX} {ANCHORED} {INFERENCE}"),
        ({"prefix": False}, f"{ANCHORED} {INFERENCE}"),
        ({"anchors": False}, f"{PREFIX} {SEGMENT} {INFERENCE}"),
        ({"arguments": "none"}, f"{PREFIX} {anchored()} {INFERENCE}"),
        ({"arguments": "balanced"}, f"{PREFIX} {anchored(GIRL, HER)} {INFERENCE}"),
        (
            {"type_task": False, "argument_task": False},
            f"{PREFIX} {ANCHORED} {CONCLUSION} refer to [MASK] event.",
        ),
        (
            {"argument_task": False},
            f"{PREFIX} {ANCHORED} {CONCLUSION} have [MASK] event type, so they refer to [MASK] "
            "event.",
        ),
        (
            {"type_task": False},
            f"{PREFIX} {ANCHORED} {CONCLUSION} have [MASK] participants, so they refer to [MASK] "
            "event.",
        ),
        (
            {"kind": "normal"},
            f"In the following text, events expressed by {ONE} and {TWO} refer to [MASK] event: "
            + SEGMENT,
        ),
        (
            {"kind": "connect"},
            f"In the following text, the event expressed by {ONE} [MASK] the event expressed by "
            f"{TWO}: {SEGMENT}",
        ),
        (
            {"kind": "question"},
            f"In the following text, do events expressed by {ONE} and {TWO} refer to the same "
            f"event? [MASK]. {SEGMENT}",
        ),
        (
            {"kind": "soft"},
            f"In the following text, [L1]{ONE}[L2][L3]{TWO}[L4][L5][MASK][L6]: {SEGMENT}",
        ),
        ({"kind": "pairwise"}, TEXT),
    ],
)
def test_prompt_reads_as_in_the_paper(params, expected):
    assert_reads(prompt(**params), expected)


def test_an_anchor_quotes_its_arguments_from_the_cleaned_text():
    saved = TEXT.replace("Rome", "Ro\u00adme")
    article = Article(Document(id="d", text=saved), "en", VOCABULARY)
    first, second = event(article, "suicide"), event(article, "death", place="Ro\u00adme building")
    row = row_builder(PromptParams(max_length=512), VOCABULARY)(first, second)
    assert_reads(row, f"{PREFIX} {anchored(second=' at Rome building')} {INFERENCE}")


def test_each_mask_is_labelled_with_its_task():
    row = prompt()
    at_masks = [n for id, n in zip(row["input_ids"], row["masks"], strict=True) if id == 4]
    assert [templates.MASKS[n - 1] for n in at_masks] == [
        "first_type",
        "second_type",
        "type_match",
        "argument_match",
        "coreference",
    ]


@pytest.mark.parametrize(("anchors", "before"), [(True, "Here"), (False, "commits")])
def test_the_event_embedding_pools_the_anchor_or_else_the_text(anchors, before):
    row = prompt(anchors=anchors)
    at = row["events"].index(1)
    assert row["events"].count(1) == 1
    assert spelled(row["input_ids"][at - 2 : at + 1], VOCABULARY) == f"{before} [E1S] suicide"
    assert row["events"][at - 1] == row["events"][at + 1] == FIRST_MARKER
    assert row["events"].count(FIRST_MARKER) == 2


def test_context_grows_by_whole_sentences_around_both_mentions():
    text = (
        "girl girl girl girl girl girl.\n\nShe had.\n\nher <suicide>.\n\n"
        + "word word word word word word word word.\n\n" * 9
    )
    document = marked(text + "her <death>.\n\nRome building.")
    article = Article(document, "en", VOCABULARY)
    row = row_builder(PromptParams(kind="normal", max_length=40), VOCABULARY)(
        *(PairSide(article, mention) for mention in document.mentions)
    )
    assert spelled(row["input_ids"], VOCABULARY).endswith(
        f": She had . her {ONE} . her {TWO} . Rome building . [SEP]"
    )


@given(
    kind=st.sampled_from(["corefprompt", "normal", "soft"]),
    sentence=st.sampled_from([1, 7, 900]),
    spans=st.lists(st.tuples(st.integers(0, 1499), st.integers(1, 300)), min_size=2, max_size=2),
    apart=st.booleans(),
    max_length=st.sampled_from([136, 512]),
)
def test_no_marker_or_mask_is_ever_cut_off(kind, sentence, spans, apart, max_length):
    text = "".join("word.\n\n" if n % sentence == 0 else "word   " for n in range(1800))
    articles = [Article(Document(id=name, text=text), "en", VOCABULARY) for name in "ab"]
    crowd = tuple(Argument(start=7 * n, end=7 * n + 7 * (1 + n), role="place") for n in range(30))
    events = [
        PairSide(
            articles[side * apart], Mention(id="m", start=7 * a, end=7 * (a + n), arguments=crowd)
        )
        for side, (a, n) in enumerate(spans)
    ]
    row = row_builder(PromptParams(kind=kind, max_length=max_length), VOCABULARY)(*events)
    words = spelled(row["input_ids"], VOCABULARY).split()
    copies, masks = (4, 5) if kind == "corefprompt" else (2, 1)
    assert len(words) <= max_length
    assert [words.count(f"[E{n}]") for n in ("1S", "1E", "2S", "2E")] == [copies] * 4
    assert words.count("[MASK]") == masks


def test_a_length_that_cannot_hold_the_templates_is_refused():
    with pytest.raises(ConfigError, match="max_length is 64"):
        row_builder(PromptParams(max_length=64), VOCABULARY)


def test_an_unknown_judge_lists_the_known_ones():
    with pytest.raises(ConfigError, match="corefprompt, normal"):
        row_builder(PromptParams(kind="corefpromt"), VOCABULARY)
