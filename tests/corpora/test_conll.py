import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref.corpora import conll, read_corpus
from evcoref.errors import InputError
from evcoref.schema.document import Document

ONTONOTES = """\
#begin document (news/a); part 000
news/a   0   0   The      DT   *   (7
news/a   0   1   dam      NN   *   -
news/a   0   2   burst    NN   *   (3)|7)
news/a   0   3   .        .    *   -

news/a   0   0   It       PRP  *   *   (7)
#end document
#begin document (news/a); part 001
news/a   1   0   Floods   NNS  *   (7)
#end document
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "in.conll").write_bytes(text.encode())
        return list(read_corpus("conll", [tmp_path], options))

    return read


def rows(sentence, layout="d\t{n}\t{word}\t{label}", blank="_"):
    """Columns for `word/label word ...`, where `//` ends a sentence."""
    tokens = (token.partition("/") for token in sentence.split())
    return "\n".join(
        layout.format(n=n, word=word, label=label or blank) if word else ""
        for n, (word, _, label) in enumerate(tokens, 1)
    )


def bio(sentence, blank="_"):
    return rows(sentence, "{n}\t{word}\t{label}\t_\t_", blank)


def triggers(document):
    return [mention.text_in(document.text) for mention in document.mentions]


def chains(documents):
    """Each chain as the sorted (document, trigger without white space) of its mentions."""
    found = {}
    for d in documents:
        for m in d.mentions:
            trigger = "".join(m.text_in(d.text).split())
            found.setdefault(m.cluster or (d.id, m.id), []).append((d.id, trigger))
    return sorted(map(sorted, found.values()))


def test_conll_2012_gives_text_sentences_and_nested_mentions(read):
    first, second = read(ONTONOTES, language="en", split="dev")
    assert (first.id, second.id, first.language, first.split) == ("news/a", "news/a_1", "en", "dev")
    assert first.text == "The dam burst .\nIt"
    assert [(s.start, s.end) for s in first.sentences] == [(0, 15), (16, 18)]
    assert [(m.start, m.end, m.cluster) for m in first.mentions] == [
        (0, 13, "news/a/7"),
        (8, 13, "news/a/3"),
        (16, 18, "news/a/7"),
    ]


def test_chain_numbers_are_local_unless_called_global(read):
    assert read(ONTONOTES)[1].mentions[0].cluster == "news/a_1/7"
    first, second = read(ONTONOTES, global_chains="true")
    assert first.mentions[0].cluster == second.mentions[0].cluster == "7"


def test_a_file_as_editors_save_it_reads_like_a_clean_one(read):
    messy = "\ufeff# a comment\n\n" + ONTONOTES.replace("\n\n", "\n \n\n").rstrip()
    assert read(messy.replace("\n", " \t\r\n")) == read(ONTONOTES)


@pytest.mark.parametrize(
    "layout",
    [
        "{word} {label}",
        "{word}\tNN\t{label}",
        "{n}\t{word}\t{label}",
        "d\t{word}\t{label}",
        "d {n} {word} {label}",
        "12\t0\t{n}\t{word}\t{label}",
        "{n}\t{word}\tlemma\t3\t{label}",
    ],
)
def test_the_word_column_is_found_in_each_layout(read, layout):
    (document,) = read(rows("#metoo 2017 marches/(1)", layout, "-"))
    assert (document.id, document.text) == ("in", "#metoo 2017 marches")
    assert triggers(document) == ["marches"]


def test_columns_can_be_named(read):
    text = rows("dams burst/(1)", "{label} x {word} y", "-")
    assert triggers(read(text, word_column="3", label_column="1")[0]) == ["burst"]


def test_clin_brackets_skip_the_unlabelled_tokens_inside(read):
    (document,) = read(rows("Ze kondigt/(1 sluiting/(2) aan/1) // gaat/(3 nu met/3 verlof/3)"))
    assert triggers(document) == ["kondigt aan", "sluiting", "gaat met verlof"]
    assert [(p.start, p.end) for p in document.mentions[0].pieces] == [(3, 10), (20, 23)]


def test_underscores_in_a_wider_layout_are_no_gaps_unless_told(read):
    text = rows("took/(1 it over/1)", "d\t0\t{n}\t{word}\t{label}")
    assert triggers(read(text)[0]) == ["took it over"]
    assert triggers(read(text, gaps=True)[0]) == ["took over"]


def test_two_mentions_on_one_span_stay_two(read):
    assert [m.cluster for m in read(rows("killed/(1)|(2)"))[0].mentions] == ["in/1", "in/2"]


def test_bio_triggers_have_no_cluster_and_no_made_up_type(read):
    (document,) = read(bio("Ford sprak/B-E hen toe/I-E na ontslag/B-E"))
    assert triggers(document) == ["sprak toe", "ontslag"]
    assert {(m.cluster, m.type) for m in document.mentions} == {(None, None)}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("kondigt/B-E sluiting/B-E fabriek aan/I-E", ["kondigt aan", "sluiting"]),
        ("zei/B-E informatie/B-E te geven/I-E", ["zei", "informatie geven"]),
        ("Ze belt/B-E // op/I-E", ["belt", "op"]),
    ],
)
def test_an_inside_tag_joins_its_verb_or_the_nearest_trigger_of_the_sentence(
    read, sentence, expected
):
    assert triggers(read(bio(sentence), language="nl")[0]) == expected


def test_ordinary_bio_has_types_and_no_gaps(read):
    text = rows("blew/B-Attack up/I-Attack died/I-Die and fell/I-Die", "{word} {label}", "O")
    assert [(m.trigger, m.type) for m in read(text)[0].mentions] == [
        ("blew up", "Attack"),
        ("died", "Die"),
        ("fell", "Die"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows("a b/(1 c"), r":2: `\(1` is never closed"),
        (rows("a b/1)"), r":2: `1\)` has no `\(1` open"),
        (rows("a b/4"), r":2: `4` has no `\(4` open"),
        (rows("a/(1) b/(x)"), r":2: '\(x\)' is not a CoNLL coreference label"),
        (rows("a b") + "\nd\t3\t1999", ":3: no word or no label"),
        (bio("a/B-E b/B-E c/X-E"), ":3: 'X-E' is not a BIO tag"),
        ("#begin document (a)\nx -\n", ":1: document 'a' has no `#end document`"),
        ("#begin document (a)\n#begin document (b)\n", ":1: document 'a' has no `#end"),
        (ONTONOTES + "x -", ":12: this line is outside any document"),
        ("x -\n" + ONTONOTES, ":1: this line is outside any document"),
        (ONTONOTES * 2, ":12: document id 'news/a' was already used"),
        ("\n", ": holds no CoNLL tokens"),
    ],
)
def test_a_malformed_file_is_named_with_line_and_cause(read, text, message):
    with pytest.raises(InputError, match=rf"in\.conll{message}"):
        read(text)


def marked(text, *mentions, name="a"):
    """Mentions are (cluster, piece, ...), and pieces are (start, end)."""
    return Document(
        id=name,
        text=text,
        mentions=[
            {"id": f"m{n}", "start": pieces[0][0], "end": pieces[-1][1], "cluster": cluster}
            | {"pieces": [{"start": a, "end": b} for a, b in pieces] if pieces[1:] else []}
            for n, (cluster, *pieces) in enumerate(mentions)
        ],
    )


def test_the_writer_cuts_tokens_at_mention_borders():
    document = marked(
        "A dam-burst.\nIt hit hard", ("e", (6, 11)), ("e", (13, 15)), (None, (16, 24))
    )
    assert "".join(conll.to_conll([document])).replace("\t", " ").splitlines() == [
        "#begin document (a); part 000",
        *["a 0 0 A -", "a 0 1 dam- -", "a 0 2 burst (0)", "a 0 3 . -", ""],
        *["a 0 0 It (0)", "a 0 1 hit (1", "a 0 2 hard 1)", ""],
        "#end document",
    ]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (marked("a b c d", ("e", (0, 5)), ("e", (2, 7))), "'m0' crosses another of its own chain"),
        (marked("a b", ("e", (1, 2))), "'m0' covers only white space"),
        (marked("a", name="x\ny"), "its id has a line break"),
    ],
)
def test_the_writer_refuses_what_columns_cannot_hold(document, message):
    with pytest.raises(InputError, match=message):
        list(conll.to_conll([document]))


@st.composite
def corpora(draw):
    """Mentions overlap freely, except within a chain."""
    documents = []
    for name in draw(st.sets(st.sampled_from(["7", "#a b", "(c); part 1"]), min_size=1)):
        text = draw(st.text("ab1#(-_ \n😀", min_size=8, max_size=12))
        mentions, used = [], set()
        for cluster in draw(st.lists(st.sampled_from(["e", "f", None]), max_size=5)):
            size = draw(st.sampled_from([2, 2, 2, 4]))
            cuts = sorted(draw(st.sets(st.integers(0, len(text)), min_size=size, max_size=size)))
            pieces = list(zip(cuts[::2], cuts[1::2], strict=True))
            covers = {(cluster, n) for n in range(cuts[0], cuts[-1]) if cluster}
            if all(text[a:b].strip() for a, b in pieces) and not covers & used:
                mentions.append((cluster, *pieces))
                used |= covers
        documents.append(marked(text, *mentions, name=name))
    return documents


@given(corpora())
def test_written_chains_read_back(documents):
    back = conll.read_string("".join(conll.to_conll(documents)), "out", global_chains=True)
    assert chains(back) == chains(documents)
    assert ["".join(d.text.split()) for d in back] == ["".join(d.text.split()) for d in documents]


def test_the_clin26_chains_read_in_full_and_survive_writing(reference_data, read):
    documents = list(conll.read([reference_data / "corpora/clin26/coref_event"]))
    assert (len(documents), sum(len(d.mentions) for d in documents)) == (30, 389)
    back = read("".join(conll.to_conll(documents)))
    assert [(d.text, d.sentences) for d in back] == [(d.text, d.sentences) for d in documents]
    assert chains(back) == chains(documents)


def test_every_tagged_clin26_token_is_in_one_trigger(reference_data):
    folder = reference_data / "corpora/clin26/event_detection"
    raw = "".join(file.read_text(encoding="utf-8") for file in folder.glob("*/*"))
    documents = list(conll.read([folder], language="nl"))
    found = [trigger for document in documents for trigger in triggers(document)]
    assert (len(documents), len(found)) == (60, raw.count("\tB-E\t"))
    assert len(" ".join(found).split()) == len(found) + raw.count("\tI-E\t")


def test_a_nameless_document_takes_its_files_name(tmp_path):
    (tmp_path / "dam.conll").write_text("#begin document\n0\tburst\t(1)\n#end document\n")
    assert [d.id for d in read_corpus("conll", [tmp_path / "dam.conll"])] == ["dam"]
