"""Every way in to the product, behind one signature."""

import json

import numpy as np
import pytest

from evcoref import Resolver
from evcoref.errors import InputError
from tests.cli.running import evcoref, records


@pytest.fixture(scope="module")
def address(bundle, triton):
    from evcoref.serving.server import serve

    with serve(bundle) as server:
        yield server.address


@pytest.fixture(scope="module", params=["library", "command", "client", "wire"])
def resolve(request, bundle, tmp_path_factory):
    """From documents as JSON values to the same, or to an InputError."""
    if request.param == "command":
        yield by_command(bundle, tmp_path_factory.mktemp("in") / "in.jsonl")
    elif request.param == "library":
        yield by_method(Resolver.load(bundle))
    elif request.param == "client":
        from evcoref import Client

        with Client(request.getfixturevalue("address")) as client:
            yield by_method(client)
    else:
        from tritonclient.grpc import InferenceServerClient

        with InferenceServerClient(request.getfixturevalue("address")) as client:
            yield by_wire(client)


def by_method(resolver):
    def resolve(documents, scope="document"):
        return [json.loads(found.to_json()) for found in resolver.resolve(documents, scope)]

    return resolve


def by_command(bundle, file):
    def resolve(documents, scope="document"):
        file.write_text("".join(json.dumps(document) + "\n" for document in documents))
        done = evcoref("resolve", file, "--model", bundle, "--scope", scope, code=None)
        if done.exit_code == 1:
            raise InputError(done.stderr)
        assert done.exit_code == 0, done.stderr
        return records(done.stdout_bytes)

    return resolve


def by_wire(client):
    """As a client in another language would call, with no checks of its own."""
    from tritonclient.grpc import InferInput
    from tritonclient.utils import InferenceServerException

    def resolve(documents, scope="document"):
        body = json.dumps({"documents": documents, "scope": scope}).encode()
        tensor = InferInput("REQUEST", [1, 1], "BYTES")
        tensor.set_data_from_numpy(np.array([[body]], dtype=object))
        try:
            result = client.infer("evcoref", [tensor])
        except InferenceServerException as error:
            assert "INVALID_ARGUMENT" in error.status()
            raise InputError(error.message()) from None
        return json.loads(result.as_numpy("RESPONSE")[0, 0])["documents"]

    return resolve
