import re

import pytest

from evcoref.text.phrases import whole_phrases


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("Then the port'<s master> spoke.", ["master"]),
        ("Then the <port'>s master spoke.", ["port"]),
        ("The U.<S>. army left.", ["U.S."]),
        ("Police held O'<Leary> at <4>:30.", ["O'Leary", "4:30"]),
        ("The <Bank of> Orvia closed.", ["Bank of Orvia"]),
        ("The <Bank of> <Orvia> closed.", ["Bank", "Orvia"]),
        ("A <group of> men saw Ada <Lorn> Monday.", ["group", "Ada Lorn"]),
        ("They hit <the port> <of Ede> at <noon>.", ["the port of Ede", "noon"]),
        ("They met <Ada T>. Lorn there.", ["Ada T. Lorn"]),
        ("<The> dam burst.", []),
        ("<Police> Arrest Man in Oslo", ["Police"]),
        ("Hij vertrok <'s avonds>.", ["'s avonds"]),
    ],
)
def test_an_argument_is_a_whole_phrase(tagged, expected):
    text = re.sub("[<>]", "", tagged)
    marks = enumerate(re.finditer("<.*?>", tagged))
    spans = [(mark.start() - 2 * n, mark.end() - 2 * n - 2) for n, mark in marks]
    found = whole_phrases(text, (0, len(text)), spans)
    assert [text[start:end] for _, start, end in found] == expected
