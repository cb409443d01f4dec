"""Abstract prints for pictures, painted in a style's palette: paper, then four inks from light to dark."""

from collections.abc import Callable
from functools import cache
from math import cos, pi, sin
from random import Random

from PIL import Image, ImageDraw

SIDE = 512  # painted at this size, then halved to smooth the edges
Palette = tuple[str, ...]


def _ridge(pen: ImageDraw.ImageDraw, colour: str, level: float, swing: float, phase: float) -> None:
    line = [
        (x, level + swing * (sin(x / 95 + phase) + 0.4 * sin(x / 43 + 2 * phase))) for x in range(0, 513, 8)
    ]
    pen.polygon([*line, (SIDE, SIDE), (0, SIDE)], colour)


def _hills(pen: ImageDraw.ImageDraw, palette: Palette) -> None:
    pen.ellipse((330, 60, 410, 175), palette[2])
    for index, ink in enumerate((1, 2, 3, 4)):
        _ridge(pen, palette[ink], 235 + index * 68, 30, index * 2.1)


def _shore(pen: ImageDraw.ImageDraw, palette: Palette) -> None:
    pen.ellipse((110, 110, 180, 255), palette[2])
    for index, ink in enumerate((4, 3, 0, 1)):
        _ridge(pen, palette[ink], (225, 275, 370, 395)[index], index * 7, index * 0.6)


def _arches(pen: ImageDraw.ImageDraw, palette: Palette) -> None:
    for index, ink in enumerate((3, 0, 2, 0, 1)):
        r = 200 - index * 34
        pen.ellipse((256 - r, 300 - r * 0.75, 256 + r, 300 + r * 0.75), palette[ink])
        pen.rectangle((256 - r, 300, 256 + r, 470), palette[ink])
    pen.ellipse((350, 40, 460, 122), palette[4])


def _leaves(pen: ImageDraw.ImageDraw, palette: Palette) -> None:
    pen.ellipse((60, 130, 380, 400), palette[1])
    stem = [(230 + 60 * sin(step / 6), 490 - step * 42) for step in range(9)]
    pen.line(stem, palette[4], 5, joint="curve")
    for step, (x, y) in enumerate(stem[1:], 1):
        angle = -pi / 2 + (0.95 if step % 2 else -0.95) * (step < 8)
        length = 175 - step * 8
        edge = [
            (t / 12 * length, side * 24 * sin(t / 12 * pi)) for side in (1, -1) for t in range(13)[::side]
        ]
        outline = [
            (x + a * cos(angle) - b * sin(angle), y + a * sin(angle) + b * cos(angle)) for a, b in edge
        ]
        pen.polygon(outline, palette[4 if step % 3 else 3])


def _field(pen: ImageDraw.ImageDraw, palette: Palette) -> None:
    pen.rounded_rectangle((50, 60, 300, 330), 24, palette[1])
    pen.ellipse((200, 150, 460, 420), palette[2])
    pen.pieslice((60, 320, 320, 600), 180, 360, palette[3])
    pen.line((380, 50, 380, 300), palette[4], 7)
    pen.ellipse((358, 285, 402, 331), palette[4])


def _tiles(pen: ImageDraw.ImageDraw, palette: Palette) -> None:
    chance = Random(4)
    for cell in range(12):
        x, y, corner = cell % 3 * SIDE / 3, cell // 3 * SIDE / 4, chance.randrange(4)
        w, h = SIDE / 3, SIDE / 4
        u, v = x + w * (corner in (1, 2)), y + h * (corner >= 2)
        pen.pieslice((u - w, v - h, u + w, v + h), corner * 90, corner * 90 + 90, palette[1 + cell % 4])


def _display(pen: ImageDraw.ImageDraw, palette: Palette) -> None:
    """A switched-off screen, with the sheen of a window across it."""
    for step in range(48):
        level = round(20 + 22 * (1 - step / 48) ** 2)
        pen.polygon(
            [(step * 20, 0), (1024, 0), (1024, SIDE), (step * 20 - 400, SIDE)], (level, level + 3, level + 8)
        )


_MOTIFS: dict[str, Callable[[ImageDraw.ImageDraw, Palette], None]] = {
    paint.__name__[1:]: paint for paint in (_hills, _shore, _arches, _leaves, _field, _tiles, _display)
}


@cache
def artwork(motif: str, palette: Palette) -> Image.Image:
    """The motif of that name, as a square RGB image."""
    image = Image.new("RGB", (SIDE, SIDE), palette[0])
    _MOTIFS[motif](ImageDraw.Draw(image), palette)
    return image.reduce(2)
