import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.written_forms import FOOTER, WRITTEN_FORMS
from evcoref.schema.document import Document, Mention, Span
from evcoref.text.cleaning import clean
from evcoref.text.sentences import sentence_starts
from tests.builders.documents import marked, span_of

SENTENCES = [
    "Ferry fire halts crossings to Zoëlund",
    "A fire flared aboard a ferry on Monday, and firefighters evacuated everybody.",
    '"We smelled smoke.',
    "The alarms didn't sound.",
    'Nobody panicked," a passenger told reporters outside the flooded terminal in Tarvick.',
    "Investigators questioned the owners & the engineers, who blamed a well-known fault.",
]
ARTICLE = "\n\n".join([SENTENCES[0], " ".join(SENTENCES[1:5]), SENTENCES[5]])


def sentences(text, language="en", **fields):
    document = clean(Document(id="d", text=text, **fields), language).document
    starts = sentence_starts(document, language)
    found = (document.text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True))
    return [" ".join(sentence.split()) for sentence in found if sentence.strip()]


@pytest.mark.parametrize("form", WRITTEN_FORMS)
def test_every_written_form_gives_the_same_sentences(form):
    written = WRITTEN_FORMS[form](ARTICLE)
    assert written != ARTICLE
    assert sentences(written) == SENTENCES


def test_clean_text_is_left_as_it_is():
    document = Document(id="d", text=ARTICLE)
    assert clean(document, "en").document is document


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("The cafÃ© didnâ€™t open.", "The café didn't open."),
        ("&amp;quot;No&amp;quot; said AT&T &c; R&D;", '"No" said AT&T &c; R&D;'),
        ("<script>attack()</script>It <b>fell</b>.<!-- sold -->", "It fell."),
        (
            "If x < 3 and y > 4, 2 * 3 * 4 fails a_b_c.",
            "If x < 3 and y > 4, 2 * 3 * 4 fails a_b_c.",
        ),
        ("It **fell** ![a crash](a.png)_fast_ (www.a.example/b).", "It fell fast."),
        (
            "A well-\nknown anti-\nTrump ac-\ntor, 10-\n12 times.",
            "A well-known anti-Trump actor, 10-12 times.",
        ),
        ("NATO, OPEC, IMF, OECD and the EU met.", "NATO, OPEC, IMF, OECD and the EU met."),
        (
            "THE FBI DIDN'T ARREST OKWARA IN IRAQ ON FRIDAY.",
            "The FBI didn't arrest Okwara in Iraq on Friday.",
        ),
        ("It \x1b[31mfell\x1b[0m.", "It fell."),
        ("He met Dr.\nOkwara at home.", "He met Dr. Okwara at home."),
    ],
)
def test_a_sentence_is_cleaned(written, expected):
    assert sentences(written) == [expected]


def test_dutch_hyphens_and_capitals():
    assert sentences("De in-\nen uitvoer van de oud-\nminister is ge-\nstopt.", "nl") == [
        "De in- en uitvoer van de oud-minister is gestopt."
    ]
    assert sentences("DE POLITIE HIELD IN ZWALMEREN EEN MAN AAN.", "nl") == [
        "De politie hield in Zwalmeren een man aan."
    ]


def test_a_headline_in_capitals_takes_its_names_from_the_article():
    text = "STONE QUITS AFTER VOTE\nThe vote went against Stone."
    assert sentences(text) == ["Stone quits after vote", "The vote went against Stone."]


@pytest.mark.parametrize(
    ("language", "furniture"),
    [
        ("en", FOOTER),
        ("en", "Read more:\n- Storm closes bridge\n- Who sank the barge?"),
        ("en", "(Reporting by Ada Lorn; Editing by Tom Reed)"),
        ("en", "Published: 3 March 2031, 10:15 GMT"),
        ("en", "Our website uses cookies to measure\nvisits. By continuing you accept\nthem."),
        ("nl", "Door Anke de Wit\n\nLees ook: Brug dicht na storm"),
        ("nl", "Wij gebruiken cookies. Door verder te gaan, ga je akkoord."),
        ("nl", "Schrijf je in voor onze nieuwsbrief. Alle rechten voorbehouden."),
    ],
)
def test_furniture_is_left_out(language, furniture):
    text = f"A barge sank.\n\n{furniture}\n\nDivers came."
    assert sentences(text, language) == ["A barge sank.", "Divers came."]


@pytest.mark.parametrize(
    ("language", "news"),
    [
        ("en", "Regulators fined the site because it uses cookies without consent."),
        ("en", '"We use cookies to follow readers. Subscribe now or leave," the banner warned.'),
        ("en", "We use cookies sparingly, the director said."),
        ("en", "Subscribers cancelled after the newsletter doubled its price."),
        ("en", "Copyright holders sued the library."),
        ("en", "By Monday Morning Star had closed."),
        ("en", "Related charges were dropped"),
        ("en", "Published in 1990, the book was banned"),
        ("en", "Share prices fell."),
        ("en", "Source: Minister will resign today"),
        ("en", f"Photo: {'a' * 110}."),
        ("nl", "De toezichthouder beboette de krant om cookies bij abonnees."),
        ("nl", "Door Storm Bella vielen bomen om."),
    ],
)
def test_news_that_resembles_furniture_stays(language, news):
    assert " ".join(sentences(news, language)) == news


def test_spans_go_to_the_cleaned_text_and_back():
    text = "<p>A &quot;ﬁre&quot; was ex\xadtin-\r\nguished.</p>"
    spans = span_of(text, "ﬁre"), span_of(text, "ex\xadtin-\r\nguished")
    mentions = [Mention(id=str(n), **span) for n, span in enumerate(spans)]
    cleaned = clean(Document(id="d", text=text, mentions=mentions), "en")
    moved = cleaned.document.mentions
    assert [m.text_in(cleaned.document.text) for m in moved] == ["fire", "extinguished"]
    assert [cleaned.to_given(m).trigger for m in moved] == ["ﬁre", "ex\xadtin-\r\nguished"]


def test_a_given_mention_keeps_its_footer():
    document = marked("It <sank>.\n\nRelated: Pilot <quits>\n\nRelated: Dock closes")
    cleaned = clean(document, "en").document
    assert cleaned.text.strip() == "It sank.\n\nRelated: Pilot quits"
    assert [mention.text_in(cleaned.text) for mention in cleaned.mentions] == ["sank", "quits"]


def test_given_sentences_are_respected():
    text = "It&nbsp;sank. It rose. It left"
    own = [Span(**span_of(text, part)) for part in ("It&nbsp;sank. It rose.", "It left")]
    assert sentences(text, sentences=own) == ["It sank. It rose.", "It left"]


def test_the_title_is_cleaned():
    document = Document(id="d", text="It sank.", title="BARGE SINKS &amp; EXPLODES")
    assert clean(document, "en").document.title == "Barge sinks & explodes"


PIECES = ["<p>", "</b>", "&amp;", "\xad", "\r", "\n", " ", "-", "ﬁ", "AND THE", "a", "*", "# ", "["]
PIECES += ["](u)", "http://a", "Related:", "©", '"', ".", "İ", "\u0301", "> ", "---"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25), st.data())
def test_no_text_loses_a_given_mention(pieces, data):
    text = "".join(pieces)
    start = data.draw(st.integers(0, len(text) - 1))
    mention = Mention(id="m", start=start, end=data.draw(st.integers(start + 1, len(text))))
    cleaned = clean(Document(id="d", text=text, mentions=[mention]), "en")
    [moved] = cleaned.document.mentions
    assert 0 <= moved.start < moved.end <= len(cleaned.document.text)
    back = cleaned.to_given(moved)
    assert back.start < mention.end and mention.start < back.end
