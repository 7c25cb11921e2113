"""What the real server answers to good requests."""

import asyncio
import json
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
import tritonclient.grpc as grpc
from click.testing import CliRunner
from tritonclient.utils import InferenceServerException

from evcoref import Document, Resolver
from evcoref.cli import main
from evcoref.corpora import jsonl
from evcoref.errors import InputError
from evcoref.serving.client import AsyncClient
from evcoref.serving.keys import UNSENDABLE_KEY


@pytest.fixture(scope="module")
def resolver(bundle):
    return Resolver.load(bundle)


@pytest.mark.parametrize("scope", ["document", "collection"])
@pytest.mark.parametrize("mentions", ["gold", "raw"])
def test_the_server_gives_the_bytes_that_a_local_run_gives(
    server, client, bundle, resolver, articles, tmp_path, mentions, scope
):
    documents = articles if mentions == "gold" else [d.replace(mentions=None) for d in articles]
    jsonl.write(tmp_path / "in.jsonl", documents)
    command = ["resolve", str(tmp_path / "in.jsonl"), "--scope", scope]

    local = CliRunner().invoke(main, [*command, "--model", str(bundle)]).stdout_bytes
    served = CliRunner().invoke(main, [*command, "--server", server.address]).stdout_bytes

    assert served == local
    assert b'"cluster"' in local
    assert client.resolve(documents, scope) == resolver.resolve(documents, scope)


@pytest.mark.parametrize(
    "inputs",
    [
        [],
        "One text.",
        ["", " \r\n", "\ufeffÉén 💥 ontploffing\0 in Gent.\u2028"],
        [{"id": 7, "text": "It fell.", "mentions": [], "desk": {"a": [1.5, None, 2**70]}}],
    ],
)
def test_the_client_takes_what_the_resolver_takes(client, resolver, inputs):
    assert client.resolve(inputs) == resolver.resolve(inputs)


@pytest.mark.parametrize("threshold", [0, 1])
def test_every_client_passes_the_threshold_on(server, client, resolver, articles, threshold):
    given = articles[:4], "collection"
    expected = resolver.resolve(*given, threshold=threshold)
    assert expected != resolver.resolve(*given)
    assert client.resolve(*given, threshold=threshold) == expected
    assert list(client.stream(*given, threshold=threshold)) == expected

    async def both_ways():
        async with AsyncClient(server.address) as other:
            streamed = [document async for document in other.stream(*given, threshold=threshold)]
            return streamed, await other.resolve(*given, threshold=threshold)

    assert asyncio.run(both_ways()) == (expected, expected)


def test_document_scope_reads_its_input_a_chunk_at_a_time(client):
    documents = (Document(id=str(n), text="Rain.") for n in range(200))
    first = next(client.stream(documents, "document"))
    assert first.id == "0"
    assert len(list(documents)) > 100


def test_more_than_a_request_can_hold_goes_in_several(client):
    documents = [{"id": str(n), "text": "Rain.", "page": "x" * 7_000_000} for n in range(6)]
    resolved = client.resolve(documents)
    assert [(d.id, len(d.page)) for d in resolved] == [(str(n), 7_000_000) for n in range(6)]


def run_example(word, server):
    page = (Path(__file__).parents[2] / "docs/serving.md").read_text(encoding="utf-8")
    (code,) = [c for c in re.findall(r"```python\n(.*?)```", page, re.S) if word in c]
    code = code.replace("127.0.0.1:8001", server.address)
    return subprocess.check_output([sys.executable, "-c", code])


def test_the_plain_triton_call_in_the_docs_works(server):
    printed = run_example("tritonclient", server)
    assert json.loads(printed)["documents"][0]["id"] == "a1"


def test_the_async_client_in_the_docs_works(server):
    assert run_example("AsyncClient", server).split() == [b"1", b"2"]


def test_the_async_client_gives_what_the_resolver_gives(server, resolver, articles):
    async def call():
        async with AsyncClient(server.address) as client:
            with pytest.raises(InputError, match="scope"):
                await client.resolve(articles, "topic")
            streamed = [document async for document in client.stream(articles, "document")]
            return streamed, await asyncio.gather(*map(client.resolve, articles))

    streamed, together = asyncio.run(call())
    assert streamed == [document for (document,) in together] == resolver.resolve(articles)


def test_metrics_count_the_requests(server, client):
    client.resolve("Rain.")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    metrics = direct.open(server.metrics_url).read().decode()
    assert re.search(r'nv_inference_request_success\{model="evcoref",version="1"\} [1-9]', metrics)
    assert 'nv_inference_queue_summary_us{model="evcoref",version="1",quantile="0.99"}' in metrics


def test_a_client_cannot_control_the_server(server):
    with grpc.InferenceServerClient(server.address) as triton:
        for call in (
            lambda: triton.unload_model("evcoref"),
            triton.get_log_settings,
            triton.get_trace_settings,
            triton.get_system_shared_memory_status,
        ):
            with pytest.raises(InferenceServerException, match="restricted"):
                call()
        assert triton.is_model_ready("evcoref")


def test_a_server_without_a_repository_has_no_key_that_works(server):
    """The one on its command line is too long to send."""
    headers = {"triton-grpc-protocol-key": UNSENDABLE_KEY}
    with grpc.InferenceServerClient(server.address) as triton:
        for call in (triton.get_log_settings, triton.get_model_repository_index):
            with pytest.raises(InferenceServerException, match=r"RESOURCE_EXHAUSTED.*metadata"):
                call(headers)
        assert triton.is_model_ready("evcoref")
