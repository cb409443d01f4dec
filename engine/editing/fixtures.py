"""Parts of the building that are drawn on the plan: those of `resources/fixtures.toml`."""

from dataclasses import replace

from engine.editing.pieces import WALL_SNAP, Entries, appended, backed, settled
from engine.editing.wall_matching import nearest_wall, on_grid
from engine.errors import InputError
from engine.geometry.footprints import boxes_meet, within_walls, yaw_facing
from engine.geometry.spans import clamp
from engine.room import Point2
from engine.scene import Piece, Scene, free_name
from engine.tables.reading import read_table

LEAST_DRAWN = 0.2  # a side that is drawn shorter keeps its usual length


def fixtures_for(room_type: str) -> dict[str, str]:
    """The titles of those that suit it, by name."""
    rows = read_table("fixtures").items()
    return {name: row["title"] for name, row in rows if room_type in row.get("rooms", [room_type])}


def fixture_added(
    scene: Scene, name: str, start: Point2, end: Point2, grid: float, entries: Entries
) -> Scene:
    """Drawn from `start` to `end` at the nearest wall, or else of its usual size. It comes last."""
    row, room = read_table("fixtures")[name], scene.room
    piece = replace(
        _usual(scene, name, entries), name=free_name(name, {p.name for p in scene.pieces}), fixed=True
    )
    wall = nearest_wall(room, start if piece.model else ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
    (along_a, out_a), (along_b, out_b) = (
        (on_grid(along, grid), on_grid(max(out, 0.0), grid)) for along, out in map(wall.locate, (start, end))
    )
    width, depth, height = piece.size
    if piece.model:
        along_a, along_b = (clamp(along, 0.0, wall.length) for along in (along_a, along_b))
    if abs(along_b - along_a) > LEAST_DRAWN - 1e-6:
        width = round(abs(along_b - along_a), 6)
    if row.get("deep") and abs(out_b - out_a) > LEAST_DRAWN - 1e-6:
        depth = round(max(out_a, out_b) if piece.model else abs(out_b - out_a), 6)
    middle = (along_a + along_b) / 2
    if piece.model:
        size = min(width, wall.length), depth, min(height, room.height - piece.bottom)
        piece = backed(replace(piece, size=size), wall, middle)
    else:
        piece = replace(piece, size=(width, depth, height), yaw=yaw_facing(wall.inward))
        piece = settled(scene, piece, wall.point(middle, (out_a + out_b) / 2), entries, WALL_SNAP)
    if not within_walls(room, piece) or piece.size[0] < LEAST_DRAWN - 1e-6:
        raise InputError(f"There is no room for a {name} there.")
    return appended(replace(scene, pieces=tuple(_clear_of(piece, other) for other in scene.pieces)), piece)


def _clear_of(fixture: Piece, piece: Piece) -> Piece:
    """A curtain ends above a new radiator, unless it is the user's own or locked."""
    from engine.placement.tuning import HEM

    bottom = fixture.top + HEM
    may_change = piece.rule.at_window and not (piece.owned or piece.stays)
    if not (may_change and boxes_meet(fixture, piece) and piece.top - bottom >= piece.rule.height[0]):
        return piece
    return replace(piece, position=(*piece.position[:2], bottom), size=(*piece.size[:2], piece.top - bottom))


def _usual(scene: Scene, name: str, entries: Entries) -> Piece:
    from engine.editing.swapping import mounting_height
    from engine.placement.site import make_piece

    row = read_table("fixtures")[name]
    if "model" not in row:
        return Piece(name, name, "", (0.0, 0.0, 0.0), (row["side"], row["side"], scene.room.height))
    entry = entries[row["model"]]
    return make_piece(entry, (0.0, 0.0, mounting_height(entry, scene.room)), entry.size, 0.0)
