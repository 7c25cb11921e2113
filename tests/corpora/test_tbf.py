import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref.corpora import read_corpus
from evcoref.corpora.tbf import to_tbf
from evcoref.errors import ConfigError, InputError
from evcoref.schema.document import Document, Mention

SOURCE = "<post>\nR&amp;D staff made their way out. The trip ended in arrests.\n</post>"
TBF = (
    "#BeginOfDocument d\n"
    "run\td\tE1\t21,25;32,35\tmade way\tMovement_Transport-Person\tActual\n"
    "run\td\tE2\t45,49\ttrip\tMovement_Transport-Person\tActual\n"
    "run\td\tE3\t59,66\tarrests\tJustice_Arrest-Jail\tOther\n"
    "run\td\tE4\t59,66\tarrests\tContact_Phone-Write\tNOT_ANNOTATED\n"
    "@Coreference\tR1\tE1,E2\n"
    "#EndOfDocument\n"
)
TOKENS = (
    "#BeginOfDocument d\n"
    "run\td\tE1\tt0,t2,t3\tmade way out\tMovement_Transport-Person\tActual\n"
    "run\td\tE2\tt4\ttrip\tMovement_Transport-Person\tActual\n"
    "#EndOfDocument\n"
)


def read(folder, text=TBF, **options):
    (folder / "key.tbf").write_bytes(text.encode())
    (folder / "d.txt").write_text(SOURCE)
    return list(read_corpus("tbf", [folder], {name: str(v) for name, v in options.items()}))


def written(documents, system="run"):
    return "".join(to_tbf(documents, system))


def write_table(folder, inclusive=False):
    starts = {"made": 21, "their": 26, "way": 32, "out": 36, "trip": 45}
    rows = (
        f"t{n}\t{word}\t{start}\t{start + len(word) - inclusive}\n"
        for n, (word, start) in enumerate(starts.items())
    )
    (folder / "d.tab").write_text("token_id\ttoken_str\ttkn_begin\ttkn_end\n" + "".join(rows))


def test_with_a_source_mentions_lie_on_its_text_without_markup(tmp_path, caplog):
    [document] = read(tmp_path, source=tmp_path, split="test")
    assert document.text == "R&D staff made their way out. The trip ended in arrests."
    assert [(m.trigger, m.type, getattr(m, "realis", None)) for m in document.mentions] == [
        ("made way", "transportperson", "actual"),
        ("trip", "transportperson", "actual"),
        ("arrests", "arrestjail", "other"),
        ("arrests", "Contact_Phone-Write", None),
    ]
    assert [(piece.start, piece.end) for piece in document.mentions[0].pieces] == [
        (10, 14),
        (21, 24),
    ]
    clusters = [mention.cluster for mention in document.mentions]
    assert [clusters.index(cluster) for cluster in clusters] == [0, 0, 2, 3]
    assert (document.split, caplog.text) == ("test", "")


def test_writing_restores_the_offsets_of_the_raw_source(tmp_path):
    assert written(read(tmp_path, source=tmp_path)) == TBF


def test_without_a_source_the_text_is_a_stand_in_and_a_warning_says_so(tmp_path, caplog):
    [document] = read(tmp_path)
    assert document.text.split() == ["made", "way", "trip", "arrests"]
    assert written([document]) == TBF
    assert "stand-in" in caplog.text


def test_without_a_source_a_span_that_cannot_hold_its_words_is_kept_and_reported(tmp_path, caplog):
    text = TBF.replace("45,49", "45,46")
    [document] = read(tmp_path, text)
    assert (document.mentions[1].end, document.mentions[1].trigger) == (46, None)
    assert "key.tbf:3: 'trip' does not fit the span 45,46" in caplog.text
    assert written([document]) == text


def test_chains_of_different_documents_stay_apart(tmp_path):
    one, other = read(tmp_path, TBF + TBF.replace("Document d", "Document e"))
    assert not {m.cluster for m in one.mentions} & {m.cluster for m in other.mentions}


def test_line_ends_comments_confidences_and_other_relations_change_nothing(tmp_path):
    untidy = TBF.replace("Other", "Other\t0.5").replace("@Co", "# note\n@After\tA1\tE1,E3\n@Co")
    untidy = "\ufeff" + untidy.replace("E1,E2", "E1, E2").replace("\n", " \r\n\r\n")
    assert read(tmp_path, untidy, source=tmp_path) == read(tmp_path, source=tmp_path)


@pytest.mark.parametrize("inclusive", [False, True])
def test_token_ids_are_placed_by_their_table(tmp_path, inclusive):
    write_table(tmp_path, inclusive)
    [document] = read(tmp_path, TOKENS, source=tmp_path, tokens=tmp_path)
    assert [line.split("\t")[3:5] for line in written([document]).splitlines()[1:-1]] == [
        ["21,25;32,39", "made way out"],
        ["45,49", "trip"],
    ]


def test_token_ids_without_tables_get_offsets_that_other_mentions_do_not_move(tmp_path):
    [key] = read(tmp_path, TOKENS)
    [response] = read(tmp_path, TOKENS.replace("run\td\tE1", "# E1"))
    assert response.mentions == key.mentions[1:]
    assert written([key]) == TOKENS


def test_token_ids_with_a_source_ask_for_their_tables(tmp_path):
    with pytest.raises(InputError, match=r"key\.tbf: its spans are token ids.*option `tokens`"):
        read(tmp_path, TOKENS, source=tmp_path)


def test_a_token_that_its_table_lacks_or_a_broken_table_is_named(tmp_path):
    write_table(tmp_path)
    with pytest.raises(InputError, match=r"key\.tbf:3: token 9 is not in"):
        read(tmp_path, TOKENS.replace("t4", "t9"), tokens=tmp_path)
    (tmp_path / "d.tab").write_text("t0 made 21 25\n")
    with pytest.raises(InputError, match=r"d\.tab:1: expected token id"):
        read(tmp_path, TOKENS, tokens=tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("45,49", "44,48", r":3: mention E2: expected 'trip' at 44-48, but .* has ' tri'"),
        ("45,49", "49,45", ":3: cannot read the span '49,45'"),
        ("45,49", "45", ":3: cannot read the span '45'"),
        ("\ttrip\t", " trip ", ":3: expected 7 columns .* found 5"),
        ("E1,E2", "E1,E9", ":6: 'E9' is no mention"),
        ("E1,E2", "E1,E2\n@Coreference\tR2\tE2,E3", ":7: 'E2' is in two chains"),
        ("\tR1\t", " R1 ", ":6: expected @Coreference"),
        ("E4", "E3", ":1: .*'E3' is repeated"),
        ("#BeginOfDocument d\n", "", ":1: expected `#BeginOfDocument ID`"),
        ("#EndOfDocument\n", "", ":1: document 'd' has no `#EndOfDocument`"),
        ("#EndOfDocument\n", TBF, ":1: document 'd' has no `#EndOfDocument`"),
        ("Document d", "Document e", r":1: expected e\.mpdf\.xml, .* in "),
        (TBF, TBF * 2, ":8: document id 'd' was already used"),
        (TBF, "", ": holds no `#BeginOfDocument`"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=rf"key\.tbf{message}"):
        read(tmp_path, TBF.replace(old, new), source=tmp_path)


def test_a_source_option_that_is_no_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: not a folder"):
        read(tmp_path, source=tmp_path / "absent")


def test_a_mistyped_offset_does_not_build_a_huge_stand_in(tmp_path):
    with pytest.raises(InputError, match=":3: the span 45,490000000 lies past"):
        read(tmp_path, TBF.replace("45,49", "45,490000000"))


def test_resolved_documents_are_written_with_the_scorers_type_names():
    mentions = [
        Mention(id="m1", start=2, end=6, type="attack", cluster="e1"),
        Mention(id="m2", start=8, end=10, cluster="e1"),
        Mention(id="m3", start=11, end=17, type="die", cluster="e2"),
    ]
    documents = [Document(id="a", text="A raid. It killed.", mentions=mentions)]
    assert list(to_tbf([*documents, Document(id="b", text="")])) == [
        "#BeginOfDocument a\n",
        "evcoref\ta\tm1\t2,6\traid\tConflict_Attack\tNOT_ANNOTATED\n",
        "evcoref\ta\tm2\t8,10\tIt\tNOT_ANNOTATED\tNOT_ANNOTATED\n",
        "evcoref\ta\tm3\t11,17\tkilled\tLife_Die\tNOT_ANNOTATED\n",
        "@Coreference\tR1\tm1,m2\n",
        "#EndOfDocument\n",
        "#BeginOfDocument b\n",
        "#EndOfDocument\n",
    ]


AWKWARD = st.lists(
    st.sampled_from(["\t", "\n", "\r", "\x85", "\u2028", " ", ",", "a", "#EndOfDocument"]),
    min_size=1,
).map("".join)


@given(AWKWARD, AWKWARD, AWKWARD)
def test_no_text_id_or_label_can_break_the_columns(text, name, label):
    mentions = [
        Mention(id=key, start=0, end=len(text), type=label, realis=label, cluster=label)
        for key in (name, "E1")
    ]
    lines = written([Document(id="d", text=text, mentions=mentions)]).splitlines()
    rows = [line.strip().split("\t") for line in lines]
    assert [len(row) for row in rows] == [1, 7, 7, 3, 1]
    assert rows[3][2].split(",") == [rows[1][2], rows[2][2]]
    assert rows[1][2] != rows[2][2]


@pytest.mark.parametrize("name", ["a\tb", "a\n", " a", ""])
def test_a_document_id_that_tbf_cannot_hold_is_refused(name):
    with pytest.raises(InputError, match="Rename the document"):
        written([Document(id=name, text="")])


@pytest.mark.parametrize("system", ["", "#run", "@run", "my\trun"])
def test_a_system_name_that_would_hide_its_lines_is_refused(system):
    with pytest.raises(ConfigError, match="one word"):
        written([], system)


@pytest.mark.parametrize(
    ("name", "mentions", "chains"),
    [("gold", 6, 5), ("system_A", 6, 5), ("conversion-demo", 15, 12)],
)
def test_real_files_are_read_and_written_back(reference_data, name, mentions, chains):
    file = reference_data / f"formats/tbf/{name}.tbf"
    documents = list(read_corpus("tbf", [file]))
    clusters = [mention.cluster for document in documents for mention in document.mentions]
    assert (len(clusters), len(set(clusters))) == (mentions, chains)
    ours, theirs = (
        [line for line in text.splitlines() if not line.startswith("@")]
        for text in (written(documents, "brat_conversion"), file.read_text())
    )
    assert ours == theirs


def test_rich_ere_is_written_as_the_scorers_own_converter_labels_it(reference_data):
    def labels(text):
        rows = [line.replace("em-", "E").split("\t") for line in text.splitlines()]
        chains = {frozenset(row[2].split(",")) for row in rows if len(row) == 3}
        return {row[2]: row[4:] for row in rows if len(row) == 7}, chains

    folder = reference_data / "formats"
    document = next(read_corpus("rich-ere", [folder / "rich-ere"]))
    assert labels(written([document])) == labels((folder / "tbf/conversion-demo.tbf").read_text())
