"""A real PostgreSQL server, from PATH."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest

from evcoref.tether import tethered


@contextmanager
def postgres_server():
    """Yields its URL, with a password."""
    if not shutil.which("postgres"):
        pytest.skip("postgres is not on PATH")
    initdb, postgres = (Path(shutil.which(name)).resolve() for name in ("initdb", "postgres"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    password = secrets.token_hex(16)
    # It refuses to run as root, and pytest's folders are closed to other users.
    with TemporaryDirectory() as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        Path(folder, "password").write_text(password)
        setup = "--username=evcoref --pwfile=password --auth=scram-sha-256 --encoding=UTF8"
        subprocess.run(
            [initdb, *setup.split(), "--no-locale", "--no-sync", "data"], check=True, **options
        )
        url = f"postgresql://evcoref:{password}@127.0.0.1:{port}/postgres"
        command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        with tethered(command, stderr=subprocess.DEVNULL, **options) as server:
            deadline = time.monotonic() + 120
            while not _answers(url):
                assert server.poll() is None and time.monotonic() < deadline, "it did not start"
                time.sleep(0.1)
            yield url


def _answers(url):
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True
