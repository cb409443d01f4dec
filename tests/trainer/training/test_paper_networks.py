from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

from engine.voxels.volume import GRID, INSIDE, LARGE_GRID
from tests.trainer.tiny_runs import CPU, PAPER
from trainer.data.photography import photograph, render_views
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise
from trainer.training.paper.combinations import Combinations, CombinationSampler
from trainer.training.paper.discriminator import MultiViewDiscriminator
from trainer.training.paper.learner import PaperLearner, out_of_room_loss
from trainer.training.run_state import RunState
from trainer.training.settings import PaperSettings


def interaction(discriminator, first, second):
    """How far the effect of changing one part of the images depends on changing another."""
    images = torch.randn(1, 4, 18, 32, 11, dtype=torch.double).repeat(4, 1, 1, 1, 1)
    images[1::2][first] *= -3
    images[2:][second] *= -3
    neither, one, other, both = discriminator.double().eval()(images)
    return float((both - one - other + neither).abs().max())


@torch.no_grad()
@pytest.mark.parametrize(
    ("variant", "scores", "encoders", "joins_views", "joins_kinds"),
    [
        ("joint", 1, [1, 10], True, True),
        ("single_view", 4, [1, 10], False, True),
        ("one_encoder", 1, [11], True, True),
        ("separate", 2, [1, 10], True, False),
    ],
)
def test_the_variants_of_table_2(variant, scores, encoders, joins_views, joins_kinds):
    discriminator = MultiViewDiscriminator(9, PaperSettings(variant=variant, discriminator_width=4))
    assert discriminator(torch.zeros(3, 4, 18, 32, 11)).shape == (3, scores)
    assert [e[0].in_channels for judge in discriminator.judges for e in judge.encoders] == encoders
    assert (interaction(discriminator, np.s_[:, 0], np.s_[:, 1]) > 1e-9) == joins_views
    assert (interaction(discriminator, np.s_[..., :1], np.s_[..., 1:]) > 1e-9) == joins_kinds


def test_an_encoder_gives_512_features_and_its_layers_are_spectrally_normed():
    encoder = MultiViewDiscriminator(9, PaperSettings()).judges[0].encoders[0]
    with torch.no_grad():
        encoder[2].parametrizations.weight.original.mul_(7)
    assert encoder(torch.zeros(1, 1, 18, 32)).shape == (1, 512)
    assert torch.linalg.matrix_norm(encoder[2].weight.flatten(1), 2).item() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("grid", [GRID, LARGE_GRID])
def test_true_volumes_in_the_middle_of_the_grid_render_to_their_recorded_views(grid):
    rng = np.random.default_rng(0)
    volumes = [voxelise(sample_room("bedroom", rng), stride=6.4 / grid[0], grid=grid) for _ in range(2)]
    channels = 1 + len(volumes[0].classes)
    batch = Combinations(photograph(volumes, 3, rng, grid), 3, grid, channels)
    labels = torch.zeros(2, *grid, dtype=torch.long)
    for row, volume in enumerate(volumes):
        nx, ny, nz = volume.frame.shape
        x, y = (grid[0] - nx) // 2, (grid[1] - ny) // 2
        labels[row, x : x + nx, y : y + ny, :nz] = torch.tensor(volume.labels)
    assert not labels[~batch.rooms].any()
    rendered = batch.rendered(functional.one_hot(labels, channels).float())
    wrong = (rendered - batch.recorded()).abs().amax(-1) > 1e-3
    assert wrong.float().mean() < 0.002  # a ray through a voxel's very edge may round the other way


def test_depth_across_the_large_grid_does_not_overflow():
    labels, plans = torch.zeros(1, *LARGE_GRID, dtype=torch.uint8), torch.ones(1, 64, 64, dtype=torch.uint8)
    views = render_views(labels, torch.tensor([[1.0, 1, 16, 45, 0, 60]]), plans, torch.tensor([32]))
    assert views.depths.min() > 0 and views.depths.max() / 512 > 85


@pytest.mark.parametrize("handed", [True, False])
def test_a_combination_is_of_several_rooms_with_all_its_cameras_inside_one(view_set, handed):
    sampler = CombinationSampler(replace(view_set, subject=replace(view_set.subject, handed=handed)), 4)
    views = sampler.draw(64, torch.Generator().manual_seed(0), slice(None), CPU.device).views
    x, y, z = views.cameras[:, :3].long().T
    assert (views.plans[torch.arange(256), x, y] & INSIDE).all() and (z < views.layers).all()
    assert (views.plans.view(64, 4, -1).diff(dim=1) == 0).all()
    assert np.mean([len(group.unique(dim=0)) for group in views.depths.view(64, 4, -1)]) > 3.8
    recorded = (views.depths[:, None] == view_set.training.depths).flatten(2).all(2).any(1).float().mean()
    assert recorded == 1 if handed else 0.3 < recorded < 0.7


def test_cameras_keep_their_places_where_a_size_is_common(view_set):
    many = view_set.training[torch.arange(8).repeat(128)]
    views = CombinationSampler(
        replace(view_set, subject=replace(view_set.subject, handed=True), training=many), 4
    )
    cameras = views.draw(16, torch.Generator().manual_seed(0), slice(None), CPU.device).views.cameras
    assert (cameras[:, None] == many.cameras[:8]).all(2).any(1).all()


def test_the_out_of_room_loss_sees_only_what_is_outside():
    rooms = torch.tensor([True, False]).view(1, 2, 1, 1)
    half_full = torch.tensor([[0.01, 0.99], [0.5, 0.5]]).view(1, 2, 1, 1, 2)
    assert out_of_room_loss(half_full.log(), rooms) == pytest.approx(np.log(2) / 2)


@pytest.mark.parametrize(("loss", "steps"), [("log", 1), ("hinge", 2)])
def test_both_networks_learn(view_set, loss, steps):
    settings = replace(PAPER, loss=loss, discriminator_steps=steps, discriminator_rate=5e-3)
    learner, state = PaperLearner(view_set, settings, CPU), RunState(settings, "", 9, None)
    before = {name: weight.clone() for name, weight in learner.generator.named_parameters()}
    gaps = [learner.advance(state, torch.Generator().manual_seed(0))["score gap"] for _ in range(8)]
    assert gaps[-1] > gaps[0] + 0.02
    moved = {
        name for name, weight in learner.generator.named_parameters() if not torch.equal(weight, before[name])
    }
    assert moved >= {name for name in before if not name.endswith("bias")}
    assert learner.optimisers["discriminator"].state_dict()["0.0.step"] == 8 * steps
