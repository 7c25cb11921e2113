from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref.corpora import SAMPLE, read_corpus
from evcoref.errors import InputError
from evcoref.schema.document import Document, Mention
from evcoref.text.structure import find_blocks
from tests.builders.webanno import write_export

FORMAT = "#FORMAT=WebAnno TSV 3.3\n"
SPANS = FORMAT + "#T_SP=webanno.custom.Event|value\n\n\n"
FULL = (
    FORMAT + "#T_SP=webanno.custom.Thing|\n"
    "#T_SP=webanno.custom.Event|ROLE_webanno.custom.Event:my_args_webanno.custom.EventLink"
    "|uima.tcas.Annotation|type\n"
    "#T_RL=webanno.custom.Same|BT_webanno.custom.Event\n\n\n"
    "#Sentence.id=s1\n"
    "#Text=😊 Man\n"
    "#Text=stak toe.\n"
    "1-1→0-2→😊→_→_→_→_→_→\n"
    "1-2→3-6→Man→*[9]→_→_→_→_→\n"
    "1-3→7-11→stak→_→agent;*[1]|_[2]→1-2[9];2-1.2[8]|*→attack[1]|*[2]→_→\n"
    "1-4→12-15→toe→_→agent;*[1]→1-2[9];2-1.2[8]→attack[1]→_→\n"
    "1-5→15-16→.→_→_→_→_→_→\n\n"
    "#Text=Mesaanval\n"
    "2-1→17-26→Mesaanval→_→_→_→_→_→\n"
    "2-1.1→20-26→aanval→_→_→*→attack→1-3[1_0]→\n"
    "2-1.2→17-20→Mes→*[8]→_→_→_→_→\n"
)


def read(folder, content, **options):
    (folder / "a.tsv").write_bytes(content.replace("→", "\t").encode())
    [document] = read_corpus("webanno", [folder / "a.tsv"], options)
    return document


def chains(documents):
    found = defaultdict(list)
    for document in documents:
        for n, m in enumerate(document.mentions):
            found[m.cluster or (document.id, n)].append((document.id, m.start, m.end))
    return sorted(map(sorted, found.values()))


def test_stacked_multi_token_and_sub_token_spans_keep_their_slots_and_links(tmp_path):
    document = read(tmp_path, FULL)
    assert document.text == "😊 Man\nstak toe. Mesaanval"
    assert [(s.start, s.end) for s in document.sentences] == [(0, 15), (16, 25)]
    assert [(m.start, m.trigger, m.type, m.cluster) for m in document.mentions] == [
        (6, "stak", None, "a/m1"),
        (6, "stak toe", "attack", "a/m2"),
        (19, "aanval", "attack", "a/m2"),
    ]
    assert [[(a.start, a.end, a.role) for a in m.arguments] for m in document.mentions] == [
        [],
        [(2, 5, "agent"), (16, 19, "my_args")],
        [],
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + FULL.replace("\n", "\r\n"),
        FULL.replace("\n", "  \n"),
        FULL.replace("\n", "→→\n"),
        FULL.replace("→\n", "\n").rstrip(),
        "\n" + FULL.replace("\n", "\n\n"),
    ],
)
def test_a_file_that_an_editor_saved_reads_like_the_export(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, FULL)


@pytest.mark.parametrize(
    ("fields", "cell"),
    [
        ("referenceType|referenceRelation", "{kind}→{link}"),
        ("referenceRelation|referenceType", "{link}→{kind}"),
    ],
)
def test_a_chain_layer_needs_no_options_in_either_column_order(tmp_path, fields, cell):
    document = read(
        tmp_path,
        f"{FORMAT}#T_SP=webanno.custom.Other|\n#T_CH=webanno.custom.EventLink|{fields}\n\n\n"
        "#Text=a b c d\n"
        f"1-1→0-1→a→*→{cell.format(kind='x[1]', link='*->1-2')}\n"
        f"1-2→2-3→b→_→{cell.format(kind='x[1]', link='*->1-2')}\n"
        f"1-3→4-5→c→_→{cell.format(kind='y[1]|*[2]', link='coref->1-1|*->2-1')}\n"
        "1-4→6-7→d→_→_→_\n",
    )
    assert [(m.trigger, m.type, m.cluster) for m in document.mentions] == [
        ("a b", "x", "a/m1"),
        ("c", "y", "a/m1"),
        ("c", None, "a/m3"),
    ]


def test_escapes_are_undone_in_text_and_values(tmp_path):
    document = read(
        tmp_path,
        SPANS + "#Text=a\\\\t\\t_\\r\n#Text=b\n"
        "1-1→0-3→a\\t→x\\|y\\[1\\]\\;\\->\\\\[1]|\\*[2]\n1-2→4-5→\\_→\\_\n1-3→7-8→b→z\\\\|w\n",
    )
    assert document.text == "a\\t\t_\r\nb"
    assert [m.type for m in document.mentions] == ["x|y[1];->\\", "*", "_", "z\\", "w"]


def test_version_3_1_spells_text_in_java_escapes(tmp_path):
    content = (
        SPANS.replace("3.3", "3.1") + "#Text=\\uD83D\\uDE0A \\u00E9\n1-1→0-2→😊→_\n1-2→3-4→é→*\n"
    )
    assert [(m.start, m.trigger) for m in read(tmp_path, content).mentions] == [(2, "é")]


def test_wide_gaps_between_sentences_become_paragraph_breaks(tmp_path):
    document = read(
        tmp_path,
        SPANS + "#Text=Brand\n1-1→0-5→Brand→*\n\n#Text=Ja.\n2-1→7-10→Ja.→_\n\n"
        "#Text=Zo.\n3-1→11-14→Zo.→_\n\n#Text=Nu.\n4-1→16-19→Nu.→_\n",
    )
    assert (document.text, document.blocks) == ("Brand\n\nJa. Zo.\n\nNu.", None)
    assert [b.location for b in find_blocks(document.text)] == [
        "header",
        "introduction",
        "paragraph",
    ]


def test_a_zero_width_mention_is_reported_and_its_chain_holds(tmp_path, caplog):
    document = read(
        tmp_path,
        FORMAT + "#T_CH=webanno.custom.ELink|referenceRelation|referenceType\n\n\n#Text=a b\n"
        "1-1→0-1→a→*->1-1→*[1]\n1-1.1→1-1→→*->1-2→*[1]\n1-2→2-3→b→*->1-3→*[1]\n",
    )
    assert chains([document]) == [[("a", 0, 1), ("a", 2, 3)]]
    assert "a.tsv:7: left out a zero-width" in caplog.text


def test_dependencies_between_untagged_tokens_are_no_obstacle(tmp_path):
    api = "de.tudarmstadt.ukp.dkpro.core.api"
    document = read(
        tmp_path,
        SPANS + f"#T_RL={api}.syntax.type.dependency.Dependency|DependencyType|"
        f"BT_{api}.lexmorph.type.pos.POS\n#Text=a b\n1-1→0-1→a→_→nsubj→1-2\n1-2→2-3→b→*→_→_\n",
    )
    assert [(m.trigger, m.cluster) for m in document.mentions] == [("b", None)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TSV 3.3", "TSV 2", "1: expected `#FORMAT"),
        ("|BT_webanno.custom.Event", "", "4: not a layer declaration"),
        ("1-1→0-2", "1-1→0-1", "10: .*UTF-16"),
        ("1-2→3-6→Man", "1-2 3-6 Man", "11: expected .*tabs"),
        ("3-6→Man", "3-6→Men", "11: .*'Men'"),
        ("*[9]→_→", "*[9]→", "11: the header declares 5 .* fills 4"),
        ("attack[1]|*[2]", "a[1]|b[2]|c[3]", "12: .*stack"),
        ("agent;*[1]|", "agent[1]|", "12: .*1 role.* 2 filler"),
        ("1-5→", "1-4→", "13: token 1-4 comes again"),
        ("1-5→15-16→.→_→_→_→_→_→\n", "", "13: .*Rows are missing"),
        ("2-1→17-26", "2-1→0-9", "17: .*starts at 0.*ends at 16"),
        ("2-1→17-26", "2-1→900000000-900000009", "17: .*starts at 900000000"),
        ("2-1.1→20-26", "2-1.1→20-25", "18: .*'aanval'"),
        ("1-3[1_0]", "1-3[7_0]", r"18: refers to 1-3\[7\]"),
        ("1-3[1_0]", "yes", "18: expected a token"),
        (FULL[FULL.index("2-1→") :], "", "16: a sentence has no tokens"),
    ],
)
def test_a_damaged_file_names_the_line_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"a.tsv:{message}"):
        read(tmp_path, FULL.replace(old, new))


def test_the_dutch_sample_survives_an_export(tmp_path):
    def events(document):
        return sorted(
            (m.start, m.end, m.type, [(a.start, a.end, a.role) for a in m.arguments])
            for m in document.mentions
        )

    given = [d for d in read_corpus("markup", [SAMPLE]) if d.language == "nl"]
    options = write_export(tmp_path, given)
    back = {d.id: d for d in read_corpus("webanno", [tmp_path], options)}
    assert {d.split for d in back.values()} == {"train", "dev", "test"}
    assert chains(back.values()) == chains(given)
    for document in given:
        copy = back[document.id]
        for field in ("text", "language", "split", "blocks"):
            assert getattr(copy, field) == getattr(document, field)
        assert events(copy) == events(document)


@given(
    st.lists(st.text("aé😊𝒳\\|_[;*#t", min_size=1, max_size=4), min_size=1, max_size=8), st.data()
)
def test_any_words_and_labels_survive_an_export(tmp_path_factory, words, data):
    text = " ".join(words)
    inside = st.sampled_from([n for n, character in enumerate(text) if character != " "])
    spans = sorted(
        map(sorted, data.draw(st.lists(st.tuples(inside, inside), min_size=1, max_size=4)))
    )
    mentions = [
        Mention(id=str(n), start=first, end=last + 1, type=words[n % len(words)])
        for n, (first, last) in enumerate(spans)
    ]
    folder = tmp_path_factory.mktemp("export")
    write_export(folder, [Document(id="a", text=text, mentions=mentions)])
    [copy] = read_corpus("webanno", [folder])
    assert copy.text == text
    assert [(m.start, m.end, m.type) for m in copy.mentions] == [
        (m.start, m.end, m.type) for m in mentions
    ]


# Per mention: start, end, type, the number of its chain's first mention, and its arguments.
REFERENCE = {
    "SimpleChain": [(0, 4, None, 1, []), (5, 7, None, 1, []), (8, 9, None, 1, [])],
    "MultiTokenChain": [(0, 7, None, 1, []), (8, 14, None, 1, [])],
    "StackedChain": [(*s, None, n, []) for s in [(0, 4), (5, 7), (8, 9)] for n in (1, 2)],
    "SubtokenChain": [(1, 3, None, 1, []), (11, 13, None, 1, [])],
    "SimpleSlotFeature": [(0, 4, None, None, [(5, 7, "p1"), (8, 9, "p2")])],
    "MultiTokenSlotFeature": [(0, 4, None, None, [(5, 9, "p1"), (10, 16, "p2")])],
    "SubTokenRelation": [(0, 1, "OTH", None, []), (3, 4, "OTH", None, [])],
    "SingleNonMultiTokenRelationWithMultipleFeatureValues": [
        (0, 7, None, 1, []),
        (8, 14, None, 1, []),
    ],
    "SingleStackedNonTokenRelationWithoutFeatureValue": [
        (0, 4, None, 1, []),
        (0, 4, None, 2, []),
        (15, 16, None, 1, []),
        (15, 16, None, 4, []),
    ],
    "TokenBoundedSpanWithUnderscoreFeatureValue": [
        (*span, "_", None, []) for span in [(0, 4), (5, 7), (8, 9), (10, 14), (15, 16)]
    ],
}


def test_the_test_files_of_webanno_read_without_options(reference_data):
    found = {}
    for file in (reference_data / "formats/webanno-tsv").iterdir():
        [document] = read_corpus("webanno", [file])
        assert document.text == ("Test" if "SubTokenRel" in file.name else "This is a test .")
        found[document.id.removeprefix("test")] = [
            (
                m.start,
                m.end,
                m.type,
                m.cluster and int(m.cluster.removeprefix(f"{file.stem}/m")),
                [(a.start, a.end, a.role) for a in m.arguments],
            )
            for m in document.mentions
        ]
    assert found == REFERENCE


def test_stacked_values_pair_up_by_their_number(tmp_path):
    content = (
        FORMAT + "#T_SP=webanno.custom.Event|type|wiki\n\n\n#Text=Dam burst\n"
        "1-1→0-3→Dam→flood[1]|site[2]→Dam_page[2]→\n"
        "1-2→4-9→burst→flood[1]→_→\n"
    )
    found = {m.trigger: m.type for m in read(tmp_path, content, type_feature="wiki").mentions}
    assert found == {"Dam burst": None, "Dam": "Dam_page"}
