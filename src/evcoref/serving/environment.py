"""Triton's own Python environment, installed once in the user's cache folder.

NVIDIA's Python backend is built against numpy 1: with numpy 2 it returns empty tensors.
"""

import hashlib
import logging
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from evcoref.errors import ServerError
from evcoref.locks import locked
from evcoref.tether import tethered

log = logging.getLogger(__name__)

TRITON = "nvidia-pytriton==0.7.0"
NUMPY = "1.26.4"
PYTHON = "{}.{}".format(*sys.version_info)
STUB = "triton_python_backend_stub"

LINKS = "EVCOREF_LINKS"
"""Names a folder with a link to the calling evcoref, for the backend ignores PYTHONPATH."""

_PTH = f"import os, sys; sys.path += filter(None, [os.environ.get({LINKS!r})])\n"
_PYTHONS = ("3.11", "3.12")
"""The Python versions that evcoref and numpy 1 both support."""
_GLIBC = "2.35"
_GPU_BUILDS = {"onnxruntime": "onnxruntime-gpu"}
"""A user may have these instead. Triton runs on the CPU, and gets that build of the version."""
_CALLERS_ONLY = (
    "PYTHON",
    "PIP_CONSTRAINT",
    "PIP_PREFIX",
    "PIP_PYTHON",
    "PIP_TARGET",
    "PIP_USER",
)


def prepare() -> Path:
    """Return the environment's folder, and install it if it is not there."""
    check_platform()
    packages = requirements()
    identity = "\n".join([sys.base_prefix, sys.version, _PTH.strip(), TRITON, *packages])
    folder = cache_folder() / f"triton-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
    # A virtual environment cannot be moved into place, so a mark says that it is whole.
    mark = folder / "installed.txt"
    if mark.exists():
        return folder
    try:
        with locked(folder.with_suffix(".lock"), "setting up Triton"):
            if not mark.exists():
                log.info("Setting up Triton in %s. This is done once.", folder)
                shutil.rmtree(folder, ignore_errors=True)
                try:
                    _install(folder, packages)
                except BaseException:
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
                mark.write_text(identity + "\n", encoding="utf-8")
    except OSError as error:
        raise ServerError(
            f"cannot set up Triton in {folder}: {error.strerror}. Set EVCOREF_CACHE to a folder "
            "that you can write to."
        ) from None
    return folder


def cache_folder() -> Path:
    shared = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    return Path(os.environ.get("EVCOREF_CACHE") or shared / "evcoref").expanduser().absolute()


def triton_folder(environment: Path) -> Path:
    return environment / f"lib/python{PYTHON}/site-packages/pytriton/tritonserver"


def clean_variables() -> dict[str, str]:
    """This process's environment variables, less those that select its packages or pins."""
    return {k: v for k, v in os.environ.items() if not k.startswith(_CALLERS_ONLY)}


def check_platform() -> None:
    system, machine, (libc, version) = platform.system(), platform.machine(), platform.libc_ver()
    if (system, machine, libc) != ("Linux", "x86_64", "glibc") or Version(version) < Version(
        _GLIBC
    ):
        found = f"{system} {machine} {libc} {version}".strip()
        raise ServerError(
            f"Triton needs Linux on x86_64 with glibc {_GLIBC} or later (Debian 12, Ubuntu 22.04), "
            f"and this is {found}. Serve from a container, or use `evcoref resolve --model`."
        )
    if PYTHON not in _PYTHONS:
        raise ServerError(
            f"Triton needs Python {' or '.join(_PYTHONS)}, and this is {PYTHON}. Install evcoref "
            "under one of those to serve. Clients can stay as they are."
        )


def requirements() -> list[str]:
    """evcoref's own requirements in the versions installed here, so that results are the same."""
    packages = [f"numpy=={NUMPY}"]
    for needed in _requirements_of(_installed("evcoref")):
        if needed.name == "numpy":
            continue
        installed = _installed(needed.name)
        on_numpy = [r for r in _requirements_of(installed) if r.name == "numpy"]
        if all(requirement.specifier.contains(NUMPY) for requirement in on_numpy):
            packages.append(f"{needed.name}=={Version(metadata.version(installed)).public}")
        else:
            log.info("Triton gets an older %s than yours, which needs numpy 2.", needed.name)
            packages.append(f"{needed.name}{needed.specifier}")
    return packages


def _installed(package: str) -> str:
    """The name under which `package` is installed: its own, or that of its GPU build."""
    for name in (package, _GPU_BUILDS.get(package, package)):
        with suppress(metadata.PackageNotFoundError):
            metadata.distribution(name)
            return name
    # Not evcoref with its requirements, which would put a CPU build over a GPU build.
    what = "--no-deps /path/to/evcoref" if package == "evcoref" else package
    raise ServerError(f"{package} is not installed. Run: pip install {what}")


def _requirements_of(package: str) -> list[Requirement]:
    """Those that apply on this machine, without any extra."""
    listed = map(Requirement, metadata.requires(package) or ())
    return [r for r in listed if r.marker is None or r.marker.evaluate({"extra": ""})]


def _install(folder: Path, packages: Sequence[str]) -> None:
    scratch = folder / "tmp"  # Here, a killed pip's downloads go with the rest.
    scratch.mkdir(parents=True)
    pip = [str(folder / "bin/python"), "-m", "pip", "install", "--only-binary=:all:", "--no-input"]
    steps = {
        "creating a virtual environment": [sys.executable, "-m", "venv", str(folder)],
        f"installing {' '.join(packages)}": [*pip, *packages],
        f"installing {TRITON}": [*pip, "--no-deps", TRITON],
    }
    for number, (step, command) in enumerate(steps.items(), 1):
        log.info("[%d/%d] %s", number, len(steps), step)
        with tethered(
            command,
            cwd=scratch,
            env={**clean_variables(), "TMPDIR": str(scratch), "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            output, _ = process.communicate()
        if process.returncode:
            said = "\n".join(output.strip().splitlines()[-8:])
            raise ServerError(
                f"cannot set up Triton: {step} failed. It needs Python's venv module, a package "
                f"index that pip can reach, and 1 GB of disk.\n{said}"
            )
    triton = triton_folder(folder)
    shutil.copy(triton / "python_backend_stubs" / PYTHON / STUB, triton / "backends/python")
    (triton.parents[1] / "evcoref.pth").write_text(_PTH, encoding="utf-8")
    shutil.rmtree(scratch)
