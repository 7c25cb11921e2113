"""A real S3 server: MinIO, from PATH."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import boto3
import pytest
from botocore.exceptions import BotoCoreError, ClientError

from evcoref.tether import tethered


@contextmanager
def s3_server(folder):
    """Yields a boto3 client. Meanwhile the environment leads boto3 and DVC to this server alone."""
    if not shutil.which("minio"):
        pytest.skip("minio is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    user, password = secrets.token_hex(8), secrets.token_hex(16)
    settings = {
        "MINIO_ROOT_USER": user,
        "MINIO_ROOT_PASSWORD": password,
        **dict.fromkeys(("MINIO_UPDATE", "MINIO_CALLHOME_ENABLE", "MINIO_BROWSER"), "off"),
    }
    folder.mkdir(parents=True, exist_ok=True)
    (empty := folder / "aws").touch()
    variables = {
        "AWS_ENDPOINT_URL": f"http://{address}",
        "AWS_ACCESS_KEY_ID": user,
        "AWS_SECRET_ACCESS_KEY": password,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        **dict.fromkeys(("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"), str(empty)),
    }
    command = ["minio", "--quiet", "server", "--address", address, "-S", str(folder / "certs")]
    with (
        tethered(
            [*command, str(folder / "data")], env=os.environ | settings, stdout=subprocess.DEVNULL
        ) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in variables.items():
            patch.setenv(name, value)
        client, deadline = boto3.Session().client("s3"), time.monotonic() + 120
        while not _answers(client):
            assert server.poll() is None and time.monotonic() < deadline, "MinIO did not start"
            time.sleep(0.2)
        yield client


def new_bucket(client):
    """The name of an empty bucket."""
    name = f"bucket-{secrets.token_hex(4)}"
    client.create_bucket(Bucket=name)
    return name


def _answers(client):
    try:
        return bool(client.list_buckets())
    except (BotoCoreError, ClientError):
        return False
