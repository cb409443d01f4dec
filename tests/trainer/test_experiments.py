import json

import numpy as np
import pytest
import torch

from engine.designer import Designer, Request
from engine.networks.model_file import LayoutModel, load_model, read_card
from engine.room import Room
from engine.scene import Piece, Scene
from engine.scene_file import write_scene
from engine.voxels.volume import LARGE_GRID
from trainer.cli import main
from trainer.data.view_set import load_view_set
from trainer.experiments.comparison_table import COLUMNS, as_markdown
from trainer.experiments.view_configuration import ANGLES, VIEW_COUNTS, heat_map, panorama
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

SMALL = [f"--set={change}" for change in ("width=32", "batch=2", "latent_size=8", "discriminator_width=2")]


def trainer(*words):
    return main(list(map(str, words)))


def test_a_comparison_goes_on_where_it_was_and_keeps_its_budget_equal(view_folder, tmp_path, capsys):
    def compare(steps, rows, *more):
        words = "--steps", steps, "--rows", rows, "--rooms", 2, *SMALL, *more
        return trainer("compare", view_folder, "--out", tmp_path, *words)

    assert compare(2, "2_views") == 0
    finished = (tmp_path / "2_views-0" / "checkpoint.safetensors").stat().st_mtime_ns
    assert compare(2, "2-views, Single_View,compact,planned") == 0
    assert (tmp_path / "2_views-0" / "checkpoint.safetensors").stat().st_mtime_ns == finished
    numbers = json.loads((tmp_path / "comparison.json").read_text())
    assert {row: run["steps"] for row, (run,) in numbers.items()} == {
        "2_views": 2,
        "single_view": 2,
        "compact": 2,
        "planned": 2,
    }
    assert (tmp_path / "comparison.md").read_text() in capsys.readouterr().out
    cards = {
        row: read_card(tmp_path / f"{row}-0" / "model.safetensors").training["settings"] for row in numbers
    }
    assert (cards["2_views"]["views"], cards["single_view"]["variant"]) == (2, "single_view")
    assert "planner_share" in cards["planned"].keys() - cards["compact"].keys()

    for words, cause in [
        ((1, "2_views"), "more than this budget"),
        ((2, "2_views", "--set", "loss=hinge"), "has loss = log, not hinge"),
        ((2, "paper", "--set", "views=3"), "its own views"),
        ((2, "3_views"), "no row '3_views'"),
    ]:
        assert compare(*words) == 2
        assert cause in capsys.readouterr().err


def test_the_table_shows_the_range_over_seeds_and_who_diverged():
    runs = [dict.fromkeys(COLUMNS, 1.0) | {"acceptable": share} for share in (0.5, 0.7)]
    _, _, paper, separate = as_markdown({"paper": runs, "separate": [{}]}, ["separate"]).splitlines()
    assert [cell.strip() for cell in paper.split("|")[1:4]] == ["paper", "60% (50% to 70%)", "1.000"]
    assert separate.replace("|", "").strip() == "separate (diverged)"


def test_the_large_grid_from_views_to_a_design(tmp_path, capsys, monkeypatch):
    views, model = tmp_path / "views", tmp_path / "run" / "model.safetensors"
    assert trainer("synth", "--type", "bedroom", "--rooms", 4, "--grid", "64x64x32", "--out", views) == 0
    assert (load_view_set(views).grid, load_view_set(views).subject.stride) == (LARGE_GRID, 0.1)
    assert trainer("inspect", views, "--sheet", tmp_path / "sheet.png") == 0
    assert trainer("train", views, "--out", model.parent, "--steps", 1) == 2
    assert "Only the paper preset" in capsys.readouterr().err
    assert trainer("train", views, "--out", model.parent, "--steps", 1, "--preset", "paper", *SMALL) == 0
    assert load_model(model).card.grid == LARGE_GRID

    designer = Designer(device="cpu", models=[model])
    assert designer.raw(Room.rectangle("bedroom", 6, 4.2, 2.8), 0).volume.labels.shape == (60, 42, 28)

    # One step teaches nothing, so a true volume stands in for what a trained generator would draw.
    scenes = (sample_room("bedroom", np.random.default_rng(seed)) for seed in range(1, 20))
    scene = next(scene for scene in scenes if min(scene.room.polygon.bounds[2:]) > 3)
    truth = torch.tensor(
        voxelise(scene, classes=read_card(model).classes, stride=0.1, grid=LARGE_GRID).probabilities
    )
    monkeypatch.setattr(
        LayoutModel, "probabilities", lambda _, z, *__: truth + 0 * z[:, :1, None, None, None]
    )
    design = designer.design(Request(scene.room, orientation=0))
    wanted, found = (next(p for p in s.pieces if p.label == "bed") for s in (scene, design.scene))
    assert not design.faults
    assert np.linalg.norm(np.subtract(wanted.position, found.position)) < 0.2


def test_scene_files_import_into_the_large_grid_and_merge_only_with_their_like(tmp_path, view_folder, capsys):
    write_scene(tmp_path / "room.json", sample_room("bedroom", np.random.default_rng(0)))
    words = "import", "layouts", tmp_path / "room.json", "--type", "bedroom", "--views", 4
    assert trainer(*words, "--grid", 64, "--out", tmp_path / "fine") == 0
    assert trainer(*words, "--like", tmp_path / "fine", "--out", tmp_path / "like") == 0
    like = load_view_set(tmp_path / "like")
    assert (like.grid, like.subject.stride) == (LARGE_GRID, 0.1) and like.training.layers.min() > 16
    assert trainer(*words, "--grid", 64, "--stride", 0.2, "--out", tmp_path / "wide") == 0
    assert trainer("merge", view_folder, tmp_path / "wide", "--out", tmp_path / "both") == 2
    assert "a grid of 64 voxels a side, not 32" in capsys.readouterr().err


def room_with(*pieces):
    return voxelise(Scene(Room.rectangle("bedroom", 4.2, 4.2), pieces), classes=("cabinet", "picture"))


EAST = Piece("cabinet", "cabinet", "builtin/box", (4.0, 2.1, 0), (0.4, 1, 2))
NORTH = Piece("picture", "picture", "builtin/box", (2.1, 4.1, 1.2), (0.6, 0.2, 0.6))


def test_a_panorama_shows_each_piece_in_its_direction():
    cabinet, picture = (np.flatnonzero(strips).tolist() for strips in panorama(room_with(EAST, NORTH)).T)
    assert (cabinet, picture) == ([0, 1, 35], [8, 9, 10])


def test_too_few_views_miss_pairs_and_too_many_invent_them():
    def differences(*rooms):
        return heat_map(rooms, np.random.default_rng(0)).differences

    together = differences(room_with(EAST, NORTH), room_with(EAST, NORTH))
    assert together[0, 0] == 0.5 and together[-1, -1] < 1e-3
    apart = differences(room_with(EAST), room_with(NORTH))
    assert apart[0, 0] == 0 and apart[-1, -1] > 0.4


@pytest.mark.parametrize("from_files", [False, True])
def test_the_heat_map_command(from_files, tmp_path, capsys):
    for seed in range(3):
        write_scene(tmp_path / "rooms" / f"{seed}.json", sample_room("kitchen", np.random.default_rng(seed)))
    words = "heat-map", *[tmp_path / "rooms"] * from_files, "--rooms", 3, "--out", tmp_path / "map.png"
    assert trainer(*words, "--type", "Kitchen") == 0
    numbers = json.loads((tmp_path / "map.json").read_text())
    assert (numbers["rooms"], np.shape(numbers["differences"])) == (3, (len(ANGLES), len(VIEW_COUNTS)))
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    assert trainer(*words, "--type", "bedroom" if from_files else "garage") == 2


def test_the_heat_map_s_numbers_replace_no_scene(tmp_path):
    write_scene(tmp_path / "map.json", sample_room("kitchen", np.random.default_rng(0)))
    before = (tmp_path / "map.json").read_bytes()
    assert trainer("heat-map", "--rooms", 3, "--out", tmp_path / "map.png") == 2
    assert (tmp_path / "map.json").read_bytes() == before
