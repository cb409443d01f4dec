"""Raw samples of a generator, in the rooms of given views."""

import torch
from torch import Tensor

from engine.networks.network import Network
from engine.projection import room_masks
from engine.voxels.volume import grid_holding
from trainer.data.photography import render_views
from trainer.data.view_set import Views

ROOMS_A_BATCH = 32


@torch.no_grad()
def sample_labels(generator: Network, rooms: Views, seed: int) -> Tensor:
    """One volume of labels [N, X, Y, Z] for each view's room. Every other room hides its openings."""
    device = generator.device
    random = torch.Generator().manual_seed(seed)
    latents = torch.randn(len(rooms), generator.latent_size, generator=random)
    rooms = rooms.without_openings(torch.arange(len(rooms)) % 2 == 0)
    height = grid_holding(rooms.plans.shape[1])[2]
    labels = torch.zeros(*rooms.plans.shape, height, dtype=torch.uint8)
    for rows in rooms.size_classes().argsort(stable=True).split(ROOMS_A_BATCH):
        batch = rooms[rows].cropped().to(device)
        logits = generator.room_logits(latents[rows].to(device), batch.plans, batch.layers.long())
        labels[rows, : logits.shape[3], : logits.shape[4]] = logits.max(0).indices.movedim(0, -1).byte().cpu()
    return labels * room_masks(rooms.plans, rooms.layers, height)


def sample_views(generator: Network, like: Views) -> Views:
    """Raw samples in the rooms of `like`, as its cameras see them."""
    return render_views(sample_labels(generator, like, seed=1), like.cameras, like.plans, like.layers)
