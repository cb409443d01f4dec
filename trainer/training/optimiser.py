"""Muon for hidden layers and Adam for the rest: in the same time it learns much more than Adam alone."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn, optim

from engine.networks.devices import quick_dtype

# Layers that read the room or write the volume have rows of very different scale, which Muon would even out.
ADAM_LAYERS = ("head", "columns", "room", "modulation", "sketch", "inventory", "kind_", "table")
LEAST_SIDE = 32


def as_matrix(tensor: Tensor) -> Tensor:
    """For a weight in channels-last memory this is a view, so that a step on it moves the weight."""
    return tensor.movedim(1, -1).flatten(1)


class Muon(torch.optim.Optimizer):
    """Steps along the orthogonalised momentum, scaled to be as long as Adam's.

    Torch's own always works in bfloat16, which takes most of a training step on a CPU that lacks it.
    """

    def __init__(self, matrices: list[Tensor], momentum: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "momentum": momentum})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
            mean = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
            is_tall = len(matrix) > matrix.shape[1]
            mean.lerp_(matrix.grad, 1 - group["momentum"])
            update = ((mean.T if is_tall else mean) / mean.norm().clamp_min(1e-7)).to(
                quick_dtype(mean.device)
            )
            for _ in range(4):  # Newton-Schulz, with the coefficients that Muon's authors give
                gram = update @ update.T
                update = torch.addmm(
                    update, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445
                )
            matrix.add_(update.T if is_tall else update, alpha=-group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


class Optimiser:
    def __init__(
        self, networks: Iterable[nn.Module], momentum: float, decay: float = 0.99, *, muon: bool = True
    ) -> None:
        """`momentum` and `decay` are Adam's two betas."""
        named = [pair for network in networks for pair in network.named_parameters()]
        self.parameters = [weight for _, weight in named]
        self._matrices = {
            weight: as_matrix(weight.detach())
            for name, weight in named
            if muon
            and weight.dim() > 1
            and min(as_matrix(weight).shape) >= LEAST_SIDE
            and not any(part in name for part in ADAM_LAYERS)
        }
        assert all(weight.data_ptr() == matrix.data_ptr() for weight, matrix in self._matrices.items())
        others = [weight for weight in self.parameters if weight not in self._matrices]
        self._parts: list[optim.Optimizer] = [optim.Adam(others, betas=(momentum, decay), fused=True)]
        if self._matrices:
            self._parts.append(Muon(list(self._matrices.values()), momentum))

    def step(self, rate: float) -> None:
        for weight, matrix in self._matrices.items():
            matrix.grad = None if weight.grad is None else as_matrix(weight.grad)
        for part in self._parts:
            part.param_groups[0]["lr"] = rate
            part.step()
        for weight in self.parameters:
            weight.grad = None

    def state_dict(self) -> dict[str, Tensor]:
        return {
            f"{number}.{index}.{name}": tensor
            for number, part in enumerate(self._parts)
            for index, state in part.state_dict()["state"].items()
            for name, tensor in state.items()
        }

    def load_state_dict(self, tensors: dict[str, Tensor]) -> None:
        saved: list[dict[str, Any]] = [part.state_dict() | {"state": {}} for part in self._parts]
        for key, tensor in tensors.items():
            number, index, name = key.split(".")
            weight = self._parts[int(number)].param_groups[0]["params"][int(index)]
            # Fused Adam walks its state in memory order, which must be the weight's.
            # It checks no sizes either, and would write past the end of a smaller tensor.
            like = torch.zeros(()) if name == "step" else weight
            value = torch.empty_like(like).copy_(tensor.view_as(like))
            saved[int(number)]["state"].setdefault(int(index), {})[name] = value
        for part, state in zip(self._parts, saved, strict=True):
            part.load_state_dict(state)
