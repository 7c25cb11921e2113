import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref.corpora import read_corpus
from evcoref.errors import InputError

STORY = """\
@language en
@split train

@article a

# 😀 [Blast|attack:bomb] in {Kabul|place blast}

Short line

## Toll
The [explosion|attack:bomb]
[killed|death:bomb] two, police [said|statement].

@article b
@language nl
@provenance A test.

De [aanslag|attack:bomb] is [opgeëist|statement].
"""


def read(folder, text, name="story.md"):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    return list(read_corpus("markup", [folder]))


def article(folder, text):
    (document,) = read(folder, f"@article a\n{text}")
    return document


def arguments(document):
    return [
        (mention.trigger, argument.role, document.text[argument.start : argument.end])
        for mention in document.mentions
        for argument in mention.arguments
    ]


def test_the_text_is_clean_and_offsets_point_into_it(tmp_path):
    a, _ = read(tmp_path, STORY)
    assert a.text == (
        "😀 Blast in Kabul\n\nShort line\n\nToll\n\nThe explosion killed two, police said."
    )
    assert [(m.id, m.start, m.end, m.trigger, m.type) for m in a.mentions] == [
        ("m1", 2, 7, "Blast", "attack"),
        ("m2", 40, 49, "explosion", "attack"),
        ("m3", 50, 56, "killed", "death"),
        ("m4", 69, 73, "said", "statement"),
    ]
    assert [(b.start, b.end, b.location, b.subsection) for b in a.blocks] == [
        (0, 16, "header", 0),
        (18, 28, "introduction", 0),
        (30, 34, "subsection_title", 1),
        (36, 74, "paragraph", 1),
    ]


def test_an_article_overrides_the_settings_of_its_file(tmp_path):
    a, b = read(tmp_path, STORY)
    assert (a.id, a.language, a.split, a.model_extra) == ("a", "en", "train", {})
    assert (b.id, b.language, b.split, b.provenance) == ("b", "nl", "train", "A test.")


def test_named_chains_span_articles_and_unnamed_events_stand_alone(tmp_path):
    a, b = read(tmp_path, STORY)
    assert [m.cluster for m in a.mentions] == ["a/attack:bomb"] * 2 + ["a/death:bomb", "a/m4"]
    assert [m.cluster for m in b.mentions] == ["a/attack:bomb", "b/m2"]


def test_files_of_the_same_name_share_no_chain(tmp_path):
    read(tmp_path, "@article a\n[Fire|fire:x]", "one/story.md")
    a, b = read(tmp_path, "@article b\n[Fire|fire:x]", "two/story.md")
    assert a.mentions[0].cluster != b.mentions[0].cluster


def test_a_phrase_is_an_argument_of_several_events(tmp_path):
    document = article(
        tmp_path,
        "{The mill|place burned; participant sold} [burned down|fire] and was [sold|deal] "
        "{today|time Burned sold}.",
    )
    assert arguments(document) == [
        ("burned down", "place", "The mill"),
        ("burned down", "time", "today"),
        ("sold", "participant", "The mill"),
        ("sold", "time", "today"),
    ]


def test_a_number_picks_among_triggers_with_the_same_word(tmp_path):
    document = article(tmp_path, "A [fire|fire] and a {barn|place fire#2} [fire|fire].")
    assert [len(mention.arguments) for mention in document.mentions] == [0, 1]


@pytest.mark.parametrize(
    "text",
    ["Hij [kondigt|statement] het [aan|+kondigt].", "Hij [kondigt|+aan] het [aan|statement]."],
)
def test_a_separable_verb_is_one_trigger(tmp_path, text):
    (mention,) = article(tmp_path, text).mentions
    assert (mention.start, mention.end, mention.trigger) == (4, 19, "kondigt aan")
    assert [(piece.start, piece.end) for piece in mention.pieces] == [(4, 11), (16, 19)]


def test_marks_nest(tmp_path):
    document = article(tmp_path, "{The [blast|attack] victim|participant died#1} [[died|a]|b].")
    assert [(m.trigger, m.type) for m in document.mentions] == [
        ("blast", "attack"),
        ("died", "b"),
        ("died", "a"),
    ]
    assert arguments(document) == [("died", "participant", "The blast victim")]


def test_spaces_inside_a_mark_lie_outside_its_span(tmp_path):
    document = article(tmp_path, "A[ big\nfire | fire ] broke out.")
    assert document.text == "A big fire broke out."
    assert document.mentions[0].trigger == "big fire"


@given(st.text("ab[]{}|\\@#+-=*", min_size=1))
def test_escaped_punctuation_is_text(tmp_path_factory, text):
    escaped = re.sub(r"\W", r"\\\g<0>", text)
    document = article(tmp_path_factory.mktemp("story"), f"{escaped} [{escaped}|fire]")
    assert document.text == f"{text} {text}"
    assert document.mentions[0].trigger == text


def test_bom_crlf_and_stray_white_space_change_nothing(tmp_path):
    untidy = "\ufeff\r\n" + STORY.replace("\n\n", "\n\n\n").replace("\n", " \t\r\n")
    assert read(tmp_path, untidy) == read(tmp_path, STORY)


def test_a_readme_is_passed_over(tmp_path):
    with pytest.raises(InputError, match="passed over"):
        read(tmp_path, "About [this](corpus).", "README.md")
    assert [document.id for document in read(tmp_path, STORY)] == ["a", "b"]


def test_the_example_in_the_manual_reads(tmp_path):
    manual = Path(__file__).parents[2] / "docs/formats/markup.md"
    example = manual.read_text(encoding="utf-8").split("```text\n")[1].split("```")[0]
    _, dutch = read(tmp_path, example)
    assert [(m.trigger, m.cluster) for m in dutch.mentions] == [
        ("aanslag", "courier-1/attack:market"),
        ("kondigt aan", "bode-1/m2"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "holds no article. Start"),
        ("\n# Title", 2, "outside an article. Put"),
        ("@article", 1, "has no value"),
        ("@langauge en", 1, "unknown setting @langauge. Choose"),
        ("@article a\n@split eval", 2, "unknown split 'eval'. Choose"),
        ("@article a\nText.\n\n@split dev", 4, "follows text. Put"),
        ("@article a\n\n@article b\nText.", 1, "'a' has no text"),
        ("@article a\nText.\n@article a\nText.", 3, "already used"),
        ("@article a\n\nOne.\nA [fire\n\nburned|fire].", 4, "[ is not closed. Write"),
        ("@article a\nA [fire|fire}.", 2, "[ is not closed"),
        ("@article a\nOne\nA [link](url).", 3, "] ends no labelled mark"),
        ("@article a\nA barn|place fire}.", 2, "} ends no labelled mark"),
        ("@article a\nA [ |fire].", 2, "holds no text"),
        ("@article a\nA [fire|big fire].", 2, "is no event label"),
        ("@article a\n[Fire|fire] {here|where fire}.", 2, "is no argument label"),
        ("@article a\n[Fire|fire] {here|place}.", 2, "is no argument label"),
        ("@article a\n[Fire|fire].\n\n{Here|place fire}.", 4, "no trigger 'fire'"),
        ("@article a\n[Fire|fire] {here|place fire#2}.", 2, "here they are: fire"),
        ("@article a\n[Fire|fire] {here|place fire#0}.", 2, "no trigger 'fire#0'"),
        ("@article a\n[Fire|fire], [fire|fire]\n[out|+fire].", 3, "Say which: fire#1"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, text, line, message):
    with pytest.raises(InputError, match=rf"story\.md:{line}: .*{re.escape(message)}"):
        read(tmp_path, text)


def test_a_status_follows_the_label_and_does_not_split_the_chain(tmp_path):
    [document] = read(tmp_path, "@article a\nThe [vote|poll:may planned]. They [voted|poll:may].")
    plan, vote = document.mentions
    assert (plan.status, vote.status) == ("planned", None)
    assert plan.cluster == vote.cluster
