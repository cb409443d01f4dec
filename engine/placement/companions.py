"""Slide a free-standing piece back to what it belongs with, where fitting has left the two apart."""

from dataclasses import replace
from math import dist

import shapely

from engine.placement import tuning
from engine.placement.site import Placed, Site
from engine.rules.spacing import flaws_of_position
from engine.scene import Scene


def close_up(site: Site) -> None:
    """A side table goes to its sofa, an armchair to its coffee table or its wall."""
    for placed in list(site.placed):
        free = placed.job and placed.piece.on_floor and not (placed.wall or placed.host)
        if free and placed.rule.near and not site.guests_of(placed):
            _slide(site, placed)


def _slide(site: Site, placed: Placed) -> None:
    assert placed.job
    piece, others = placed.piece, [other.piece for other in site.placed if other is not placed]
    flaws = flaws_of_position(piece, Scene(site.room, (*others, piece)))
    if all(flaw.kind != "adrift" for flaw in flaws):
        return
    near, moves = piece.rule.near, []
    goals = [(other.polygon, near[name]) for other in others for name in other.names & near.keys()]
    for goal, metres in goals + ([(site.room.polygon.exterior, near["wall"])] if "wall" in near else []):
        start, end = shapely.get_coordinates(shapely.shortest_line(piece.polygon, goal))
        gap = dist(start, end)
        moves += [(end - start) * (1 - share * metres / gap) for share in tuning.NEARER if gap > metres]
    for move in sorted(moves, key=lambda move: move @ move):
        x, y = (piece.position[:2] + move).tolist()
        moved = replace(piece, position=(x, y, piece.bottom))
        if (
            dist((x, y), placed.job.instance.centre[:2]) <= tuning.MOST_SHIFT
            and sum(flaw.cost for flaw in flaws_of_position(moved, Scene(site.room, (*others, moved))))
            < sum(flaw.cost for flaw in flaws)
            and site.exchange(placed, replace(placed, piece=moved))
        ):
            return
