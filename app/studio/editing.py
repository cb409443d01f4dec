"""Commands on the selected piece, door or window."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from app.state.orders import Swap
from app.state.sentences import title_of
from app.studio.designing import set_room
from app.studio.studio import Studio, guarded
from engine.catalogue.entry import Entry
from engine.editing import openings, pieces
from engine.room import Opening, Point2
from engine.scene import Scene

if TYPE_CHECKING:
    from engine.furnishing.furnish import Alternative


def _commit(studio: Studio, text: str, scene: Scene, gesture: str | None = None) -> None:
    if scene != studio.draft.scene:
        studio.commit(text, studio.draft.with_scene(scene), gesture)


def select(studio: Studio, selection: str | Opening | None) -> None:
    studio.end_gesture()
    studio.document.update(selection=selection)


class Drag:
    """Moves the selected piece from where it was grabbed, so that nothing sticks to it on the way."""

    def __init__(self, studio: Studio, grip: Point2) -> None:
        self._studio, self._grip = studio, grip
        self._scene = self._latest = studio.draft.scene
        self._piece = studio.state.selected_piece

    def to(self, point: Point2, *, snap: bool = True) -> None:
        """Raises InputError for a fixed piece."""
        studio, piece = self._studio, self._piece
        if not piece or not self._scene or studio.draft.scene != self._latest:
            return  # another design arrived under the pointer
        x, y = (piece.position[axis] + point[axis] - self._grip[axis] for axis in (0, 1))
        scene = pieces.moved(self._scene, piece, (x, y), studio.state.inventory.entries, snap=snap)
        _commit(studio, f"Move {title_of(piece).lower()}", scene, "move")
        self._latest = studio.draft.scene


@guarded
def nudge(studio: Studio, step: Point2) -> None:
    Drag(studio, (0.0, 0.0)).to(step, snap=False)


@guarded
def rotate(studio: Studio, degrees: float) -> None:
    if (piece := studio.state.selected_piece) and (scene := studio.draft.scene):
        turned = pieces.turned(scene, piece, degrees, studio.state.inventory.entries)
        _commit(studio, f"Rotate {title_of(piece).lower()}", turned)


def delete(studio: Studio) -> None:
    if isinstance(opening := studio.state.selection, Opening):
        set_room(
            studio, openings.opening_removed(studio.draft.shown_room, opening), f"Delete the {opening.kind}"
        )
    elif (piece := studio.state.selected_piece) and (scene := studio.draft.scene):
        _commit(studio, f"Delete {title_of(piece).lower()}", pieces.deleted(scene, piece))


@guarded
def duplicate(studio: Studio) -> None:
    if (piece := studio.state.selected_piece) and (scene := studio.draft.scene):
        _insert(studio, "Duplicate", pieces.duplicated(scene, piece, studio.state.inventory.entries))


@guarded
def add(studio: Studio, entry: Entry) -> None:
    if scene := studio.draft.scene:
        _insert(studio, "Add", pieces.added(scene, entry, studio.state.inventory.entries))


def _insert(studio: Studio, verb: str, scene: Scene) -> None:
    _commit(studio, f"{verb} {title_of(scene.pieces[-1]).lower()}", scene)
    select(studio, scene.pieces[-1].name)


def toggle_lock(studio: Studio, name: object) -> None:
    if (piece := pieces.find(studio.draft.scene, name)) and (scene := studio.draft.scene):
        verb = "Free" if piece.fixed else "Unlock" if piece.locked else "Lock"
        _commit(studio, f"{verb} {title_of(piece).lower()}", pieces.locked(scene, piece, not piece.stays))


@guarded
def swap(studio: Studio, alternative: Alternative) -> None:
    if (piece := studio.state.selected_piece) and (scene := studio.draft.scene):
        pieces.check_movable(scene, piece)
        draft = replace(studio.draft, orders=(*studio.draft.orders, Swap(piece.name, alternative)))
        studio.commit(f"Swap {title_of(piece).lower()}", draft)
