"""The 3D view: what the mouse and keyboard do in it."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import partial
from math import degrees, radians, tan

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from app.controllers import designing, editing
from app.controllers.controller import Controller
from app.controllers.dragging import Grab
from app.render.lowering import shown_parts
from app.render.views import HOME_ELEVATION, Vector, axes
from app.state.backend import Building
from app.state.camera import Orbit, Ray, first_hit, pick, room_on
from app.state.entrance import first_eye
from app.state.messages import kind_of, room_title
from app.state.volume_display import voxel_on, voxel_text
from app.state.walking import room_at
from app.ui.look_picker import offer_surface_looks
from app.ui.piece_input import FIXED_HINT, arrow_of, is_adding, is_free, nudge_by_key, piece_menu
from app.ui.viewport import Viewport
from engine.editing.pieces import find, mount_of
from engine.errors import InputError
from engine.geometry.footprints import wall_behind
from engine.geometry.mesh import Node
from engine.io.lengths import format_length
from engine.props import is_small, props_of
from engine.room import Point2, Wall
from engine.scene import Piece, Prop

Button = Qt.MouseButton
SLOP = 4  # pixels that a click may wander
DEGREES_A_PIXEL = 0.35
KEY_TURN = 8.0
STRIDE = 0.25
MOVABLE_HINT = "Drag to move it.  R rotates, L locks, Delete removes."
OPENING_HINT = "Double-click opens or shuts it."
HIDDEN_BY = 0.02  # metres of wall before a piece; a picture or a door may lie flush with one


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
        self._grab: Grab | None = None
        self._thing: str | None = None  # that a click would select, as it lies on the selected piece
        self._drag: Callable[[Ray, bool], None] | None = None  # given the pointer, and whether to snap
        self._waiting_room: str | None = None  # that was clicked, unless the click becomes a double one
        self._room_pressed: str | None = None  # that was in hand at the last press
        self._single_click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._single_click.timeout.connect(self._take_waiting_room)

    def _take_waiting_room(self) -> None:
        if self._building:
            self._controller.take(self._waiting_room)

    def reset(self) -> None:
        shown = self._controller.state.shown
        if isinstance(shown, Building):
            self._controller.document.update(eye=shown.entrance)
        elif shown:
            self._controller.document.update(eye=first_eye(shown.scene, shown.nodes))
        self.aim(Orbit(elevation=HOME_ELEVATION) if isinstance(shown, Building) else Orbit())

    def _ray(self, position: QPointF) -> Ray | None:
        lens, x = self.lens, position.x() / self.width() * self.panes
        if x > 1 and self.panes == 2 and not self._drag:
            x -= 1
        return lens.ray(x, position.y() / self.height()) if lens else None

    def _over_volume(self, position: QPointF) -> bool:
        return self.voxels is not None and (self.panes == 1 or position.x() > self.width() / 2)

    def piece_at(self, position: QPointF, apart: Container[str] | None = None) -> tuple[str, Vector] | None:
        """None behind a wall. A piece that is seen through is hit only where no solid one lies behind it.

        Small things count as their piece, but for those `apart`, or else those that are selected.
        """
        ray, (hidden, faded, *_) = self._ray(position), self.stage.cut()
        if not ray or position.x() > self.width() / self.panes or self._building:
            return None
        solid = [node for node in self.nodes if node.name not in hidden and node.name not in faded]
        apart = self._controller.state.selected_names if apart is None else apart
        walls = [node for node in solid if node.role == "wall"]
        hits = (pick(nodes, ray, apart) for nodes in (solid, [n for n in self.nodes if n.name in faded]))
        return next(
            (hit for hit in hits if hit and not first_hit(walls, ray, ray.reach(hit[1]) - HIDDEN_BY)), None
        )

    def door_at(self, position: QPointF) -> Node | None:
        """The piece or room door there, if it opens. An open door also counts where it would be if shut."""
        ray, cut, state = self._ray(position), self.stage.cut(), self._controller.state
        if not ray or not state.shown or position.x() > self.width() / self.panes:
            return None
        chosen = {*state.selected_names, state.hover}
        seen = [
            node
            for node in (*self.nodes, *self.doors.shut(self.nodes))
            if node.role != "decor"
            and node.name not in cut.hidden
            and (node.name not in cut.faded or (node.host or node.name) in chosen)
        ]
        bodies = {
            (node.room, node.own_name): node for node in state.shown.nodes if node.name in state.shown.opening
        }
        opening, others = list[Node](), list[Node]()
        for node in seen:
            drawn = replace(node, parts=shown_parts(node, cut)) if node.name in cut.lowered else node
            (opening if (node.room, node.own_name) in bodies else others).append(drawn)
        if not (hit := first_hit(opening, ray)) or first_hit(others, ray, ray.reach(hit[1]) - HIDDEN_BY):
            return None
        return bodies[hit[0].room, hit[0].own_name]

    def _thing_at(self, position: QPointF) -> str | None:
        """The small thing there, if its piece or another thing on that piece is all that is selected."""
        state = self._controller.state
        if not state.draft.scene or len(state.selected_names) != 1 or not (piece := state.selected_piece):
            return None
        host = piece.host if isinstance(piece, Prop) and is_small(piece) else piece.name
        things = {p.name for p in props_of(state.draft.scene) if is_small(p) and p.host == host}
        hit = self.piece_at(position, things)
        return hit[0] if hit and hit[0] in things else None

    @property
    def _building(self) -> Building | None:
        return shown if isinstance(shown := self._controller.state.shown, Building) else None

    def room_at(self, position: QPointF) -> str | None:
        """Of a home that is seen whole. On a walk, it is the one in which one stands."""
        state, building, ray = self._controller.state, self._building, self._ray(position)
        if not building or not ray:
            return None
        if state.viewpoint == "inside" and state.eye:
            return room_at(building.place, state.eye.place)
        hidden = self.stage.cut().hidden
        return room_on(building.place, (node for node in self.nodes if node.name not in hidden), ray)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """It opens a door. But on a small thing in plain view, the second click selects that thing."""
        state, position = self._controller.state, event.position()
        self._single_click.stop()
        if state.room != self._room_pressed:  # the first click took a room, so the picture is another
            return
        thing = find(state.draft.scene, self._thing_at(position))
        is_plain = event.button() == Button.LeftButton and not is_adding(event)
        if (
            is_plain
            and not (isinstance(thing, Prop) and not thing.inside)
            and (door := self.door_at(position))
        ):
            self.doors.toggle(door, self._ray(position))
        elif state.viewpoint == "inside" and (room := self.room_at(position)):
            self._controller.take(room)
        else:
            super().mouseDoubleClickEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._moving, self._grab, self._drag = False, None, None
        state = self._controller.state
        self._room_pressed = state.room
        self._single_click.stop()
        hit = self.piece_at(event.position()) if event.button() == Button.LeftButton else None
        self._thing = self._thing_at(event.position()) if hit and not is_adding(event) else None
        if not hit or not (piece := find(state.draft.scene, hit[0])) or piece.fixed:
            return
        # A rug fills much of the floor, as furniture does the view inside: these are dragged once selected.
        if hit[0] in state.selected_names or (state.viewpoint == "orbit" and piece.label != "rug"):
            self._grab = Grab(self._controller, hit[0], adding=is_adding(event))
            self._drag = self._dragging(self._grab, hit[1])

    def _dragging(self, grab: Grab, grip: Vector) -> Callable[[Ray, bool], None]:
        """A piece that hangs goes over the walls, and any other over the floor."""
        (x, y, z), piece, scene = grip.tolist(), grab.piece, self._controller.draft.scene
        own = self._wall_holding(grab.chosen)

        def drag(ray: Ray, snap: bool) -> None:
            if own and piece and scene:
                held, out = own.locate((x, y))
                if hit := ray.on_walls(scene.room.walls, out):
                    wall, along, height = hit
                    grab.hang(wall, along + own.locate(piece.position[:2])[0] - held, height - z, snap=snap)
            elif point := ray.at_height(z):
                grab.move((point[0] - x, point[1] - y), snap=snap)

        return drag

    def _wall_holding(self, chosen: Sequence[Piece]) -> Wall | None:
        """If it is one piece, and hangs."""
        state, scene = self._controller.state, self._controller.draft.scene
        hangs = scene and len(chosen) == 1 and mount_of(scene, chosen[0], state.info.entries) == "wall"
        return wall_behind(chosen[0], scene.room.walls) if scene and hangs else None

    def _tell_gaps(self) -> None:
        """In words; the small plan draws them."""
        state = self._controller.state
        nearest = sorted(state.gaps, key=lambda gap: gap.line.length)[:3]
        lengths = [
            (gap.line.length, f"to the {kind_of(gap.neighbour) if gap.neighbour else 'wall'}")
            for gap in nearest
        ]
        if self._wall_holding(chosen := state.selected_pieces):
            lengths = [(chosen[0].bottom, "above the floor"), *lengths[:2]]
        imperial = state.settings.imperial
        self.hinted.emit(
            "  ·  ".join(f"{format_length(length, imperial)} {what}" for length, what in lengths)
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, shift = event.position(), is_free(event)
        if self._pressed is None or not event.buttons():
            self._hover(position)
            return
        self._moving |= (position - self._pressed).manhattanLength() > SLOP
        if not self._moving:
            return
        step, self._last = position - self._last, position
        self.draw_coarsely()
        if self._drag:
            try:
                if ray := self._ray(position):
                    self._drag(ray, not shift)
                    self._tell_gaps()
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
        controller, position = self._controller, event.position()
        is_click = self._pressed is not None and not self._moving
        if self._grab:
            self._grab.release()
        elif is_click and event.button() == Button.RightButton:
            self._show_menu(position, event.globalPosition().toPoint())
        elif is_click and self._building:
            self._click_room(position)
        elif is_click and (hit := self.piece_at(position)) and is_adding(event):
            editing.toggle_selected(controller, hit[0])
        elif is_click:
            editing.select(controller, hit[0] if hit else None)
        if self._thing and not self._moving:
            editing.select(controller, self._thing)
        self._pressed = self._grab = self._drag = self._thing = None

    def _click_room(self, position: QPointF) -> None:
        """Only a click on something that opens waits to see whether another follows."""
        if self._controller.state.viewpoint == "orbit" and (room := self.room_at(position)):
            if self.door_at(position):
                self._waiting_room = room
                self._single_click.start()
            else:
                self._controller.take(room)

    def _show_menu(self, position: QPointF, point: QPoint) -> None:
        controller, ray = self._controller, self._ray(position)
        name = (self.piece_at(position) or [""])[0]
        if name not in controller.state.selected_names:
            editing.select(controller, name or None)
        if name:
            piece_menu(self).popup(point)
        elif door := self.door_at(position):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Open or shut", partial(self.doors.toggle, door, ray))
            menu.popup(point)
        elif ray:
            offer_surface_looks(self, controller, ray, self.stage.cut().hidden, point)

    def _hover(self, position: QPointF) -> None:
        if self._building:
            self._point_at_room(self.room_at(position), opens=bool(self.door_at(position)))
            return
        hit, ray, drawable = self.piece_at(position), self._ray(position), self._controller.state.drawable
        self._controller.document.update(hover=hit[0] if hit else None)
        self.setCursor(Qt.CursorShape.OpenHandCursor if hit else Qt.CursorShape.ArrowCursor)
        piece = find(self._controller.draft.scene, hit[0]) if hit else None
        text = FIXED_HINT if piece and piece.fixed else MOVABLE_HINT if piece else ""
        if self.door_at(position):
            text = f"{OPENING_HINT}  {text.partition('  ')[0]}".strip()
        volume = drawable and drawable.design.volume
        if volume and ray and self.voxels is not None and self._over_volume(position):
            cell = voxel_on(volume.frame, self.voxels, ray.origin, ray.direction)
            text = voxel_text(volume, cell) if cell else text
        self.hinted.emit(text)

    def _point_at_room(self, room: str | None, *, opens: bool) -> None:
        self._controller.document.update(pointed_room=room)
        is_offered = room is not None and self._controller.state.viewpoint == "orbit"
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_offered else Qt.CursorShape.ArrowCursor)
        offer = f"{room_title(room or '')[:60]}: click to work on it." * is_offered
        self.hinted.emit(f"{offer}  {'Double-click opens or shuts this.' * opens}".strip())

    def leaveEvent(self, _: QEvent) -> None:
        self._controller.document.update(hover=None, pointed_room=None)
        self.hinted.emit("")

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._approach(event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        controller, lens, arrow = self._controller, self.lens, arrow_of(event)
        # Along whichever of the room's axes looks most like that way on screen.
        x, y, _ = axes(lens.focus - lens.position)[0].tolist() if lens else (1, 0, 0)
        right: Point2 = (round(x / abs(x)), 0) if abs(x) > abs(y) else (0, round(y / abs(y)))
        if wall := self._wall_holding(controller.state.selected_pieces):
            right = -wall.direction[0], -wall.direction[1]  # as seen from the room
        if nudge_by_key(controller, event, right, upright=bool(wall)):
            self._tell_gaps()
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
        if state.viewpoint == "inside" and state.eye and state.shown:
            eye = state.eye.walked(state.shown.place, steps * STRIDE)
            room = room_at(building.place, eye.place) if (building := self._building) else None
            self._controller.document.update(eye=eye, pointed_room=room)
        else:
            self.aim(self.orbit.zoomed(1.12**steps))
