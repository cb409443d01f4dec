"""The value that undo steps through."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

from engine.design import Design, Request
from engine.room import Point2, Room
from engine.scene import Piece, Scene

if TYPE_CHECKING:
    from app.state.workshop import Workshop
    from engine.furnishing.furnish import Alternative

PIN_NAMES = "ABCD"
Cancelled = Callable[[], bool]


class Saved(NamedTuple):
    """What of a draft goes into a file."""

    scene: Scene
    pins: tuple[Scene | None, ...] = ()


class Order(Protocol):
    """Work that the engine still owes a draft."""

    def run(self, workshop: Workshop, draft: Draft, cancelled: Cancelled) -> Draft: ...


def same_shape(a: Room, b: Room) -> bool:
    """Designs of such rooms can be blended, whatever their doors and windows."""
    return (a.type, a.outline, a.height) == (b.type, b.outline, b.height)


def request_of(scene: Scene) -> Request:
    """As much of what was asked for as a scene remembers."""
    request = Request(scene.room, style=scene.style)
    if not (recipe := scene.recipe):
        return request
    return replace(
        request,
        seed=recipe.seed or 0,
        wishes=recipe.wishes,
        collision_weight=recipe.collision_weight,
        method=recipe.method,
    )


@dataclass(frozen=True, eq=False)
class Draft:
    """What was asked for, the design so far, and the orders that will make the two agree.

    Pending work is part of the value, so undo and redo can land anywhere and the result is still right.
    """

    request: Request  # `keep` and a held orientation are added when a sample is drawn
    design: Design | None = None  # its scene holds the user's edits
    orders: tuple[Order, ...] = ()
    edited: frozenset[str] = frozenset()  # pieces that retrieval must leave alone
    skipped: frozenset[int] = frozenset()  # instances whose piece was moved or deleted
    alternatives: Mapping[str, tuple[Alternative, ...]] = field(default_factory=dict)
    problem: str | None = None  # why the request could not be met
    azimuth: float = -52.0  # the side from which it looks best
    pins: tuple[Draft | None, ...] = (None,) * len(PIN_NAMES)
    point: Point2 | None = None  # on the pad between the pins, while browsing it

    @property
    def scene(self) -> Scene | None:
        return self.design.scene if self.design else None

    @property
    def saved(self) -> Saved | None:
        pins = tuple(pin.scene if pin else None for pin in self.pins) if any(self.pins) else ()
        return Saved(self.scene, pins) if self.scene else None

    @property
    def shown_room(self) -> Room:
        """The user's room, with the doors and windows that the designer has added to it."""
        room, scene = self.request.room, self.scene
        if not scene or not scene.room.openings or scene.room.outline != room.outline:
            return room
        if room.openings is not None and self.orders:  # the scene may have some that have since been moved
            return room
        return replace(room, openings=tuple(dict.fromkeys((*(room.openings or ()), *scene.room.openings))))

    @property
    def locks(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.scene.pieces if piece.locked) if self.scene else ()

    @property
    def has_volume(self) -> bool:
        return bool(self.design and self.design.volume)

    def sample_request(self) -> Request:
        """The request with the locked pieces, in the orientation, openings and style of pin A."""
        request, first = replace(self.request, keep=self.locks), self.pins[0]
        if not first or not first.design:
            return request
        held = replace(request.holding(first.design), style=request.style or first.design.scene.style)
        keeps_own = set(request.room.openings or ()) <= set(held.room.openings or ())
        return held if keeps_own else replace(held, room=request.room)

    def with_scene(self, scene: Scene) -> Draft:
        assert self.design
        return replace(self, design=replace(self.design, scene=scene))

    def with_design(self, design: Design, problem: str | None = None) -> Draft:
        """Start afresh from `design`: earlier edits are gone."""
        alternatives = design.furnishing.alternatives if design.furnishing else {}
        return replace(
            self,
            design=design,
            edited=frozenset(),
            skipped=frozenset(),
            alternatives=alternatives,
            problem=problem,
            point=None,
        )

    def showing(self, other: Draft) -> Draft:
        """This request and these pins, with the design and edits of `other`."""
        return replace(other, request=self.request, orders=self.orders, pins=self.pins, point=self.point)

    def snapshot(self) -> Draft:
        """For a pin or a gallery: without pins of its own, which would chain every draft to the last."""
        return replace(self, pins=Draft.pins, point=None)
