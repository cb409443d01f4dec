"""Halls: lamps along the way, a place for coats and one for shoes, a mirror, and more in a roomy one.

Every piece has the whole width of the way free before it. Sizes are in metres, and are those of the built-in
catalogue.
"""

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from math import ceil

import numpy as np
import shapely
from shapely.ops import polylabel

from engine.placement.tuning import IN_VIEW
from engine.room import Point2, Point3, Wall
from engine.scene import Piece
from trainer.synth import fittings
from trainer.synth.builder import WAY, RoomBuilder, at_wall, beside, way_round
from trainer.synth.hall_shells import special_shell

__all__ = ["furnish", "special_shell"]

LIT = 3.9  # the longest stretch that one lamp lights
CEILING_LAMP = (0.4, 0.4, 0.17)
CLOSET_DEPTHS, CLOSET_WIDTHS = (0.6, 0.42), (0.8, 2.6)
COAT_RACKS = ((1.0, 0.22, 0.95), (0.8, 0.22, 0.95), (0.6, 0.2, 0.95), (0.45, 0.2, 0.95))
SHOE_CABINETS = ((1.05, 0.26, 0.95), (0.8, 0.24, 0.95), (0.5, 0.22, 0.95))
SHOE_RACKS = ((0.9, 0.29, 0.48), (0.7, 0.29, 0.48), (0.5, 0.29, 0.48))
HEM = 0.85  # of the coats, above the floor
FLAT = 0.03
TALL_MIRRORS = ((0.6, FLAT, 1.5), (0.45, FLAT, 1.5))
PICTURES = ((1.1, FLAT, 0.6), (0.8, FLAT, 0.8), (0.6, FLAT, 0.78))
BESIDE = 0.06  # between a piece and the floor that a door needs, or the next piece


def furnish(builder: RoomBuilder) -> bool:
    """False if the ceiling has no place for a lamp. A hall may have space for nothing else."""
    area, rng = builder.area, builder.rng
    if not sum(_hang_lamp(builder, spot) for spot in _lamp_spots(builder.room.polygon)):
        return False
    closet = _place_closet(builder)
    coats = _hang_coat_rack(builder) if not closet or builder.chance(0.4) else None
    rack = coats and builder.chance(0.45) and _place_shoe_rack_under(builder, coats)
    low = []
    if builder.chance(area / 25 if rack else 0.6 if closet else 1):
        low.append(_place(builder, "cabinet", "shoe_cabinet", SHOE_CABINETS[builder.chance(0.5) :]))
    if coats and not (rack or any(low)):
        _place_shoe_rack_under(builder, coats)
    if builder.chance(min(0.9, (area - 4.5) / 7)):
        sideboard = ("sideboard", ((1.65, 0.44, 0.78), (1.3, 0.44, 0.78))[area < 13 :])
        kind, sizes = (
            sideboard if builder.chance(area / 20) else ("chest", ((1.05, 0.48, 0.9), (0.8, 0.45, 0.8)))
        )
        if chest := _place(builder, "cabinet", kind, sizes, way=WAY + 0.25):
            low.append(chest)
            if builder.chance(0.55):
                builder.attach(fittings.lamp_on(chest, rng.choice([-1, 1]) * (chest.size[0] / 2 - 0.2)))
    if builder.chance(min(0.7, (area - 10) / 8)):
        builder.place_on_a_wall("chair", "armchair", fittings.ARMCHAIR, front=WAY + 0.4)
    _hang_mirror_and_pictures(builder, list(filter(None, low)))
    return True


def _lamp_spots(floor: shapely.Geometry) -> Iterator[Point2]:
    """The middle of each stretch, when the floor is cut across into equal ones of at most `LIT`."""
    low, high = np.reshape(floor.bounds, (2, 2))
    axis = int(np.argmax(high - low))
    if (count := ceil((high - low)[axis] / LIT)) > 1:
        cuts = np.linspace(low[axis], high[axis], count + 1)
        for stretch in pairwise(cuts):
            low[axis], high[axis] = stretch
            for part in shapely.get_parts(floor & shapely.box(*low, *high)):
                yield from _lamp_spots(part) if part.area > 1.2 else ()
    elif isinstance(floor, shapely.Polygon):
        clear = floor.contains(floor.centroid) and floor.exterior.distance(floor.centroid) > 0.49
        yield (floor.centroid if clear else polylabel(floor, 0.05)).coords[0]


def _hang_lamp(builder: RoomBuilder, spot: Point2) -> bool:
    position = (*spot, builder.room.height - CEILING_LAMP[2])
    lamp = Piece("lamp", "lamp", "synthetic/ceiling", position, CEILING_LAMP, kind="ceiling")
    return builder.add(lamp, apart=1.0)


def _way_before(piece: Piece, width: float = WAY) -> Piece:
    return way_round(piece, front=width, back=-piece.size[1])


def _is_corner(builder: RoomBuilder, wall: Wall, along: float) -> bool:
    """Whether another wall closes this end of one, as opposed to turning away."""
    beyond = wall.point(along + (0.05 if along else -0.05), 0.25)
    return along in (0, wall.length) and not shapely.contains_xy(builder.room.polygon, *beyond)


def _place_closet(builder: RoomBuilder) -> Piece | None:
    """Nearly every alcove or dead end that can is filled with one, and some corners have one."""
    rng, height = builder.rng, min(2.4, builder.room.height - 0.05)
    in_niche, in_corner = builder.chance(0.7), builder.chance(0.1 + builder.area / 30)
    places: list[tuple[tuple[int, float], Wall, float, Point3]] = []  # each after its precedence
    for rank, depth in enumerate(CLOSET_DEPTHS):
        for wall, (start, end) in builder.stretches(depth, 0, height, least=CLOSET_WIDTHS[0]):
            closed = [_is_corner(builder, wall, along) for along in (start, end)]
            if in_niche and all(closed) and wall.length <= CLOSET_WIDTHS[1]:
                places.append(((0, rank), wall, wall.length / 2, (wall.length, depth, height)))
            elif in_corner and (width := min(end - start - BESIDE, 1.0 + builder.area / 11)) >= 1.0:
                alongs = compress((start + width / 2, end - width / 2), closed)
                places += [((1, rank + rng.random()), wall, at, (width, depth, height)) for at in alongs]
    for _, wall, along, size in sorted(places, key=lambda place: place[0]):
        closet = at_wall(wall, along, "cabinet", "closet", size)
        if builder.add(closet, free=[_way_before(closet, WAY + 0.05)]):
            return closet
    return None


def _place(
    builder: RoomBuilder, label: str, kind: str, sizes: Sequence[Point3], bottom: float = 0, way: float = WAY
) -> Piece | None:
    """The first size that a bare stretch of wall holds: in its middle, or towards an end of a long one."""
    least, depth, height = sizes[-1]
    spare = BESIDE if depth > FLAT else 5 * BESIDE
    for wall, (start, end) in builder.stretches(max(depth, IN_VIEW), 0, bottom + height, least=least + spare):
        for size in (size for size in sizes if size[0] + spare <= end - start):
            play = (end - start - size[0]) / 2 - 0.25
            along = (start + end) / 2 + (builder.rng.choice([-play, 0, play]) if play > 0.25 else 0)
            piece = at_wall(wall, along, label, kind, size, bottom)
            if builder.add(piece, free=[_way_before(piece, way)]):
                return piece
    return None


def _hang_coat_rack(builder: RoomBuilder) -> Piece | None:
    return _place(builder, "shelves", "coat_rack", COAT_RACKS[builder.chance(0.5) :], bottom=HEM)


def _place_shoe_rack_under(builder: RoomBuilder, coats: Piece) -> bool:
    size = next(size for size in SHOE_RACKS if size[0] <= coats.size[0] + 0.1)
    rack = beside(coats, (0, (coats.size[1] - size[1]) / 2, 0), "shelves", "shoe_rack", size)
    if fits := builder.add(free=[_way_before(rack)]):
        builder.attach(rack)  # it is a little deeper than the coats, so it enters the way before those
    return fits


def _hang_mirror_and_pictures(builder: RoomBuilder, low: list[Piece]) -> None:
    """A mirror over a low cabinet, or a tall one by itself; pictures over the others and on bare walls."""
    mirrored = False
    if low and builder.chance(0.7):
        host = low.pop(0)
        size = (min(0.8, max(0.45, host.size[0] - 0.25)), FLAT, 0.7)
        offset = (0, (host.size[1] - size[1]) / 2, max(1.2, host.top + 0.25))
        mirrored = builder.add(beside(host, offset, "mirror", "wall_mirror", size))
    if not mirrored and builder.chance(0.9):
        _place(builder, "mirror", "tall_mirror", TALL_MIRRORS, bottom=0.4)
    for host in low:
        if builder.chance(0.8):
            fittings.hang_picture(builder, host)
    for share in (0.9, builder.area / 11):
        if builder.chance(share):
            _place(builder, "picture", "picture", PICTURES[builder.rng.randrange(3) :], bottom=1.2)
