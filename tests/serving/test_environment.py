import platform
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from threading import Barrier
from time import sleep

import pytest

from evcoref.errors import ServerError
from evcoref.serving import command, environment

DECISIVE = ["onnxruntime", "tokenizers", "simplemma", "sentencex", "pydantic"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVCOREF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(environment, "check_platform", lambda: None)
    return tmp_path / "cache"


@pytest.fixture
def installs(cache, monkeypatch):
    """The folders installed into, by a stand-in for pip."""
    folders = []

    def install(folder, packages):
        folder.mkdir()
        folders.append(folder)
        sleep(0.2)

    monkeypatch.setattr(environment, "_install", install)
    return folders


def test_triton_has_numpy_1_and_the_callers_other_versions(triton):
    code = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
    found = subprocess.check_output([triton / "bin/python", "-I", "-c", code, "numpy", *DECISIVE])
    assert found.decode().split() == ["1.26.4", *map(metadata.version, DECISIVE)]


def test_a_scipy_that_needs_numpy_2_is_not_pinned(monkeypatch):
    requires = metadata.requires
    monkeypatch.setattr(
        metadata, "requires", lambda n: ["numpy>=2"] if n == "scipy" else requires(n)
    )
    (scipy,) = [line for line in environment.requirements() if line.startswith("scipy")]
    assert scipy.startswith("scipy>=")


def test_with_onnxruntime_gpu_triton_gets_the_cpu_build_of_that_version(monkeypatch, tmp_path):
    (tmp_path / "METADATA").write_text("Name: onnxruntime-gpu\nVersion: 1.99.0\n")
    real = metadata.Distribution.from_name

    def from_name(name):
        if name == "onnxruntime":
            raise metadata.PackageNotFoundError(name)
        return metadata.PathDistribution(tmp_path) if name == "onnxruntime-gpu" else real(name)

    monkeypatch.setattr(metadata.Distribution, "from_name", from_name)
    assert [line for line in environment.requirements() if "onnx" in line] == [
        "onnxruntime==1.99.0"
    ]


def test_other_versions_get_another_environment(installs, monkeypatch):
    first = environment.prepare()
    assert environment.prepare() == first
    monkeypatch.setattr(metadata, "version", lambda name: "99")
    second = environment.prepare()
    assert second != first
    assert installs == [first, second]


def test_concurrent_setups_install_once(installs):
    together = Barrier(3)

    def prepare(_):
        together.wait()
        return environment.prepare()

    with ThreadPoolExecutor(3) as pool:
        folders = list(pool.map(prepare, range(3)))
    assert folders == installs * 3


def test_a_setup_that_was_killed_starts_afresh(installs):
    folder = environment.prepare()
    (folder / "installed.txt").rename(folder / "half a package")
    environment.prepare()
    assert installs == [folder, folder]
    assert not (folder / "half a package").exists()


def test_a_failed_install_quotes_pip_and_leaves_no_environment(cache, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(environment, "requirements", lambda: ["./missing.whl"])
    with pytest.raises(ServerError, match=r"(?s)cannot set up Triton.*\nERROR: .*missing"):
        environment.prepare()
    assert [file.suffix for file in cache.iterdir()] == [".lock"]


def test_a_cache_that_cannot_be_made_names_the_variable(cache):
    cache.write_text("a file")
    with pytest.raises(ServerError, match="Set EVCOREF_CACHE"):
        environment.prepare()


def test_the_cache_follows_xdg(tmp_path, monkeypatch):
    monkeypatch.delenv("EVCOREF_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert environment.cache_folder() == tmp_path / "evcoref"


@pytest.mark.parametrize(
    ("system", "machine", "libc", "python", "cause"),
    [
        ("Darwin", "arm64", ("", ""), "3.11", "this is Darwin arm64"),
        ("Linux", "aarch64", ("glibc", "2.36"), "3.11", "this is Linux aarch64"),
        ("Linux", "x86_64", ("glibc", "2.31"), "3.11", "glibc 2.35 or later"),
        ("Linux", "x86_64", ("glibc", "2.36"), "3.13", "Python 3.11 or 3.12, and this is 3.13"),
    ],
)
def test_an_unsupported_machine_is_told_why(monkeypatch, system, machine, libc, python, cause):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "libc_ver", lambda: libc)
    monkeypatch.setattr(environment, "PYTHON", python)
    with pytest.raises(ServerError, match=cause):
        environment.prepare()


def test_a_missing_libpython_names_the_remedy(triton, tmp_path):
    # The real stub, asking for a library that no machine has.
    real = environment.triton_folder(triton) / "backends/python" / environment.STUB
    fake = environment.triton_folder(tmp_path / "env") / "backends/python" / environment.STUB
    fake.parent.mkdir(parents=True)
    (fake.parents[4] / "nvidia_pytriton.libs").symlink_to(real.parents[4] / "nvidia_pytriton.libs")
    fake.write_bytes(real.read_bytes().replace(b"libpython3.", b"libpython9."))
    fake.chmod(0o755)
    with pytest.raises(ServerError, match="apt install libpython"):
        command.link_run_folder(tmp_path, tmp_path / "env")
