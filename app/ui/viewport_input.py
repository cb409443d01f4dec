"""The 3D view: what the mouse and keyboard do in it."""

from math import degrees, radians, tan

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from app.controllers import designing, editing
from app.controllers.controller import Controller
from app.render.views import Vector, axes
from app.state.camera import Orbit, Ray, pick
from app.state.entrance import first_eye
from app.state.volume_display import voxel_on, voxel_text
from app.ui.piece_input import FIXED_HINT, NUDGE, arrow_of, piece_menu
from app.ui.viewport import Viewport
from engine.editing.pieces import find
from engine.errors import InputError

Button = Qt.MouseButton
SLOP = 4  # pixels that a click may wander
DEGREES_A_PIXEL = 0.35
KEY_TURN = 8.0
STRIDE = 0.25
MOVABLE_HINT = "Drag to move it.  R rotates, L locks, Delete removes."


class InteractiveViewport(Viewport):
    hinted = Signal(str)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.setAccessibleName("3D view")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # the right button also pans
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self._moving = False
        self._drag: tuple[editing.Drag, float] | None = None  # and the height at which the piece is held

    def reset(self) -> None:
        if drawable := self._controller.state.drawable:
            self._controller.document.update(eye=first_eye(drawable.scene, drawable.nodes))
        self.aim(Orbit())

    def _ray(self, position: QPointF) -> Ray | None:
        lens, x = self.lens, position.x() / self.width() * self.panes
        if x > 1 and self.panes == 2 and not self._drag:
            x -= 1
        return lens.ray(x, position.y() / self.height()) if lens else None

    def _over_volume(self, position: QPointF) -> bool:
        return self.voxels is not None and (self.panes == 1 or position.x() > self.width() / 2)

    def piece_at(self, position: QPointF) -> tuple[str, Vector] | None:
        """A piece that is seen through is hit only where nothing solid lies behind it."""
        ray, (hidden, faded) = self._ray(position), self.stage.cut()
        if not ray or position.x() > self.width() / self.panes:
            return None
        solid = (node for node in self.nodes if node.name not in hidden and node.name not in faded)
        return pick(solid, ray) or pick((node for node in self.nodes if node.name in faded), ray)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._moving, self._drag = False, None
        hit = self.piece_at(event.position()) if event.button() == Button.LeftButton else None
        # Inside, furniture fills the view, so only a piece that is already selected is dragged.
        if hit and (
            self._controller.state.viewpoint == "orbit" or hit[0] == self._controller.state.selection
        ):
            x, y, z = hit[1].tolist()
            editing.select(self._controller, hit[0])
            self._drag = editing.Drag(self._controller, (x, y)), z

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, shift = event.position(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self._pressed is None or not event.buttons():
            self._hover(position)
            return
        self._moving |= (position - self._pressed).manhattanLength() > SLOP
        if not self._moving:
            return
        step, self._last = position - self._last, position
        self.draw_coarsely()
        if self._drag:
            ray = self._ray(position)
            if ray and (point := ray.at_height(self._drag[1])):
                try:
                    self._drag[0].to(point, snap=not shift)
                except InputError as error:
                    self.hinted.emit(str(error))
        elif self._controller.state.viewpoint == "inside":
            fov = self.lens.fov if self.lens else 60
            self._turn(
                *(degrees(value * 2 * tan(radians(fov) / 2) / self.height()) for value in step.toTuple())
            )
        elif event.buttons() & Button.LeftButton and not shift:
            self._turn(-step.x() * DEGREES_A_PIXEL, step.y() * DEGREES_A_PIXEL)
        else:
            self.aim(self.orbit.panned(-step.x() / self.height(), step.y() / self.height()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._moving and not self._drag:
            hit = self.piece_at(event.position())
            editing.select(self._controller, hit[0] if hit else None)
            if hit and event.button() == Button.RightButton:
                piece_menu(self).popup(event.globalPosition().toPoint())
        if self._drag:
            self._controller.end_gesture()
        self._pressed = self._drag = None

    def _hover(self, position: QPointF) -> None:
        hit, ray, drawable = self.piece_at(position), self._ray(position), self._controller.state.drawable
        self._controller.document.update(hover=hit[0] if hit else None)
        self.setCursor(Qt.CursorShape.OpenHandCursor if hit else Qt.CursorShape.ArrowCursor)
        piece = find(self._controller.draft.scene, hit[0]) if hit else None
        text = FIXED_HINT if piece and piece.fixed else MOVABLE_HINT if piece else ""
        volume = drawable and drawable.design.volume
        if volume and ray and self.voxels is not None and self._over_volume(position):
            cell = voxel_on(volume.frame, self.voxels, ray.origin, ray.direction)
            text = voxel_text(volume, cell) if cell else text
        self.hinted.emit(text)

    def leaveEvent(self, _: QEvent) -> None:
        self._controller.document.update(hover=None)
        self.hinted.emit("")

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._approach(event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        controller, lens, arrow = self._controller, self.lens, arrow_of(event)
        if arrow and lens and controller.state.selected_piece:
            # Along whichever of the room's axes looks most like that way on screen.
            x, y, _ = axes(lens.focus - lens.position)[0].tolist()
            x, y = (round(x / abs(x)), 0) if abs(x) > abs(y) else (0, round(y / abs(y)))
            editing.nudge(
                controller, ((arrow[0] * x - arrow[1] * y) * NUDGE, (arrow[0] * y + arrow[1] * x) * NUDGE)
            )
        elif arrow and controller.state.viewpoint == "inside" and arrow[1]:
            self._approach(arrow[1])
        elif arrow:
            self._turn(-arrow[0] * KEY_TURN, arrow[1] * KEY_TURN)
        elif event.key() in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self._approach(-1 if event.key() == Qt.Key.Key_Minus else 1)
        elif event.key() == Qt.Key.Key_Space:
            designing.generate(controller)
        else:
            super().keyPressEvent(event)

    def _turn(self, left: float, up: float) -> None:
        state = self._controller.state
        self.draw_coarsely()
        if state.viewpoint == "inside" and state.eye:
            self._controller.document.update(eye=state.eye.turned(left, up))
        else:
            self.aim(self.orbit.turned(left, up))

    def _approach(self, steps: float) -> None:
        state = self._controller.state
        self.draw_coarsely()
        if state.viewpoint == "inside" and state.eye and state.drawable:
            self._controller.document.update(eye=state.eye.walked(state.drawable.scene.room, steps * STRIDE))
        else:
            self.aim(self.orbit.zoomed(1.12**steps))
