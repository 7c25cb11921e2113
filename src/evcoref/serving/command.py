"""Triton's command line and variables, for one run in a folder of its own."""

import os
import socket
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import evcoref
from evcoref.errors import ServerError
from evcoref.serving.control_socket import SOCKET
from evcoref.serving.environment import LINKS, PYTHON, STUB, clean_variables, triton_folder
from evcoref.serving.keys import HEADER, UNSENDABLE_KEY
from evcoref.serving.tls import Tls

MODELS = "models"
STOP_SECONDS = 5
"""Triton waits this long for its models to unload. It must be within `tether.GRACE_SECONDS`."""

_RESTRICT = "--grpc-restricted-protocol="

_HERE = "/proc/self/cwd"
"""The run's folder by an ASCII name: the backend's Python cannot import from every other path."""

_MALLOC = {"MALLOC_MMAP_THRESHOLD_": "4000000", "MALLOC_TRIM_THRESHOLD_": "16000000"}
"""Fixed, so that glibc gives large buffers back. Each thread would keep its largest request."""


def link_run_folder(folder: Path, environment: Path) -> dict[str, str]:
    """Link what Triton needs into `folder`, and return the variables that point it there.

    A link brings one package or library. Its parent folder would also bring the caller's numpy 2,
    or a conda environment's C++ runtime.
    """
    (folder / "backends").symlink_to(triton_folder(environment) / "backends")
    (folder / "environment").symlink_to(environment)
    (links := folder / "links").mkdir()
    (links / "evcoref").symlink_to(Path(evcoref.__file__).resolve().parent)
    library = f"libpython{PYTHON}.so.1.0"
    for libraries in (Path(sys.base_prefix, "lib"), Path(sysconfig.get_config_var("LIBDIR"))):
        if (libraries / library).exists():
            (links / library).symlink_to(libraries / library)
            break

    variables = {**_MALLOC, **clean_variables(), LINKS: f"{_HERE}/links"}
    # The backend takes its packages from the first `python3` on the path.
    variables["PATH"] = f"{_HERE}/environment/bin:{os.environ.get('PATH', os.defpath)}"
    variables["LD_LIBRARY_PATH"] = f"{links}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":")
    _check_stub(folder / "backends/python" / STUB, variables)
    return variables


@dataclass(frozen=True)
class Settings:
    host: str
    grpc_port: int
    metrics_port: int | None
    tls: Tls | None
    takes_rollouts: bool
    key: str | None = field(repr=False)
    """For loading models over gRPC. Without one, only the repository's socket can."""


def triton_command(
    environment: Path, settings: Settings, models: Sequence[str], shared_memory_prefix: str
) -> list[str]:
    """The command that starts Triton with `models` loaded."""
    host, port = socket.gethostbyname(settings.host), settings.metrics_port
    metrics = [
        f"--metrics-address={host}",
        f"--metrics-port={port}",
        "--metrics-config=summary_latencies=true",
    ]
    return [
        str(triton_folder(environment) / "bin/tritonserver"),
        # Relative, because Triton hands these paths to a shell without quoting them.
        f"--model-repository={MODELS}",
        "--backend-directory=backends",
        f"--backend-config=python,shm-region-prefix-name={shared_memory_prefix}",
        "--disable-auto-complete-config",
        *_control_arguments(settings, models),
        "--strict-readiness=false",  # Or a new version that fails to load would stop the traffic.
        f"--exit-timeout-secs={STOP_SECONDS}",
        f"--grpc-address={host}",
        f"--grpc-port={settings.grpc_port}",
        "--reuse-grpc-port=false",
        "--grpc-infer-allocation-pool-size=0",  # Pooled requests would keep their buffers too.
        *_tls_arguments(settings.tls),
        "--allow-sagemaker=false",
        "--allow-vertex-ai=false",
        "--allow-gpu-metrics=false",
        *(["--allow-metrics=false"] if port is None else metrics),
    ]


def _control_arguments(settings: Settings, models: Sequence[str]) -> list[str]:
    """Who may do more than infer. A load can bring its own code, and the others reach memory."""
    restrictions = [
        f"{_RESTRICT}model-repository:{HEADER}={settings.key or UNSENDABLE_KEY}",
        f"{_RESTRICT}shared-memory,trace,logging:{HEADER}={UNSENDABLE_KEY}",
    ]
    if not settings.takes_rollouts:
        return [*restrictions, "--model-control-mode=none", "--allow-http=false"]
    return [
        *restrictions,
        "--model-control-mode=explicit",
        *(f"--load-model={model}" for model in models),
        f"--http-address=unix:{MODELS}/{SOCKET}",
    ]


def _tls_arguments(tls: Tls | None) -> list[str]:
    if tls is None:
        return []
    files = {"server-cert": tls.certificate, "server-key": tls.private_key, "root-cert": tls.ca}
    return [
        "--grpc-use-ssl-mutual=true" if tls.ca else "--grpc-use-ssl=true",
        *(f"--grpc-{name}={Path(file).absolute()}" for name, file in files.items() if file),
    ]


def _check_stub(stub: Path, variables: dict[str, str]) -> None:
    """Triton would wait for ever for a backend that cannot start."""
    done = subprocess.run([stub], env=variables, capture_output=True, errors="replace")
    if "libpython" in done.stderr:
        raise ServerError(
            f"Triton needs Python {PYTHON} as a shared library (libpython{PYTHON}.so.1.0), and "
            f"none was found. On Debian or Ubuntu: apt install libpython{PYTHON}. Or use a Python "
            "that was built with --enable-shared."
        )
    if done.returncode != 1:  # Its answer to a call without arguments.
        raise ServerError(f"Triton's Python backend cannot run here: {done.stderr.strip()}")
