"""What a press on a piece leads to, on a plan or in the 3D view: a click that selects, or a drag."""

from collections.abc import Callable

from app.controllers import editing
from app.controllers.controller import Controller
from app.state.document import Suitability
from app.state.messages import record
from engine.editing import groups, measures
from engine.editing.pieces import find
from engine.room import Point2, Wall
from engine.scene import Piece, Prop, Scene

SAME_HEIGHT = 0.08  # a wall piece keeps its height while the hand wanders by less


class Grab:
    """Each step starts from the scene as it was grabbed, so that nothing sticks to a piece on the way.

    With `adding`, a click adds the piece to the selection or takes it out. Steps may raise InputError.
    """

    def __init__(self, controller: Controller, name: str, *, adding: bool = False) -> None:
        self._controller, self._name, self._adding = controller, name, adding
        self._scene = self._latest = controller.draft.scene
        self.piece = find(self._scene, name)
        self._moved = False
        controller.end_gesture()
        if not adding and name not in controller.state.selected_names:
            editing.select(controller, name)
        held = name in controller.state.selected_names
        self.chosen = controller.state.selected_pieces if held else (self.piece,) if self.piece else ()

    def move(self, shift: Point2, *, snap: bool) -> None:
        """The whole selection, along the floor."""
        if not self._moved and len(self.chosen) == 1:
            self._ask_where_it_suits()
        entries = self._controller.state.info.entries
        self._step("Move", lambda scene, _: groups.moved_by(scene, self.chosen, shift, entries, snap=snap))

    def hang(self, wall: Wall, along: float, rise: float, *, snap: bool) -> None:
        rise *= not (snap and abs(rise) < SAME_HEIGHT)
        self._step("Move", lambda scene, piece: measures.hung(scene, piece, wall, along, piece.bottom + rise))

    def stretch(self, side: measures.Side, point: Point2, grid: float) -> None:
        entries = self._controller.state.info.entries
        self._step(
            "Resize", lambda scene, piece: measures.stretched(scene, piece, side, point, grid, entries)
        )

    def release(self) -> None:
        if self._moved or not find(self._controller.draft.scene, self._name):
            self._controller.end_gesture()
        else:
            (editing.toggle_selected if self._adding else editing.select)(self._controller, self._name)

    def _step(self, verb: str, edit: Callable[[Scene, Piece], Scene]) -> None:
        controller, self._moved = self._controller, True
        if not self.piece or not self._scene or controller.draft.scene != self._latest:
            return  # another design arrived under the pointer
        if self._name not in controller.state.selected_names:
            controller.document.update(selection=self._name, group=frozenset())
        editing.commit(controller, editing.titled(verb, self.chosen), edit(self._scene, self.piece), "move")
        self._latest = controller.draft.scene

    def _ask_where_it_suits(self) -> None:
        """The answer is shown when it comes. The end of the gesture takes it away, or calls it off."""
        controller, scene, piece = self._controller, self._scene, self.piece
        if scene and piece and not piece.fixed and not isinstance(piece, Prop):
            controller.engine.submit(
                "probe",
                lambda _: controller.backend.designer.suitability(scene, piece),
                lambda found: controller.document.update(suitability=found and Suitability(*found)),
                key="suitability",
                failed=record,  # a room that no model can plan is still edited
            )
