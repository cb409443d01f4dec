from dataclasses import replace

import numpy as np
from PIL import Image

from app.render.software_render import model_thumbnail
from engine.catalogue.builtin import builtin_library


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
