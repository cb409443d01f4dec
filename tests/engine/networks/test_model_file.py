import json
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.networks.card import NETWORKS, ModelCard
from engine.networks.generator import Architecture, Generator
from engine.networks.model_file import FORMAT, VERSION, load_model, save_model, shipped_model_path
from engine.networks.tensor_file import read_header
from engine.tables.room_types import room_types
from engine.voxels.volume import DOOR, INSIDE

CARD = ModelCard(
    "büro", ("desk", "chair"), 0.2, (2.0, 6.4), (2.2, 3.2), Architecture(8, 16, (16, 8, 8)), {"steps": 3}
)
PLANNED = Path(__file__).parents[2] / "fixtures" / "0.3.0" / "model.safetensors"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("model") / "my modèle.safetensors"
    save_model(path, CARD, Generator(2, CARD.architecture))
    return path


def rewritten(source, target, **changes):
    with safetensors.safe_open(source, "pt") as file:
        header = json.loads(file.metadata()["roomsmith"]) | changes
    safetensors.torch.save_file(
        safetensors.torch.load_file(source), target, {"roomsmith": json.dumps(header)}
    )
    return target


def test_the_card_survives(saved):
    card = load_model(saved).card
    assert (card, card.training) == (CARD, {"steps": 3})


@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_is_saved_by_name_and_depends_on_the_inputs_that_it_names(name, tmp_path):
    torch.manual_seed(0)
    architecture = NETWORKS[name]()
    generator = architecture.build(2, CARD.grid).requires_grad_(False)
    for weight in generator.parameters():  # some start at zero
        weight += 0.01 * torch.randn_like(weight)
    save_model(tmp_path / "model", replace(CARD, architecture=architecture), generator)
    header, model = read_header(tmp_path / "model", FORMAT, VERSION), load_model(tmp_path / "model")
    assert (header["network"], model.card.architecture) == (name, architecture)

    def drawn(latent=0.0, corner=INSIDE, layers=13, sketch=()):
        plans = torch.ones(1, 12, 12, dtype=torch.uint8)
        plans[0, :4, :4] = corner
        return model.probabilities(torch.full((1, model.latent_size), latent), plans, layers, [sketch])[
            0, 4:, 4:, :12
        ]

    changed = {"latent": drawn(latent=1.0), "outline": drawn(corner=0), "height": drawn(layers=12)}
    changed["openings"] = drawn(corner=INSIDE | DOOR)
    changed["pieces"] = drawn(sketch=[(0, (5, 5, 0, 8, 8, 4))])
    assert header["inputs"] == [key for key, volume in changed.items() if not torch.equal(volume, drawn())]


@given(nx=st.integers(3, 32), ny=st.integers(3, 32), layers=st.integers(1, 16))
def test_a_room_is_drawn_the_same_however_far_it_is_padded(saved, nx, ny, layers):
    model, latents = load_model(saved), torch.linspace(-2, 2, 8)[None]
    padded = torch.zeros(1, 32, 32, dtype=torch.uint8)
    padded[0, :nx, :ny] = 1
    padded[0, 0, 0] = 0
    tight = model.probabilities(latents, padded[:, :nx, :ny], layers)
    assert tight.shape == (1, nx, ny, layers, 3)
    assert torch.allclose(tight, model.probabilities(latents, padded, layers)[:, :nx, :ny], atol=1e-5)
    assert torch.allclose(tight.sum(-1), torch.tensor(1.0))
    assert tight[0, 0, 0, :, 0].eq(1).all()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": VERSION + 1}, "newer Roomsmith"),
        ({"format": "roomsmith-checkpoint"}, "not a model file"),
        ({"architecture": {"latent_size": 8, "style_size": 10**9, "widths": [8, 8, 8]}}, "1024 channels"),
        ({"classes": ["desk"]}, "do not fit the network"),
        ({"classes": []}, "1 to 254 classes"),
        ({"sides": [2, 50]}, "do not fit its grid"),
        ({"stride": "wide"}, "damaged"),
        ({"inputs": ["latent", "sketch"]}, "inputs are not those of the compact network"),
    ],
)
def test_a_wrong_description_is_named(saved, tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        load_model(rewritten(saved, tmp_path / "bad.safetensors", **changes))


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("facts.rank", -1, "ranks are no order"),
        ("facts.rank", float("nan"), "ranks are no order"),
        ("facts.channel", 0, "channel that its generator lacks"),
        ("facts.channel", 4, "channel that its generator lacks"),
        ("facts.channel", 2, "not planned"),
        ("facts.longest", 0, "not planned"),
        ("facts.longest", 17, "1 to 16 voxels"),
        ("facts.usual", 0, "1 to 16 voxels"),
        ("facts.usual", 1e9, "1 to 16 voxels"),
        ("kind_stamps", 1e30, "not numbers"),
    ],
)
def test_a_damaged_planner_is_refused(tmp_path, name, value, cause):
    with safetensors.safe_open(PLANNED, "pt") as file:
        tensors, header = safetensors.torch.load_file(PLANNED), file.metadata()
    tensors[f"planner.{name}"] = tensors[f"planner.{name}"].float()
    tensors[f"planner.{name}"][1] = value
    safetensors.torch.save_file(tensors, tmp_path / "model", header)
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "model")


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        *((name, size, "damaged") for name in ("planner_width", "unplanned") for size in (0, 10**9)),
        ("planner_width", 200, "do not fit"),
        ("unplanned", 7, "do not fit"),
        ("unplanned", 200, "at most 8 kinds"),
    ],
)
def test_a_planner_of_absurd_size_is_refused(tmp_path, name, size, cause):
    sizes = read_header(PLANNED, FORMAT, VERSION)["architecture"] | {name: size}
    with pytest.raises(InputError, match=cause):
        load_model(rewritten(PLANNED, tmp_path / "model", architecture=sizes))


def test_other_files_are_refused_unread(saved, tmp_path):
    torch.save({"weights": torch.ones(3)}, tmp_path / "pickle.pt")
    (tmp_path / "cut").write_bytes(saved.read_bytes()[:-100])
    for name in ("pickle.pt", "cut"):
        with pytest.raises(InputError, match="not a Roomsmith model"):
            load_model(tmp_path / name)
    with pytest.raises(InputError, match="no model file"):
        load_model(tmp_path / "missing")


@pytest.mark.parametrize("name", room_types())
def test_shipped_models_match_their_room_types(name):
    path, row = shipped_model_path(name), room_types()[name]
    card = load_model(path).card
    assert (card.room_type, card.stride, card.sides) == (name, row.stride, row.sides)
    assert (card.architecture.network, card.classes) == ("planned", row.kinds)
    assert card.training["source"] == "synthetic"
    assert path.stat().st_size < 10e6


def test_a_generator_that_never_saw_openings_ignores_them(saved):
    plans = torch.ones(2, 12, 12, dtype=torch.uint8)
    plans[1, :4, :4], plans[1, -1] = 3, 5
    plain, with_openings = load_model(saved).probabilities(torch.ones(2, 8), plans, 13)
    assert torch.allclose(plain, with_openings, atol=1e-6)
