import json
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref.corpora import read_corpus
from evcoref.corpora.ldc_markup import Prose
from evcoref.corpora.source_map import source_offsets
from evcoref.errors import InputError
from evcoref.schema.document import Document, Span

FORUM = """<?xml version="1.0" encoding="utf-8"?>
<doc id="d">
<headline>Strike 😀</headline>
<post author="user&amp;1" datetime="2015-03-22T00:00:00" id="p1">
<quote orig_author="user2">
Rebels shelled it.
</quote>
I sued <a href="/home">AT&amp;T</a> and it\x92s over. <img src="x.gif"/> They shot him.
</post>
</doc>
"""
FORUM_TEXT = (
    "Strike 😀\n\nuser&1\n\nuser2\n\nRebels shelled it.\n\n"
    "I sued AT&T and it’s over. They shot him."
)


def at(raw, words):
    return f'offset="{raw.index(words)}" length="{len(words)}"'


def event(raw, name, words, subtype="attack", arguments=""):
    return (
        f'<event_mention id="{name}" type="x" subtype="{subtype}" realis="actual">'
        f"<trigger {at(raw, words)}>{escape(' '.join(words.split()))}</trigger>{arguments}"
        "</event_mention>"
    )


def entity(raw, name, words, kind):
    return (
        f'<entity id="ent-{name}" type="{kind}"><entity_mention id="{name}" {at(raw, words)}>'
        f"<mention_text>{escape(words)}</mention_text></entity_mention></entity>"
    )


def ere(*hoppers, things=""):
    listed = "\n".join(f'<hopper id="h-{n}">{events}</hopper>' for n, events in enumerate(hoppers))
    return f'<?xml version="1.0"?>\n<deft_ere>\n{things}\n<hoppers>{listed}</hoppers>\n</deft_ere>'


def forum_annotation(raw=FORUM):
    arguments = (
        '<em_arg entity_mention_id="m-1" role="Plaintiff"/>'
        '<em_arg entity_mention_id="m-2" role="defendant"/><em_arg filler_id="f-1" role="time"/>'
    )
    return ere(
        event(raw, "em-1", "shelled") + event(raw, "em-2", "shot"),
        event(raw, "em-3", "shot", "die"),
        event(raw, "em-4", "sued", "sue", arguments),
        things=f"<entities>{entity(raw, 'm-1', 'user&amp;1', 'PER')}"
        f"{entity(raw, 'm-2', 'AT&amp;T', 'ORG')}</entities>"
        f'<fillers><filler id="f-1" type="time" {at(raw, "2015-03-22")}>2015-03-22</filler>'
        "</fillers>",
    )


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def read(*paths, **options):
    return list(read_corpus("rich-ere", paths, options))


def read_one(folder, source, annotation, **options):
    [document] = read(write(folder, {"d.xml": source, "d.rich_ere.xml": annotation}), **options)
    return document


def words(document, spans):
    return [document.text[span.start : span.end] for span in spans]


def test_forum_markup_is_removed_and_authors_stay_whether_annotated_or_not(tmp_path):
    assert read_one(tmp_path, FORUM, ere()).text == FORUM_TEXT


def test_newswire_is_unwrapped_into_paragraphs(tmp_path):
    raw = (
        '<DOC id="d" type="story" >\n<HEADLINE>\nChief\nquits\n</HEADLINE>\n<TEXT>\n<P>\n'
        "She stepped\ndown, as 1 < 2 &notes;.\n</P>\n<P>\nR&amp;D&#8217;s end.\n</P>\n"
        "</TEXT>\n</DOC>"
    )
    document = read_one(tmp_path, raw, ere(event(raw, "em-1", "stepped\ndown")))
    assert document.text == "Chief quits\n\nShe stepped down, as 1 < 2 &notes;.\n\nR&D’s end."
    assert document.mentions[0].trigger == "stepped down"


def test_mentions_on_one_trigger_stay_separate_and_quoted_ones_are_kept(tmp_path):
    document = read_one(tmp_path, FORUM, forum_annotation())
    assert [(m.id, m.trigger, m.type, m.cluster, m.realis) for m in document.mentions] == [
        ("em-1", "shelled", "attack", "d:h-0", "actual"),
        ("em-4", "sued", "sue", "d:h-2", "actual"),
        ("em-2", "shot", "attack", "d:h-0", "actual"),
        ("em-3", "shot", "die", "d:h-1", "actual"),
    ]


def test_arguments_and_entities_inside_tags_are_kept(tmp_path):
    document = read_one(tmp_path, FORUM, forum_annotation())
    arguments = document.mentions[1].arguments
    assert words(document, arguments) == ["user&1", "AT&T", "2015-03-22"]
    assert [argument.role for argument in arguments] == ["plaintiff", "defendant", "time"]
    assert [(e.id, e.type, e.role) for e in document.entities] == [
        ("m-1", "per", "participant"),
        ("f-1", "time", "time"),
        ("m-2", "org", "participant"),
    ]


def test_words_rescued_from_a_link_do_not_run_into_their_neighbours(tmp_path):
    raw = 'See<a href="http://example.com/raid/">this</a>.'
    assert read_one(tmp_path, raw, ere(event(raw, "em-1", "raid"))).text == "See raid this."


def test_offsets_map_back_to_the_source_after_a_trip_through_json(tmp_path):
    document = read_one(tmp_path, FORUM, forum_annotation())
    reloaded = Document.model_validate(json.loads(document.to_json()))
    assert reloaded == document
    found = [FORUM[start:end] for start, end in source_offsets(reloaded, reloaded.entities)]
    assert found == ["user&amp;1", "2015-03-22", "AT&amp;T"]


MARKUP = ["<P>", "</P>", '<a href="x">', "</a>", "<img/>", '<post author="u">', " ", "\n", "\n\n"]
WORDS = {"raid": "raid", "&amp;": "&", "&#233;": "é", "😀": "😀", "\x93": "“"}


@given(st.lists(st.sampled_from(MARKUP + list(WORDS)), max_size=25))
def test_every_word_maps_there_and_back_whatever_markup_surrounds_it(parts):
    prose = Prose("".join(parts))
    document = Document(id="d", text=prose.text, source_map=prose.source_map)
    assert "<" not in prose.text
    start = 0
    for part in parts:
        if part in WORDS:
            span = prose.span(start, start + len(part))
            assert words(document, [span]) == [WORDS[part]]
            assert source_offsets(document, [span]) == [(start, start + len(part))]
        start += len(part)


def test_a_damaged_source_map_is_named():
    document = Document(id="d", text="raid", source_map=[[1, 2]])
    with pytest.raises(InputError, match="document 'd': `source_map`"):
        source_offsets(document, [Span(start=0, end=4)])


def test_files_saved_again_on_windows_give_the_same_document(tmp_path):
    saved = ["\ufeff" + text.replace("\n", "\r\n") for text in (FORUM, forum_annotation())]
    assert read_one(tmp_path / "a", *saved) == read_one(tmp_path / "b", FORUM, forum_annotation())


def test_offsets_that_do_count_carriage_returns_are_accepted(tmp_path):
    raw = FORUM.replace("\n", "\r\n")
    document = read_one(tmp_path, raw, forum_annotation(raw))
    assert words(document, document.mentions) == ["shelled", "sued", "shot", "shot"]


def test_a_quote_without_mentions_can_be_marked_as_not_annotated(tmp_path):
    raw = "<post>A raid.<quote>Old<quote>older</quote>news</quote>Yes.<quote>A war.</quote></post>"
    annotation = ere(event(raw, "em-1", "raid"), event(raw, "em-2", "war"))
    document = read_one(tmp_path, raw, annotation, quotes_annotated="false")
    assert [part.split() for part in words(document, document.annotated)] == [
        ["A", "raid."],
        ["Yes.", "A", "war."],
    ]
    assert read(tmp_path)[0].annotated is None


@pytest.mark.parametrize(
    ("annotation", "source"),
    [
        ("d.rich_ere.xml", "d.mpdf.xml"),
        ("data/ere/d.rich_ere.xml", "data/source/d.cmp.txt"),
        ("data/ere/mpdfxml/d.rich_ere.xml", "data/source/mpdfxml/d.mpdf.xml"),
        ("data/2015/eval/hopper/d.event_hoppers.xml", "data/2015/eval/source/d.txt"),
    ],
)
def test_the_source_is_found_from_a_folder_or_a_relative_file(
    tmp_path, monkeypatch, annotation, source
):
    write(tmp_path, {annotation: ere(), source: FORUM})
    assert [(d.id, d.text) for d in read(tmp_path)] == [("d", FORUM_TEXT)]
    monkeypatch.chdir((tmp_path / annotation).parent)
    assert [d.text for d in read(Path(Path(annotation).name))] == [FORUM_TEXT]


def test_of_two_renderings_the_one_that_fits_is_used(tmp_path):
    files = {
        "source/cmptxt/d.cmp.txt": FORUM[FORUM.index("<post") :],
        "source/mpdfxml/d.mpdf.xml": FORUM,
        "ere/mpdfxml/d.rich_ere.xml": forum_annotation(),
    }
    assert read(write(tmp_path, files))[0].text.startswith("Strike")


def test_a_source_folder_is_listed_once_for_all_documents(tmp_path, monkeypatch):
    for n in range(20):
        write(tmp_path, {f"ere/{n}.rich_ere.xml": ere(), f"source/{n}.txt": "Text."})
    listed, glob = [], Path.glob
    monkeypatch.setattr(
        Path, "glob", lambda path, pattern: listed.append(path) or glob(path, pattern)
    )
    assert len(read(tmp_path / "ere")) == 20
    assert listed.count(tmp_path / "source") == 1


def test_a_shell_wildcard_may_name_the_sources_too_but_not_only_them(tmp_path):
    write(tmp_path, {"d.rich_ere.xml": ere(), "d.mpdf.xml": FORUM})
    assert [d.split for d in read(*tmp_path.iterdir(), split="dev")] == ["dev"]
    with pytest.raises(InputError, match=r"d\.mpdf\.xml: not an annotation file"):
        read(tmp_path / "d.mpdf.xml")


def test_an_annotation_without_its_source_is_named(tmp_path):
    with pytest.raises(InputError, match=r"d\.rich_ere\.xml: its source.*Expected d\.mpdf\.xml"):
        read(write(tmp_path, {"d.rich_ere.xml": ere()}))


def test_a_document_annotated_twice_names_both_files(tmp_path):
    write(tmp_path, {"a/d.rich_ere.xml": ere(), "b/d.rich_ere.xml": ere(), "source/d.xml": FORUM})
    with pytest.raises(InputError, match=r"b/d\.rich_ere\.xml: .* also annotated in .*a/d\.rich"):
        read(tmp_path)


RAID = ere(event("A raid.", "em-1", "raid", arguments='<em_arg filler_id="f-1" role="time"/>'))
FILLER = '<filler id="f-1" offset="0" length="1">A</filler>'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('offset="2"', 'offset="1"', r"em-1: expected 'raid' at 1-5, but .*d\.xml has ' rai'"),
        ('offset="2"', 'offset="99"', "at 99-103, but that is empty or outside the 7 characters"),
        ('offset="2"', 'offset="-5"', "at -5--1, but that is empty or outside"),
        ('offset="2"', 'offset="two"', "em-1: expected whole numbers"),
        (">A<", ">The<", "filler f-1: expected 'The' at 0-1"),
        (FILLER, "", "found role 'time' and id 'f-1'"),
        (FILLER, FILLER * 2, "filler f-1: its id is used twice"),
        ("trigger", "anchor", "em-1 has no <trigger>"),
        (' id="em-1"', "", "event_mention has no `id`"),
        ("</hopper>", event("A raid.", "em-1", "A") + "</hopper>", "'em-1' is repeated"),
        ("</deft_ere>", "", r"broken XML \(.*line \d"),
    ],
)
def test_faulty_annotation_is_named_with_what_was_expected(tmp_path, old, new, message):
    annotation = RAID.replace("<hoppers>", FILLER + "<hoppers>").replace(old, new)
    with pytest.raises(InputError, match=rf"d\.rich_ere\.xml.*{message}"):
        read_one(tmp_path, "A raid.", annotation)


def test_xml_of_another_kind_is_not_read_as_a_document_without_events(tmp_path):
    with pytest.raises(InputError, match="found <html>"):
        read_one(tmp_path, "A raid.", "<html/>")


def test_real_files_give_every_mention_hopper_argument_and_entity(reference_data):
    folder = reference_data / "formats/rich-ere"
    documents = read(folder)
    assert [
        (
            len(d.mentions),
            len({(m.start, m.end) for m in d.mentions}),
            len({m.cluster for m in d.mentions}),
            sum(len(m.arguments) for m in d.mentions),
        )
        for d in documents
    ] == [(15, 14, 12, 29), (4, 4, 3, 6)]
    for document in documents:
        root = ElementTree.parse(folder / f"{document.id}.rich_ere.xml").getroot()
        raw = (folder / f"{document.id}.mpdf.xml").read_text(encoding="utf-8")
        for mention in document.mentions:
            element = root.find(f".//event_mention[@id='{mention.id}']")
            trigger, offset = element.findtext("trigger"), int(element[0].get("offset"))
            assert words(document, [mention]) == [trigger]
            assert source_offsets(document, [mention]) == [(offset, offset + len(trigger))]
            assert words(document, mention.arguments) == [a.text for a in element.iter("em_arg")]
        expected = [e.text.strip() for t in ("mention_text", "filler") for e in root.iter(t)]
        found = [raw[start:end] for start, end in source_offsets(document, document.entities)]
        assert sorted(found) == sorted(expected)
