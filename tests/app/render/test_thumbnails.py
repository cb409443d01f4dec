from dataclasses import replace

import numpy as np
from PIL import Image

from app.render.software_render import model_thumbnail, room_thumbnail
from engine.building.assembly import assemble
from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.room import Room
from engine.scene import Scene


def test_a_picture_shows_its_art_the_right_way_round():
    library = builtin_library()
    entry = library.other_size("builtin/picture-90")
    art = Image.new("RGB", (64, 64), "blue")
    art.paste("red", (0, 0, 32, 32))
    parts = [
        replace(part, material=replace(part.material, texture=art)) if "art" in part.material.name else part
        for part in library.parts(entry, entry.size, None)
    ]
    red, _, blue, _ = np.asarray(model_thumbnail(parts, (100, 74)), int).transpose(2, 0, 1)
    top_left, rest = np.argwhere(red - blue > 150), np.argwhere(blue - red > 150)
    assert len(rest) > 2 * len(top_left) > 400
    assert (top_left.mean(0) < rest.mean(0) - 10).all()


def test_the_side_of_a_chimney_breast_does_not_stand_before_the_room():
    outline = ((0, 0), (3.4, 0), (3.4, 3.9), (2.2, 3.9), (2.2, 3.5), (1.2, 3.5), (1.2, 3.9), (0, 3.9))
    room = Room("bedroom", outline, 2.5, ())
    nodes = assemble(Scene(room, (), clutter=0), Catalogue())
    side = next(n for n, wall in enumerate(room.walls) if wall.start[0] == wall.end[0] == 1.2)
    whole, without = (
        np.asarray(room_thumbnail(some, room, 150, (100, 74)))
        for some in (nodes, [node for node in nodes if node.wall != side])
    )
    assert whole.any() and np.array_equal(whole, without)
