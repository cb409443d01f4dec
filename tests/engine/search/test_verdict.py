from engine.room import Room
from engine.scene import Piece, Scene
from engine.search.verdict import stray_seats


def test_chairs_without_a_table_and_huddled_armchairs_are_strays():
    def piece(label, kind, x, y, side):
        return Piece(f"{kind}_{x}", label, "builtin/any", (x, y, 0), (side, side, 0.8), kind=kind)

    def strays(*pieces):
        return stray_seats(Scene(Room.rectangle("living_room", 6, 5), pieces))

    chair, armchair = piece("chair", "dining", 2, 2.7, 0.45), piece("chair", "armchair", 4, 4, 0.8)
    assert strays(chair, piece("table", "dining", 2, 2, 1.0), armchair) == 0
    assert strays(chair, armchair) == 1
    assert strays(armchair, piece("chair", "armchair", 4.85, 4, 0.8)) == 2
