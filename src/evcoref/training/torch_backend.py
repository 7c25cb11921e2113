"""A bundle's graphs run by PyTorch, for scoring during training and for parity checks."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from evcoref.runtime.backend import Arrays, Backend


class TorchBackend(Backend):
    def __init__(self, graphs: Mapping[str, nn.Module]) -> None:
        self._graphs = graphs

    @torch.no_grad()
    def run(self, graph: str, arrays: Arrays) -> Arrays:
        module = self._graphs[graph]
        outputs = module(**tensors(arrays, module))._asdict()
        return {name: tensor.float().cpu().numpy() for name, tensor in outputs.items()}


def best_device() -> torch.device:
    """Where training and scoring run: on CUDA or the CPU. Apple's MPS is not used."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bf16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def tensors(arrays: Arrays, module: nn.Module) -> dict[str, Tensor]:
    """`arrays` on the device of `module`."""
    device = next(module.parameters()).device
    return {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}
