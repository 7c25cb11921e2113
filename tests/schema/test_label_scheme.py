import pytest

from evcoref.schema.document import Argument
from evcoref.schema.label_scheme import LabelScheme, schemes_of
from tests.builders.documents import marked

PLACE = Argument(start=0, end=1, role="place")


@pytest.mark.parametrize(
    ("texts", "links"),
    [
        (["<a> <b>", "<c>"], ["none", "none"]),
        (["<a|1> <b|1>", "<c|2>"], ["document", "document"]),
        (["<a|1>", "<b|1>", "<c|2>", "no event"], ["collection"] * 4),
        (["<a|1>", "<b|1>", "<triggers> <alone>"], ["collection", "collection", "none"]),
    ],
)
def test_links_are_as_wide_as_the_chains_reach(texts, links):
    documents = [marked(text, f"d{n}") for n, text in enumerate(texts)]
    assert [scheme.links for scheme in schemes_of(documents)] == links


def test_arguments_and_types_are_inferred_from_those_that_are_there():
    bare = marked("<a|1>")
    with_entities = bare.replace(entities=(PLACE,))
    linked = bare.replace(mentions=(bare.mentions[0].replace(arguments=(PLACE,), type="fire"),))
    found = [schemes_of([document])[0] for document in (bare, with_entities, linked)]
    assert [(scheme.arguments, scheme.types) for scheme in found] == [
        ("none", None),
        ("entities", None),
        ("linked", "corpus"),
    ]
    mixed = schemes_of([bare, with_entities, linked])
    assert [scheme.arguments for scheme in mixed] == ["none", "linked", "linked"]


def test_a_stated_scheme_stays_and_says_nothing_about_other_documents():
    stated = LabelScheme(source="wire", triggers="some")
    documents = [marked("<a|1>", name, label_scheme=stated) for name in "ab"]
    *own, inferred = schemes_of([*documents, marked("<b|1> <c|1>")])
    assert own == [stated, stated]
    assert inferred == LabelScheme(source="corpus", links="document")
