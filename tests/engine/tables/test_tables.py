"""Classes and room types are data, and wrong data is refused by name."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from engine.catalogue.builtin import builtin_library
from engine.errors import InputError
from engine.networks.model_file import load_model, save_model, shipped_model_path
from engine.tables.classes import Kind, furniture_classes, known_names
from engine.tables.reading import RESOURCES, build, read_table
from engine.tables.room_types import RoomType, room_types

GUEST_ROOM = """
title = "Guest room"
stride = 0.2
sides = [2.4, 6.4]
heights = [2.2, 3.2]
default_size = [4.6, 3.8]
classes = ["cabinet", "bed", "chair", "picture", "desk", "curtain", "television", "night_stand", "lamp"]
essential = ["bed", "desk"]
floor = "tiled_floor"
placement.without = ["wardrobe", "kitchen_base", "kitchen_wall", "kitchen_tall", "kitchen_corner", "filler"]
synthetic = { rules = "bedroom", sills = [0.8, 1.0] }
"""
COMMANDS = """
from app.cli import main as roomsmith
from trainer.cli import main as trainer
assert trainer("synth --type guest_room --rooms 4 --out views".split()) == 0
assert trainer("train views --steps 2 --out run --set batch=2".split()) == 0
assert roomsmith("generate --type guest_room --count 3 --format json,obj --out rooms".split()) == 0
"""


def test_a_new_room_type_needs_a_table_and_a_model_but_no_code(tmp_path):
    resources = tmp_path / "resources"
    shutil.copytree(RESOURCES, resources, ignore=shutil.ignore_patterns("*.safetensors"))
    (resources / "room_types" / "guest_room.toml").write_text(GUEST_ROOM)
    # Two steps of training furnish nothing, so the designs come from a bedroom's weights.
    bedroom = load_model(shipped_model_path("bedroom"))
    card = replace(bedroom.card, room_type="guest_room")
    save_model(resources / "models" / "guest_room.safetensors", card, bedroom.generator)
    paths = os.pathsep.join([str(RESOURCES.parent), os.environ["PYTHONPATH"]])
    subprocess.run(
        [sys.executable, "-c", COMMANDS], check=True, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}
    )

    assert load_model(tmp_path / "run" / "model.safetensors").card.room_type == "guest_room"
    for seed in range(3):
        scene = json.loads((tmp_path / "rooms" / f"guest_room-{seed}.json").read_text())
        names = {piece[key] for piece in scene["objects"] for key in ("label", "kind")}
        assert (scene["room"]["outline"][2], "desk" in names, "wardrobe" in names) == (
            [4.6, 3.8],
            True,
            False,
        )
    assert "tiled_floor" in Path(tmp_path / "rooms" / "guest_room-0.mtl").read_text()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"strid": 0.2}, "no key 'strid'"),
        ({"stride": "fine"}, "stride cannot be 'fine'"),
        ({"sides": [2.4]}, "sides cannot be"),
        ({"classes": ["bed", "piano"]}, "'piano' is no class"),
        ({"placement": {"without": ["stol"]}}, "placement without: 'stol' is no kind"),
        ({"placement": {"run": {"unit": "filler"}}}, "run needs the key 'corner'"),
        ({"aims": {"usual": {"wardrobes": 1}}}, "'wardrobes' is no class or kind"),
    ],
)
def test_a_wrong_room_type_is_refused_by_its_key(change, words):
    with pytest.raises(InputError, match=f"^bedroom.toml: .*{words}"):
        build(
            RoomType,
            read_table("room_types/bedroom") | {"name": "a"} | change,
            "bedroom.toml:",
            known_names(),
        )


@pytest.mark.parametrize("rule", [{"split": "always"}, {"turns": 5}, {"used": 1}, {"beside": "bed"}])
def test_a_wrong_rule_is_refused_by_its_key(rule):
    with pytest.raises(InputError, match=f"rule {next(iter(rule))}"):
        build(Kind, {"name": "a", "title": "A", "rule": rule}, "a.toml:", known_names())


def test_the_tables_and_the_code_name_the_same_things():
    classes = furniture_classes()
    for entry in builtin_library().entries:
        assert entry.kind in (entry.label, *classes[entry.label].kinds)
    for label, known in classes.items():
        assert {kind.kind for kind in known.library.values()} <= {label, *known.kinds}
    assert {room_type.floor for room_type in room_types().values()} <= read_table("styles")["finishes"].keys()
