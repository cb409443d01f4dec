"""Commands that put furniture into the room, or change a piece's model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from app.controllers import designing, editing
from app.controllers.controller import Controller, guarded
from app.state.document import Notice
from app.state.messages import counted, title_of
from app.state.tasks import Place, Swap
from engine.catalogue.entry import Entry
from engine.editing import pieces, rugs
from engine.editing.own_furniture import OwnPiece, all_brought_in
from engine.geometry.footprints import boxes_meet
from engine.rules.supports import with_supports
from engine.scene import Scene

if TYPE_CHECKING:
    from engine.placement.furnish import Alternative


def _put_in(controller: Controller, text: str, scene: Scene, count: int) -> None:
    """The last `count` pieces are in the room at once; the planner then looks for better places."""
    draft, new = controller.draft, scene.pieces[-count:]
    cramped = [p for p in new if any(other is not p and boxes_meet(p, other) for other in scene.pieces)]
    places = (Place(piece) for piece in new if not (piece.fixed or piece in cramped))
    controller.commit(text, replace(draft.with_scene(scene), tasks=(*draft.tasks, *places)))
    editing.select(controller, new[-1].name)
    if owned := ", ".join(title_of(piece) for piece in cramped if piece.owned):
        controller.tell(Notice(f"There is no free place for {owned}. Generate makes a design that has one."))


@guarded
def add(controller: Controller, entry: Entry) -> None:
    """A radiator, a fireplace or a column is part of the building, and so fixed."""
    if (scene := controller.draft.scene) and rugs.is_rug(entry):
        scene, name = rugs.with_rug(scene, entry.size)
        editing.commit(controller, "Add a rug", scene)
        editing.select(controller, name)
    elif scene:
        *others, piece = pieces.added(scene, entry, controller.state.info.entries).pieces
        scene = replace(scene, pieces=(*others, replace(piece, fixed=piece.rule.building)))
        _put_in(controller, f"Add {title_of(piece).lower()}", scene, 1)


def _with_own(controller: Controller, scene: Scene, chosen: Sequence[OwnPiece]) -> Scene:
    return all_brought_in(scene, chosen, controller.state.info.entries)


@guarded
def bring(controller: Controller, chosen: Sequence[OwnPiece]) -> None:
    """Add the user's own pieces to what is there."""
    if before := controller.draft.scene:
        scene = _with_own(controller, before, chosen)
        if count := len(scene.pieces) - len(before.pieces):
            _put_in(controller, f"Add {counted(count, 'piece')} of mine", scene, count)
        elif scene != before:
            controller.commit("Resize my furniture", controller.draft.with_scene(scene))


@guarded
def design_around(controller: Controller, chosen: Sequence[OwnPiece]) -> None:
    """A whole new design that holds them."""
    if scene := controller.draft.scene:
        draft = controller.draft.with_scene(_with_own(controller, scene, chosen))
        designing.generate(controller, draft, "Design around my furniture")


@guarded
def arrange_only(controller: Controller, chosen: Sequence[OwnPiece]) -> None:
    """Take out all but the locked, the fixed and the curtains, and arrange the user's pieces instead."""
    if scene := controller.draft.scene:
        names = {pieces.as_read(own.name) for own in chosen}
        staying = [
            p
            for p in scene.pieces
            if p.stays or p.rule.at_window or (p.owned and pieces.as_read(p.name) in names)
        ]
        scene = _with_own(controller, replace(scene, pieces=with_supports(staying, scene)), chosen)
        designing.rearrange(controller, controller.draft.with_scene(scene), "Arrange my furniture")


@guarded
def swap(controller: Controller, alternative: Alternative) -> None:
    piece, scene = controller.state.selected_piece, controller.draft.scene
    if piece and scene and piece.label == alternative.entry.label:
        pieces.check_movable(scene, piece)
        draft = replace(controller.draft, tasks=(*controller.draft.tasks, Swap(piece.name, alternative)))
        controller.commit(f"Swap {title_of(piece).lower()}", draft)
