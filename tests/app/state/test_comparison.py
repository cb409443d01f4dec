from dataclasses import replace

from app.state.comparison import differences, free_floor
from engine.room import Room
from engine.scene import Piece, Scene

ROOM = Room.rectangle("bedroom", 4, 3)
BED = Piece("bed_1", "bed", "", (1, 1.5, 0), (2, 3, 0.6), kind="double")
LAMP = Piece("lamp_1", "lamp", "", (3, 1.5, 2.2), (0.5, 0.5, 0.3))


def test_free_floor_is_what_nothing_stands_on():
    assert (
        free_floor(Scene(ROOM, (BED, LAMP)), False) == "6.0 m² of free floor (50%)\nWidest clear space 2.00 m"
    )
    assert free_floor(Scene(ROOM, ()), True) == "129 ft² of free floor (100%)\nWidest clear space 9' 10\""
    assert free_floor(Scene(ROOM, (replace(BED, size=(9, 9, 1)),)), False).startswith("0.0 m²")


def test_differences_name_extra_pieces_and_main_ones_that_moved():
    chair = Piece("Gran's chair", "chair", "", (0.4, 0.4, 0), (0.5, 0.5, 0.9))
    scenes = Scene(ROOM, (BED, LAMP)), Scene(ROOM, (replace(BED, position=(3, 1.5, 0)), chair))
    assert [differences(scene, scenes, False) for scene in scenes] == [
        "",
        "Extra: Gran's chair\nMoved from the first: Double bed 2.00 m",
    ]
