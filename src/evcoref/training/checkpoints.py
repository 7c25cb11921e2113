"""What a killed training run needs to go on where it stopped."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

import torch
from accelerate import Accelerator
from pydantic import BaseModel
from torch import Tensor, nn

from evcoref.files import replacing


class Checkpoints:
    """The last training state, and the best weights so far. Neither holds frozen weights.

    They are kept under a fingerprint of the parameters and data, so no other run resumes from them.
    """

    def __init__(self, root: Path, inputs: Iterable[BaseModel]) -> None:
        fingerprint = hashlib.sha256()
        for item in inputs:
            fingerprint.update(item.model_dump_json().encode())
        self._root, self._folder = root, root / fingerprint.hexdigest()[:16]

    def save_last(self, accelerator: Accelerator) -> None:
        """The model, the optimizer and all else that is registered with `accelerator`."""
        with (
            accelerator.register_save_state_pre_hook(_leave_out_frozen),
            replacing(self._path("last", accelerator)) as folder,
        ):
            accelerator.save_state(str(folder), safe_serialization=False)  # Keeps tied weights.

    def load_last(self, accelerator: Accelerator) -> bool:
        """Returns whether there was a state to load."""
        folder = self._path("last", accelerator)
        if folder.exists():
            accelerator.load_state(str(folder), strict=False)
        return folder.exists()

    def save_best(self, model: nn.Module, accelerator: Accelerator) -> None:
        with replacing(self._path("best", accelerator)) as file:
            torch.save(_without_frozen(model.state_dict(), model), file)

    def load_best(self, model: nn.Module, accelerator: Accelerator) -> None:
        file = self._path("best", accelerator)
        if file.exists():
            weights = torch.load(file, map_location="cpu", weights_only=True)
            model.load_state_dict(weights, strict=False)

    def clear(self) -> None:
        shutil.rmtree(self._root, ignore_errors=True)

    def _path(self, name: str, accelerator: Accelerator) -> Path:
        # With another number of processes, the steps have other batches.
        return self._folder / f"{name}-{accelerator.num_processes}"


def _leave_out_frozen(models: list[nn.Module], weights: list[dict[str, Tensor]], _: str) -> None:
    """Accelerate's hook before it saves `weights`."""
    weights[:] = map(_without_frozen, weights, models)


def _without_frozen(weights: dict[str, Tensor], model: nn.Module) -> dict[str, Tensor]:
    parameters = model.named_parameters(remove_duplicate=False)
    frozen = {name for name, parameter in parameters if not parameter.requires_grad}
    return {name: tensor for name, tensor in weights.items() if name not in frozen}
