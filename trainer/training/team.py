"""The processes of a run: one, or those that `torchrun` started. Only tensors pass between them."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import torch
import torch.distributed.nn  # see `joined_team`
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from engine.errors import InputError
from engine.networks.devices import choose_device, working_device


@dataclass(frozen=True)
class Team:
    """This process's place among `size` that train one model."""

    device: torch.device
    rank: int = 0
    size: int = 1
    _wrappers: dict[nn.Module, nn.Module] = field(default_factory=dict, init=False, compare=False)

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

    def synced(self, network: nn.Module) -> nn.Module:
        """`network`, with its next gradients averaged over the processes. All its weights must get one."""
        if self.size > 1 and network not in self._wrappers:
            # Its own copying of weights would come in mid-step, and spoil any graph already built on them.
            self._wrappers[network] = DistributedDataParallel(
                network, init_sync=False, forward_sync_buffers=False
            )
        return self._wrappers.get(network, network)

    def release_networks(self) -> None:
        """Free what `synced` made, which holds the networks and the process group."""
        self._wrappers.clear()

    def mean(self, value: Tensor) -> Tensor:
        if self.size == 1:
            return value
        distributed.all_reduce(total := value.detach().clone())
        return total / self.size

    def average_gradients(self, weights: Sequence[Tensor]) -> None:
        """In place of `synced`, for a network that runs many times in a step."""
        for weight in weights:
            weight.grad = torch.zeros_like(weight) if weight.grad is None else weight.grad
        if self.size > 1:
            gradients = [weight.grad for weight in weights if weight.grad is not None]
            means = self.mean(torch.cat([gradient.flatten() for gradient in gradients]))
            for gradient, mean in zip(gradients, means.split([g.numel() for g in gradients]), strict=True):
                gradient.copy_(mean.view_as(gradient))  # in place: the optimisers need the weight's layout

    def greatest(self, *values: float) -> list[float]:
        """Each value's maximum over the processes, for decisions that all must take alike."""
        found = torch.tensor(values, dtype=torch.float64)
        if self.size > 1:
            distributed.all_reduce(found, distributed.ReduceOp.MAX)
        return found.tolist()

    def copy_from_leader(self, network: nn.Module) -> None:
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
    """This process's team, whose threads have all ended once the block has.

    Gloo's threads end only when the last reference to their group goes. One that frees a tensor while Python
    shuts down aborts the process. The wrappers of `synced` hold such references, as would the default
    arguments in `torch.distributed.nn` if it were first imported, by an optimiser, after the group is made.
    """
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
    team = Team(device, distributed.get_rank(), distributed.get_world_size())
    try:
        yield team
    finally:
        team.release_networks()
        distributed.destroy_process_group()
