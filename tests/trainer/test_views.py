from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch
from torch.nn import functional

from engine.errors import InputError
from engine.tables.room_types import room_types
from engine.voxels.volume import GRID
from trainer.data.batches import Batch, Sampler
from trainer.data.photography import photograph
from trainer.data.view_set import FILE_NAME, load_view_set, save_view_set
from trainer.synth.rooms import sample_room
from trainer.synth.views import synthesise
from trainer.synth.voxelise import voxelise
from trainer.training.compact.losses import draw

CHANNELS = 1 + len(room_types()["bedroom"].classes)


def test_a_view_set_holds_no_volume_and_no_identity(view_folder):
    shapes = {k: tuple(v.shape[1:]) for k, v in safetensors.torch.load_file(view_folder / FILE_NAME).items()}
    columns = {"depths": (18, 32), "labels": (18, 32), "cameras": (6,), "plans": (32, 32), "layers": ()}
    assert shapes == {f"{split}.{k}": v for split in ("training", "held_out") for k, v in columns.items()}


def test_views_of_one_room_are_not_neighbours(view_set):
    plans = view_set.training.plans
    assert (plans[1:] == plans[:-1]).flatten(1).all(1).sum() < 6


def test_a_seed_gives_the_same_views_and_they_survive_saving(view_set, view_folder):
    assert load_view_set(view_folder).fingerprint() == view_set.fingerprint()
    first, again, other = (synthesise("kitchen", 4, 1, seed).fingerprint() for seed in (0, 0, 1))
    assert first == again != other


def test_a_damaged_view_set_is_named(view_set, tmp_path):
    training = replace(view_set.training, labels=view_set.training.labels + 50)
    save_view_set(tmp_path, replace(view_set, training=training))
    with pytest.raises(InputError, match=f"labels beyond its {len(view_set.subject.classes)} classes"):
        load_view_set(tmp_path)


@pytest.mark.parametrize("flip", [False, True])
def test_a_perfect_generator_leaves_the_same_evidence_as_the_real_room(flip):
    rng = np.random.default_rng(3)
    volumes = [voxelise(sample_room("bedroom", rng)) for _ in range(8)]
    views = photograph(volumes, 1, rng).mirrored(torch.full((8,), flip))
    labels = torch.zeros(8, *GRID, dtype=torch.long)
    for row, volume in enumerate(volumes):
        nx, ny, nz = volume.frame.shape
        labels[row, :nx, :ny, :nz] = torch.tensor(volume.labels).flip([0] * flip)
    batch = Batch(views, CHANNELS)
    drawn = batch.evidence_of(
        *draw(10.0 * functional.one_hot(labels, CHANNELS).permute(4, 3, 0, 1, 2), 5)[:2]
    )
    assert batch.evidence[1:].sum() > 500
    # Stored depth is rounded, so a ray that only clips a voxel's corner may be put one voxel off.
    assert (drawn - batch.evidence)[1:].abs().sum() < 0.01 * batch.evidence[1:].sum()
    assert (drawn - batch.evidence)[0].abs().sum() < 0.001 * batch.evidence[0].sum()


def test_thickened_evidence_adds_only_unseen_voxels_and_mostly_the_right_ones():
    rng = np.random.default_rng(4)
    volumes = [voxelise(sample_room("bedroom", rng)) for _ in range(8)]
    batch = Batch(photograph(volumes, 1, rng), CHANNELS)
    added = batch.thick_evidence - batch.evidence
    assert not (added * batch.evidence.amax(0)).any()
    right = [volumes[b].labels[x, y, z] == c for c, z, b, x, y in added.nonzero().tolist()]
    assert len(right) > 500
    assert np.mean(right) > 2 / 3


def test_batches_hold_rooms_of_one_size(view_set):
    sampler, random = Sampler(view_set, torch.device("cpu")), torch.Generator().manual_seed(0)
    batches = [sampler.draw(6, random).views for _ in range(20)]
    assert all((torch.tensor(views.plans.shape[1:]) - views.extents()).max() < 4 for views in batches)
    assert len({views.plans.shape for views in batches}) > 3
