"""Apple RoomPlan's JSON: a CapturedRoom or a CapturedStructure. Metres, Y up; its plan is (x, -z)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import atan2, degrees
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field
from shapely import Polygon

from engine.errors import InputError
from engine.io.json_input import Number, Record, validate
from engine.plans.furniture import recognised
from engine.plans.guessing import type_named
from engine.plans.names import plain_words
from engine.plans.plan import Plan, chosen_level
from engine.plans.rooms import check_room_count, plan_of
from engine.plans.survey import Floor, Label, LooseOpening, Survey, WallLine
from engine.plans.tracing import bridges, check_outlines, traced_floors
from engine.room import OpeningKind, Point2, Wall
from engine.scene import Piece

MAX_ELEMENTS = 1000  # in each list
MAX_STORIES = 20
PARTITION = 0.1  # the thickness given to a wall between two rooms, which is scanned as one surface
SHORT_OF = 0.3  # a wall that stops no farther short of the next was scanned badly
BESIDE = 0.15  # an edge of the floor that is no farther from a wall is that wall
LEAST_PART = 0.9  # the width of the least floor that is worth closing
TABLE = 0.78  # the highest that is believed
Triple = tuple[Number, Number, Number]


class _Element(Record):
    transform: Annotated[tuple[Number, ...], Field(min_length=16, max_length=16)]
    dimensions: Triple
    category: dict[str, Any] | str = ""
    attributes: Any = None
    identifier: str = ""
    parentidentifier: str | None = None
    polygoncorners: tuple[Triple, ...] | None = None
    curve: Any = None
    story: int = 0

    def at(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Point2:
        """A point of its own frame, on the plan."""
        m = self.transform
        return m[12] + m[0] * x + m[4] * y + m[8] * z, -(m[14] + m[2] * x + m[6] * y + m[10] * z)

    @property
    def ends(self) -> tuple[Point2, Point2]:
        return self.at(-self.dimensions[0] / 2), self.at(self.dimensions[0] / 2)

    @property
    def bottom(self) -> float:
        return self.transform[13] - self.dimensions[1] / 2

    @property
    def top(self) -> float:
        return self.bottom + self.dimensions[1]

    def has(self, attribute: str, value: str) -> bool:
        return isinstance(self.attributes, dict) and self.attributes.get(attribute) == value


class _Section(Record):
    label: str
    center: Triple
    story: int = 0


Elements = Annotated[tuple[_Element, ...], Field(max_length=MAX_ELEMENTS)]


class _Scan(Record):
    walls: Elements = ()
    doors: Elements = ()
    windows: Elements = ()
    openings: Elements = ()
    floors: Elements = ()
    objects: Elements = ()
    sections: Annotated[tuple[_Section, ...], Field(max_length=MAX_ELEMENTS)] = ()


def is_scan(data: dict[str, Any]) -> bool:
    """Whether a JSON object, with its keys in lower case, means to be a RoomPlan file."""
    return "walls" in data and not {"format", "room", "outline"} & data.keys()


def plan_of_scan(data: dict[str, Any], level: str | None) -> Plan:
    """A structure's own lists hold all its rooms' elements, merged, so its `rooms` are not read."""
    scan = validate(_Scan, data)
    if not scan.walls:
        raise InputError("It is a RoomPlan scan with no walls: scan the room again.")
    numbers = sorted({wall.story for wall in scan.walls})
    if len(numbers) > MAX_STORIES:
        raise InputError(f"It has {len(numbers)} stories; the most is {MAX_STORIES}.")
    stories = {
        f"Story {n}": scan.model_copy(
            update={key: tuple(e for e in row if e.story == n) for key, row in scan}
        )
        for n in numbers
    }
    surveys = {name: _survey(story) for name, story in stories.items()}
    counts = {name: len(survey.floors) for name, survey in surveys.items() if survey.floors}
    if not counts:
        raise InputError(
            f"It is a partial RoomPlan scan: its {len(scan.walls)} walls enclose no room, and its floor is "
            f"nowhere {LEAST_PART:g} m wide. Scan again, all the way round the room."
        )
    level = chosen_level(counts, level)
    return plan_of(surveys[level], list(counts), level)


def _survey(scan: _Scan) -> Survey:
    ground = float(np.median([e.transform[13] for e in scan.floors] or [e.bottom for e in scan.walls]))
    labels = tuple(
        Label(plain_words(each.label).capitalize(), (each.center[0], -each.center[2]))
        for each in scan.sections
    )
    walls = [WallLine(*each.ends, 0.0, each.top - ground) for each in scan.walls]
    walls += bridges(walls, SHORT_OF)
    marks = [label.at for label in labels] + [each.at() for each in scan.objects]
    floors, walls, closing = _floors(walls, _outline(scan), marks)
    notes = []
    if missing := sum(Wall(wall.start, wall.end).length for wall in closing):
        notes.append(f"The scan is partial: {missing:.1f} m of wall are taken from the edge of its floor.")
    if any(each.curve for each in scan.walls):
        notes.append("Its curved walls are read as straight ones.")
    kinds: dict[OpeningKind, Elements] = {
        "door": scan.doors,
        "window": scan.windows,
        "passage": scan.openings,
    }
    openings = tuple(
        LooseOpening(kind, *each.ends, (each.bottom - ground) * (kind != "door"), each.top - ground)
        for kind, elements in kinds.items()
        for each in elements
    )
    openings = tuple(
        replace(o, bottom=0.0) if o.kind == "passage" and (o.bottom or 0) < 0.2 else o for o in openings
    )
    things = [
        (_name(each), _piece(each, scan.objects, ground))
        for each in scan.objects
        if not _is_part(each, scan.objects)
    ]
    return Survey(
        tuple(map(Floor, floors)),
        (*walls, *closing),
        openings,
        tuple(piece for _, piece in things if piece),
        tuple(label for label in labels if type_named(label.text)),
        left_out=tuple(name for name, piece in things if not piece),
        notes=tuple(notes),
    )


def _outline(scan: _Scan) -> shapely.Geometry:
    """Of the floor. Scans from iOS 16 have none, so there it is what the walls span."""
    drawn = [[e.at(*corner) for corner in e.polygoncorners or ()] for e in scan.floors]
    check_outlines(drawn)
    floors = [shapely.make_valid(Polygon(each), method="structure") for each in drawn if len(each) > 2]
    spanned = shapely.multipoints([end for wall in scan.walls for end in wall.ends]).convex_hull
    return shapely.union_all(floors) if floors else spanned


def _floors(
    walls: Sequence[WallLine], outline: shapely.Geometry, marks: Sequence[Point2]
) -> tuple[list[Polygon], list[WallLine], list[WallLine]]:
    """The rooms, the walls with their thicknesses, and the lines that close them where no wall was scanned.

    The floor may reach beyond the rooms, so an unclosed part of it counts only if something was seen there.
    """
    closed = traced_floors(walls)
    lines = shapely.multilinestrings([(wall.start, wall.end) for wall in walls])
    scanned, closing = lines.buffer(BESIDE, quad_segs=2), []
    for ring in (part.exterior for part in shapely.get_parts(outline) if part.area):
        for stretch in shapely.get_parts(shapely.line_merge(ring - scanned)):
            corners = list(stretch.simplify(0.01).coords)
            if not stretch.is_closed:
                corners[0], corners[-1] = (
                    shapely.shortest_line(lines, shapely.Point(end)).coords[0]
                    for end in (corners[0], corners[-1])
                )
            closing += [WallLine(a, b) for a, b in pairwise(corners) if a != b]
    known, seen = shapely.union_all([Polygon(), *closed]), shapely.multipoints(np.reshape(marks, (-1, 2)))
    partial = [
        floor
        for floor in traced_floors([*walls, *closing])
        if (floor & known).area < floor.area / 2
        and floor.buffer(-LEAST_PART / 2).area
        and (not closed or floor.buffer(-0.2).intersects(seen))
    ]
    check_room_count(len(closed) + len(partial))
    rim = shapely.union_all([floor.exterior.buffer(0.05) for floor in partial] or [Polygon()])
    closing = [
        w for w in closing if (line := shapely.LineString(w[:2])).intersection(rim).length > line.length / 3
    ]
    thick = _with_partitions(walls, [*closed, *partial])
    return traced_floors([*thick, *closing]) if closed or partial else [], thick, closing


def _with_partitions(walls: Sequence[WallLine], floors: Sequence[Polygon]) -> list[WallLine]:
    inside = shapely.union_all([Polygon(), *(floor.buffer(0.01) for floor in floors)]).buffer(-PARTITION)
    return [
        wall._replace(thickness=PARTITION)
        if (line := shapely.LineString(wall[:2])).intersection(inside).length > min(line.length / 4, 0.3)
        else wall
        for wall in walls
    ]


def _is_part(thing: _Element, others: Sequence[_Element]) -> bool:
    """Of another thing: the short arm of a corner sofa, or a counter that was taken for a table."""
    if thing.has("sofatype", "lShapedExtension"):
        return any(
            each.identifier == thing.parentidentifier and each.has("sofatype", "lShaped") for each in others
        )
    return _name(thing) == "Table" and "Sink" in map(_name, _children(thing, others))


def _children(thing: _Element, others: Sequence[_Element]) -> list[_Element]:
    return [each for each in others if thing.identifier and each.parentidentifier == thing.identifier]


def _name(thing: _Element) -> str:
    category = thing.category if isinstance(thing.category, str) else next(iter(thing.category), "")
    if thing.has("storagetype", "shelf"):
        return "Shelves"
    for attribute, value, name in (
        ("tabletype", "coffee", "Coffee table"),
        ("tabletype", "dining", "Dining table"),
        ("chairtype", "swivel", "Desk chair"),
        ("chairtype", "stool", "Stool"),
        ("chairarmtype", "missing", "Dining chair"),
        ("sofatype", "singleSeat", "Armchair"),
    ):
        if thing.has(attribute, value):
            return name
    return {"storage": "Cabinet", "washerdryer": "Washing machine"}.get(
        category.lower(), category.capitalize()
    )


def _piece(thing: _Element, others: Sequence[_Element], ground: float) -> Piece | None:
    """Its front is its own +Z. The two parts of a corner sofa become one piece."""
    width, height, depth = thing.dimensions
    line, name = Wall(thing.at(), thing.at(1)), _name(thing)
    if not line.length or height <= 0:
        return None
    parts = [thing]
    if thing.has("sofatype", "lShaped"):
        parts += [each for each in _children(thing, others) if each.has("sofatype", "lShapedExtension")]
    elif name == "Sink":
        parts = [e for e in others if e.identifier == thing.parentidentifier and _is_part(e, others)][
            :1
        ] or parts
    plans = [
        [
            line.locate(e.at(x * e.dimensions[0] / 2, 0, z * e.dimensions[2] / 2))
            for x in (-1, 1)
            for z in (-1, 1)
        ]
        for e in parts
    ]
    low, high = np.min(plans, (0, 1)), np.max(plans, (0, 1))
    (width, depth), centre = (high - low).tolist(), line.point(*((low + high) / 2).tolist())
    # A scan's table is as high as what lies on it, and its cupboard may end at the plinth.
    bottom = thing.bottom - ground
    bottom *= bottom > 0.25
    if name == "Table" and "Desk chair" in map(_name, _children(thing, others)):
        name = "Desk"
    height = thing.top - ground - bottom
    if name in ("Table", "Dining table", "Desk") and TABLE < height < 1.1:
        height = TABLE
    size, yaw = (width, depth, height), degrees(atan2(*line.direction[::-1]))
    piece = recognised(name, (*centre, bottom), size, yaw)
    if piece and len(parts) > 1:
        boxes = [
            shapely.box(*np.min(plan, 0), *np.max(plan, 0)).buffer(0.05, join_style="mitre") for plan in plans
        ]
        both = shapely.union_all(boxes).buffer(-0.05, join_style="mitre").simplify(0.05)
        if isinstance(both, Polygon):
            corners = np.round(both.exterior.coords[:-1] - (low + high) / 2, 3).tolist()
            return replace(piece, footprint=tuple(map(tuple, corners)))
    return piece
