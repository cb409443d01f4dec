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
    latents = torch.randn(len(rooms), generator.architecture.latent_size, generator=random)
    rooms = rooms.without_openings(torch.arange(len(rooms)) % 2 == 0)
    height = grid_holding(rooms.plans.shape[1])[2]
    labels = torch.zeros(*rooms.plans.shape, height, dtype=torch.uint8)
    for rows in rooms.size_classes().argsort(stable=True).split(ROOMS_A_BATCH):
        batch = rooms[rows].cropped().to(device)
        logits = generator.room_logits(latents[rows].to(device), batch.plans, batch.layers.long())
        labels[rows, : logits.shape[3], : logits.shape[4]] = logits.max(0).indices.movedim(0, -1).byte().cpu()
    return labels * room_masks(rooms.plans, rooms.layers, height)


def views_of(labels: Tensor, like: Views) -> Views:
    """Volumes of labels as the cameras of `like` see them."""
    parts = [slice(start, start + 256) for start in range(0, len(like), 256)]
    return Views.join(
        [
            render_views(labels[rows], like.cameras[rows], like.plans[rows], like.layers[rows])
            for rows in parts
        ]
    )
