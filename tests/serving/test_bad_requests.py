"""One bad request fails alone."""

import json
import socket
import subprocess
import sys
from concurrent.futures import Future, wait

import numpy as np
import pytest
import tritonclient.grpc as grpc

from evcoref import Client, Resolver
from evcoref.errors import ConfigError, InputError, ServerError
from tests.builders.mixed_articles import CAUSES, ITALIAN, MIXED
from tests.builders.mixed_articles import GOOD as GOOD_LINES
from tests.cli.running import evcoref

TEXT = "A bomb exploded in Kabul. The blast killed two."
MENTION = {"id": "m1", "start": 7, "end": 15}
GOOD = {"id": "a1", "text": TEXT, "mentions": [MENTION]}


def row(*documents, **fields):
    return json.dumps({"documents": documents, **fields}).encode()


BAD = {
    b"": "Invalid JSON",
    b'{"documents": [': "Invalid JSON",
    b'{"documents": ["caf\xe9"]}': "not UTF-8",
    b'{"documents": [{"id": "a", "text": "", "x": "\\ud800"}]}': "Invalid JSON",
    b'{"documents": ' + b"[" * 100_000: "Invalid JSON",
    b"[]": "should be an object",
    b"{}": "documents: Field required",
    b'{"documents": "text"}': "documents: Input should be a valid array",
    row(GOOD, scope="topic"): "scope: Input should be 'document' or 'collection'",
    row(GOOD, threshold=80): "threshold must be a number from 0 to 1, not 80",
    row(GOOD, threshold="high"): "threshold must be a number from 0 to 1, not 'high'",
    row(GOOD, scoop="collection"): "scoop: Extra inputs",
    row(GOOD, {"id": "a2"}): "documents[1]: text: Field required",
    row(GOOD, GOOD): "id 'a1' was already used",
    row({**GOOD, "mentions": [MENTION, MENTION]}): "'a1': mention id 'm1' is repeated",
    row({**GOOD, "text": "Short."}): "'a1': mention 'm1' spans 7-15",
    row({**GOOD, "text": "Short.", "id": "💥" * 50_000}): "mention 'm1' spans 7-15",
    row({"id": "long", "text": "a" * 1_000_001}): "'long' has 1,000,001 characters",
    row(*[""] * 20_001): "20,001 documents, and the limit is 20,000",
    row({**GOOD, "mentions": [0] * 200_001}): "200,001 mentions, and the limit is 200,000",
}


@pytest.fixture
def plain(server):
    with grpc.InferenceServerClient(server.address) as triton:
        yield triton


def send(triton, *rows, columns=1):
    """A future of the parsed rows, or of Triton's error."""
    array = np.array(rows, dtype=object).reshape(-1, columns)
    tensor = grpc.InferInput("REQUEST", array.shape, "BYTES").set_data_from_numpy(array)
    future = Future()

    def done(result, error):
        future.set_result(error or [json.loads(r) for (r,) in result.as_numpy("RESPONSE")])

    triton.async_infer("evcoref", [tensor], done)
    return future


def assert_refused(future, cause):
    error = future.result()
    assert error.status() == "StatusCode.INVALID_ARGUMENT"
    assert cause in error.message()
    assert "Kabul" not in error.message()


def test_bad_requests_fail_alone_in_a_batch_with_good_ones(plain, bundle, articles):
    expected = json.loads(Resolver.load(bundle).resolve(GOOD)[0].to_json())
    busy = send(plain, row(*(article.text for article in articles * 3)))  # The rest queue up.
    sent = [(send(plain, bad), cause, send(plain, row(GOOD))) for bad, cause in BAD.items()]

    for bad, cause, good in sent:
        assert_refused(bad, cause)
        assert good.result() == [{"documents": [expected]}]
    assert len(busy.result()[0]["documents"]) == 3 * len(articles)
    send(plain, row(GOOD)).result()  # A batch is counted only after its last answer has gone.
    batches = plain.get_inference_statistics("evcoref").model_stats[0].batch_stats
    assert max(batch.batch_size for batch in batches) > 3


def test_a_short_request_is_answered_before_a_long_one_in_its_batch(plain, articles):
    long, order = row(*(article.text for article in articles * 2)), []
    sent = [send(plain, request) for request in [long] * 5 + [row(GOOD)]]
    for future in sent:
        future.add_done_callback(order.append)
    wait(sent)
    assert order.index(sent[-1]) < 5


def test_each_row_gets_its_own_answer_and_scope_defaults_to_document(plain):
    rows = [row(GOOD), row(GOOD, scope="collection"), b"\xef\xbb\xbf" + row(GOOD) + b"\r\n"]
    answers = send(plain, *rows).result()
    assert [a["documents"][0]["mentions"][0]["cluster"] for a in answers] == [
        "a1#e1",
        "e1",
        "a1#e1",
    ]


def test_a_bad_row_is_named(plain):
    assert_refused(send(plain, row(GOOD), b"{"), "row 1: ")


def test_a_tensor_of_the_wrong_shape_is_refused(plain):
    assert_refused(send(plain, row(GOOD), row(GOOD), columns=2), "unexpected shape")


def test_the_limit_on_bytes_is_for_all_rows_together(plain):
    half = row(GOOD).ljust(16_000_001)
    assert_refused(send(plain, half, half), "32,000,002 bytes, and the limit is 32,000,000")


@pytest.mark.parametrize(
    ("documents", "scope", "cause"),
    [
        ([GOOD], "topic", "scope: Input should be"),
        ([GOOD, GOOD], "document", "already used"),
        ([{**GOOD, "page": "x" * 32_000_000}], "collection", "the limit is 32,000,000"),
    ],
)
def test_the_client_raises_input_error(client, documents, scope, cause):
    with pytest.raises(InputError, match=cause):
        client.resolve(documents, scope)


def test_a_request_that_timed_out_is_dropped(server, articles):
    with Client(server.address, 0.5) as hasty, pytest.raises(ServerError, match="no answer in"):
        hasty.resolve([articles[0].text] * 5_000, "collection")  # A minute's work.
    with Client(server.address, 20) as patient:
        assert patient.resolve([]) == []


def test_an_unreachable_server_is_reported_with_a_remedy():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with (
            Client(f"127.0.0.1:{deaf.getsockname()[1]}", retries=1) as client,
            pytest.raises(ServerError, match=r"cannot reach .* `evcoref serve"),
        ):
            client.resolve(TEXT)


@pytest.mark.parametrize("address", ["localhost", "http://localhost:8001", ":8001", "localhost:0"])
def test_an_address_is_host_and_port(address):
    with pytest.raises(ConfigError, match="HOST:PORT"):
        Client(address)


def test_the_client_imports_no_model_library():
    code = "import sys; from evcoref import Client; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tritonclient" in modules
    assert not {"onnxruntime", "scipy", "tokenizers", "torch"} & set(modules)


@pytest.mark.parametrize("scope", ["document", "collection"])
def test_a_run_through_a_server_finishes_despite_bad_articles(server, scope):
    arguments = "resolve", "-", "--server", server.address, "--scope", scope
    done = evcoref(*arguments, input=MIXED, code=1)
    assert done.stdout == evcoref(*arguments, input=GOOD_LINES).stdout != ""
    assert all(cause in done.stderr for cause in CAUSES)


def test_a_client_sets_articles_aside_only_when_asked(client):
    given, faults = [ITALIAN, GOOD, {"id": "no text"}], []
    assert [d.id for d in client.resolve(given, on_error=faults.append)] == ["a1"]
    assert "text: Field required" in str(faults[0]) and "reads as it" in str(faults[1])
    with pytest.raises(InputError, match="reads as it"):
        client.resolve(ITALIAN)
