"""What is shown of designs that stand side by side: plans at one scale, and facts to decide by."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from math import dist
from operator import and_
from typing import NamedTuple

import numpy as np
import shapely

from app.state.backend import Backend, faults_of
from app.state.messages import fault_text, room_title
from engine.export.furniture_list import Item, items_of
from engine.export.plan import bounds_of, draw_rooms
from engine.export.plan_furniture import draw_titles
from engine.export.plan_titles import format_area
from engine.export.sheet import SCALE, Sheet
from engine.home import Home, scenes_of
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


def summarise(designs: Sequence[Scene | Home], backend: Backend, imperial: bool) -> list[Summary]:
    """For the engine's thread."""
    corners = np.reshape([bounds_of(design) for design in designs], (-1, 2, 2))
    extent = np.ptp(corners, axis=1).max()
    sheets = [Sheet(tuple(low), "", SCALE, extent / _LETTERED_AT) for low in corners[:, 0].tolist()]
    faults: list[list[str]] = [[] for _ in designs]
    for sheet, design, said in zip(sheets, designs, faults, strict=True):
        draw_rooms(sheet, design, backend.designer.catalogue)
        if isinstance(design, Scene):  # in a home's plan they would be too small to read
            draw_titles(sheet, items_of(design))
        for name, scene in scenes_of(design).items():
            found = faults_of(scene)
            said += [f"{room_title(name)}: " * bool(name) + fault_text(fault) for fault in found]
            for piece in scene.pieces:
                if any(piece.name in fault.pieces for fault in found):
                    sheet.shape(piece.polygon, line=_FAULT, width=0.02)
    bounds = np.reshape([sheet.bounds for sheet in sheets], (-1, 2, 2))
    half = np.ptp(bounds, axis=1).max(0) / 2 + 0.03 * extent
    summaries = []
    for sheet, middle, design, said in zip(sheets, bounds.mean(1), designs, faults, strict=True):
        sheet.page = (*(middle - half), *(middle + half))
        more = [f"And {len(said) - MOST_FAULTS} more."] * (len(said) > MOST_FAULTS)
        facts = free_floor(design, imperial), differences(design, designs, imperial)
        summaries.append(Summary(sheet.encode(), *facts, " ".join(said[:MOST_FAULTS] + more)))
    return summaries


def free_floor(design: Scene | Home, imperial: bool) -> str:
    """The floor that nothing stands on, and the widest circle in it."""
    room = shapely.union_all([scene.room.polygon for scene in scenes_of(design).values()])
    taken = (piece.polygon for piece in _pieces(design) if is_obstacle(piece))
    free = room - shapely.union_all([shapely.Polygon(), *taken])
    across = 2 * shapely.maximum_inscribed_circle(free, 0.002).length if free.area else 0.0
    return (
        f"{format_area(free.area, imperial)} of free floor ({free.area / room.area:.0%})\n"
        f"Widest clear space {format_length(across, imperial)}"
    )


def differences(design: Scene | Home, designs: Sequence[Scene | Home], imperial: bool) -> str:
    """What it has that not all of `designs` have, and which main pieces stand elsewhere than in the first."""
    extra = _contents(design) - reduce(and_, map(_contents, designs))
    counted = [name + f" × {count}" * (count > 1) for name, count in extra.items()]
    lines = [f"Extra: {', '.join(counted)}"] * bool(counted)
    firsts = {scene.room.outline: scene for scene in scenes_of(designs[0]).values()}
    moves = {
        name: list(_moves(scene, firsts[scene.room.outline], imperial))
        for name, scene in scenes_of(design).items()
        if scene.room.outline in firsts
    }
    if rooms := [room_title(name) for name, moved in moves.items() if name and moved]:
        lines.append(f"Unlike the first: {', '.join(rooms)}")
    elif moved := moves.get(""):
        lines.append(f"Moved from the first: {', '.join(moved)}")
    return "\n".join(lines)


def _moves(scene: Scene, first: Scene, imperial: bool) -> Iterator[str]:
    for name, piece in main_pieces(scene):
        ways = [dist(piece.position[:2], p.position[:2]) for p in first.pieces if name in {p.label, *p.names}]
        if ways and min(ways) > SAME_PLACE:
            yield f"{_title(piece)} {format_length(min(ways), imperial)}"


def _pieces(design: Scene | Home) -> list[Piece]:
    return [piece for scene in scenes_of(design).values() for piece in scene.pieces]


def _contents(design: Scene | Home) -> Counter[str]:
    """Of standing pieces: lamps and pictures would bury what matters."""
    standing = (piece for piece in _pieces(design) if piece.on_floor and is_obstacle(piece))
    return Counter(map(_title, sorted(standing, key=lambda piece: -piece.polygon.area)))


def _title(piece: Piece) -> str:
    return Item(0, (piece,)).title
