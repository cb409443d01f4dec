"""What is shown of designs that stand side by side: plans at one scale, and facts to decide by."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from math import dist
from operator import and_
from typing import NamedTuple

import numpy as np
import shapely

from app.state.backend import Backend
from app.state.messages import fault_text
from engine.design import Design
from engine.export.furniture_list import Item, items_of
from engine.export.plan import draw_rooms
from engine.export.plan_furniture import draw_titles
from engine.export.plan_titles import format_area
from engine.export.sheet import SCALE, Sheet
from engine.io.lengths import format_length
from engine.rules.alike import SAME_PLACE, main_pieces
from engine.rules.walking import is_obstacle
from engine.scene import Piece, Scene

_LETTERED_AT = 2.4  # metres: a room of this size has the printed plan's letters, and a larger one larger
_FAULT = "#d1453b"
MOST_FAULTS = 3


class Summary(NamedTuple):
    plan: bytes  # SVG, of one size in metres for all that are compared
    floor: str
    differences: str
    faults: str  # empty if it is sound


def summarise(scenes: Sequence[Scene], backend: Backend, imperial: bool) -> list[Summary]:
    """For the engine's thread."""
    faults = [
        backend.drawable(Design(scene, None, None, None, ()), 0.0, new=False).faults for scene in scenes
    ]
    extent = max(np.ptp(scene.room.outline, axis=0).max() for scene in scenes)
    sheets = [Sheet(scene.room.polygon.bounds[:2], "", SCALE, extent / _LETTERED_AT) for scene in scenes]
    for sheet, scene, found in zip(sheets, scenes, faults, strict=True):
        draw_rooms(sheet, scene, backend.designer.catalogue)
        draw_titles(sheet, items_of(scene))
        for piece in scene.pieces:
            if any(piece.name in fault.pieces for fault in found):
                sheet.shape(piece.polygon, line=_FAULT, width=0.02)
    bounds = np.reshape([sheet.bounds for sheet in sheets], (-1, 2, 2))
    half = np.ptp(bounds, axis=1).max(0) / 2 + 0.03 * extent
    summaries = []
    for sheet, middle, scene, found in zip(sheets, bounds.mean(1), scenes, faults, strict=True):
        sheet.page = (*(middle - half), *(middle + half))
        said = [*map(fault_text, found[:MOST_FAULTS])]
        said += [f"And {len(found) - MOST_FAULTS} more."] * (len(found) > MOST_FAULTS)
        facts = free_floor(scene, imperial), differences(scene, scenes, imperial), " ".join(said)
        summaries.append(Summary(sheet.encode(), *facts))
    return summaries


def free_floor(scene: Scene, imperial: bool) -> str:
    """The floor that nothing stands on, and the widest circle in it."""
    room = scene.room.polygon
    free = room - shapely.union_all([shapely.Polygon(), *(p.polygon for p in scene.pieces if is_obstacle(p))])
    across = 2 * shapely.maximum_inscribed_circle(free, 0.002).length if free.area else 0.0
    return (
        f"{format_area(free.area, imperial)} of free floor ({free.area / room.area:.0%})\n"
        f"Widest clear space {format_length(across, imperial)}"
    )


def differences(scene: Scene, scenes: Sequence[Scene], imperial: bool) -> str:
    """What it has that not all of `scenes` have, and which main pieces stand elsewhere than in the first."""
    own, first = _contents(scene), scenes[0]
    extra = own - reduce(and_, map(_contents, scenes))
    counted = [name + f" × {count}" * (count > 1) for name, count in extra.items()]
    lines = [f"Extra: {', '.join(counted)}"] * bool(counted)
    moves = []
    for name, piece in main_pieces(scene) if scene.room.outline == first.room.outline else ():
        ways = [dist(piece.position[:2], p.position[:2]) for p in first.pieces if name in {p.label, *p.names}]
        if ways and min(ways) > SAME_PLACE:
            moves.append(f"{_title(piece)} {format_length(min(ways), imperial)}")
    return "\n".join(lines + [f"Moved from the first: {', '.join(moves)}"] * bool(moves))


def _contents(scene: Scene) -> Counter[str]:
    """Of standing pieces: lamps and pictures would bury what matters."""
    standing = (piece for piece in scene.pieces if piece.on_floor and is_obstacle(piece))
    return Counter(map(_title, sorted(standing, key=lambda piece: -piece.polygon.area)))


def _title(piece: Piece) -> str:
    return Item(0, (piece,)).title
