"""Where to stand in a room, and which way to look, to see it best. Degrees and metres."""

from collections.abc import Iterable, Sequence
from math import atan2, degrees

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Point, Polygon

from app.render.boxes import box_of
from app.state.camera import EYE_FOV, EYE_HEIGHT, Eye
from app.state.walking import FROM_WALL
from engine.geometry.gaps import gap_of
from engine.geometry.mesh import Node
from engine.home import Home
from engine.props import floor_props
from engine.scene import Piece, Scene
from engine.tables.classes import kind_for

Floats = NDArray[np.float64]

YAWS = np.arange(0, 360, 7.5)
PLACES = 60  # round the room, at most
FAR = 3.0  # a wall that is farther off gives no more sense of space
FURNITURE = 1.6  # the worth of seeing all of it, against that of e times the space
LOOKED_AT = 0.55  # the height of what is looked at
BELOW_MIDDLE = 8.0  # and its place in the picture
STEEPEST = 48.0

_DIRECTIONS = np.stack([np.cos(np.radians(YAWS)), np.sin(np.radians(YAWS))], 1)
_IN_VIEW = np.cos(np.radians(EYE_FOV / 2))


def first_eye(scene: Scene, nodes: Iterable[Node]) -> Eye:
    """On free floor, with the fronts of the furniture in view and nothing close before one's face."""
    floor = scene.room.polygon
    screens = [piece.polygon for piece in scene.pieces if piece.top > 1.2 and piece.bottom < 1.7]
    props = {prop.name for prop in floor_props(scene)}
    for node in nodes:  # such as a plant in a corner
        if node.host in props and box_of(node)[1, 2] > 0.7:
            screens.append(Point(node.matrix[:2, 3]).buffer(0.3, quad_segs=2))
    taken = shapely.union_all([Polygon(), *screens, *(p.polygon for p in scene.pieces if p.bottom < 1.2)])
    rings = [floor.buffer(-inset).segmentize(max(0.25, floor.length / PLACES)) for inset in (FROM_WALL, 0.5)]
    places = shapely.get_coordinates([*rings, floor.point_on_surface()])
    reach = _reach(places, [floor, *screens])
    in_view = _DIRECTIONS @ _DIRECTIONS.T > _IN_VIEW
    space = np.log(reach.clip(0.05, FAR)) @ in_view / in_view[0].sum()
    merit = space - 10 * shapely.dwithin(taken, shapely.points(places), 0.15)[:, None]
    pieces = [piece for piece in scene.pieces if piece.bottom < 1.7]
    seen, distances = _seen(places, reach, pieces)
    place, yaw = np.unravel_index((merit + FURNITURE * seen.sum(2)).argmax(), merit.shape)
    # In a WC everything is at one's feet.
    away = np.average(distances[place], weights=seen[place, yaw]) if seen[place, yaw].any() else np.inf
    away = max(away, reach[place, in_view[yaw]].max() / 2)
    down = np.clip(degrees(atan2(EYE_HEIGHT - LOOKED_AT, away)) - BELOW_MIDDLE, -Eye.pitch, STEEPEST)
    return Eye(tuple(places[place].tolist()), float(YAWS[yaw]), -float(down))


def eye_at_entrance(home: Home) -> Eye:
    """A step inside the front door, facing the way that leads farthest. With no door, in the first room."""
    from engine.rules.home_check import entrance_of  # brings in pydantic

    if not (entrance := entrance_of(home)):
        return first_eye(next(iter(home.rooms.values())), ())
    room = home.rooms[entrance[0]].room
    sill = gap_of(room, entrance[1]).sill
    eye = Eye((0, 0), 0).placed(room, sill.point(sill.length / 2, 2 * FROM_WALL))
    reach = _reach(np.array([eye.place]), [room.polygon])[0]
    space = np.log(reach.clip(0.05, FAR)) @ (_DIRECTIONS @ _DIRECTIONS.T > _IN_VIEW)
    return Eye(eye.place, float(YAWS[(space + _DIRECTIONS @ sill.inward).argmax()]))


def _reach(places: Floats, outlines: Sequence[Polygon]) -> Floats:
    """[places, yaws]: how far one sees before meeting an outline."""
    rings = [shapely.get_coordinates(outline.exterior) for outline in outlines]
    starts = np.concatenate([ring[:-1] for ring in rings])
    edges = np.concatenate([np.diff(ring, axis=0) for ring in rings])
    offsets, across = starts - places[:, None], _DIRECTIONS[:, ::-1] * (1, -1)
    with np.errstate(divide="ignore", invalid="ignore"):  # a ray along an edge meets it nowhere
        slopes = edges @ across.T
        shares = -(offsets @ across.T) / slopes
        lengths = (offsets[..., 1] * edges[:, 0] - offsets[..., 0] * edges[:, 1])[..., None] / slopes
    return np.asarray(np.where((shares >= 0) & (shares <= 1) & (lengths > 0), lengths, np.inf).min(1))


def _seen(places: Floats, reach: Floats, pieces: Sequence[Piece]) -> tuple[Floats, Floats]:
    """[places, yaws, pieces]: each piece's share in a perfect view; and its distance, [places, pieces]."""
    fronts = np.reshape([piece.front for piece in pieces], (-1, 2))
    offsets = (
        np.reshape([piece.to_room(0, -piece.size[1] / 4) for piece in pieces], (-1, 2)) - places[:, None]
    )
    distances = np.linalg.norm(offsets, axis=2).clip(0.01)
    towards = offsets / distances[..., None]
    cosines = (towards @ _DIRECTIONS.T).transpose(0, 2, 1)
    unhidden = np.take_along_axis(reach, cosines.argmax(1), 1) > distances - 0.5
    facing = 0.55 - 0.45 * (towards * fronts).sum(2)
    sizes = np.array(
        [p.size[0] * (p.size[1] + p.size[2]) * (1 + kind_for(p.label).decor.main) for p in pieces]
    )
    worth = unhidden * facing * distances.clip(max=1.0) * sizes / max(sizes.sum(), 1e-9)
    return np.sqrt(((cosines - _IN_VIEW) / (1 - _IN_VIEW)).clip(0)) * worth[:, None], distances
