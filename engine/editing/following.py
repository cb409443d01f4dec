"""Carry a furnished scene into an edited room. No piece is dropped: one that no longer fits is at fault."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import dist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.editing.openings import middle, opening_carried
from engine.editing.pieces import carried_by
from engine.editing.wall_matching import nearest_wall, successor, tidy
from engine.errors import InputError
from engine.geometry.footprints import (
    AT_WALL,
    box_depth,
    distance_to_wall,
    dot,
    has_back_to,
    is_near,
    yaw_facing,
)
from engine.geometry.gaps import gap_of
from engine.props import carrying_props, is_small
from engine.room import TOUCH, Opening, Point2, Room, Wall
from engine.rules.relations import is_at_table
from engine.rules.supports import support_of
from engine.scene import Piece, Prop, Recipe, RoomLooks, Scene

TOGETHER = 0.15  # pieces this near each other move as one
CENTRED_WITHIN = 0.7  # a coffee table or a lamp this near to what it is centred on goes with that
AT_WINDOW = 0.5  # from a curtain to its window
STILL = 1e-6  # metres that are no move


class Contact(NamedTuple):
    """A wall that a piece stands at, or that would otherwise run into it."""

    old: Wall
    new: Wall
    push: float  # metres that the piece must go along `new.inward`
    gap: float  # between the piece and the old wall


def followed(scene: Scene, room: Room, *, replaced: Room | None = None) -> Scene:
    """`scene` in `room`, whose outline, ceiling or openings differ from its own. Its type stays.

    The scene keeps those of its openings that the designer added, which are the ones not in `replaced`, the
    room that was asked for before. If the edit was one of the openings, `room` has the say over all of them.
    """
    before, asked = scene.room, replaced or scene.room
    after = replace(room, type=before.type)
    if room.openings is None or (room.outline, room.height) != (before.outline, before.height):
        own = () if room.openings is None else asked.openings or ()
        added = [each for each in before.openings or () if each not in own]
        after = _with_those_that_fit(added, before, after)
    pieces = {piece.name: piece for piece in scene.pieces}
    if after.outline != before.outline:
        pieces |= _with_their_walls(scene, after)
    for piece in scene.pieces:
        if piece.rule.at_window and not piece.fixed:
            pieces[piece.name] = _with_its_window(piece, before, after) or pieces[piece.name]
    hung = tuple(_under_the_ceiling(piece, before.height, after.height) for piece in pieces.values())
    if after.outline != before.outline:
        props = tuple(_prop_followed(prop, scene, pieces, after) for prop in scene.props)
        scene = replace(scene, props=props, looks=looks_followed(scene.looks, before, after))
    return carrying_props(scene, replace(_with_recipe_carried(scene, after), room=after, pieces=hung))


def looks_followed(looks: RoomLooks, before: Room, after: Room) -> RoomLooks:
    """Each wall's own look goes to the wall that it has become."""
    single = []
    for each in looks.single_walls:
        if new := successor(nearest_wall(before, each.at), each.at, before, after):
            single.append(replace(each, at=tidy(new.point(new.length / 2))))
    return replace(looks, single_walls=tuple(single))


def _prop_followed(prop: Prop, scene: Scene, moved: Mapping[str, Piece], after: Room) -> Prop:
    """With its host while it lies under that, else with its walls. It is pushed out of any that it enters."""
    if is_small(prop) and prop.host in moved:
        return prop  # `carrying_props` takes it along
    host = next((p for p in scene.pieces if p.name == prop.host and p.polygon.intersects(prop.polygon)), None)
    if host:
        going = carried_by(prop, host, moved[host.name])
        contacts = [c for c in _contacts(going, scene.room, after) if c.gap > AT_WALL]
        placed = _placed(going, _shift(contacts), ())
    else:
        contacts = list(_contacts(prop, scene.room, after))
        placed = _placed(prop, _shift(contacts), contacts)
    return replace(prop, position=(*placed.position[:2], prop.bottom), yaw=placed.yaw)


def sketched_for(recipe: Recipe, before: Room, after: Room) -> Recipe:
    """Sketches count the voxels of `before`. For another outline or height they go, to be planned again."""
    if (before.outline, before.height) == (after.outline, after.height):
        return recipe
    fades = tuple(replace(draw, sketch=None) for draw in recipe.faded_in)
    return replace(recipe, sketch=None, faded_in=fades)


def _with_those_that_fit(openings: Sequence[Opening], before: Room, after: Room) -> Room:
    after = replace(after, openings=after.openings or ())
    for opening in openings:
        with suppress(InputError):
            after = opening_carried(opening, before, after)
    return after


def _with_recipe_carried(scene: Scene, room: Room) -> Scene:
    """The generator must be shown openings that lie on the new walls."""

    def carried(openings: tuple[Opening, ...] | None) -> tuple[Opening, ...] | None:
        return openings and _with_those_that_fit(openings, scene.room, replace(room, openings=())).openings

    if not scene.recipe:
        return scene
    recipe = sketched_for(scene.recipe, scene.room, room)
    fades = tuple(replace(draw, openings=carried(draw.openings)) for draw in recipe.faded_in)
    return replace(scene, recipe=replace(recipe, openings=carried(recipe.openings), faded_in=fades))


def _with_their_walls(scene: Scene, after: Room) -> dict[str, Piece]:
    """Groups slide as their walls demand, each piece keeps to its own wall, and others go with a leader."""
    before, pieces = scene.room, scene.pieces
    contacts = {piece.name: list(_contacts(piece, before, after)) for piece in pieces}
    leaders = {piece.name: _leader(piece, pieces, contacts[piece.name]) for piece in pieces}
    moved: dict[str, Piece] = {}
    for group in _groups([piece for piece in pieces if not leaders[piece.name]]):
        pushes = [c for piece in group for c in contacts[piece.name] if c.gap <= AT_WALL or not piece.fixed]
        for piece in group:
            moved[piece.name] = _placed(piece, _shift(pushes), contacts[piece.name])

    def place(piece: Piece) -> Piece:
        if piece.name not in moved:
            moved[piece.name] = piece  # ends a ring of pieces that lead each other
            leader = leaders[piece.name]
            assert leader
            moved[piece.name] = carried_by(piece, leader, place(leader))
        return moved[piece.name]

    return {piece.name: place(piece) for piece in pieces}


def _contacts(piece: Piece, before: Room, after: Room) -> Iterator[Contact]:
    centre, corners = piece.position[:2], piece.corners
    for old in before.walls:
        alongs, outs = zip(*map(old.locate, corners), strict=True)
        if max(alongs) < TOUCH or min(alongs) > old.length - TOUCH or max(outs) < -AT_WALL - max(piece.size):
            continue
        if old.locate(centre)[1] < 0 and before.polygon.intersects(piece.polygon.centroid):
            continue  # it stands in another part of the room, behind this wall
        if not (new := successor(old, centre, before, after)):
            continue
        if -TOUCH <= min(outs) <= AT_WALL or (min(outs) < -TOUCH and has_back_to(piece, old)):
            yield Contact(old, new, old.locate(centre)[1] - new.locate(centre)[1], min(outs))
        elif min(outs) > 0 and (push := -min(new.locate(corner)[1] for corner in corners)) > STILL:
            yield Contact(old, new, push, min(outs))


def _leader(piece: Piece, pieces: Sequence[Piece], contacts: Sequence[Contact]) -> Piece | None:
    """What it stands on, sits at or is centred on."""
    if host := support_of(piece, pieces):
        return None if piece.fixed and not host.fixed else host
    if piece.fixed:
        return None
    centres_on = () if any(c.gap <= AT_WALL for c in contacts) else piece.rule.centres_on
    near = [other for other in pieces if other.label in piece.rule.sits_at and is_at_table(piece, other)]
    near += [other for other in pieces if other.label in centres_on and is_near(piece, other, CENTRED_WITHIN)]
    return max(near, key=lambda other: box_depth(piece, other), default=None)


def _groups(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Such as a bed with its night stands, or a kitchen's run with what hangs over it."""

    def joined(a: Piece, b: Piece) -> bool:
        apart = any(piece.fixed or piece.rule.at_window for piece in (a, b))
        return not apart and box_depth(a, b) >= -TOGETHER

    groups: list[list[Piece]] = []
    for piece in pieces:
        near = [group for group in groups if any(joined(piece, other) for other in group)]
        groups = [group for group in groups if group not in near]
        groups.append([piece, *(other for group in near for other in group)])
    return groups


def _shift(contacts: Sequence[Contact]) -> NDArray[np.float64]:
    """The move that keeps a group at its walls. Between two that part, it stays with the stiller one."""
    chosen: list[Contact] = []
    # Walls that it touches come first. One that runs into it must clear its foremost piece.
    for contact in sorted(contacts, key=lambda c: (0, abs(c.push)) if c.gap <= AT_WALL else (1, -c.push)):
        if len(chosen) < 2 and all(abs(dot(contact.new.inward, c.new.inward)) < 0.75 for c in chosen):
            chosen.append(contact)
    normals = np.reshape([contact.new.inward for contact in chosen], (-1, 2))
    return np.linalg.pinv(normals) @ [contact.push for contact in chosen]


def _placed(piece: Piece, shift: NDArray[np.float64], contacts: Sequence[Contact]) -> Piece:
    """Shifted, and then as far from its own wall as it was, and as square to it."""
    centre = tidy(piece.position[:2] + shift)
    touching = [contact for contact in contacts if contact.gap <= AT_WALL]
    if not touching:
        return _posed(piece, centre, 0.0)
    old, new, *_ = min(touching, key=lambda c: (not has_back_to(piece, c.old), abs(c.push), c.gap))
    centre = new.point(new.locate(centre)[0], old.locate(piece.position[:2])[1])
    return _posed(piece, centre, yaw_facing(new.inward) - yaw_facing(old.inward))


def _posed(piece: Piece, centre: Point2, turn: float) -> Piece:
    if dist(centre, piece.position[:2]) < 10 * STILL and abs(turn) < 1e-4:
        return piece
    return replace(piece, position=(*tidy(centre), piece.bottom), yaw=round(piece.yaw + turn, 6) % 360)


def _with_its_window(curtain: Piece, before: Room, after: Room) -> Piece | None:
    """None if it has no window, or if it is locked and only the window has moved."""
    centre = curtain.position[:2]
    gaps = {window: distance_to_wall(gap_of(before, window).sill, centre) for window in before.windows}
    window = min((each for each in gaps if gaps[each] <= AT_WINDOW), key=gaps.__getitem__, default=None)
    if not window or (curtain.locked and before.outline == after.outline):
        return None
    if window in after.windows:
        return curtain
    arrived = [each for each in after.windows if each not in gaps and abs(each.width - window.width) < TOUCH]
    if not arrived:
        return None
    old = gap_of(before, window).sill
    new = gap_of(after, min(arrived, key=lambda each: dist(middle(each), middle(window)))).sill
    return _posed(curtain, new.point(*old.locate(centre)), yaw_facing(new.inward) - yaw_facing(old.inward))


def _under_the_ceiling(piece: Piece, before: float, after: float) -> Piece:
    """What hangs from the ceiling goes with it. Curtains and columns are made to measure."""
    reaches, rule = abs(piece.top - before) <= TOUCH, piece.rule
    if before == after or not (reaches or piece.top > after):
        return piece
    if reaches and not piece.on_floor and rule.hangs_from_ceiling:
        return replace(piece, position=(*piece.position[:2], max(round(after - piece.size[2], 6), 0.0)))
    if (rule.at_window or (reaches and piece.fixed)) and after > piece.bottom + TOUCH:
        return replace(piece, size=(*piece.size[:2], round(after - piece.bottom, 6)))
    return piece
