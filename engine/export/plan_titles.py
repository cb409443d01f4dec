"""What plans call a room or a home, and the label in each room of a home."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry, Polygon, affinity

from engine.export.common import one_line
from engine.export.furniture_list import is_overhead, shortened
from engine.export.plan_chains import axis_of
from engine.export.plan_furniture import free_floor
from engine.export.sheet import FAINT, INK, PAPER, Sheet, text_width
from engine.geometry.home_walls import is_outdoors
from engine.home import Home
from engine.io.lengths import FOOT, format_length
from engine.props import floor_props
from engine.room import Point2, Room
from engine.scene import Scene

_TITLE, _FACT, _LEADING = 0.17, 0.115, 1.3  # letter sizes at 1:50; a line's height over its size
_RECTANGLE = 0.93  # the share of its box that a room must fill to be given a width and a depth
_PLACES = 24  # that a label is tried at, each way across its room


class RoomLabel(NamedTuple):
    """Each line's text, centre and size in the room's metres, the title first; and what they cover."""

    lines: list[tuple[str, Point2, float]]
    angle: float
    box: Polygon


def title_of(subject: Scene | Home) -> str:
    """Such as "Living room"."""
    return "Floor plan" if isinstance(subject, Home) else subject.room.type.replace("_", " ").capitalize()


def room_titles(subject: Scene | Home) -> dict[str, str]:
    """By name, for a home's rooms. "kitchen_1" is "Kitchen" if there is no other."""
    stems = {name: re.sub(r"_\d+$", "", name) for name in subject.rooms} if isinstance(subject, Home) else {}
    counts = Counter(stems.values())
    words = {name: one_line((name if counts[s] > 1 else s).replace("_", " ")) for name, s in stems.items()}
    words = {name: re.sub(r"\bwc\b", "WC", text) for name, text in words.items()}
    return {name: shortened(text[:1].upper() + text[1:] or "Room") for name, text in words.items()}


def format_area(square_metres: float, imperial: bool) -> str:
    """Such as "12.5 m²" or "135 ft²"."""
    return f"{square_metres / FOOT**2:.0f} ft²" if imperial else f"{square_metres:.1f} m²"


def facts_of(subject: Scene | Home, imperial: bool) -> str:
    """To stand under its title: a room's area and height, or a home's rooms and areas."""
    if isinstance(subject, Scene):
        room = subject.room
        return f"{format_area(room.polygon.area, imperial)}, ceiling {format_length(room.height, imperial)}"
    rooms = [scene.room for scene in subject.rooms.values()]
    inside, outside = ([r.polygon.area for r in rooms if is_outdoors(r) == out] for out in (False, True))
    facts = f"{format_area(sum(inside), imperial)} in {len(inside)} room{'s' * (len(inside) != 1)}"
    return facts + f", and {format_area(sum(outside), imperial)} outdoors" * bool(outside)


def room_label(scene: Scene, title: str, taken: Sequence[Geometry], pen: float, imperial: bool) -> RoomLabel:
    """The fullest that fits on free floor, clear of `taken`; or else a small one over furniture."""
    room, hanging = scene.room, [piece.polygon for piece in scene.pieces if is_overhead(piece)]
    inside = room.polygon.buffer(-0.02)
    free = (free_floor(scene) & inside) - shapely.union_all([Polygon(), *taken, *hanging])
    free = shapely.MultiPolygon([part for part in shapely.get_parts(free) if part.area])
    texts = [title, format_area(room.polygon.area, imperial), *_sides(room, imperial)]
    forms = [(3, 1.0, 0), (2, 1.0, 0), (2, 0.8, 0), (2, 0.65, 0), (2, 0.8, 90), (2, 0.65, 90)]
    labels = [_label(texts[:count], size * pen, angle) for count, size, angle in forms]
    edges = shapely.union_all(
        [Polygon(), *(prop.polygon.exterior.buffer(0.01) for prop in floor_props(scene))]
    )
    ways = [(label, area) for label in labels for area in (free - edges, free)]
    ways += [(label, inside) for label in labels[3::2]]
    ways += [(_label(texts[:1], 0.55 * pen, angle), inside) for angle in (0, 90)]
    target = np.array(shapely.maximum_inscribed_circle(free or room.polygon, 0.02).coords[0])
    left, bottom, right, top = room.polygon.bounds
    grid = np.stack(np.meshgrid(np.linspace(left, right, _PLACES), np.linspace(bottom, top, _PLACES)), -1)
    middle = np.array(room.polygon.centroid.coords[0])
    places = np.vstack([middle, target, grid.reshape(-1, 2)])
    # Near the middle, and then near the most open floor.
    places = places[np.argsort(np.hypot(*(places - middle).T) + 0.9 * np.hypot(*(places - target).T))]
    for label, area in ways:
        shapely.prepare(area)
        boxes = shapely.polygons(places[:, None] + shapely.get_coordinates(label.box))
        if len(fitting := places[shapely.contains(area, boxes)]):
            return _moved(label, *fitting[0].tolist())
    return _moved(
        ways[-1 if top - bottom > right - left else -2][0], *room.polygon.point_on_surface().coords[0]
    )


def draw_room_label(
    sheet: Sheet, scene: Scene, title: str, taken: Sequence[Geometry], imperial: bool
) -> Polygon:
    """Returns what it covers."""
    lines, angle, box = room_label(scene, title, taken, sheet.pen, imperial)
    sheet.group(title)
    if not free_floor(scene).contains(box) or shapely.intersects(box, taken).any():
        sheet.shape(box, fill=PAPER, line="none")
    for number, (text, centre, size) in enumerate(lines):
        sheet.text(
            text, centre, size / sheet.pen, angle=angle, colour=FAINT if number else INK, bold=not number
        )
    return box


def _sides(room: Room, imperial: bool) -> Iterator[str]:
    width, depth = np.ptp(list(map(axis_of([room]).locate, room.outline)), axis=0).tolist()
    if room.polygon.area > _RECTANGLE * width * depth:
        feet = f"{format_length(width, imperial)} × {format_length(depth, imperial)}"
        yield feet if imperial else f"{width:.1f} × {depth:.1f} m"


def _label(texts: list[str], pen: float, angle: int) -> RoomLabel:
    """About the origin."""
    sizes = np.array([_TITLE, _FACT, _FACT][: len(texts)]) * pen
    half = _LEADING * sizes.sum() / 2
    ups = (half - _LEADING * (sizes.cumsum() - sizes / 2)).tolist()
    side = max((text_width(text) + 0.6) * size for text, size in zip(texts, sizes, strict=True)) / 2
    centres = [(-up, 0.0) if angle else (0.0, up) for up in ups]
    box = shapely.box(-half, -side, half, side) if angle else shapely.box(-side, -half, side, half)
    return RoomLabel(list(zip(texts, centres, sizes.tolist(), strict=True)), angle, box)


def _moved(label: RoomLabel, x: float, y: float) -> RoomLabel:
    lines = [(text, (at[0] + x, at[1] + y), size) for text, at, size in label.lines]
    return RoomLabel(lines, label.angle, affinity.translate(label.box, x, y))
