"""The paper's test: can a small classifier tell generated views from real ones? 50% means that it cannot."""

import copy

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.network import Network
from trainer.data.view_set import DEPTH_STEPS, Views

TRAINING_VIEWS = 800  # of each kind
EPOCHS = 20
BATCH = 64


def as_images(views: Views, class_count: int) -> Tensor:
    """[N, 1 + C + 1, H, W]: one-hot labels, then depth."""
    labels = functional.one_hot(views.labels.long(), 1 + class_count).float()
    return torch.cat([labels, views.depths[..., None] / DEPTH_STEPS / 10 - 1], -1).permute(0, 3, 1, 2)


def classifier_accuracy(real: Views, generated: Views, class_count: int) -> float:
    """Trains on the first 800 views of each kind (or half, if there are few) and tests on the rest."""
    images = torch.stack([as_images(views, class_count) for views in (real, generated)], 1)
    truth = torch.tensor([1.0, 0.0]).expand(len(images), 2)
    split = min(TRAINING_VIEWS, len(images) // 2)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        layers: list[nn.Module] = []
        for channels_in, channels_out, stride in ((images.shape[2], 32, 1), (32, 48, 2), (48, 64, 2)):
            convolution = nn.Conv2d(channels_in, channels_out, 3, stride, 1)
            layers += [convolution, nn.BatchNorm2d(channels_out), nn.ReLU()]
        network = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, 1))
        optimiser = torch.optim.AdamW(network.parameters(), 2e-3)
        batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(split).split(BATCH // 2)]
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(batches))
        for rows in batches:
            scores = network(images[rows].flatten(0, 1)).flatten()
            optimiser.zero_grad()
            functional.binary_cross_entropy_with_logits(scores, truth[rows].flatten()).backward()
            optimiser.step()
            schedule.step()
    with torch.no_grad():
        guesses = network.eval()(images[split:].flatten(0, 1)).flatten() > 0
    return float((guesses == truth[split:].flatten()).float().mean())


@torch.no_grad()
def damaged(generator: Network) -> Network:
    """The control: the same generator with noise of half its weights' spread. It still draws furniture."""
    random, spoilt = torch.Generator().manual_seed(0), copy.deepcopy(generator)
    for weight in spoilt.parameters():
        weight.add_(0.5 * weight.std(correction=0) * torch.randn(weight.shape, generator=random).to(weight))
    return spoilt
