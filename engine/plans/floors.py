"""Turn the floors that people drew into rooms: clear of the walls and of each other, and one use each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, product

import numpy as np
import shapely
from shapely import Geometry, LineString, Point, Polygon
from shapely.affinity import scale
from shapely.ops import split

from engine.plans.guessing import type_furnished, type_named
from engine.plans.survey import Floor, Label
from engine.plans.tracing import SLIT, room_outlines
from engine.room import Room
from engine.scene import Piece

ROUNDING = 0.004
MOST_TEXTS = 100  # that are read in one room
MOST_LABELS = 8  # that an open plan is cut by
LEAST_PART = 2.5  # square metres
LEAST_PART_WIDTH = 1.0


def clear_of_walls(floors: Sequence[Floor], solid: Geometry) -> list[Floor]:
    """Without what lies under the `solid` walls, as thresholds do, or under a smaller floor.

    One that a wall cuts in two gives two, and the larger keeps the name. A rug drawn as a floor gives none.
    """
    areas = [shapely.make_valid(floor.outline, method="structure", keep_collapsed=False) for floor in floors]
    tree, found = shapely.STRtree(areas), dict[int, list[Floor]]()
    for n in sorted(range(len(floors)), key=lambda n: (areas[n].area, not floors[n].name)):
        floor, area, near = floors[n], areas[n], [m for m in tree.query(areas[n]) if m != n]
        lies_on_another = any((area & areas[m]).area > 0.9 * area.area for m in near if m not in found)
        if lies_on_another and not type_named(floor.name) and walled_share(area, solid) < 0.75:
            continue
        taken = shapely.union_all([solid, *(each.outline for m in near for each in found.get(m, ()))])
        if floor.outline.is_valid and floor.type and not area.buffer(-ROUNDING).intersects(taken):
            found[n] = [floor]
            continue
        parts = room_outlines(area - taken)
        found[n] = [replace(floor, outline=part) for part in parts[:1]]
        found[n] += [Floor(part, height=floor.height) for part in parts[1:]]
    return [floor for n in sorted(found) for floor in found[n]]


def walled_share(area: Geometry, solid: Geometry) -> float:
    """How much of its edge runs along the walls, from 0 to 1."""
    edge = area.boundary
    return (
        float((edge & (solid & area.buffer(0.3)).buffer(5 * SLIT)).length / edge.length) if area.area else 0.0
    )


def around_islands(floor: Floor, floors: Sequence[Floor]) -> list[Floor]:
    """An outline has no holes, so a floor that runs all round another is cut in two."""
    area = floor.outline
    for hole in map(Polygon, area.interiors):
        if any(hole.contains(other.outline.point_on_surface()) for other in floors):
            (_, bottom, _, top), x = area.bounds, hole.point_on_surface().x
            parts = split(area, LineString([(x, bottom - 1), (x, top + 1)])).geoms
            halves = [replace(floor, outline=each) for part in parts for each in room_outlines(part)]
            return [each for half in halves for each in around_islands(half, floors)]
    return [floor]


def by_labels(floor: Floor, labels: Sequence[Label], pieces: Sequence[Piece]) -> list[Floor]:
    """Named for the label in it. An open plan with labels of several types is cut between them."""
    if floor.name or floor.type:
        return [floor]
    places = np.reshape([label.at for label in labels], (-1, 2))
    inside = list(compress(labels, shapely.contains_xy(floor.outline, places)))[:MOST_TEXTS]
    uses = {kind: label for label in inside[::-1] if (kind := type_named(label.text))}
    if "living_room" in uses:  # its model lays out a dining corner too
        uses.pop("dining_room", None)
    if not uses:
        return [floor]
    first, *others = (uses[kind] for kind in sorted(uses, key=lambda kind: (kind != "kitchen", kind)))
    if 0 < len(others) < MOST_LABELS and (parts := _cut(floor.outline, first, others, pieces)):
        own, rest = (replace(floor, outline=part) for part in parts)
        return [replace(own, name=first.text), *by_labels(rest, others, pieces)]
    return [replace(floor, name=uses.get("living_room", first).text)]


def _cut(area: Polygon, label: Label, others: Sequence[Label], pieces: Sequence[Piece]) -> list[Polygon]:
    """The part with `label` and the rest, by a short line that keeps furniture whole and with its room."""
    near = [piece for piece in pieces if area.intersects(piece.polygon)][:100]
    plans, use = [piece.polygon for piece in near], type_named(label.text)
    belong = [(Point(p.position[:2]), kind == use) for p in near if (kind := type_furnished([p], 15.0))]
    best: tuple[float, list[Polygon]] = (float("inf"), [])
    for line, cost in _chords(area, label, others, near):
        cost += line.length + 3 * shapely.length(shapely.intersection(plans, line)).sum()
        parts = list(split(area, line).geoms) if cost < best[0] else []
        parts.sort(key=lambda part: not part.contains(Point(label.at)))
        if len(parts) != 2 or any(parts[0].contains(Point(other.at)) for other in others):
            continue
        cost += 2 * sum(parts[0].contains(centre) != is_own for centre, is_own in belong)
        if cost < best[0] and all(
            p.area > LEAST_PART and p.buffer(-LEAST_PART_WIDTH / 2).area for p in parts
        ):
            best = cost, parts
    return [part for each in best[1] for part in room_outlines(each)[:1]]


def _chords(
    area: Polygon, label: Label, others: Sequence[Label], pieces: Sequence[Piece]
) -> Iterator[tuple[LineString, float]]:
    """Square to the longest wall. Those that start at no corner cost more."""
    main = max(Room("", tuple(area.exterior.coords)[:-1]).walls, key=lambda wall: wall.length)
    places = [(corner, 0.0) for corner in area.exterior.coords]
    places += [(corner, 0.8) for piece in pieces if piece.fixed for corner in piece.corners]
    places += [(tuple((a + b) / 2 for a, b in zip(label.at, o.at, strict=True)), 1.0) for o in others]
    inner, reach = area.buffer(-SLIT), area.exterior.length
    for (point, cost), (a, o) in product(places, ((reach, 0), (0, reach))):
        along, out = main.locate(point)
        line = LineString([main.point(along - a, out - o), main.point(along + a, out + o)])
        for chord in shapely.get_parts(line & inner):
            if chord.length > SLIT:
                yield scale(chord, *[1 + 4 * SLIT / chord.length] * 2), cost
