from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref.text.structure import find_blocks

MARKDOWN = (
    "# Mill burns\n\n## Nobody hurt\n\nA mill burned\non Monday.\n\nIt was empty.\n\n"
    "## Cause\n\nUnknown.\n\n### History ###\nIt dates from 1890.\n"
)
PLAIN = MARKDOWN.replace(" ###", "").replace("#", "")
BLOCKS = [
    ("Mill burns", "header", 0, 0),
    ("Nobody hurt", "subheader", 1, 0),
    ("A mill burned on Monday.", "introduction", 2, 0),
    ("It was empty.", "paragraph", 3, 0),
    ("Cause", "subsection_title", 4, 1),
    ("Unknown.", "paragraph", 5, 1),
    ("History", "subsection_title", 6, 2),
    ("It dates from 1890.", "paragraph", 7, 2),
]
TEXTS = st.text() | st.lists(
    st.sampled_from(["\n", "\n\n", "#", "# ", " ", "---", "Title", "word", "End.", "\ufeff", "😀"])
).map("".join)


def described(text):
    return [
        (" ".join(text[b.start : b.end].split()), b.location, b.paragraph, b.subsection)
        for b in find_blocks(text)
    ]


def locations(text, **options):
    return [block.location for block in find_blocks(text, **options)]


@pytest.mark.parametrize("text", [MARKDOWN, PLAIN], ids=["markdown", "plain"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \t\n"])
def test_an_article_has_all_five_locations_however_it_was_saved(text, line_end):
    assert described("\ufeff" + text.replace("\n", line_end)) == BLOCKS


def test_spans_leave_out_heading_marks_and_white_space():
    blocks = find_blocks("#  C# 😀 #\r\n\r\n  Text. \r\n## On C#")
    assert [(block.start, block.end) for block in blocks] == [(3, 7), (15, 20), (26, 31)]


@pytest.mark.parametrize("text", ["A bomb exploded.", "A bomb exploded", "\n#metoo grows\n"])
def test_a_lone_sentence_is_no_header(text):
    assert locations(text) == ["introduction"]


@pytest.mark.parametrize("text", ["", " \r\n\t\n", "#", "## ##", "---"])
def test_a_text_without_words_has_no_blocks(text):
    assert find_blocks(text) == ()


@pytest.mark.parametrize("line", ['He said: "No."', "They were:", "- an item", "word " * 30])
def test_sentences_list_items_and_long_lines_are_no_headings(line):
    assert locations(f"First.\n\n{line}\n\nLast.") == ["introduction", "paragraph", "paragraph"]


def test_a_byline_at_the_end_is_no_heading():
    assert locations("Fire\n\nIt burned.\n\nNews desk") == ["header", "introduction", "paragraph"]


def test_markdown_headings_are_never_guessed():
    assert locations("# Fire\n\nNews desk\n\nIt burned.") == ["header", "introduction", "paragraph"]
    assert locations("Fire\n\nIt burned.", markdown=True) == ["introduction", "paragraph"]


def test_an_underlined_line_is_a_heading_and_a_rule_is_nothing():
    assert described("Why?\n====\nBecause.\n\n---\n\nSo.") == [
        ("Why?", "header", 0, 0),
        ("Because.", "introduction", 1, 0),
        ("So.", "paragraph", 2, 0),
    ]


def test_without_blank_lines_each_line_is_a_block():
    text = "Mill burns\nA mill burned on Monday.\nCause\nIt is unknown."
    assert locations(text) == ["header", "introduction", "subsection_title", "paragraph"]


@pytest.mark.parametrize(
    "text",
    ["A bomb exploded on Monday in\nKabul, the police said.", "A bomb\nexploded in the old town."],
)
def test_a_wrapped_paragraph_is_one_block(text):
    assert locations(text) == ["introduction"]


@given(TEXTS)
def test_blocks_are_ordered_and_hold_every_letter(text):
    blocks = find_blocks(text)
    parts = [text[block.start : block.end] for block in blocks]
    assert all(part and part == part.strip() for part in parts)
    assert all(before.end < after.start for before, after in pairwise(blocks))
    assert list(filter(str.isalnum, "".join(parts))) == list(filter(str.isalnum, text))


@given(TEXTS.filter(lambda text: "\r" not in text))
def test_crlf_gives_the_same_blocks(text):
    assert described(text.replace("\n", "\r\n")) == described(text)
