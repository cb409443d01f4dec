"""Open a way to whatever nobody can walk up to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely
from shapely import Polygon

from engine.placement import tuning
from engine.placement.site import Placed, Site, make_piece
from engine.room import Room
from engine.rules.faults import missing_labels
from engine.rules.walking import BODY_RADIUS, doors_cut_off, is_obstacle, out_of_reach, walkable_floor
from engine.scene import Piece


def _trouble(room: Room, pieces: Sequence[Piece]) -> tuple[int, Polygon]:
    floor = walkable_floor(room, pieces)
    return len(out_of_reach(floor, pieces)) + tuning.DOOR_CUT_OFF * doors_cut_off(floor, room), floor


def clear_the_way(site: Site, floor: Polygon | None = None) -> None:
    """Nudge or squeeze the piece that bars the way; failing that, drop the one that matters least."""
    if floor is not None and not out_of_reach(floor, site.pieces) and not doors_cut_off(floor, site.room):
        return
    for _ in range(tuning.ROUNDS):
        trouble, floor = _trouble(site.room, site.pieces)
        if not trouble:
            return
        cut_off = out_of_reach(floor, site.pieces)
        culprits = []
        for suspect in _suspects(site, floor, cut_off):
            left, _ = _trouble(site.room, [p.piece for p in site.placed if p is not suspect])
            if left >= trouble:
                continue
            if _ease(site, suspect, trouble):
                break
            if not _is_essential(site, suspect):
                guests = len(site.guests_of(suspect))
                culprits.append((left + guests, -suspect.rule.order, suspect))
        else:
            spare = [p for p in site.placed if p.piece in cut_off and p.job and not _is_essential(site, p)]
            if not culprits and not spare:
                return
            site.remove(min(culprits, key=lambda row: row[:2])[2] if culprits else spare[0])


def _is_essential(site: Site, placed: Placed) -> bool:
    if site.adds and any(other.piece.owned for other in (placed, *site.guests_of(placed))):
        return True  # in a rearrangement it is planned again instead
    rest = [other.piece for other in site.placed if other is not placed]
    return placed.piece.label in missing_labels(site.room.type, rest)


def _suspects(site: Site, floor: Polygon, cut_off: list[Piece]) -> list[Placed]:
    """The pieces that narrow a way out of the walkable floor, nearest to what is cut off first."""
    movable = [p for p in site.placed if p.job and is_obstacle(p.piece) and (p.piece.on_floor or not p.host)]
    outlines = [p.piece.polygon for p in movable]
    if not outlines:
        return []
    goal = shapely.union_all([piece.polygon for piece in cut_off]) if cut_off else site.room.polygon.centroid
    bordering = floor.is_empty | shapely.dwithin(floor, outlines, BODY_RADIUS + 0.1)
    gaps = shapely.distance(goal, outlines)
    order = sorted(range(len(movable)), key=lambda index: (not bordering[index], gaps[index]))
    return sorted(
        (movable[index] for index in order[: tuning.SUSPECTS]), key=lambda placed: -placed.rule.order
    )


def _ease(site: Site, placed: Placed, trouble: int) -> bool:
    """Try the piece a little smaller or to one side. What has chairs drawn up to it stays as it is."""
    guests, tried = site.guests_of(placed), 0
    if placed.host or any(guest.rule.sits_at or not (guest.piece.on_floor or guest.wall) for guest in guests):
        return False
    for variant in _variants(placed, slides=not guests):
        if not site.exchange(placed, variant):
            continue
        if _trouble(site.room, site.pieces)[0] < trouble:
            for guest in guests:
                site.placed[site.placed.index(guest)] = replace(guest, host=variant)
            return True
        site.placed[site.placed.index(variant)] = placed
        if (tried := tried + 1) >= tuning.MOST_VARIANTS:
            break
    return False


def _variants(placed: Placed, *, slides: bool) -> Iterator[Placed]:
    piece, entry, rule = placed.piece, placed.entry, placed.rule
    assert entry
    width, depth, height = piece.size
    squeeze = 1.0 if piece.owned else tuning.SQUEEZE
    thin = depth if rule.in_run else min(depth, max(entry.size[1] * squeeze, rule.length[0]))
    changes = [(0.0, 0.0, width, thin)] if thin < depth else []
    if slides and entry.made_to_measure:
        cuts = [cut for cut in tuning.CUTS if width - cut >= rule.narrowest]
        changes += [(way * cut / 2, 0.0, width - cut, thin) for cut in cuts for way in (-1, 1)]
    if slides and not rule.in_run:
        narrow = width if entry.made_to_measure else min(width, entry.size[0] * squeeze)
        for step in tuning.NUDGES:
            changes += [(way * (step + (width - narrow) / 2), 0.0, narrow, thin) for way in (-1, 1)]
            changes += [(0.0, way * step, narrow, thin) for way in (-1, 1) if step and not placed.wall]
    for x, y, new_width, new_depth in changes:
        position = (*piece.to_room(x, y + (depth - new_depth) / 2 * bool(placed.wall)), piece.bottom)
        size = (new_width, new_depth, height)
        varied = make_piece(entry, position, size, piece.yaw, piece.name)
        yield replace(placed, piece=replace(varied, owned=piece.owned))
