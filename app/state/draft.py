"""The value that undo steps through."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

from engine.design import Design, HomeDesign, HomeRequest, Request
from engine.editing.pieces import changed_pieces, marked
from engine.room import Point2, Room
from engine.rules.faults import find_oddities
from engine.scene import Piece, Scene
from engine.wishes import Wish

if TYPE_CHECKING:
    from engine.designer import Designer

PIN_NAMES = "ABCD"
Cancelled = Callable[[], bool]


class Saved(NamedTuple):
    """What of a draft goes into a file."""

    scene: Scene
    pins: tuple[Scene | None, ...] = ()


class Sampled(NamedTuple):
    """The kept pieces that the latest sample was given, and the same as it placed them."""

    given: tuple[Piece, ...]
    placed: tuple[Piece, ...]


class DesignSource(Protocol):
    """What tasks work with."""

    @property
    def designer(self) -> Designer: ...

    def design(self, request: Request, cancelled: Cancelled) -> Design: ...

    def design_home(self, request: HomeRequest, cancelled: Cancelled) -> HomeDesign: ...

    def run_tasks(self, draft: Draft, cancelled: Cancelled) -> Draft: ...


class Task(Protocol):
    """Work on a draft that waits for the engine's thread."""

    def run(self, backend: DesignSource, draft: Draft, cancelled: Cancelled) -> Draft: ...


def same_shape(a: Room, b: Room) -> bool:
    """Designs of such rooms can be blended, whatever their doors and windows."""
    return (a.type, a.outline, a.height) == (b.type, b.outline, b.height)


def changed(design: Design, scene: Scene) -> Design:
    """The design with an edit of its scene, and without the notes on oddities that the edit has ended."""
    if not design.notes:
        return replace(design, scene=scene)
    ended = tuple(odd.message for odd in set(find_oddities(design.scene)) - set(find_oddities(scene)))
    return replace(
        design, scene=scene, notes=tuple(note for note in design.notes if not note.endswith(ended))
    )


def request_of(scene: Scene) -> Request:
    """As much of what was asked for as a scene remembers."""
    request = Request(scene.room, style=scene.style, clutter=scene.clutter)
    if not (recipe := scene.recipe):
        return request
    # The search adds "no second bed" beside a kept one. Nobody wished for that.
    implied = {Wish(p.label, 0, Wish(p.label).count(scene.pieces)) for p in scene.pieces if p.rule.sole}
    return replace(
        request,
        seed=recipe.seed or 0,
        wishes=tuple(wish for wish in recipe.wishes if wish not in implied),
        rearrange=recipe.rearranged,
        collision_weight=recipe.collision_weight,
        method=recipe.method,
    )


@dataclass(frozen=True, eq=False)
class Draft:
    """What was asked for, the design so far, and the tasks that will make the two agree.

    Pending work is part of the value, so undo and redo can land anywhere and the result is still right.
    """

    request: Request  # `keep` and what pin A holds are added when a sample is drawn
    design: Design | None = None  # its scene holds the user's edits
    tasks: tuple[Task, ...] = ()
    edited: frozenset[str] = frozenset()  # pieces that the user placed, moved or swapped
    as_generated: bool = False  # a sample that nobody has edited or kept, so that it may be drawn again
    sampled: Sampled | None = None
    assigned: tuple[Wish, ...] = ()  # wishes that come from its part in a home, not from the user
    arranged: tuple[Scene, ...] = ()  # what Rearrange has left behind, the latest first
    problem: str | None = None  # why the request could not be met
    azimuth: float = -52.0  # the side from which it looks best
    pins: tuple[Draft | None, ...] = (None,) * len(PIN_NAMES)
    point: Point2 | None = None  # on the pad between the pins, while browsing it

    @property
    def scene(self) -> Scene | None:
        return self.design.scene if self.design else None

    @property
    def saved(self) -> Saved | None:
        own, *pins = (
            marked(each.scene, each.edited) if each and each.scene else None for each in (self, *self.pins)
        )
        return Saved(own, tuple(pins) if any(pins) else ()) if own else None

    @property
    def shown_room(self) -> Room:
        """The user's room, with the doors and windows that the designer has added to it."""
        room, scene = self.request.room, self.scene
        if not scene or not scene.room.openings or scene.room.outline != room.outline:
            return room
        if room.openings is not None and self.tasks:  # the scene may have some that have since been moved
            return room
        return replace(room, openings=tuple(dict.fromkeys((*(room.openings or ()), *scene.room.openings))))

    @property
    def locks(self) -> tuple[Piece, ...]:
        """The locked and the fixed pieces."""
        return tuple(piece for piece in self.scene.pieces if piece.stays) if self.scene else ()

    @property
    def kept(self) -> tuple[Piece, ...]:
        """What every new design holds: the locks and the owned pieces, or while rearranging all of them."""
        pieces = self.scene.pieces if self.scene else ()
        return tuple(piece for piece in pieces if piece.stays or piece.owned or self.request.rearrange)

    @property
    def has_volume(self) -> bool:
        return bool(self.design and self.design.volume)

    @property
    def guide(self) -> Design | None:
        """Pin A, if it is a design of this room."""
        design = self.pins[0].design if self.pins[0] else None
        return design if design and same_shape(design.scene.room, self.request.room) else None

    def sample_request(self) -> Request:
        """The request with the kept pieces, and with the openings and style of pin A, for a smooth blend."""
        # Unedited pieces are given as before, so that a seed keeps its design and the ideas stay.
        keep = self.sampled.given if self.sampled and self.kept == self.sampled.placed else self.kept
        request = replace(self.request, keep=keep)
        if request.rearrange and (scene := self.scene):  # only the furniture moves
            room = replace(scene.room, type=request.room.type)
            return replace(request, room=room, wishes=(), style=request.style or scene.style)
        if not (first := self.guide):
            return request
        held = replace(request.holding(first), style=request.style or first.scene.style)
        keeps_own = set(request.room.openings or ()) <= set(held.room.openings or ())
        return held if keeps_own else replace(held, room=request.room)

    def as_furnished(self) -> Draft:
        """With the λ that the design has. That is 1 if the search found no sound design at the user's."""
        if self.tasks or not (self.scene and self.scene.recipe):
            return self
        weight = self.scene.recipe.collision_weight
        return replace(self, request=replace(self.request, collision_weight=weight))

    def with_scene(self, scene: Scene) -> Draft:
        """An edit by hand."""
        assert self.design
        before = self.design.scene
        edited = (self.edited | changed_pieces(before, scene)) & {piece.name for piece in scene.pieces}
        return replace(
            self,
            design=changed(self.design, scene),
            edited=edited,
            problem=None if self.request.rearrange else self.problem,
            as_generated=self.as_generated and replace(scene, style=before.style) == before,
        )

    def with_clutter(self, clutter: float) -> Draft:
        """Asked for, and shown at once. It is no edit by hand, and the same object if it changes nothing."""
        design = self.design
        if design and design.scene.clutter != clutter:
            design = replace(design, scene=replace(design.scene, clutter=clutter))
        if design is self.design and self.request.clutter == clutter:
            return self
        return replace(self, request=replace(self.request, clutter=clutter), design=design)

    def with_design(self, design: Design, problem: str | None = None) -> Draft:
        """Start afresh from `design`: of earlier edits, only the pieces that it holds are left."""
        gone = changed_pieces(design.scene, self.scene) if self.scene and self.edited else ()
        return replace(
            self,
            design=design,
            edited=self.edited.difference(gone),
            as_generated=False,
            problem=problem,
            point=None,
        )

    def showing(self, other: Draft) -> Draft:
        """This request and these pins, with the design and edits of `other`."""
        return replace(other, request=self.request, tasks=self.tasks, pins=self.pins, point=self.point)

    def snapshot(self) -> Draft:
        """For a pin or a gallery: without pins of its own, which would chain every draft to the last."""
        return replace(self, pins=Draft.pins, point=None)
