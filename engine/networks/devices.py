"""Which device runs the networks, and how exactly."""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import torch

from engine.errors import InputError


def choose_device(name: str) -> torch.device:
    """`auto` is the GPU when there is one."""
    asked = name.strip().lower()
    if not re.fullmatch(r"auto|cpu|cuda(:[0-9]{1,3})?", asked):
        raise InputError(f"There is no device '{name}': choose auto, cpu, cuda or cuda:N.")
    gpus = torch.cuda.device_count() if asked != "cpu" and torch.cuda.is_available() else 0
    if asked.startswith("cuda") and int(asked.partition(":")[2] or 0) >= gpus:
        raise InputError(
            f"The device '{asked}' is not available here ({gpus} CUDA devices): choose auto or cpu."
        )
    return torch.device(asked if asked != "auto" else "cuda" if gpus else "cpu")


def working_device(name: str) -> torch.device:
    """`choose_device`, tried out, as torch also lists a card that it has no kernels for.

    `auto` then says so and gives the CPU, and a card that was asked for is an InputError.
    """
    device = choose_device(name)
    try:
        cells = torch.ones(1, 1, 1, 1, device=device)
        torch.conv2d(cells, cells).item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        trouble = f"torch {torch.__version__} cannot use the GPU ({cause})"
        if name.strip().lower() != "auto":
            raise InputError(f"{trouble}: choose cpu, or install a build of torch for this card.") from error
        logging.getLogger(__name__).warning("%s, so the work is done on the CPU.", trouble)
        return torch.device("cpu")
    return device


@contextmanager
def full_precision(device: torch.device | str) -> Iterator[None]:
    """Repeatable float32 arithmetic, forwards and backwards, whatever the calling program has set.

    By default cuDNN rounds a convolution's inputs to TF32's 10 bits, which is enough to change a room.
    """
    cudnn, mkldnn = torch.backends.cudnn, torch.backends.mkldnn
    operations = cudnn.conv, torch.backends.cuda.matmul, mkldnn.conv, mkldnn.matmul  # type: ignore[attr-defined]
    settings = [(operation, "fp32_precision", "ieee") for operation in operations]
    with ExitStack() as undo, torch.autocast(torch.device(device).type, enabled=False):
        for owner, name, value in (*settings, (cudnn, "deterministic", True), (cudnn, "benchmark", False)):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield


@cache
def quick_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is over ten times slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native else torch.float32
