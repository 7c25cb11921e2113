import sentencex

from evcoref.text import sentences
from evcoref.text.sentences import split_sentences

SENTENCES = [
    "Dr. Okwara (he arrived at 9 a.m. It was late) spoke. ",
    '"It sank. ',
    'Nobody died." ',
]


def test_a_long_paragraph_is_split_as_a_short_one_is():
    starts, text = [], ""
    for sentence in SENTENCES * 500:
        starts.append(len(text))
        text += sentence
    assert len(text) > 3 * sentences._PART
    assert split_sentences(text, "en") == starts


def test_sentencex_is_shown_little_at_a_time_because_its_time_can_be_quadratic(monkeypatch):
    lengths, real = [], sentencex.get_sentence_boundaries

    def noting(language, text):
        lengths.append(len(text))
        return real(language, text)

    monkeypatch.setattr(sentencex, "get_sentence_boundaries", noting)
    split_sentences("![" * 50_000, "en")
    assert max(lengths) < 20_000 and sum(lengths) < 200_000
