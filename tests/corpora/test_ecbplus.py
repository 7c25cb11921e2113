import zipfile
from collections import Counter

import pytest

from evcoref.corpora import read_corpus
from evcoref.corpora.detokenize import detokenize
from evcoref.corpora.ecbplus import SENTENCE_LIST
from evcoref.errors import InputError

SENTENCES = ["http : / / example", "Ann gave it up in Rome .", "Ann quit .", "Bob left ."]
MARKABLES = """
<Markables>
<ACTION_OCCURRENCE m_id="1"><token_anchor t_id="7"/><token_anchor t_id="9"/></ACTION_OCCURRENCE>
<NEG_ACTION_STATE m_id="2"><token_anchor t_id="14"/></NEG_ACTION_STATE>
<ACTION_OCCURRENCE m_id="3"><token_anchor t_id="17"/></ACTION_OCCURRENCE>
<LOC_GEO m_id="4"><token_anchor t_id="11"/></LOC_GEO>
<ACTION_OCCURRENCE m_id="9" instance_id="ACT1"/>
</Markables>
<Relations>
<CROSS_DOC_COREF r_id="1" note="ACT1"><source m_id="1"/><target m_id="9"/></CROSS_DOC_COREF>
</Relations>
"""


@pytest.fixture
def folder(tmp_path):
    words = [(n, word) for n, sentence in enumerate(SENTENCES) for word in sentence.split()]
    tokens = (f'<token t_id="{k}" sentence="{n}">{w}</token>' for k, (n, w) in enumerate(words, 1))
    with zipfile.ZipFile(tmp_path / "ECB+.zip", "w") as archive:
        archive.writestr(
            "a/b/36_1ecbplus.xml", f"<Document>{''.join(tokens)}{MARKABLES}</Document>"
        )
        archive.writestr("__MACOSX/a/b/36_1ecbplus.xml", "junk")
    (tmp_path / SENTENCE_LIST).write_text(
        "Topic,File,Sentence Number\n36,1ecbplus,1\n36,1ecbplus,2"
    )
    return tmp_path


def read(path):
    return list(read_corpus("ecbplus", [path]))


def test_an_article_has_prose_and_the_mentions_of_its_listed_sentences(folder):
    [document] = read(folder)
    assert (document.split, document.text) == (
        "test",
        "Ann gave it up in Rome.\nAnn quit.\nBob left.",
    )
    assert [(m.trigger, m.type, m.cluster) for m in document.mentions] == [
        ("gave up", "occurrence", "ACT1"),
        ("quit", "negated_state", "36_1ecbplus:m2"),
    ]
    assert [(e.start, e.end, e.role) for e in document.entities] == [(18, 22, "place")]
    assert [(span.start, span.end) for span in document.annotated] == [(0, 23), (24, 33)]


def test_the_zip_its_unpacked_folder_and_a_spreadsheets_csv_read_alike(folder):
    expected = read(folder)
    zipfile.ZipFile(folder / "ECB+.zip").extractall(folder / "unpacked")
    listing = folder / SENTENCE_LIST
    listing.write_text("\ufeff" + listing.read_text().replace(",", ";") + "\n;;\n", newline="\r\n")
    assert read(folder / "ECB+.zip") == read(folder / "unpacked") == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (SENTENCE_LIST, "Topic\n36,1ecbplus", f"{SENTENCE_LIST}:2: expected topic"),
        (SENTENCE_LIST, "36,2ecb,1", "36_2ecb.xml is missing"),
        (SENTENCE_LIST, "36,1ecbplus,8", "36_1ecbplus.xml: a token, sentence"),
        ("ECB+.zip", "PK", "broken zip"),
        ("z/36_1ecbplus.xml", "<Document>\n<token>", "broken XML.*line 2"),
    ],
)
def test_a_damaged_copy_is_named(folder, name, content, message):
    (folder / "z").mkdir()
    (folder / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read(folder)


@pytest.mark.parametrize(
    ("tokens", "prose"),
    [
        ("`` It 's over , '' she said .", '"It\'s over," she said.'),
        (
            "A 6 . 1 quake at 9 : 30 ( local ) cost $ 1 , 000",
            "A 6.1 quake at 9:30 (local) cost $1,000",
        ),
        ('The U . S . said " no " to a 90 - day stay', 'The U.S. said "no" to a 90-day stay'),
    ],
)
def test_tokens_become_prose(tokens, prose):
    assert detokenize(tokens.split())[0] == prose


def test_the_real_corpus_has_the_published_counts(reference_data):
    documents = read(reference_data / "corpora/ecbplus")
    counts = {}
    for split in ("train", "dev", "test"):
        own = [document for document in documents if document.split == split]
        sizes = list(Counter(m.cluster for document in own for m in document.mentions).values())
        sentences = sum(len(document.annotated) for document in own)
        counts[split] = len(own), sentences, sum(sizes), len(sizes), sizes.count(1)
    assert counts == {
        "train": (574, 1037, 3808, 1527, 1116),
        "dev": (196, 346, 1245, 409, 280),
        "test": (206, 457, 1780, 805, 623),
    }
