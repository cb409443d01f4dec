"""Rugs, props, a plant and splashbacks, as the `decor` tables in `resources/classes/` ask for them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import dist, inf, pi

import numpy as np
import shapely

from engine.building.shell import is_tiled, wall_frame, wall_lining
from engine.catalogue.blueprint import Sketch, around
from engine.catalogue.builtin import NAME
from engine.catalogue.furniture.props import PROPS
from engine.catalogue.meshing import dress, mesh_sketch
from engine.geometry.footprints import distance_to_box, distance_to_wall, dot, runs_along, zone_of
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.mesh import Node, Part, placement
from engine.geometry.walls import straight_runs, turn_between
from engine.room import DOOR_CLEARANCE, Point2, Point3, Room, Wall
from engine.scene import Piece, Scene
from engine.tables.classes import Decor, Rug, kind_for
from engine.tables.room_types import room_type_for

RUG_PILE = 0.008
RUG_MARGIN = 0.1
SMALLEST_RUG = 0.8
SPLASHBACK = 0.55
HUNG_WITHIN = 0.26  # of its wall, as curtains are
SHORTEST_FEATURE = 1.2  # a shorter wall, such as a facet of a curve, would be a stripe
PLANT_ROOM = 0.12  # free floor round the plant, beyond its leaves


def _decor(piece: Piece) -> Decor:
    return kind_for(piece.label, piece.kind).decor


def wall_index(room: Room, piece: Piece) -> int | None:
    """The wall that a piece has its back to, as an index into `Room.walls`. On a curve it may be askew."""
    index, off = _nearest_behind(piece, room.walls, piece.to_room(0, piece.size[1] / 2))
    return index if off <= HUNG_WITHIN else None


def _nearest_behind(piece: Piece, walls: Sequence[Wall], point: Point2) -> tuple[int, float]:
    """The index and distance of the wall nearest to a point, of those that face as the piece does."""
    offs = [distance_to_wall(wall, point) if dot(wall.inward, piece.front) > 0.7 else inf for wall in walls]
    return offs.index(min(offs)), min(offs)


def feature_walls(scene: Scene) -> tuple[int, ...]:
    """The straight run that the main piece has its back to, however far off: moving it repaints nothing."""
    main = max((p for p in scene.pieces if _decor(p).main), key=lambda p: p.size[0], default=None)
    if main is None or is_tiled(scene.room):
        return ()
    lines, runs = zip(*straight_runs(scene.room).items(), strict=True)
    index, off = _nearest_behind(main, lines, main.position[:2])
    return runs[index] if off < inf and lines[index].length >= SHORTEST_FEATURE else ()


def _swept_floor(room: Room) -> shapely.Geometry:
    sweeps = (leaf.sweep for door in room.doors for leaf in leaves_of(room, door))
    return shapely.union_all([shapely.Polygon(), *sweeps])


def decor_nodes(scene: Scene, *, walls: bool) -> list[Node]:
    """All the decor of a scene. Splashbacks need its `walls`."""
    return [*_rugs(scene), *_props(scene), *_house_plant(scene), *(_splashbacks(scene) if walls else ())]


def _rugs(scene: Scene) -> Iterator[Node]:
    floor = scene.room.polygon.buffer(-RUG_MARGIN, join_style="mitre") - _swept_floor(scene.room)
    for host in sorted(scene.pieces, key=lambda p: -p.size[0]):
        if not (rule := _decor(host).rug):
            continue
        others = [p for p in scene.pieces if p is not host and p.on_floor and p.label not in rule.under]
        free = floor - shapely.union_all([shapely.Polygon(), *(p.polygon for p in others)])
        shapely.prepare(free)
        for left, right, front, back in _rug_plans(host, rule):
            corners = ((left, back), (left, front), (right, front), (right, back))
            plan = shapely.Polygon([host.to_room(*corner) for corner in corners])
            if free.contains(plan):
                floor -= plan.buffer(0.3)
                parts = _rug(round(right - left, 2), round(back - front, 2), scene.style)
                matrix = placement((*host.to_room((left + right) / 2, (front + back) / 2), 0), host.yaw)
                yield Node(f"decor_rug_{host.name}", "decor", parts, matrix, host=host.name)
                break


def _rug_plans(host: Piece, rule: Rug) -> list[tuple[float, float, float, float]]:
    """Left, right, front and back in the piece's own plan, largest and most even first."""
    w, d, _ = host.size
    # The run of a corner sofa is as deep as a straight one; its return stands on the rug.
    back, edge = d / 2 - rule.from_back, d / 2 - min(d, 1.0) if host.footprint else -d / 2
    sides = product(rule.beside, repeat=2)
    plans = [
        (-w / 2 - left, w / 2 + right, edge - ahead, back)
        for (left, right), ahead in product(sides, rule.ahead)
        if max(left, right) > 0 and min(w + left + right, back - edge + ahead) > SMALLEST_RUG
    ]
    return sorted(plans, key=lambda p: (p[1] - p[0] - 1.2 * abs(p[0] + p[1])) * (p[2] - p[3]))


@lru_cache(maxsize=32)
def _rug(width: float, length: float, style: str | None) -> tuple[Part, ...]:
    s = Sketch((width, length, RUG_PILE))
    s.box("rug_border", s.xs, s.ys, (0, RUG_PILE - 0.002), 0)
    s.box("rug", around(0, width - 0.1), around(0, length - 0.1), (0.001, RUG_PILE), 0)
    return dress(mesh_sketch(s), style)


@lru_cache(maxsize=64)
def _prop(name: str, style: str | None) -> tuple[Part, ...]:
    sketch = Sketch((1, 1, 1))
    PROPS[name].draw(sketch)
    return dress(mesh_sketch(sketch), style)


def _is_clear(at: Point3, radius: float, height: float, pieces: Sequence[Piece]) -> bool:
    """What starts lower does not count: it is the piece underneath, or a chair tucked in."""
    level = (piece for piece in pieces if at[2] - 0.02 < piece.bottom < at[2] + height)
    return all(distance_to_box(piece, at) >= radius for piece in level)


def _props(scene: Scene) -> Iterator[Node]:
    used = set()
    for host in sorted(scene.pieces, key=lambda piece: -piece.size[0]):
        # Only built-in tops are known to be flat.
        if not host.model.startswith(f"{NAME}/"):
            continue
        decor, taken = _decor(host), list[tuple[Point3, float]]()
        once = [row for row in decor.props_once if row[0] not in used]
        for name, across, back in (*decor.props, *once):
            _, radius, height = PROPS[name]
            x, y = host.size[0] / 2 - radius - 0.02, host.size[1] / 2 - radius - 0.02
            at = (*host.to_room(across * x, back * y), host.top)
            apart = all(dist(at, other) > radius + reach for other, reach in taken)
            if min(x, y) >= 0 and apart and _is_clear(at, radius, height, scene.pieces):
                taken.append((at, radius))
                if (name, across, back) in once:
                    used.add(name)
                parts, matrix = _prop(name, scene.style), placement(at, host.yaw)
                yield Node(f"decor_{name}_{host.name}", "decor", parts, matrix, host=host.name)


def _house_plant(scene: Scene) -> Iterator[Node]:
    """One plant, in the empty corner that is most behind the furniture, where it hides least."""
    room, (_, radius, height) = scene.room, PROPS["house_plant"]
    if not scene.pieces or not room_type_for(room.type).house_plant:
        return
    solid = [piece for piece in scene.pieces if not piece.rule.at_window]
    doorways = [zone_of(door, DOOR_CLEARANCE) for door in room.entrances]
    walls, swept = room.walls, _swept_floor(room)
    # Only a room with no real corner has it along a wall.
    cornered = [wall for index, wall in enumerate(walls) if turn_between(walls[index - 1], wall) > pi / 6]
    spots = [(*wall.point(radius + 0.04, radius + 0.04), 0.0) for wall in cornered or walls]
    ahead = sum(np.multiply(piece.front, piece.size[0] * piece.size[2]) for piece in scene.pieces)
    spots.sort(key=lambda at: np.dot(ahead, at[:2]))
    for at in spots:
        if (
            _is_clear(at, radius + PLANT_ROOM, height, [*solid, *doorways])
            and _is_clear(at, radius - 0.1, height, scene.pieces)
            and room.polygon.contains(shapely.Point(at[:2]).buffer(radius))
            and not swept.dwithin(shapely.Point(at[:2]), radius)
        ):
            yield Node("decor_plant", "decor", _prop("house_plant", scene.style), placement(at, 0))
            return


def _splashbacks(scene: Scene) -> Iterator[Node]:
    room = scene.room
    units = [piece for piece in scene.pieces if _decor(piece).splashback and piece.on_floor]
    if not units or is_tiled(room):
        return
    worktop = min(unit.top for unit in units)
    for index, wall in enumerate(room.walls):
        runs = runs_along(wall, units)
        tiles = shapely.union_all([shapely.box(a, worktop, b, worktop + SPLASHBACK) for a, b in runs])
        for opening in room.openings or ():
            if span := gap_of(room, opening).spans.get(index):
                tiles -= shapely.box(span[0], opening.bottom, span[1], opening.top)
        if runs and tiles.area > 0.01:
            parts = _tiling(tiles, scene.style)
            yield Node(f"decor_splashback_{index + 1}", "decor", parts, wall_frame(wall), index)


@lru_cache(maxsize=16)
def _tiling(shape: shapely.Geometry, style: str | None) -> tuple[Part, ...]:
    return wall_lining(shape, 0.004, "splashback", style)
