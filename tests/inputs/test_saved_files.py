"""Every reader, on its files as Windows, editors and spreadsheets save them again."""

import json
from itertools import product

import pytest

from evcoref.corpora import FORMATS, read_corpus, write_corpus
from evcoref.corpora.ecbplus import SENTENCE_LIST
from evcoref.errors import EvcorefError
from evcoref.pipeline.profiles import read_params
from tests.builders import ldc, ucdcr, webanno
from tests.builders.documents import marked

TEXT = "Zoë's café <burned|e>.\n\nThe <fire|e> spread."
DOCUMENT = marked(TEXT, "a")
WORDS = ["Zoë", "burned", "The", "fire"]
ECB = "".join(f'<token t_id="{n}" sentence="1">{word}</token>\n' for n, word in enumerate(WORDS))
ECB += "<Markables>\n" + "".join(
    f'<ACTION_OCCURRENCE m_id="{n}"><token_anchor t_id="{n}"/></ACTION_OCCURRENCE>\n'
    for n in (1, 3)
)
MAVEN = [{"id": n, "trigger_word": WORDS[n], "sent_id": 0, "offset": [n, n + 1]} for n in (1, 3)]
PROMPT = [{"start": m.start, "trigger": m.text_in(DOCUMENT.text)} for m in DOCUMENT.mentions]


def line(**record):
    return json.dumps(record, ensure_ascii=False) + "\n"


def written(name):
    return "".join(write_corpus(name, [DOCUMENT]))


def releases(folder):
    splits = ["train"] * 5 + ["dev", "test", "test"]
    ldc.write_releases(folder, [marked(TEXT, f"é{n}", split=s) for n, s in enumerate(splits)])
    return {"dev_ids": "dev_ids.txt"}


def ucdcr_folder(folder):
    sentences = ["2009-05-07", "2009-05-07", "Zoë burned|e", "The fire|e"]
    ucdcr.write_folder(folder, {"2/7/english7": sentences}, topic="2_corpus_gm")
    return {}


def bilingual_folder(folder):
    ucdcr.write_dutch(folder, {"corpus_gm/7": ["07-May-09", "07-May-09", "Zoë brandde"]})
    return ucdcr_folder(folder)


# Each format's files, or what writes them and returns the options.
CORPORA = {
    "jsonl": {"a.jsonl": written("jsonl")},
    "articles": {"a.json": written("jsonl")},
    "markup": {"a.md": "@article a\n\nZoë's café [burned|e:1].\n\nThe [fire|e:1] spread.\n"},
    "conll": {"a.conll": written("conll")},
    "tbf": {"a.tbf": written("tbf").replace("evcoref", "Zoë")},
    "ecbplus": {
        "1_1ecb.xml": f"<Document>\n{ECB}</Markables></Document>\n",
        SENTENCE_LIST: "Topic,File,Sentence Number\n1,1ecb,1\n",
    },
    "maven-ere": {"a.jsonl": line(id="a", tokens=[WORDS], events=[{"id": "e", "mention": MAVEN}])},
    "corefprompt": {"a.json": line(doc_id="a", document=DOCUMENT.text, pred_label=PROMPT)},
    "webanno": lambda folder: webanno.write_export(folder, [DOCUMENT]) | WEBANNO,
    "kbp": releases,
    "ucdcr": ucdcr_folder,
    "gvc": ucdcr_folder,
    "meantime": ucdcr_folder,
    "meantime-bilingual": bilingual_folder,
    "wikinews": {"a.csv": "url,date,title,text\nhttps://example.org/a,,Fire,Zoë's café burned.\n"},
    "rich-ere": lambda folder: releases(folder) and {},
}
JSON_FORMATS = ["jsonl", "articles", "maven-ere", "corefprompt"]
WEBANNO = {"structure_layer": "", "location_feature": ""}
SAVES = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "blank lines at the end": lambda text: f"{text}\n\n".encode(),
}


@pytest.fixture(params=FORMATS)
def format_name(request):
    return request.param


@pytest.fixture
def read(format_name, tmp_path):
    """Reads the format's files, after saving each again with `save`."""
    corpus, options = CORPORA[format_name], {}
    if callable(corpus):
        options = corpus(tmp_path)
    else:
        for name, text in corpus.items():
            (tmp_path / name).write_bytes(text.encode())
    texts = {file: file.read_bytes().decode() for file in tmp_path.rglob("*") if file.is_file()}

    def read(save):
        for file, text in texts.items():
            file.write_bytes(save(text))
        return list(read_corpus(format_name, [tmp_path], options))

    return read


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_a_file_that_was_saved_again_reads_as_before(read, save):
    def content(documents):
        return [(d.id, d.split, d.text.rstrip(), d.mentions) for d in documents]

    found = read(save)
    assert content(found) == content(read(str.encode))
    first = found[0]
    if first.mentions is None:  # A corpus without labels.
        assert first.text == "Zoë's café burned."
    else:
        assert [mention.text_in(first.text) for mention in first.mentions] == ["burned", "fire"]


@pytest.mark.parametrize("format_name", JSON_FORMATS)
def test_json_may_be_utf_16_with_a_bom_as_powershell_writes_it(read):
    assert read(lambda text: text.encode("utf-16")) == read(str.encode) != []


@pytest.mark.parametrize(
    ("format_name", "encoding"),
    [
        *product(FORMATS, ["cp1252", "utf-16-le"]),
        *((name, "utf-16") for name in FORMATS if name not in JSON_FORMATS),
    ],
)
def test_another_encoding_is_refused_with_the_remedy(read, encoding):
    with pytest.raises(EvcorefError, match=r"\.\w+:\d+: .*Save (it|the file) as UTF-8"):
        read(lambda text: text.encode(encoding))


@pytest.mark.parametrize(
    "listed",
    [
        "sep=;\r\nTopic;File;Sentence Number\r\n1;1ecb;1\r\n;;\r\n",
        'Topic\tFile\tSentence Number\tNote\n"1"\t"1ecb"\t"1"\tchecked\n',
    ],
)
def test_the_ecb_sentence_list_may_have_been_through_a_spreadsheet(tmp_path, listed):
    for name, text in (CORPORA["ecbplus"] | {SENTENCE_LIST: listed}).items():
        (tmp_path / name).write_bytes(text.encode())
    [document] = read_corpus("ecbplus", [tmp_path])
    assert [mention.trigger for mention in document.mentions] == ["burned", "fire"]


def test_tbf_may_have_old_mac_line_ends(tmp_path):
    (tmp_path / "a.tbf").write_bytes(written("tbf").replace("\n", "\r").encode())
    [document] = read_corpus("tbf", [tmp_path])
    assert [mention.trigger for mention in document.mentions] == ["burned", "fire"]


def test_parameters_may_come_from_windows_and_a_tab_is_named_with_its_line(tmp_path):
    file = tmp_path / "p.yaml"
    file.write_bytes(SAVES["BOM and CRLF"]("encoder:\n  learning_rate: 5e-5 \n"))
    assert read_params(file).encoder.learning_rate == 0.00005
    file.write_text("encoder:\n\tepochs: 1\n")
    with pytest.raises(EvcorefError, match=r"p\.yaml:2: not valid YAML.*spaces"):
        read_params(file)
