"""Where rugs and the house plant go."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import cos, pi, sin, tau

import numpy as np
import shapely

from engine.catalogue.furniture.props import HOUSE_PLANT
from engine.geometry.footprints import distance_to_box, zone_of
from engine.geometry.gaps import leaves_of
from engine.geometry.walls import turn_between
from engine.props.surfaces import built_in
from engine.room import DOOR_CLEARANCE, Point3, Room
from engine.rules.faults import own_faults
from engine.rules.walking import doors_cut_off, out_of_reach, walkable_floor
from engine.scene import Piece, Prop
from engine.tables.classes import Rug, kind_for
from engine.tables.room_types import room_type_for

RUG_PILE = 0.008
RUG_MARGIN = 0.1
SMALLEST_RUG = 0.8
PLANT_ROOM = 0.12  # free floor round the plant, beyond its leaves
LEAF_TIPS = 0.1  # these give way, so they are no part of its footprint


def _swept_floor(room: Room) -> shapely.Geometry:
    sweeps = (leaf.sweep for door in room.doors for leaf in leaves_of(room, door))
    return shapely.union_all([shapely.Polygon(), *sweeps])


def _rug_rule(piece: Piece) -> Rug | None:
    entry = None if piece.kind or not piece.model else built_in().entry(piece.model)  # files may omit kinds
    return kind_for(piece.label, entry.kind if entry else piece.kind).decor.rug


@lru_cache(maxsize=32)
def rugs_for(room: Room, pieces: tuple[Piece, ...]) -> tuple[Prop, ...]:
    """One for each piece that has a rule for it and the space."""
    floor = room.polygon.buffer(-RUG_MARGIN, join_style="mitre") - _swept_floor(room)
    rugs = []
    for host in sorted(pieces, key=lambda p: -p.size[0]):
        if not (rule := _rug_rule(host)):
            continue
        others = [p for p in pieces if p is not host and p.on_floor and p.label not in rule.under]
        free = floor - shapely.union_all([shapely.Polygon(), *(p.polygon for p in others)])
        shapely.prepare(free)
        for left, right, front, back in _rug_plans(host, rule):
            corners = ((left, back), (left, front), (right, front), (right, back))
            plan = shapely.Polygon([host.to_room(*corner) for corner in corners])
            if free.contains(plan):
                floor -= plan.buffer(0.3)
                position = (*host.to_room((left + right) / 2, (front + back) / 2), 0.0)
                size = (round(right - left, 2), round(back - front, 2), RUG_PILE)
                rugs.append(Prop("rug", "rug", "", position, size, host.yaw, host=host.name))
                break
    return tuple(rugs)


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


def _is_clear(at: Point3, radius: float, height: float, pieces: Sequence[Piece]) -> bool:
    """Whether an upright cylinder meets no piece."""
    level = (piece for piece in pieces if at[2] < piece.top and piece.bottom < at[2] + height)
    return all(distance_to_box(piece, at) >= radius for piece in level)


@lru_cache(maxsize=32)
def house_plant_for(room: Room, pieces: tuple[Piece, ...]) -> tuple[Prop, ...]:
    """One at most, in the empty corner that is most behind the furniture, where it hides least."""
    if not pieces or not room_type_for(room.type).house_plant:
        return ()
    radius, height = HOUSE_PLANT[0] / 2, HOUSE_PLANT[2]
    solid = [piece for piece in pieces if not piece.rule.at_window]
    doorways = [zone_of(door, DOOR_CLEARANCE) for door in room.entrances]
    walls, swept, firm = room.walls, _swept_floor(room), radius - LEAF_TIPS
    # Only a room with no real corner has it along a wall.
    cornered = [wall for index, wall in enumerate(walls) if turn_between(walls[index - 1], wall) > pi / 6]
    spots = [(*wall.point(radius + 0.04, radius + 0.04), 0.0) for wall in cornered or walls]
    ahead = sum(np.multiply(piece.front, piece.size[0] * piece.size[2]) for piece in pieces)
    spots.sort(key=lambda at: np.dot(ahead, at[:2]))
    plan = tuple((round(firm * cos(tau * n / 12), 3), round(firm * sin(tau * n / 12), 3)) for n in range(12))
    for at in spots:
        plant = Prop("plant", "plant", "", at, HOUSE_PLANT, footprint=plan)
        if (
            _is_clear(at, radius + PLANT_ROOM, height, [*solid, *doorways])
            and _is_clear(at, firm, height, pieces)
            and room.polygon.contains(shapely.Point(at[:2]).buffer(radius))
            and not swept.dwithin(shapely.Point(at[:2]), radius)
            and not any(own_faults(plant, room))
            and not _bars_the_way(plant, room, pieces)
        ):
            return (plant,)
    return ()


def _bars_the_way(prop: Prop, room: Room, pieces: Sequence[Piece]) -> bool:
    def cut_off(obstacles: Sequence[Piece]) -> int:
        floor = walkable_floor(room, obstacles)
        return doors_cut_off(floor, room) + len(out_of_reach(floor, pieces))

    return (lost := cut_off([*pieces, prop])) > 0 and lost > cut_off(pieces)
