"""The figures on a plan: the walls' lengths, the openings' places, and corners that are not square."""

from collections.abc import Iterator
from itertools import pairwise
from math import degrees

import numpy as np
import shapely
from shapely import Geometry, LineString, Point

from engine.building.site import WALL_THICKNESS
from engine.export.plan_chains import Row, chains_of
from engine.export.plan_openings import strip, walls_of
from engine.export.sheet import FAINT, INK, PAPER, Sheet, upright
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.walls import straight_runs, turn_between, uncurved
from engine.home import Home
from engine.io.lengths import format_length
from engine.room import Point2, Room, Wall
from engine.scene import Scene

_TIER = 0.28  # between rows of dimensions
_SMALL_FIGURE = 0.1
_LEAST_LINK = 0.35  # of a chain; a shorter one, such as a wall's thickness, has no space for its figure
_SQUARE = 2.0  # degrees that a corner may be off a right angle, or a straight one, with no figure


def _notches(lines: list[Wall]) -> dict[Wall, tuple[Wall, Wall]]:
    """The front of each square part that juts into the room, and its two sides."""
    return {
        front: (first, last)
        for first, front, last in zip(lines[-1:] + lines, lines, lines[1:] + lines[:1], strict=False)
        if all(abs(degrees(turn_between(*pair)) + 90) < _SQUARE for pair in ((first, front), (front, last)))
    }


def dimension_rows(subject: Scene | Home, pen: float) -> list[Row]:
    """A room's walls one by one, or chains along a home's sides, spaced for letters of `Sheet.pen`."""
    return chains_of(subject, _TIER * pen) if isinstance(subject, Home) else _room_rows(subject.room, pen)


def _room_rows(room: Room, pen: float) -> list[Row]:
    """A straight wall has its length and, nearer to it, where its openings lie.

    A curve has only its openings' widths, and gives the room overall measures. The front of a notch, such as
    a chimney breast, is measured in line with the walls beside it, which leaves the notch free for its depth.
    """
    runs, rows = straight_runs(room), list[Row]()
    gaps = [gap_of(room, opening) for opening in room.openings or ()]
    swings = [leaf for door in room.doors for leaf in leaves_of(room, door) if leaf.side < 0]
    taken = [leaf.sweep for leaf in swings]

    def add(line: Wall, tiers: list[list[float]], clear_of: list[Geometry], beyond: float = 0.0) -> None:
        before = strip(line, 0.05, line.length - 0.05, 0, -1.5)
        behind = shapely.get_coordinates(shapely.intersection(clear_of, before)).tolist()
        start = min([beyond, *(line.locate(point)[1] for point in behind)]) - WALL_THICKNESS
        outs = [start - _TIER * pen * (tier + 1) for tier in range(len(tiers))]
        # In a narrow notch there is no space outside the wall.
        if room.polygon.intersects(strip(line, 0.05, line.length - 0.05, start, outs[-1] - 0.2 * pen)):
            outs = [_TIER * pen * (tier + 1) for tier in range(len(tiers))]
        rows.extend(Row(line, marks, out) for marks, out in zip(tiers, outs, strict=True))

    def drawn() -> list[Geometry]:
        return [
            *taken,
            *(LineString([line.point(0, out), line.point(line.length, out)]) for line, _, out in rows),
        ]

    lines, notches = uncurved(room), _notches(list(runs))
    twins = {
        last for first, last in notches.values() if abs(first.length - last.length) < 0.005 and first in lines
    }
    for line in sorted(lines, key=lambda line: -line.length):
        own = [gap for gap in gaps if gap.spans.keys() <= set(runs[line])]
        gaps = [gap for gap in gaps if gap not in own]
        edges = [line.locate(jamb)[0] for gap in own for jamb in (gap.sill.start, gap.sill.end)]
        inner = sorted({round(edge, 3) for edge in edges if 0.02 < edge < line.length - 0.02})
        if inner or line not in twins:
            tiers = [[0.0, *inner, line.length]] * bool(inner) + [[0.0, line.length]]
            sides = notches.get(line, ())
            add(line, tiers, taken, -max((side.length for side in sides), default=0.0))
    for gap in gaps:
        add(gap.sill, [[0.0, gap.sill.length]], [*drawn(), shapely.MultiPoint(gap.path)])
    if len(lines) < len(runs):
        left, bottom, right, top = room.polygon.bounds
        for line in (Wall((left, bottom), (right, bottom)), Wall((left, top), (left, bottom))):
            if all(
                abs(other.length - line.length) > 0.01 or abs(turn_between(line, other)) > 0.1
                for other in lines
            ):
                add(line, [[0.0, line.length]], drawn())
    return rows


def draw_dimensions(sheet: Sheet, subject: Scene | Home, imperial: bool) -> list[Geometry]:
    """The `dimension_rows`, and a single room's odd angles. Returns the figures' boxes."""
    pen, (walls, _, _, solid, _) = sheet.pen, walls_of(subject)
    rows, floor = dimension_rows(subject, pen), subject.room.polygon if isinstance(subject, Scene) else solid
    lines = [LineString([wall.point(0, out), wall.point(wall.length, out)]) for wall, _, out in rows]
    figures: list[Geometry] = []
    crowded: list[tuple[str, Point]] = []

    def write(text: str, centre: Point2, size: float, angle: float = 0.0, colour: str = FAINT) -> None:
        figures.append(box := sheet.text_box(text, centre, size, angle))
        if box.intersects(floor):  # there may be furniture under it
            sheet.shape(box, fill=PAPER, line="none")
        sheet.text(text, centre, size, angle=angle, colour=colour)

    def write_nearby(text: str, subject: Point, preferred: Geometry) -> Geometry:
        """Returns its box."""
        taken = shapely.union_all([walls, *figures, *shapely.buffer(lines, 0.03 * pen, quad_segs=1)])
        areas = (preferred - taken, subject.buffer(4 * pen) - taken)
        places = (sheet.free_place(text, _SMALL_FIGURE, subject, area) for area in areas)
        write(text, next(filter(None, places), subject.coords[0]), _SMALL_FIGURE)
        return figures[-1]

    sheet.layer("dimensions")
    for wall, marks, out in rows:
        side, angle = np.sign(out), upright(wall.direction)
        is_whole = len(marks) == 2 and wall.length > 0.7 * pen  # short ones are written small
        size, before = 0.125 if is_whole else _SMALL_FIGURE, len(figures)
        for start, end in pairwise(marks):
            text = format_length(end - start, imperial)
            text = text if is_whole else text.removesuffix(" m")
            if isinstance(subject, Home) and end - start < _LEAST_LINK * pen:
                continue
            for centre in _figure_places(wall, start, end, out, pen):
                box = sheet.text_box(text, centre, size, angle)
                if not shapely.intersects(box, [solid if side < 0 else walls, *lines, *figures]).any():
                    write(text, centre, size, angle, INK if is_whole else FAINT)
                    break
        if len(figures) > before:
            _draw_row(sheet, wall, marks, out, walls if isinstance(subject, Scene) else solid)
        elif len(marks) == 2:
            crowded.append((text, Point(wall.point(wall.length / 2))))
    for text, middle in crowded:
        leader = shapely.shortest_line(write_nearby(text, middle, middle.buffer(pen) - floor), middle)
        sheet.shape(leader, line=FAINT, width=0.004)
        lines.append(leader)
    sheet.layer("angles")
    for corner, inside in _odd_corners(subject.room) if isinstance(subject, Scene) else ():
        write_nearby(f"{inside:.0f}°", corner, corner.buffer(0.6 * pen) & floor)
    return figures


def _draw_row(sheet: Sheet, wall: Wall, marks: list[float], out: float, walls: Geometry) -> None:
    pen, side = sheet.pen, np.sign(out)
    sheet.line(wall.point(0, out), wall.point(wall.length, out), colour=FAINT, width=0.006)
    for mark in marks:
        near, tick = 0.04 * pen if side > 0 else -WALL_THICKNESS - 0.04 * pen, 0.03 * pen
        witness = LineString([wall.point(mark, near), wall.point(mark, out + side * 0.05 * pen)])
        sheet.shape(witness - walls, line=FAINT, width=0.004)
        sheet.line(wall.point(mark - tick, out - tick), wall.point(mark + tick, out + tick), width=0.012)


def _odd_corners(room: Room) -> Iterator[tuple[Point, float]]:
    """Each corner of two straight walls that is not square, and its degrees within the room."""
    lines = uncurved(room)
    for first, second in zip(lines[-1:] + lines, lines, strict=False):
        turn = degrees(turn_between(first, second))
        if first.end == second.start and abs((turn + 45) % 90 - 45) > _SQUARE:
            yield Point(second.start), 180 - turn


def _figure_places(wall: Wall, start: float, end: float, out: float, pen: float) -> Iterator[Point2]:
    besides = [out + side * np.sign(out) * 0.1 * pen for side in (1, -1)]
    for beside in besides:
        for share in (0.5, 0.35, 0.65, 0.2, 0.8):
            yield wall.point(start + share * (end - start), beside)
    if end - start == wall.length:  # in a notch, other walls take the space
        for past in (0.0, 0.08 * pen, 0.16 * pen):
            yield from (wall.point(along, beside) for along in (-past, end + past) for beside in besides)
