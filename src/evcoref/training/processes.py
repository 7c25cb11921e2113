"""The processes that train one model together, under `accelerate launch`."""

import os
import sys
import tempfile
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from threading import Thread

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs

from evcoref.errors import ConfigError
from evcoref.runtime.backend import usable_cores
from evcoref.training.torch_backend import has_bf16

_MEETING = "EVCOREF_MEETING_FILE"
_PATIENCE = timedelta(days=1)  # The others wait while the first process scores dev.


def is_launched() -> bool:
    return "LOCAL_RANK" in os.environ


def launch(processes: int, program: Sequence[str]) -> None:
    """`accelerate launch PROGRAM` on this machine, with no port open to the network.

    PyTorch's TCP store listens on every interface, so the processes meet in files instead.
    """
    from accelerate.commands.launch import launch_command, launch_command_parser
    from accelerate.utils import patch_environment

    if 0 < (gpus := torch.cuda.device_count()) < processes:
        raise ConfigError(f"{processes} processes need a GPU each. Set `processes` to {gpus}.")
    # Only --multi_gpu starts several processes without MPI, on a CPU too.
    options = (
        f"--multi_gpu --num_processes {processes} --num_machines 1 --main_process_port 0 "
        f"--num_cpu_threads_per_process {max(usable_cores() // processes, 1)} "
        "--rdzv_backend c10d --rdzv_conf store_type=file "
        "--mixed_precision no --dynamo_backend no --quiet"
    )
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    with tempfile.TemporaryDirectory() as folder:
        variables = {
            _MEETING: str(Path(folder) / "meeting"),
            "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1",
            "GLOO_SOCKET_IFNAME": loopback,
            "NCCL_SOCKET_IFNAME": loopback,
        }
        with patch_environment(**variables):
            launch_command(launch_command_parser().parse_args([*options.split(), *program]))


def join() -> Accelerator:
    """This process's place among the others, if there are any."""
    on_cpu = not torch.cuda.is_available()
    if meeting := os.environ.get(_MEETING):
        Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
        rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
        torch.distributed.init_process_group(
            "gloo" if on_cpu else "nccl",
            timeout=_PATIENCE,
            world_size=size,
            rank=rank,
            store=torch.distributed.FileStore(meeting, size),
        )
    return Accelerator(
        cpu=on_cpu and is_launched(),
        mixed_precision="bf16" if has_bf16() else "no",
        kwargs_handlers=[
            # A batch without mentions or pairs leaves those heads out.
            DistributedDataParallelKwargs(find_unused_parameters=True),
            InitProcessGroupKwargs(backend=None, timeout=_PATIENCE),
        ],
    )


def leave(accelerator: Accelerator) -> None:
    """End every process but the first, so that what follows training is written once."""
    accelerator.wait_for_everyone()
    accelerator.end_training()
    if not accelerator.is_main_process:
        sys.exit()


def _end_with(launcher: int) -> None:
    """The processes have sessions of their own, and would train on beside the next run."""
    while os.getppid() == launcher:
        time.sleep(1)
    os._exit(1)
