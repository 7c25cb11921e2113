"""The processes that train one model together, under `accelerate launch`."""

import os
import sys
from collections.abc import Sequence
from datetime import timedelta

import torch

# If DDP imported it later, its default arguments would keep the process group alive until exit.
import torch.distributed.nn
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs

from evcoref.errors import ConfigError
from evcoref.runtime.backend import usable_cores
from evcoref.scratch import temporary_folder
from evcoref.tether import tethered
from evcoref.training.torch_backend import best_device, has_bf16

_RENDEZVOUS_FILE = "EVCOREF_RENDEZVOUS_FILE"
_TIMEOUT = timedelta(days=1)  # The others wait while the first process scores dev.


def is_launched() -> bool:
    return "LOCAL_RANK" in os.environ


def launch(processes: int, program: Sequence[str]) -> None:
    """`accelerate launch PROGRAM` on this machine, with no port open to the network.

    PyTorch's TCP store listens on every interface, so the processes meet in files instead.
    """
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
    command = [sys.executable, "-m", "accelerate.commands.launch", *options.split(), *program]
    with temporary_folder() as folder:
        variables = {
            _RENDEZVOUS_FILE: str(folder / "rendezvous"),
            "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1",
            "GLOO_SOCKET_IFNAME": loopback,
            "NCCL_SOCKET_IFNAME": loopback,
        }
        # The launcher passes the tether's SIGTERM on to the processes that it has started.
        with tethered(command, [folder.parent], env=os.environ | variables) as launcher:
            if status := launcher.wait():
                sys.exit(status)


def join() -> Accelerator:
    """This process's `Accelerator`, connected to the other processes if there are any."""
    on_cpu = best_device().type == "cpu"
    if rendezvous := os.environ.get(_RENDEZVOUS_FILE):
        rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
        torch.distributed.init_process_group(
            "gloo" if on_cpu else "nccl",
            timeout=_TIMEOUT,
            world_size=size,
            rank=rank,
            store=torch.distributed.FileStore(rendezvous, size),
        )
    return Accelerator(
        cpu=on_cpu,  # Or Accelerate would choose MPS on a Mac.
        mixed_precision="bf16" if has_bf16() else "no",
        kwargs_handlers=[
            # A batch without mentions or pairs leaves those heads out.
            DistributedDataParallelKwargs(find_unused_parameters=True),
            InitProcessGroupKwargs(backend=None, timeout=_TIMEOUT),
        ],
    )


def leave(accelerator: Accelerator) -> None:
    """End every process but the first, so that what follows training is written once.

    The caller must first drop the model that `prepare` gave it. Whatever holds the process group
    last waits for Gloo's threads, which may need the GIL. `end_training` releases the GIL for that,
    but a prepared model's destructor does not, and would deadlock.
    """
    accelerator.wait_for_everyone()
    accelerator.free_memory()
    accelerator.end_training()
    if not accelerator.is_main_process:
        sys.exit()
