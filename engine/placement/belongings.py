"""The user's own pieces as a layout model can place them: a piano goes where it would put a sideboard."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.geometry.footprints import to_local
from engine.room import TOUCH, Room
from engine.rules.faults import is_odd_size, own_faults
from engine.rules.relations import SIDE_TABLE
from engine.rules.supports import is_mounted, support_of, with_supports
from engine.scene import Piece, Scene
from engine.tables.classes import label_and_kind, rule_for
from engine.tables.rule import Mount, Rule

KNEE_ROOM = 0.62  # the least height of a table that one sits at
# Costs of a role, beside the sum of the logarithms by which its sizes differ.
OTHER_CLASS, OTHER_KIND = 0.7, 0.5
PARTED = 2.0  # of a table or a chair that would lose the other
UNATTENDED = 3.0  # of a seat for which no table is left


@dataclass(frozen=True, eq=False)
class Belongings:
    """Kept pieces, of which some seek a place. `roles` are the classes and kinds that the model draws."""

    pieces: tuple[Piece, ...]
    room: Room
    roles: Sequence[str]
    catalogue: Catalogue
    all_move: bool = False  # not only the owned ones
    settled: Collection[Piece] = ()  # these have their place already
    attempt: int = 0  # each one takes the next best roles

    @cached_property
    def moving(self) -> tuple[Piece, ...]:
        """Those that seek a place, with what they carry."""
        staying = [
            piece
            for piece in self.pieces
            if piece.stays
            or piece in self.settled
            or not (piece.owned or (self.all_move and self._can_move(piece)))
        ]
        held = with_supports(staying, Scene(self.room, self.pieces))
        return tuple(piece for piece in self.pieces if piece not in held)

    @cached_property
    def stand_ins(self) -> tuple[Piece, ...]:
        """What the planner and placement are given. Of these, the owned ones are to be placed."""
        found: list[Piece] = []
        for piece in self.pieces:
            if piece not in self.moving:
                cast = self._cast(piece, found) if piece.seeks_place else piece
                found.append(cast if piece.stays else replace(cast, owned=False))
            elif piece not in self._carriers:
                found.append(replace(self._cast(piece, found), owned=True))
        return tuple(found)

    def restored(self, placed: Sequence[Piece]) -> tuple[Piece, ...]:
        """The pieces where their stand-ins went, without those that found no place; then the other pieces."""
        by_name, given = {piece.name: piece for piece in placed}, {piece.name for piece in self.pieces}

        def now(piece: Piece) -> Piece | None:
            if piece not in self.moving:
                return replace(piece, locked=True) if self.all_move and self._is_afloat(piece) else piece
            if carrier := self._carriers.get(piece):
                moved = now(carrier)
                return moved and self._carried(piece, carrier, moved)
            if not (found := by_name.get(piece.name)):
                return None
            if found.label != piece.label or piece.kind not in (None, found.kind) or not piece.owned:
                yaw = (found.yaw - 90 * (abs(found.size[0] - piece.size[0]) > 1e-4)) % 360
                found = replace(piece, position=found.position, yaw=yaw, generated=None)
            return replace(found, owned=piece.owned)

        kept = [piece for piece in map(now, self.pieces) if piece]
        if self.all_move:  # a size that is odd for its class must be the user's own
            kept = [
                replace(piece, owned=True) if is_odd_size(piece) and not piece.stays else piece
                for piece in kept
            ]
        return *kept, *(piece for piece in placed if piece.name not in given)

    def _carried(self, piece: Piece, before: Piece, after: Piece) -> Piece:
        """Where it is once its carrier has moved: as it stood, unless it would overhang into a wall."""
        x, y = to_local(before, piece.position)
        level, yaw = piece.bottom + after.bottom - before.bottom, (piece.yaw + after.yaw - before.yaw) % 360
        poses = [
            replace(piece, position=(*after.to_room(*at), level), yaw=yaw, generated=None)
            for at in ((x, y), (0.0, 0.0), (0.0, -after.size[1] / 4))
        ]
        return next((pose for pose in poses if not any(own_faults(pose, self.room))), poses[0])

    def _can_move(self, piece: Piece) -> bool:
        """A curtain belongs to its window, and a piece to what it stands on."""
        if host := support_of(piece, self.pieces):
            return not host.stays and (host.owned or self._can_move(host))
        return is_mounted(piece, self.room) and not (piece.rule.at_window and self.room.windows)

    def _is_afloat(self, piece: Piece) -> bool:
        """Whether nothing that is known holds it, so that no other place can be told to suit it."""
        return not (piece.owned or is_mounted(piece, self.room) or support_of(piece, self.pieces))

    @cached_property
    def _carriers(self) -> dict[Piece, Piece]:
        """What each moving piece stands on, if that moves too."""
        return {piece: host for piece in self.moving if (host := support_of(piece, self.moving))}

    def _mounts(self, piece: Piece) -> tuple[Mount, ...]:
        """How it is held now. One that has never been placed lies on the floor, whatever it is."""
        if piece.on_floor:
            stands = "floor" in piece.rule.mounts and not piece.rule.hangs_from_ceiling  # a lamp's size tells
            return ("floor",) if stands else piece.rule.mounts
        if piece.rule.hangs_from_ceiling and not piece.rule.above and piece.top >= self.room.height - TOUCH:
            return ("ceiling",)
        hangs = is_mounted(piece, self.room) and "wall" in piece.rule.mounts
        return ("wall",) if hangs and not support_of(piece, self.pieces) else ("surface", "wall")

    def _cast(self, piece: Piece, cast: Sequence[Piece]) -> Piece:
        """With the label and kind of its role, given those of the pieces that are `cast` already."""
        roles = sorted(self._costs(piece, cast))
        if not roles:
            return piece
        label, kind = label_and_kind(roles[min(self.attempt, len(roles) - 1)][1])
        if label == piece.label and kind in (None, piece.kind):
            return piece
        width, depth, height = piece.size
        if (
            depth > width
            and rule_for(label, kind).has_front
            and not (piece.rule.has_front or piece.footprint)
        ):
            piece = replace(
                piece, size=(depth, width, height), yaw=piece.yaw + 90
            )  # its long side is its front
        return replace(piece, label=label, kind=kind, model=piece.model if label == piece.label else "")

    def _costs(self, piece: Piece, cast: Sequence[Piece]) -> Iterator[tuple[float, str]]:
        mounts, own = self._mounts(piece), self.catalogue.entry(piece.model)
        for name in self.roles:
            label, kind = label_and_kind(name)
            rule = rule_for(label, kind)
            entries = [
                e for e in self.catalogue.entries(label) if kind in (None, e.kind) and e.mount in mounts
            ]
            if rule.building or not entries or not self._may_play(piece, label, rule):
                continue
            sizes = np.array([(*sorted(entry.size[:2]), entry.size[2]) for entry in entries])
            cost = float(np.abs(np.log(sizes / (*sorted(piece.size[:2]), piece.size[2]))).sum(1).min())
            if label != piece.label:
                cost += OTHER_CLASS + UNATTENDED * _is_one_of_a_kind(piece.rule)
            elif kind and (known := piece.kind or (own and own.kind)):
                cost = cost + OTHER_KIND if known != kind else 0.0
            cost += OTHER_CLASS * (piece.rule.has_front and not rule.has_front)
            if rule.sits_at and rule.alone and not self._has_a_seat_for(name, cast):
                cost += UNATTENDED
            if self._is_for_sitting(piece, cast) and not (rule.seats or rule.sits_at):
                cost += PARTED
            yield cost, name

    def _may_play(self, piece: Piece, label: str, rule: Rule) -> bool:
        """No piece takes another class's role that would bind it to a bed, a window or a hob."""
        if label == piece.label:
            return True
        if rule.needs:  # a table serves as a desk
            return bool(piece.rule.seats) and any(other.label in rule.needs for other in self.pieces)
        return not (_is_one_of_a_kind(rule) or rule.beside or rule.sits_at or rule.at_window or rule.sinks_in)

    def _is_for_sitting(self, piece: Piece, cast: Sequence[Piece]) -> bool:
        """Whether it is a table to sit at, with a chair for it; or the chair for one."""
        has_table = any(_is_sat_at(other) for other in self.pieces)
        if piece.rule.sits_at:
            return has_table and self._has_a_seat_for("desk_chair", cast)
        return _is_sat_at(piece) and any(other.rule.sits_at for other in self.pieces)

    def _has_a_seat_for(self, role: str, cast: Sequence[Piece]) -> bool:
        """A desk seats one, and a table any number."""
        taken = sum(role in piece.names for piece in cast)
        desks = sum(bool(piece.rule.seats) for piece in self.pieces)
        return role != "desk_chair" or taken < max(desks, not self.all_move)


def _is_sat_at(piece: Piece) -> bool:
    return bool(piece.rule.seats) and max(piece.size[:2]) >= SIDE_TABLE and piece.size[2] >= KNEE_ROOM


def _is_one_of_a_kind(rule: Rule) -> bool:
    return rule.sole or rule.slept_in
