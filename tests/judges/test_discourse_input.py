from evcoref.config import PromptParams
from evcoref.judges.registry import row_builder
from evcoref.judges.sides import Article, PairSide
from evcoref.schema.document import Block
from tests.builders.documents import marked, spelled, word_vocabulary

ARTICLE = (
    "# <The Great War> ends\n\nIt is over.\n\n## Looking back\n\n<The First World War> was long."
)
VOCABULARY = word_vocabulary(ARTICLE)
ALL = ("paragraph", "subsection", "location", "document")


def events(document):
    article = Article(document, "en", VOCABULARY)
    return [PairSide(article, mention) for mention in document.mentions]


def row(first, second, structure=ALL, **params):
    build = row_builder(PromptParams(kind="discourse", structure=structure, **params), VOCABULARY)
    return {name: values.tolist() for name, values in build(first, second).items()}


def test_each_token_has_the_place_of_its_mention():
    built = row(*events(marked(ARTICLE)))
    assert spelled(built.pop("input_ids"), VOCABULARY) == (
        "[CLS] The Great War [SEP] The First World War [SEP]"
    )
    assert built == {
        "segment": [0] * 5 + [1] * 5,
        "paragraph": [0] * 5 + [3] * 5,
        "subsection": [0] * 5 + [1] * 5,
        "location": [0] * 5 + [4] * 5,
        "document": [0] * 10,
    }


def test_the_document_embedding_differs_only_across_documents():
    built = row(events(marked(ARTICLE, "a"))[0], events(marked(ARTICLE, "b"))[1])
    assert built["document"] == [0] * 5 + [1] * 5


def test_the_baseline_reads_no_structure():
    assert set(row(*events(marked(ARTICLE)), structure=())) == {"input_ids", "segment"}


def test_a_corpus_own_structure_wins_over_the_headings():
    block = Block(start=0, end=20, location="subheader", paragraph=7, subsection=2)
    built = row(*events(marked(ARTICLE, blocks=(block,))))
    assert (built["paragraph"][0], built["subsection"][0], built["location"][0]) == (7, 2, 1)


def test_two_long_clauses_share_the_room():
    built = row(*events(marked(f"<{'War ' * 50}ends> <It is over>")), max_length=32)
    assert spelled(built["input_ids"], VOCABULARY) == f"[CLS] {'War ' * 26}[SEP] It is over [SEP]"
