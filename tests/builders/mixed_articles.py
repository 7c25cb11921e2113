"""JSONL in which good articles stand among ones that must be set aside."""

import json

ITALIAN = (
    "Un traghetto ha preso fuoco lunedì mattina davanti al porto, e tutti i passeggeri sono stati "
    "portati in salvo dalla guardia costiera."
)
FIRST, SECOND = (
    json.dumps({"id": name, "text": "A bomb exploded in Kabul. The blast killed two."})
    for name in ("first", "second")
)
GOOD = f"{FIRST}\n{SECOND}\n"
MIXED = "\n".join(
    [
        json.dumps({"id": "italian", "text": ITALIAN}),
        FIRST,
        '{"id": "cut", "text": "A bo',
        '{"id": "empty"}',
        FIRST,
        SECOND,
        json.dumps({"id": "german", "text": "Feuer", "language": "deu"}),
    ]
)
CAUSES = [
    "'italian' reads as it (Italian)",
    ":3: not valid JSON",
    ":4: there is no `text`",
    ":5: document id 'first' was already used",
    "'german' has language 'deu'",
]
