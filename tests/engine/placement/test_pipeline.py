from engine.pipeline import furnish_volume
from engine.room import Room
from engine.scene import Recipe, Scene
from engine.wishes import Wish

ROOM = Room.rectangle("bedroom", 4.4, 3.8)
BLOCKS = (
    ("bed", 7, 15, 0, 10, 0, 3),
    ("night_stand", 15, 17, 0, 2, 0, 3),
    ("cabinet", 0, 3, 10, 19, 0, 11),
    ("chair", 18, 20, 14, 16, 0, 4),  # at no desk
)


def test_a_piece_that_spoils_a_room_is_left_out_unless_the_room_is_raw_or_it_was_wished_for(paint, catalogue):
    def finished(*wishes, raw=False):
        start = Scene(ROOM, (), recipe=Recipe("m", (0.0,), 0, wishes=wishes))
        design = furnish_volume(start, paint(ROOM, *BLOCKS), catalogue, raw=raw)
        dropped = [design.retrieval.instances[index].label for index in design.furnishing.dropped]
        return len(design.scene.pieces), dropped

    assert finished() == (3, ["chair"])
    assert finished(raw=True) == finished(Wish("chair")) == (4, [])
