import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.projection import Camera, pixel_directions, project, render_labels, trace, view_volume
from engine.room import Room
from engine.voxels.gridding import floor_plan, frame_for
from engine.voxels.volume import Volume

PITCH = (0.2, 0.21, 0.19)
SIZE = (8, 5)
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")),
]


def random_case(seed, count=2, shape=(6, 5, 4)):
    """L-shaped rooms of different heights, with cameras that look anywhere."""
    random = torch.Generator().manual_seed(seed)
    plans = torch.ones(count, *shape[:2], dtype=torch.uint8)
    plans[:, 4:, 3:] = 0
    layers = torch.tensor([shape[2] - index % 2 for index in range(count)])
    low, high = torch.tensor([[0.05, 0.05, 0.05, -180, -80, 40], [0.75, 0.6, 0.5, 180, 80, 120]]).double()
    cameras = low + (high - low) * torch.rand(count, 6, generator=random, dtype=torch.double)
    logits = torch.randn(count, *shape, 3, generator=random, dtype=torch.double)
    logits[..., 0] += 2
    return cameras, plans, layers, logits


def plain_ray(origin, direction, plan, layers, probabilities):
    """Cut the ray at every grid plane, and walk the pieces one by one."""
    planes = [(np.arange(-1, 40) * PITCH[axis] - origin[axis]) / direction[axis] for axis in range(3)]
    cuts = sorted([0.0, *(cut for cut in np.concatenate(planes) if cut > 0)])
    depth, labels, reach = 0.0, np.zeros(probabilities.shape[-1]), 1.0
    for near, far in itertools.pairwise(cuts):
        x, y, z = np.floor((origin + direction * (near + far) / 2) / PITCH).astype(int)
        if not (0 <= x < plan.shape[0] and 0 <= y < plan.shape[1] and 0 <= z < layers and plan[x, y]):
            labels[0] = reach
            return depth + reach * near, labels
        depth += reach * (1 - probabilities[x, y, z, 0]) * near
        labels += reach * probabilities[x, y, z]
        reach *= probabilities[x, y, z, 0]
    raise AssertionError("the ray never left the room")


@pytest.mark.parametrize("device", DEVICES)
@given(seed=st.integers(0, 10_000))
def test_projection_equals_a_plain_loop_over_rays(device, seed):
    cameras, plans, layers, logits = random_case(seed)
    probabilities = logits.softmax(-1)
    rays = trace(cameras.to(device), plans.to(device), layers.to(device), PITCH, size=SIZE)
    depths, labels = (image.flatten(1, 2).cpu() for image in project(probabilities.to(device), rays))
    for view, directions in enumerate(pixel_directions(cameras, SIZE).numpy()):
        for pixel, direction in enumerate(directions):
            room = plans[view].numpy(), layers[view], probabilities[view].numpy()
            depth, shares = plain_ray(cameras[view, :3].numpy(), direction, *room)
            assert depths[view, pixel].item() == pytest.approx(depth, abs=1e-9)
            assert labels[view, pixel].numpy() == pytest.approx(shares, abs=1e-9)


def test_gradients_pass_gradcheck():
    cameras, plans, layers, logits = random_case(1, shape=(5, 4, 3))
    rays = trace(cameras, plans, layers, PITCH, size=(4, 3))
    assert torch.autograd.gradcheck(lambda x: project(x.softmax(-1), rays), logits.requires_grad_())


def test_a_solid_voxel_still_has_a_gradient():
    cameras, plans, layers, logits = random_case(2)
    solid = torch.nn.functional.one_hot(logits.argmax(-1), 3).double().requires_grad_()
    rays = trace(cameras, plans, layers, PITCH, size=(4, 3))
    assert torch.autograd.gradcheck(lambda volume: project(volume, rays), solid, fast_mode=True)


@given(seed=st.integers(0, 10_000))
def test_plain_labels_render_as_their_probabilities_do(seed):
    cameras, plans, layers, logits = random_case(seed)
    rays, labels = trace(cameras, plans, layers, PITCH, size=SIZE), logits.argmax(-1)
    depth, shares = project(torch.nn.functional.one_hot(labels, 3).double(), rays)
    plain_depth, plain_labels = render_labels(labels.byte(), rays)
    assert torch.allclose(depth, plain_depth)
    assert torch.equal(shares.argmax(-1), plain_labels.long())


def test_the_image_is_upright_and_depth_is_along_the_axis():
    room = Room("bedroom", ((10, 5), (14, 5), (14, 9), (10, 9)), 2.8)
    frame = frame_for(room, 0.2)
    labels = np.zeros(frame.shape, np.uint8)
    labels[:10, 15, :7] = 1  # low, on the left of someone who looks along +Y, 1.5 m away
    volume = Volume.of_labels(labels, ("bed",), frame, floor_plan(room, frame))
    depth, shares = view_volume(volume, Camera((12, 6.5, 1.4), yaw=90, fov=60))
    assert shares[9:, :16, 1].all()
    assert shares[..., 1].sum() == 9 * 16
    assert depth[9:, :16].numpy() == pytest.approx(1.5)
    assert depth[:9].numpy() == pytest.approx(2.5)


def test_a_camera_outside_the_room_sees_nothing():
    cameras, plans, layers, logits = random_case(3)
    cameras[:, 0] = torch.tensor([-50.0, 50.0])
    depth, shares = project(logits.softmax(-1), trace(cameras, plans, layers, PITCH))
    assert not depth.any()
    assert shares[..., 0].all()


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("device", DEVICES)
def test_autocast_changes_no_ray_and_no_image(device, dtype):
    cameras, plans, layers, logits = (part.to(device) for part in random_case(0))

    def results():
        rays = trace(cameras.float(), plans, layers, PITCH)
        return rays.voxels, rays.entries, rays.exits, *project(logits.float().softmax(-1), rays)

    with torch.autocast(device, dtype):
        rounded = results()
    assert all(torch.equal(a, b) for a, b in zip(rounded, results(), strict=True))


@pytest.mark.parametrize("focus", [(3, 1, 1), (0, 5, 2), (1, 2, 0), (1, 2, 9)])
def test_a_camera_looks_at_its_focus(focus):
    camera = Camera.looking_at((1, 2, 1.5), focus)
    ahead = pixel_directions(torch.tensor([[0, 0, 0, camera.yaw, camera.pitch, camera.fov]]), (1, 1))[0, 0]
    line = np.subtract(focus, camera.position)
    assert ahead.numpy() == pytest.approx(line / np.linalg.norm(line), abs=1e-6)


@pytest.mark.parametrize(("focus", "fov"), [((1, 1, 1), 60), ((2, 2, np.nan), 60), ((2, 2, 2), 180)])
def test_a_camera_that_can_see_nothing_is_refused(focus, fov):
    with pytest.raises(InputError, match="A camera"):
        Camera.looking_at((1, 1, 1), focus, fov)
