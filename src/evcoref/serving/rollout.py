"""Changing the live version of a running server, whose repository folder this process can write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tritonclient.grpc import InferenceServerClient
from tritonclient.utils import InferenceServerException

from evcoref.errors import InputError, ServerError
from evcoref.files import write_text
from evcoref.runtime.bundle.manifest import read_manifest
from evcoref.serving import repository as files
from evcoref.serving.client import Client
from evcoref.serving.connection import connection_options, explain
from evcoref.serving.control import Control
from evcoref.serving.control_socket import SOCKET, Refused, Unreachable
from evcoref.serving.keys import VARIABLE, find_key
from evcoref.serving.protocol import MODEL
from evcoref.serving.tls import Tls

_MOVE = ".move"


class Rollout:
    """Each step can be repeated, also after the process that began it was killed."""

    def __init__(
        self,
        address: str,
        repository: Path,
        key: str | None = None,
        tls: Tls | None = None,
        gpu: files.Gpu | None = None,
        instances: int | None = None,
    ) -> None:
        """`key` is by default $EVCOREF_SERVER_KEY. The server's own user and machine need none."""
        self.address, self.repository = address, Path(repository).expanduser()
        self._key, self._tls, self._gpu, self._instances = key, tls, gpu, instances
        self._options = connection_options(address, tls)

    def live(self) -> int | None:
        """The version that answers calls to `evcoref`."""
        with self._connected() as triton:
            return triton.live()

    def client(self, version: int) -> Client:
        """A client that calls this version alone, whether it is staged or live."""
        return Client(self.address, tls=self._tls, version=version)

    def stage(self, bundle: Path, version: int) -> None:
        """Load `bundle` beside the live version. If that fails, nothing of it stays."""
        with self._changing() as (triton, live):
            staged = files.manifest_of(self.repository, version)
            if staged != read_manifest(bundle):
                if version == live:
                    raise ServerError(
                        f"version {version} is live as another bundle. Give this one a new number."
                    )
                self._unload(triton, version)
                files.write_version(bundle, self.repository, version, self._gpu, self._instances)
            if version != live:
                try:
                    self._load(triton, version)
                except ServerError:
                    self._remove(triton, version)
                    raise

    def activate(self, version: int) -> None:
        """Move the calls to `evcoref` to a staged version. The one before stays staged."""
        with self._changing() as (triton, live):
            if version == live:
                return
            if files.manifest_of(self.repository, version) is None:
                raise ServerError(f"version {version} is not in {self.repository}. Stage it first.")
            self._load(triton, version)  # A restart drops all but the live one.
            files.write_live(self.repository, version)
            try:
                triton.load(MODEL)
            except ServerError:
                files.write_live(self.repository, live)
                raise

    def discard(self, version: int) -> None:
        """Let a version finish its requests, then unload and delete it."""
        with self._changing() as (triton, live):
            if version == live:
                raise ServerError(f"version {version} is live. Activate another first.")
            self._remove(triton, version)

    def note_move(self, number: int) -> None:
        """Note in the repository that the registry's move with this number has begun here."""
        write_text(self.repository / _MOVE, str(number))

    def noted_move(self) -> int | None:
        """The number of a move that began here and did not end."""
        try:
            return int((self.repository / _MOVE).read_text(encoding="ascii"))
        except FileNotFoundError:
            return None

    def clear_move(self, last: int) -> None:
        """Note that the moves up to and including `last` have ended."""
        if (noted := self.noted_move()) is not None and noted <= last:
            (self.repository / _MOVE).unlink(missing_ok=True)

    def _load(self, triton: Control, version: int) -> None:
        if not self._answers(version):
            for model in reversed(files.models_of(self.repository, version)):
                triton.unload(model, wait=False)
                triton.load(model)

    def _unload(self, triton: Control, version: int) -> None:
        working = self._answers(version)  # One whose process has died never finishes unloading.
        if working:  # Its ensemble may still hold requests for it.
            triton.wait_while(MODEL, "UNLOADING", version)
        for model in files.models_of(self.repository, version):
            triton.unload(model, wait=working)

    def _answers(self, version: int) -> bool:
        """Send the version a request, for Triton calls a model ready even if it has died."""
        try:
            with Client(self.address, retries=0, tls=self._tls, version=version) as probe:
                probe.resolve([])
        except InputError:
            pass  # It is tuned for the other scope.
        except ServerError:
            return False
        return True

    def _remove(self, triton: Control, version: int) -> None:
        self._unload(triton, version)
        files.remove_version(self.repository, version)

    @contextmanager
    def _changing(self) -> Iterator[tuple[Control, int | None]]:
        with files.changing(self.repository), self._connected() as triton:
            triton.wait_while(MODEL)
            live = triton.live()
            if live is not None and files.manifest_of(self.repository, live) is None:
                raise ServerError(
                    f"the server at {self.address} does not read {self.repository}, or that was "
                    "not made for rollouts. Give the folder that it has as --repository."
                )
            if live not in (None, files.read_live(self.repository)):  # An activation was killed.
                files.write_live(self.repository, live)
            yield triton, live

    @contextmanager
    def _connected(self) -> Iterator[Control]:
        try:
            with InferenceServerClient(**self._options) as triton:
                yield Control(triton, self.repository, find_key(self._key))
        except InferenceServerException as error:
            raise ServerError(str(explain(error, self.address))) from None
        except Refused as error:
            raise ServerError(f"the server at {self.address} failed: {error}") from None
        except Unreachable as error:
            raise ServerError(
                f"cannot reach the server through {self.repository / SOCKET} ({error}). Give the "
                "folder that it has as --repository, and run as its user on its machine. From "
                f"elsewhere, give both the same key in {VARIABLE}."
            ) from None
