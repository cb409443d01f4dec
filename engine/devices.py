"""Which device runs the networks."""

import re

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
