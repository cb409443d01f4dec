"""The processes of a run: one, or those that `torchrun` started. Only tensors pass between them."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed

from engine.errors import InputError
from engine.networks.devices import choose_device, working_device


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """The leader alone writes files and reports."""
        return self.rank == 0

    def share(self, batch: int) -> slice:
        """This process's rows of a batch.

        Every process draws the whole batch from the same random state, so that a checkpoint does not depend
        on how many there are.
        """
        if batch % self.size:
            raise InputError(f"{self.size} processes cannot share a batch of {batch}: make it a multiple.")
        return slice(self.rank * batch // self.size, (self.rank + 1) * batch // self.size)

    def mean(self, value: Tensor) -> Tensor:
        if self.size == 1:
            return value
        distributed.all_reduce(total := value.detach().clone())
        return total / self.size

    def greatest(self, *values: float) -> list[float]:
        """Each value's maximum over the processes, for decisions that all must take alike."""
        found = torch.tensor(values, dtype=torch.float64)
        if self.size > 1:
            distributed.all_reduce(found, distributed.ReduceOp.MAX)
        return found.tolist()

    def copy_from_leader(self, network: torch.nn.Module) -> None:
        """One seed may give slightly different weights on different machines."""
        for tensor in network.state_dict().values() if self.size > 1 else ():
            distributed.broadcast(sent := tensor.contiguous(), 0)
            tensor.copy_(sent)

    def agrees_on(self, text: str) -> bool:
        number = int.from_bytes(hashlib.sha256(text.encode()).digest()[:6])
        highest, lowest = self.greatest(number, -number)
        return highest == -lowest


@contextmanager
def joined_team(device_name: str) -> Iterator[Team]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "LOCAL_RANK" not in os.environ:
        yield Team(working_device(device_name))
        return
    device, backend = choose_device(device_name), "gloo"
    if device.type == "cuda":
        if device.index is not None:
            raise InputError("Under torchrun each process takes a GPU of its own: use --device cuda.")
        device = working_device(f"cuda:{os.environ['LOCAL_RANK']}")
        torch.cuda.set_device(device)
        if distributed.is_nccl_available():  # it is not on Windows
            backend = "cpu:gloo,cuda:nccl"
    distributed.init_process_group(backend)
    try:
        yield Team(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
