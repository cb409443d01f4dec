import json
from dataclasses import replace
from pathlib import Path

import pytest

from engine.catalogue.builtin import builtin_library
from engine.editing.own_furniture import OwnPiece, all_brought_in, brought_in, read_own_piece, write_own_piece
from engine.errors import InputError
from engine.room import Room
from engine.rules.supports import support_of
from engine.scene import Piece, Scene

STORED = Path(__file__).parents[2] / "fixtures" / "0.3.0" / "furniture.json"
BED = OwnPiece("Zoë's bed", "bed", "double", (1.6, 2.0, 0.95), "builtin/bed-channelled-155x210x115")
ENTRIES = {entry.id: entry for entry in builtin_library().entries}
ROOM = Room.rectangle("bedroom", 4, 5, 2.5)


def test_a_stored_piece_opens_and_is_written_the_same(tmp_path):
    write_own_piece(tmp_path / "bed.json", BED)
    assert read_own_piece(STORED) == read_own_piece(tmp_path / "bed.json") == BED


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2, "size": "large"}, "version 2"),
        ({"format": "roomsmith-scene"}, "format"),
        ({"size": [160, 200, 95]}, "at most 10 m"),
        ({"size": [1, 0, 1]}, "above zero"),
        ({"size": [1, 2]}, "size"),
        ({"name": " "}, "name"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(tmp_path, change, cause):
    (path := tmp_path / "bad.json").write_text(json.dumps(json.loads(STORED.read_bytes()) | change))
    with pytest.raises(InputError, match=rf"bad\.json: .*{cause}"):
        read_own_piece(path)


def test_a_piece_comes_in_at_its_size_under_its_name_even_if_its_model_is_gone():
    there = Piece("bed_1", "bed", "", (1, 1, 0), (0.9, 2, 0.5))
    own = replace(BED, name="Bed 1", model="lost/bed")
    other, bed = brought_in(Scene(ROOM, (there,)), own, ENTRIES).pieces
    assert other == replace(there, name="bed_2")
    assert (bed.name, bed.size, bed.owned, ENTRIES[bed.model].kind) == ("Bed 1", BED.size, True, "double")


def test_a_piece_that_is_too_tall_is_refused_by_name():
    with pytest.raises(InputError, match="Zoë's bed is taller"):
        brought_in(Scene(ROOM, ()), replace(BED, size=(1.6, 2, 2.6)), ENTRIES)


def test_a_television_and_lamps_come_in_on_the_pieces_that_are_meant_for_them():
    lamp, stand = (0.25, 0.25, 0.45), (0.45, 0.4, 0.5)
    chosen = [
        OwnPiece("TV", "television", None, (1.2, 0.45, 0.7)),
        *(OwnPiece(f"Lamp {number}", "lamp", "table", lamp) for number in (1, 2, 3)),
        OwnPiece("Lack", "table", "coffee", (1.3, 0.8, 0.45)),
        OwnPiece("Desk", "desk", None, (1.4, 0.6, 0.74)),
        OwnPiece("Bench", "cabinet", "tv_stand", (1.3, 0.4, 0.4)),
        *(OwnPiece(f"Stand {number}", "night_stand", None, stand) for number in (1, 2)),
    ]
    pieces = all_brought_in(Scene(ROOM, ()), chosen, ENTRIES).pieces
    assert {p.name: support_of(p, pieces).name for p in pieces if not p.on_floor} == {
        "TV": "Bench",
        "Lamp 1": "Stand 1",
        "Lamp 2": "Stand 2",
        "Lamp 3": "Desk",
    }


@pytest.mark.parametrize(
    ("name", "taken", "free"),
    [("Billy", [], "Billy"), ("Billy", ["billy"], "Billy 2"), ("Chair 2", ["chair_2", "Chair 3"], "Chair 4")],
)
def test_another_piece_of_one_name_gets_the_next_number(name, taken, free):
    assert replace(BED, name=name).numbered(taken).name == free
