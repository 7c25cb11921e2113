"""With certificates that the tests make."""

import datetime
import ipaddress

import click
import pytest
import tritonclient.grpc as grpc
from click.testing import CliRunner
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from tritonclient.utils import InferenceServerException

from evcoref import Client
from evcoref.cli.connection import connection_options
from evcoref.errors import ConfigError, ServerError
from evcoref.serving.connection import connection_options as grpc_options
from evcoref.serving.rollout import Rollout
from evcoref.serving.server import serve
from evcoref.serving.tls import Tls

KEY = "a+key/of=16:letters"


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """A self-signed certificate for 127.0.0.1 and its key, for each party."""
    folder, files, now = tmp_path_factory.mktemp("tls"), {}, datetime.datetime.now(datetime.UTC)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    for party in ("server", "client", "stranger"):
        key, name = (
            ec.generate_private_key(ec.SECP256R1()),
            x509.Name.from_rfc4514_string(f"CN={party}"),
        )
        day = datetime.timedelta(1)
        builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        signed = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
        files[party] = folder / f"{party}.crt", folder / f"{party}.key"
        files[party][0].write_bytes(signed.public_bytes(serialization.Encoding.PEM))
        plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        files[party][1].write_bytes(key.private_bytes(serialization.Encoding.PEM, *plain))
    return files


def assert_turned_away(address, tls):
    with Client(address, retries=0, tls=tls) as client, pytest.raises(ServerError, match="TLS"):
        client.resolve("Rain.")


def test_tls_needs_a_client_that_trusts_the_server(triton, pem, tmp_path):
    with serve(repository=tmp_path, tls=Tls(None, *pem["server"])) as server:
        assert Rollout(server.address, tmp_path, tls=Tls(pem["server"][0])).live() is None
        for tls in (None, Tls(), Tls(pem["stranger"][0])):
            assert_turned_away(server.address, tls)


def test_mutual_tls_admits_only_known_clients(start, bundle, pem, tmp_path):
    @click.command()
    @click.argument("address")
    @connection_options
    def version(address, connection):
        with connection.client(address) as client:
            click.echo(client.answer("Rain.").version)

    def options(own, other):
        return ["--tls-cert", pem[own][0], "--tls-key", pem[own][1], "--tls-ca", pem[other][0]]

    served = "--model", bundle, "--repository", tmp_path, *options("server", "client")
    with start(*served, EVCOREF_SERVER_KEY=KEY) as command:
        arguments = map(str, [command.address, *options("client", "server")])
        assert CliRunner().invoke(version, list(arguments)).stdout == "0\n"
        trusted = pem["server"][0]
        known = Tls(trusted, *pem["client"])
        rollout = Rollout(command.address, tmp_path, KEY, known)
        rollout.stage(bundle, 1)
        rollout.activate(1)
        rollout.discard(0)
        assert rollout.live() == 1
        with pytest.raises(ServerError, match="does not read"):
            Rollout(command.address, tmp_path / "other", KEY, known).discard(2)
        for tls in (Tls(trusted), Tls(trusted, *pem["stranger"])):
            assert_turned_away(command.address, tls)
        with (
            grpc.InferenceServerClient(**grpc_options(command.address, known)) as plain,
            pytest.raises(InferenceServerException, match="restricted"),
        ):
            plain.get_log_settings({"triton-grpc-protocol-key": KEY})  # It is only for models.
    assert "shows its key for loading models to `ps`" in command.said


def test_unusable_files_are_named_before_any_connection(pem, tmp_path):
    for files, cause in [
        ((tmp_path / "missing.crt",), "missing.crt: not a PEM certificate"),
        ((None, pem["server"][0]), "Give both"),
        ((None, pem["server"][0], pem["client"][1]), "client.key are not a PEM certificate and"),
    ]:
        with pytest.raises(ConfigError, match=cause):
            Tls(*files)
    with pytest.raises(ConfigError, match="needs a certificate"), serve(tmp_path, tls=Tls()):
        pass
