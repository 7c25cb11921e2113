"""The choices of `--device`. The imports are late, for `evcoref --help` loads this module."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from evcoref.serving.repository import Gpu
    from evcoref.serving.rollout import Rollout
    from evcoref.serving.tls import Tls

Device = Literal["cpu", "cuda", "tensorrt"]
DEVICES = get_args(Device)


def gpu_for(device: Device) -> "Gpu | None":
    if device == "cpu":
        return None
    from evcoref.export.half import halve
    from evcoref.serving.repository import Gpu

    return Gpu(halve, tensorrt=device == "tensorrt")


def open_rollout(
    address: str, repository: Path, tls: "Tls | None", device: Device, instances: int | None
) -> "Rollout":
    from evcoref.serving.rollout import Rollout

    return Rollout(address, repository, tls=tls, gpu=gpu_for(device), instances=instances)
