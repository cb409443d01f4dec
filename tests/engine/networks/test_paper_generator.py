from dataclasses import replace

import pytest
import torch

from engine.designer import Designer, Request
from engine.errors import InputError
from engine.networks.card import ModelCard
from engine.networks.model_file import load_model, save_model
from engine.networks.paper_generator import AdaIN, PaperArchitecture, PaperGenerator, centred
from engine.projection import room_masks
from engine.room import Room
from engine.voxels.volume import GRID, LARGE_GRID
from engine.wishes import Wish

SMALL = PaperArchitecture(8, 32)
CARD = ModelCard("study", ("desk", "chair"), 0.2, (2.0, 6.4), (2.2, 3.2), SMALL)


@pytest.fixture
def generator():
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        return PaperGenerator(2, SMALL, GRID)


def room(nx, ny, layers=13):
    return room_masks(
        centred(torch.ones(1, nx, ny, dtype=torch.uint8), GRID)[0], torch.tensor([layers]), GRID[2]
    )


def test_the_published_shapes():
    generator, shapes = PaperGenerator(9, PaperArchitecture(), GRID), []
    for style in generator.styles:
        style.register_forward_hook(lambda _, __, cells: shapes.append(tuple(cells.shape[1:])))
    with torch.no_grad():
        assert generator(torch.zeros(1, 128), room(20, 20)).shape == (1, 10, 32, 32, 16)
        code, volumes = generator.room_encoder(room(20, 20))
    assert shapes == [(512, 2, 2, 1), (256, 4, 4, 2), (128, 8, 8, 4), (64, 16, 16, 8), (32, 32, 32, 16)]
    assert [volume.shape[1:] for volume in volumes] == [(c // 4, *size) for c, *size in shapes[:4]]
    assert code.shape == (1, 128)


def test_adain_gives_each_sample_and_channel_its_style_s_mean_and_spread():
    layer, latents = AdaIN(3, 8), torch.randn(2, 8)
    styled = layer(torch.randn(2, 3, 4, 4, 2) * torch.rand(2, 3, 1, 1, 1).add(1) + 7, latents).flatten(2)
    scale, shift = layer.style(latents).chunk(2, 1)
    assert torch.allclose(styled.mean(2), shift, atol=1e-4)
    assert torch.allclose(styled.std(2, correction=0), (1 + scale).abs(), atol=1e-3)


@torch.no_grad()
def test_the_room_acts_through_its_code_and_through_its_volumes(generator):
    latents, encoder = torch.linspace(-2, 2, 8)[None], generator.room_encoder
    (code, volumes), (other_code, other_volumes) = encoder(room(12, 30)), encoder(room(30, 12))
    plain = generator(latents, room(12, 30))
    for mixed, differs in (
        ((code, volumes), False),
        ((other_code, volumes), True),
        ((code, other_volumes), True),
    ):
        with encoder.register_forward_hook(lambda *_, mixed=mixed: mixed):
            assert torch.equal(generator(latents, room(12, 30)), plain) != differs


def test_a_room_is_cut_from_the_middle_of_the_grid(generator, tmp_path):
    save_model(tmp_path / "model", CARD, generator)
    model, latents = load_model(tmp_path / "model"), torch.randn(1, 8, requires_grad=True)
    drawn = model.probabilities(latents, torch.ones(1, 20, 15, dtype=torch.uint8), 13)
    assert room(20, 15)[0, 6:26, 8:23, :13].all() and room(20, 15).sum() == 20 * 15 * 13
    whole = model.generator(latents, room(20, 15)).softmax(1).movedim(1, -1)
    assert torch.allclose(drawn, whole[:, 6:26, 8:23, :13], atol=1e-6)
    assert torch.autograd.grad(drawn[..., 1].sum(), latents)[0].abs().min() > 0


def test_one_that_learnt_kinds_designs_with_real_furniture(tmp_path):
    kinds, bedroom = ("bed", "wardrobe"), Room.rectangle("bedroom", 4, 3.2)
    truth = torch.zeros(1, *GRID, dtype=torch.long)  # the room is voxels 6 to 26 and 8 to 24
    truth[0, 10:18, 14:24, :3], truth[0, 23:26, 16:24, :10] = 1, 2
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        generator = PaperGenerator(len(kinds), architecture := PaperArchitecture(8, 64), GRID)
        optimiser = torch.optim.Adam(generator.parameters(), 0.03, (0.8, 0.9))
        for _ in range(70):
            logits = generator(torch.randn(1, 8), room(20, 16, 14))
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(logits, truth, torch.tensor([1.0, 3, 3])).backward()
            optimiser.step()
    card = replace(CARD, room_type="bedroom", classes=kinds, architecture=architecture)
    save_model(tmp_path / "model", card, generator)
    designer = Designer(models=[tmp_path / "model"])
    design = designer.design(Request(bedroom, wishes=(Wish("wardrobe"),), orientation=0))
    assert (design.volume.classes, design.faults) == (("cabinet", "bed"), ())
    assert {"bed", "cabinet"} == {piece.label for piece in design.scene.pieces}
    assert all(designer.catalogue.entry(piece.model) for piece in design.scene.pieces)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"architecture": PaperArchitecture(8, 2**20)}, "1 to 1024 channels"),
        ({"architecture": PaperArchitecture(8, 48)}, "multiple of 32"),
        ({"grid": (4096, 4096, 2048)}, "damaged"),
        ({"grid": LARGE_GRID, "classes": tuple(map(str, range(41)))}, "1 to 40 classes"),
        ({"heights": (3.0, float("nan"))}, "ceiling heights"),
    ],
)
def test_limits(generator, tmp_path, changes, cause):
    save_model(tmp_path / "model", replace(CARD, **changes), generator)
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "model")


def test_a_small_file_that_describes_a_large_network_allocates_no_more_than_it_holds(generator, tmp_path):
    save_model(tmp_path / "model", replace(CARD, architecture=PaperArchitecture(1024, 1024)), generator)
    sizes = []
    hook = torch.nn.modules.module.register_module_parameter_registration_hook
    with (
        hook(lambda _, __, weight: sizes.append(weight.numel())),
        pytest.raises(InputError, match="do not fit"),
    ):
        load_model(tmp_path / "model")
    assert sum(sizes) < (tmp_path / "model").stat().st_size
