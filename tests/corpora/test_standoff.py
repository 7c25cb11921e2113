import hashlib
import json

import pytest

from evcoref.corpora.standoff import with_labels
from evcoref.errors import InputError
from evcoref.schema.document import Argument, Span
from tests.builders.documents import marked

TEXT = "Zoë's mill burned. It reopened."
ARTICLES = [
    marked(
        "Zoë's mill <burned|gold>. It reopened.",
        "mill",
        split="dev",
        date="2019-03-04",
        annotated=(Span(start=0, end=18),),
        entities=(Argument(start=0, end=10, role="participant"),),
    ),
    marked(TEXT, "copy"),
    marked("Nothing here is labelled.", "other"),
]
REOPENED = {"id": "m1", "start": 22, "end": 30, "cluster": "ours", "status": "happened"}


def line(**changes):
    digest = hashlib.sha256(TEXT.encode("utf-8")).hexdigest()
    return {"id": "mill", "sha256": digest, "mentions": [REOPENED]} | changes


@pytest.fixture
def apply(tmp_path):
    def run(*lines):
        file = tmp_path / "labels.jsonl"
        file.write_text("".join(json.dumps(data) + "\n" for data in lines))
        return with_labels(ARTICLES, file)

    return run


def test_only_labelled_articles_remain_and_none_of_their_own_labels(apply):
    (document,) = apply(line())
    assert json.loads(document.to_json()) == {
        "id": "mill",
        "text": TEXT,
        "split": "dev",
        "date": "2019-03-04",
        "mentions": [REOPENED],
    }


def test_the_labels_give_the_split_the_story_and_the_labelled_region(apply):
    (document,) = apply(
        line(id="copy", split="test", story="s1", annotated=[{"start": 19, "end": 31}])
    )
    assert (document.split, document.story) == ("test", "s1")
    assert document.annotated == (Span(start=19, end=31),)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([line(sha256="0" * 64)], "the text of 'mill' does not match its `sha256`"),
        ([line(), line(id="gone")], "lacks the labelled articles 'gone'"),
        ([line(), line()], "labels.jsonl:2: document id 'mill' was already used"),
        (
            [line(split="train")],
            ":1: article 'mill' is in train here, but its corpus has it in dev",
        ),
        (
            [line(split="dev", story="s"), line(id="copy", split="test", story="s")],
            ":2: story 's' is in test here, and in dev above",
        ),
        (
            [line(mentions=[REOPENED | {"end": 99}])],
            ":1: document 'mill': mention 'm1' spans 22-99",
        ),
        ([line(anotated=[])], ":1: anotated: Extra inputs"),
        ([], "labels no article"),
    ],
)
def test_labels_that_do_not_fit_are_refused_by_name(apply, lines, message):
    with pytest.raises(InputError, match=message):
        apply(*lines)
