import pytest

from evcoref.errors import InputError
from evcoref.metrics.documents import align, score_documents, score_triggers
from evcoref.schema.document import Document


def document(name, *mentions, text="x" * 40, **fields):
    """Mentions are (id, start, end), then optionally the cluster and the pieces."""
    keys = ("id", "start", "end", "cluster", "pieces")
    mentions = [dict(zip(keys, mention, strict=False)) for mention in mentions]
    return Document(id=name, text=text, mentions=mentions, **fields)


def spans(*offsets):
    return [{"start": start, "end": end} for start, end in offsets]


def paired(key, response, match="span"):
    pairs = align([key], [response], match)
    return {(p.key and p.key.id, p.response and p.response.id) for p in pairs}


def test_scope_decides_whether_links_between_documents_count():
    key = [document(name, ("1", 0, 1, "e"), ("2", 2, 3, "e")) for name in "ab"]
    response = [document(name, ("1", 0, 1, name), ("2", 2, 3, name)) for name in "ba"]
    assert score_documents(key, response, scope="document").muc.recall == 100
    assert score_documents(key, response, scope="collection").muc.recall == pytest.approx(200 / 3)


def test_a_chain_cut_down_to_one_mention_is_a_singleton():
    key = [
        document("a", ("1", 0, 1, "e"), ("2", 2, 3, "e")),
        document("b", ("1", 0, 1, "e")),
    ]
    response = [key[0], document("b")]
    assert score_documents(key, response, scope="document", singletons=False).bcub.recall == 100


def test_mentions_without_a_cluster_are_not_one_chain():
    key = [document("a", ("1", 0, 1, "0"), ("2", 2, 3, "0"))]
    response = [document("a", ("1", 0, 1), ("2", 2, 3))]
    assert score_documents(key, response, scope="collection").bcub.recall == 50


def test_mentions_pair_by_span_whatever_their_ids():
    key, response = document("a", ("1", 0, 2), ("2", 4, 6)), document("a", ("2", 0, 2), ("1", 4, 7))
    assert paired(key, response) == {("1", "2"), ("2", None), (None, "1")}


def test_a_discontinuous_trigger_needs_the_same_pieces():
    key = document("a", ("k", 0, 9, None, spans((0, 2), (7, 9))))
    response = document("a", ("whole", 0, 9), ("split", 0, 9, None, spans((0, 2), (7, 9))))
    assert paired(key, response) == {("k", "split"), (None, "whole")}


def test_mentions_on_one_span_pair_by_id_and_then_in_order():
    key = document("a", *((name, 0, 2) for name in "abc"))
    response = document("a", *((name, 0, 2) for name in "xyaz"))
    assert paired(key, response) == {("a", "a"), ("b", "x"), ("c", "y"), (None, "z")}


def test_by_start_a_prediction_matches_the_first_key_mention_there():
    key, response = document("a", ("1", 0, 2), ("2", 0, 5)), document("a", ("2", 0, 5))
    assert paired(key, response, "start") == {("1", "2"), ("2", None)}


def test_mentions_outside_the_annotated_regions_earn_and_cost_nothing():
    key = [document("a", ("1", 0, 2, "e"), ("2", 4, 6, "e"), annotated=spans((0, 10)))]
    response = [document("a", ("1", 0, 2, "e"), ("2", 4, 6, "e"), ("3", 10, 12, "e"))]
    assert score_documents(key, response, scope="document").conll == 100


def test_triggers_score_what_is_found_where_the_key_is_labelled():
    key = [document("a", ("1", 0, 2), ("2", 4, 6), annotated=spans((0, 10)))]
    response = [document("a", ("1", 0, 2), ("2", 4, 5), ("3", 9, 12), ("4", 20, 22))]
    assert score_triggers(key, response).as_dict() == pytest.approx(
        {"recall": 50, "precision": 100 / 3, "f1": 40}
    )
    assert score_triggers(key, response, match="start").recall == 100


def test_a_document_missing_from_the_response_is_missed_with_a_warning(caplog):
    key = [document(name, ("1", 0, 2)) for name in "ab"]
    score = score_triggers(iter(key), iter(key[:1]))
    assert (score.recall, score.precision) == (50, 100)
    assert "lacks 1 of the key's 2 documents, first 'b'" in caplog.text


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ([document("b")], "'b' is in the response but not in the key"),
        ([document("a", text="xxxy")], "'a': the response's text differs .* offset 3"),
        ([document("a", text="x" * 41)], "offset 40"),
        ([document("a"), document("a")], "'a' is repeated in the response"),
    ],
)
def test_a_response_to_other_documents_is_refused(response, message):
    with pytest.raises(InputError, match=message):
        align([document("a")], response)
