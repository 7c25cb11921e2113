"""What a client does about each kind of failure, with the waiting left out."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from tritonclient.utils import InferenceServerException

from evcoref.errors import InputError, ServerError
from evcoref.serving import exchange
from evcoref.serving.exchange import Answer, Exchange

DOWN = InferenceServerException("Connection refused", "StatusCode.UNAVAILABLE")
GONE = InferenceServerException("Request for unknown model: 'evcoref_v1'", "StatusCode.NOT_FOUND")
UNLOADED = InferenceServerException(
    "Request for unknown model: 'evcoref' has no available versions", "StatusCode.NOT_FOUND"
)
EMPTY = InferenceServerException(
    "Request for unknown model: 'evcoref' is not found", "StatusCode.NOT_FOUND"
)
DROPPED = InferenceServerException("Stream removed (Socket closed)", "StatusCode.UNAVAILABLE")


@pytest.fixture
def play(monkeypatch):
    """Gives each call the next outcome: an error, or the version that answers."""
    calls = []
    monkeypatch.setattr(exchange, "time", SimpleNamespace(monotonic=lambda: waited(calls)))

    def run(outcomes, texts="Rain.", timeout=600, retries=3):
        for step in Exchange("host:1", timeout, retries, None).whole(texts, "document"):
            if isinstance(step, Answer):
                return step
            outcome = outcomes[len(calls)]
            calls.append(step)
            step.result = answered_by(outcome) if isinstance(outcome, int) else outcome
        return None

    run.calls = calls
    return run


def waited(calls):
    return sum(call.pause for call in calls)


def answered_by(version):
    row = json.dumps({"documents": [{"id": str(version), "text": ""}]})
    return SimpleNamespace(
        as_numpy=lambda _: np.array([[row]], object),
        get_response=lambda: SimpleNamespace(model_version=str(version)),
    )


def test_an_unreachable_server_is_tried_again_after_growing_pauses(play):
    assert play([DOWN, DOWN, DOWN, 5]).version == 5
    first, *pauses = [call.pause for call in play.calls]
    assert first == 0 < pauses[0] < pauses[1] < pauses[2]


def test_retries_are_bounded(play):
    with pytest.raises(ServerError, match="cannot reach the server at host:1"):
        play([DOWN] * 100)
    assert len(play.calls) == 4


def test_a_slow_stop_leaves_all_the_retries_for_the_start(play):
    assert play([UNLOADED] * 3 + [DOWN] * 3 + [5]).version == 5


def test_a_server_that_never_had_a_model_is_not_waited_for(play):
    with pytest.raises(ServerError, match="roll one out"):
        play([EMPTY, 1])


def test_a_request_during_which_the_server_went_down_twice_is_not_sent_again(play):
    with pytest.raises(ServerError, match="went down during the request"):
        play([DROPPED, DOWN, DROPPED, 1])


def test_a_server_that_went_down_and_stays_down_is_not_blamed_on_the_address(play):
    with pytest.raises(ServerError, match="went down during the request") as caught:
        play([DROPPED] + [DOWN] * 100)
    assert "TLS" not in str(caught.value)


def test_the_deadline_covers_the_retries(play):
    with pytest.raises(ServerError, match="cannot reach"):
        play([DOWN] * 100, timeout=3, retries=99)
    assert waited(play.calls) < 3
    assert play.calls[-1].arguments["client_timeout"] == pytest.approx(3 - waited(play.calls))


@pytest.mark.parametrize(
    ("status", "error"),
    [
        ("INVALID_ARGUMENT", InputError),
        ("INTERNAL", ServerError),
        ("DEADLINE_EXCEEDED", ServerError),
    ],
)
def test_what_would_fail_again_is_not_retried(play, status, error):
    with pytest.raises(error):
        play([InferenceServerException("no", f"StatusCode.{status}"), 1])
    assert len(play.calls) == 1


def test_split_input_starts_again_if_its_version_is_gone(play):
    answer = play([1, GONE, 2, 2, 2], ["Rain."] * 40)
    assert (answer.version, [document.id for document in answer.documents]) == (2, ["2", "2"])
    assert play.calls[1].arguments["model_name"] == "evcoref_v1"
