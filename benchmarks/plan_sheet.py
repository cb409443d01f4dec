"""Many small plans on one sheet, to compare designs at a glance."""

from collections.abc import Callable, Mapping, Sequence
from math import dist

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from shapely import affinity

from engine.geometry.footprints import wall_of
from engine.room import Opening, Point2, Room
from engine.scene import Piece, Scene
from engine.tables.classes import kind_for, label_colour
from engine.voxels.gridding import main_direction

CELL, MARGIN, CAPTION, TEXT = 400, 14, 34, 19  # pixels, before the sheet is halved to smooth it
INK, FLOOR = "#222222", "#f6f2ea"
OPENINGS = {"door": "#d62728", "window": "#19b5fe", "passage": "#f7b6b2"}
LEGEND = "red: door   pink: passage   blue: window   thick edge: front   outline: hung   ring: ceiling light"

ToPixels = Callable[[Sequence[Point2]], list[Point2]]


def plan_sheet(rows: Mapping[str, tuple[Room, Sequence[Scene | None]]]) -> Image.Image:
    """A row for each caption, with its long side upright. None stands for a seed that got no design."""
    font, placed, top = ImageFont.load_default(TEXT + 5), [], CAPTION
    for room, _ in rows.values():
        to_pixels, height = _layout(room)
        placed.append((top, to_pixels, height))
        top += CAPTION + height
    sheet = Image.new("RGB", (CELL * max(len(scenes) for _, scenes in rows.values()), top), "white")
    ImageDraw.Draw(sheet).text((MARGIN, 2), LEGEND, INK, font)
    for (caption, (room, scenes)), (top, to_pixels, height) in zip(rows.items(), placed, strict=True):
        ImageDraw.Draw(sheet).text((MARGIN, top + 8), caption, INK, font)
        for column, scene in enumerate(scenes):
            cell = Image.new("RGB", (CELL, height), "white")
            _draw_plan(ImageDraw.Draw(cell), scene or Scene(room, ()), to_pixels)
            sheet.paste(cell, (column * CELL, top + CAPTION))
    return sheet.reduce(2)


def plan_grid(scenes: Mapping[str, Scene], columns: int = 8) -> Image.Image:
    """Different rooms, each in a square under its caption."""
    font, pitch = ImageFont.load_default(TEXT + 5), CELL + CAPTION
    sheet = Image.new("RGB", (CELL * columns, CAPTION + pitch * -(-len(scenes) // columns)), "white")
    ImageDraw.Draw(sheet).text((MARGIN, 2), LEGEND, INK, font)
    for index, (caption, scene) in enumerate(scenes.items()):
        left, top = CELL * (index % columns), CAPTION + pitch * (index // columns)
        cell = Image.new("RGB", (CELL, CELL), "white")
        _draw_plan(ImageDraw.Draw(cell), scene, _layout(scene.room, square=True)[0])
        sheet.paste(cell, (left, top + CAPTION))
        ImageDraw.Draw(sheet).text((left + MARGIN, top + 8), caption, INK, font)
    return sheet.reduce(2)


def _layout(room: Room, *, square: bool = False) -> tuple[ToPixels, int]:
    """From the room's metres to a cell's pixels, and the cell's height."""
    angle = main_direction(room)
    left, low, right, high = affinity.rotate(room.polygon, -angle, (0, 0)).bounds
    turn = np.radians(angle + 90 * (right - left > high - low))
    axes = np.array([[np.cos(turn), np.sin(turn)], [np.sin(turn), -np.cos(turn)]])  # an image's Y is down
    corners = np.array(room.outline) @ axes
    scale = (CELL - 2 * MARGIN) / np.ptp(corners[:, int(square)])

    def to_pixels(points: Sequence[Point2]) -> list[Point2]:
        return [(x, y) for x, y in (np.array(points) @ axes - corners.min(0)) * scale + MARGIN]

    return to_pixels, round(np.ptp(corners[:, 1]) * scale) + 2 * MARGIN


def _draw_plan(pen: ImageDraw.ImageDraw, scene: Scene, to_pixels: ToPixels) -> None:
    room = scene.room
    pen.polygon(to_pixels(room.outline), FLOOR)
    pen.line(to_pixels((*room.outline, room.outline[0])), INK, 4)
    for piece in sorted(scene.pieces, key=lambda p: (not p.on_floor, p.label != "chair", p.bottom)):
        _draw_piece(pen, piece, room, to_pixels)
    for opening in room.openings or ():
        wall = wall_of(room, opening)
        jambs = [wall.point(wall.locate(jamb)[0], -0.04) for jamb in (opening.start, opening.end)]
        pen.line(to_pixels(jambs), OPENINGS[opening.kind], 9)
        for leaf in _leaves(opening, wall.inward):
            pen.line(to_pixels(leaf), OPENINGS["door"], 2)


def _leaves(door: Opening, inward: Point2) -> list[list[Point2]]:
    """The arc and the open leaf, for each that swings in."""
    if door.swing != "in":
        return []
    start, end = np.array(door.start), np.array(door.end)
    middle, arc = (start + end) / 2, np.linspace(0, np.pi / 2, 9)[:, None]
    spans = {"start": [(start, end)], "end": [(end, start)], "both": [(start, middle), (end, middle)]}
    leaves = []
    for hinge, tip in spans[door.hinge or "start"]:
        swept = hinge + (tip - hinge) * np.cos(arc) + np.multiply(inward, dist(hinge, tip)) * np.sin(arc)
        leaves.append([(x, y) for x, y in (*swept, hinge)])
    return leaves


def _draw_piece(pen: ImageDraw.ImageDraw, piece: Piece, room: Room, to_pixels: ToPixels) -> None:
    colour, corners = label_colour(piece.label), to_pixels(piece.corners)
    (centre,) = to_pixels([piece.position[:2]])
    if piece.label == "lamp" and piece.top > room.height - 0.05:
        pen.circle(centre, 10, outline="#b89400", width=4)
    elif piece.bottom > 1.2 and min(piece.size[:2]) > 0.15:
        pen.polygon(corners, outline=colour, width=3)
    else:
        pen.polygon(corners, tuple((value + 128) * 2 // 3 for value in colour), INK)
    if piece.label == "television" or (piece.on_floor and (piece.rule.has_front or piece.label == "chair")):
        x, y = piece.size[0] / 2, piece.size[1] / 2
        pen.line(to_pixels([piece.to_room(-x, -y), piece.to_room(x, -y)]), INK, 5)
    plain = piece.label == "chair" or piece.kind in ("kitchen_base", "kitchen_corner")
    if piece.on_floor and piece.polygon.area > 0.3 and not plain:
        title = kind_for(piece.label, piece.kind).title.split()[0][:6]
        pen.text(centre, title, INK, ImageFont.load_default(TEXT), anchor="mm")
