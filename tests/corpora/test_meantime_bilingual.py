"""MEANTIME in English and Dutch, and the labels that come with evcoref for it."""

from collections import Counter
from dataclasses import replace

import pytest

from evcoref.config import parse_params
from evcoref.corpora import read_corpus
from evcoref.corpora.download import DOWNLOADS, download
from evcoref.errors import InputError
from evcoref.pipeline.ingest import ingest
from evcoref.pipeline.validate import validate
from evcoref.pipeline.workspace import Corpus, Workspace
from tests.builders.project import ROOT
from tests.builders.ucdcr import write_dutch, write_folder
from tests.builders.web import serving

ENGLISH = ["Carmaker buys|deal rival", "May 07 , 2009", "It paid|pay .", "Shares rose ."]
DUTCH = [
    "Autobouwer koopt ' s werelds oudste merk",
    "07-May-09",
    "\" ``We bouwen zo ' n 90 auto ' s , ' ' zei O ' Neill . \"",
    "De auto - en staalsector groeit in de V. S. en Canada .",
]


def read(name, path, **options):
    return list(read_corpus(name, [path], options))


def write_corpus(folder):
    write_folder(folder / "val", {"2/7/english7": ENGLISH}, topic="2_corpus_gm")
    write_folder(folder / "train", {"1/8/english8": ENGLISH}, topic="1_corpus_apple")
    return write_dutch(folder, {"corpus_gm/7": DUTCH, "corpus_apple/8": DUTCH})


def test_a_translation_is_prose_with_its_originals_date_and_no_mentions(tmp_path):
    english, dutch = read("meantime-bilingual", write_corpus(tmp_path), topics=["gm"])
    assert (english.id, len(english.mentions)) == ("en7", 2)
    assert (dutch.id, dutch.language, dutch.date) == ("nl7", "nl", "2009-05-07")
    assert dutch.mentions is None
    assert [(block.location, dutch.text[block.start : block.end]) for block in dutch.blocks] == [
        ("header", "Autobouwer koopt 's werelds oudste merk"),
        ("subheader", "07-May-09"),
        ("introduction", "\"We bouwen zo'n 90 auto's,\" zei O'Neill."),
        ("paragraph", "De auto- en staalsector groeit in de V.S. en Canada."),
    ]


def test_one_download_serves_both_formats_and_only_apple_is_test(tmp_path):
    site, dutch = write_corpus(tmp_path / "site"), DOWNLOADS["meantime-bilingual"]
    files = {file: None for file in dutch.extends.files if (site / file).exists()}
    with serving(site) as url:
        english = replace(dutch.extends, url=url, files=files)
        folder = download(replace(dutch, url=url, extends=english), tmp_path / "copy")
    splits = {document.id: document.split for document in read("meantime-bilingual", folder)}
    assert splits == {"en7": None, "nl7": None, "en8": "test", "nl8": "test"}
    assert {document.id for document in read("meantime", folder)} == {"en7", "en8"}


def test_a_copy_without_the_translations_is_refused(tmp_path):
    write_folder(tmp_path, {"2/7/english7": ENGLISH}, topic="2_corpus_gm")
    with pytest.raises(InputError, match=r"no Dutch translation of 'en7'\. Put nl/conll"):
        read("meantime-bilingual", tmp_path)


def test_the_labels_pass_validation_and_link_each_article_to_its_translation(
    reference_data, tmp_path, monkeypatch
):
    monkeypatch.chdir(ROOT)
    sources = [
        {"format": "meantime-bilingual", "path": "meantime", "labels": "labels/meantime.jsonl"},
        {"format": "meantime", "path": "meantime", "options": {"topics": ["apple"]}},
    ]
    params = parse_params({"ingest": {"sources": sources}, "validation": {}}, "params.yaml")
    work = Workspace(tmp_path, reference_data / "corpora")
    ingest(params, work)
    validate(params, work)
    documents = Corpus.read(work.corpus).documents
    assert Counter((d.language, d.split) for d in documents) == {
        ("en", "train"): 45,
        ("nl", "train"): 45,
        ("en", "dev"): 15,
        ("nl", "dev"): 15,
        ("en", "test"): 30,
    }
    chains = {d.id: {mention.cluster for mention in d.mentions} for d in documents}
    for dutch in (d for d in documents if d.language == "nl"):
        shared = chains[dutch.id] & chains[dutch.id.replace("nl", "en")]
        assert len(shared) > len(chains[dutch.id]) / 2
