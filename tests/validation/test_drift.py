import pytest

from evcoref.validation.drift import DriftLimits, measure_drift
from evcoref.validation.training_data import TrainingData
from tests.builders.documents import marked


def batch(name, count, split="train", language="en"):
    text = "The <blast|{0}> shook {0}, an <explosion|{0}> said to be large."
    ids = (f"{name}{n}" for n in range(count))
    return [marked(text.format(id), id, split=split, language=language) for id in ids]


def remarked(documents, change):
    return [
        d.replace(mentions=tuple(m.replace(**change(m)) for m in d.mentions)) for d in documents
    ]


OLD = batch("old", 1000)
LIVE = TrainingData.of(OLD)


def exceeded(corpus):
    return {d.measure: d.value for d in measure_drift(LIVE, corpus, DriftLimits()) if d.exceeded}


def test_more_of_the_same_is_no_drift():
    drifts = measure_drift(LIVE, OLD + batch("new", 100), DriftLimits())
    assert len(drifts) == 8 and all(d.value == 0 and d.limit for d in drifts)


@pytest.mark.parametrize(
    ("change", "measure"),
    [
        (lambda m: {"start": m.start + 1}, "trigger cuts a word"),
        (lambda m: {"cluster": m.cluster + m.id}, "corefers"),
        (lambda m: {"type": "other"}, "event type"),
        (lambda m: {"start": 0}, "words in the trigger"),
    ],
)
def test_a_faulty_batch_shows_beside_ten_times_as_many_good_documents(change, measure):
    assert exceeded(OLD + remarked(batch("new", 100), change)) == {measure: 1}
    assert exceeded(OLD[100:] + remarked(OLD[:100], change)) == {measure: 1}


def test_the_distance_is_the_share_of_mentions_that_differ():
    new = batch("en", 30) + batch("nl", 70, language="nl")
    assert exceeded(OLD + new) == {"language": pytest.approx(0.7)}


def test_a_few_new_mentions_are_not_judged():
    assert exceeded(OLD + batch("new", 99, language="nl")) == {}


def test_a_train_split_that_shrinks_is_drift():
    assert exceeded(OLD[:850]) == {}
    assert exceeded(OLD[:700]) == {"documents lost": 0.3, "mentions lost": 0.3}


def test_held_out_documents_share_no_text_or_story_with_the_live_models_train_or_dev():
    trained, tuned, tested = batch("a", 1), batch("b", 1, "dev"), batch("c", 1, "test")
    live = TrainingData.of(trained + tuned + tested)
    renamed = tuned[0].replace(id="renamed", text=tuned[0].text + "\r\n")
    same_event = marked("The <bang|a0> was heard.", "sequel")
    test = [*trained, renamed, same_event, *tested, *batch("d", 1)]
    assert [document.id for document in live.unseen(test)] == ["c0", "d0"]


def test_no_text_is_kept():
    assert "blast" not in LIVE.model_dump_json() and "old1" not in LIVE.model_dump_json()
