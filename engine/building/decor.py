"""Splashbacks and the feature wall: the `decor` of `resources/classes/`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf

import shapely

from engine.building.faces import wall_frame
from engine.building.shell import is_tiled, wall_lining
from engine.geometry.footprints import distance_to_wall, dot, runs_along
from engine.geometry.gaps import gap_of
from engine.geometry.mesh import Node, Part
from engine.geometry.walls import straight_runs
from engine.room import Point2, Room, Wall
from engine.scene import Piece, Scene
from engine.tables.classes import Decor, kind_for

SPLASHBACK = 0.55
HUNG_WITHIN = 0.26  # of its wall, as curtains are
SHORTEST_FEATURE = 1.2  # a shorter wall, such as a facet of a curve, would be a stripe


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


def splashback_nodes(scene: Scene) -> Iterator[Node]:
    """Tiles on the walls behind the kitchen's units."""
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
