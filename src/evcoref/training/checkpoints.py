"""What a killed run needs to go on where it stopped."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel

from evcoref.files import replacing


class Checkpoints:
    """Kept under a fingerprint of the parameters and data, so no other run takes them up."""

    def __init__(self, root: Path, inputs: Iterable[BaseModel]) -> None:
        fingerprint = hashlib.sha256()
        for item in inputs:
            fingerprint.update(item.model_dump_json().encode())
        self._root, self._folder = root, root / fingerprint.hexdigest()[:16]

    def save(self, name: str, state: dict[str, Any]) -> None:
        with replacing(self._folder / f"{name}.pt") as path:
            torch.save(state, path)

    def load(self, name: str) -> dict[str, Any] | None:
        file = self._folder / f"{name}.pt"
        return torch.load(file, map_location="cpu", weights_only=True) if file.exists() else None

    def clear(self) -> None:
        shutil.rmtree(self._root, ignore_errors=True)
