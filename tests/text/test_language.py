import pytest

from evcoref.errors import InputError
from evcoref.schema.document import Document
from evcoref.text.language import language_of, with_language, with_languages
from tests.builders.mixed_articles import ITALIAN
from tests.builders.models import sample_documents

GERMAN = (
    "Die Polizei hat am Montag zwei Männer festgenommen, die in der Nacht ein Lager angezündet "
    "haben sollen. Sie werden noch heute dem Richter vorgeführt und bleiben bis dahin in Haft."
)


def unlabelled(language):
    return [d.replace(language=None) for d in sample_documents() if d.language == language]


@pytest.mark.parametrize("language", ["en", "nl"])
def test_a_model_for_both_languages_tells_them_apart(language):
    assert {language_of(document, ["en", "nl"]) for document in unlabelled(language)} == {language}


@pytest.mark.parametrize(("language", "known"), [("nl", "en"), ("en", "nl")])
def test_plain_text_in_the_other_language_is_refused(language, known):
    for document in unlabelled(language):
        with pytest.raises(InputError, match=f"reads as {language} .*, but .* trained for {known}"):
            language_of(document, [known])


def test_a_stated_language_is_believed():
    assert language_of(Document(id="a", text=GERMAN, language="NL_be"), ["en", "nl"]) == "nl"
    with pytest.raises(InputError, match="reads as de"):
        language_of(Document(id="a", text=GERMAN), ["en", "nl"])


@pytest.mark.parametrize(
    "text", ["", "火灾", "Ajax 2, PSV 1", "xq zzkw " * 30, "a," * 500, "de brand"]
)
def test_text_that_shows_no_language_is_taken(text):
    assert language_of(Document(id="a", text=text), ["en"]) == "en"


def test_a_corpus_without_languages_gets_them():
    documents = [*unlabelled("nl"), unlabelled("en")[0], Document(id="short", text="Brand")]
    assert [d.language for d in with_languages(documents)] == ["nl"] * 24 + ["en", "nl"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ITALIAN, "it"),
        ("A polícia deteve dois homens suspeitos de terem incendiado um armazém ontem.", "pt"),
        ("Паром загорелся в порту.", "ru"),
        ("一艘渡轮星期一在港口起火，所有乘客都已经安全撤离。", "zh"),
        ("DE BRANDWEER HEEFT MAANDAG ALLE PASSAGIERS VAN DE VEERBOOT GEHAALD.", "nl"),
    ],
)
def test_a_language_that_the_model_lacks_is_named(text, language):
    with pytest.raises(InputError, match=f"reads as {language} "):
        language_of(Document(id="a", text=text), ["en"])


@pytest.mark.parametrize(
    ("stated", "reported"),
    [
        ("eng", "en"),
        ("English", "en"),
        ("dut", "nl"),
        ("nl-BE", "nl-BE"),
        ("und", "nl"),
        (None, "nl"),
    ],
)
def test_a_result_says_its_language(stated, reported):
    document = Document(id="a", text="De veerboot is gezonken.", language=stated)
    assert with_language(document, ["en", "nl"]).language == reported
