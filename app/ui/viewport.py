"""The 3D view: what it draws. Importing this brings in VTK, which the first window does not wait for."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QWidget
from pyvistaqt import QtInteractor

from app.controllers.controller import Controller
from app.controllers.doors import Doors
from app.controllers.worker import Worker
from app.render.brackets import Brackets
from app.render.stage import Baked, Stage
from app.render.views import HOME_ELEVATION
from app.state.backend import Building, Drawable
from app.state.camera import Lens, Orbit
from app.state.document import State
from app.state.home_draft import piece_of
from app.state.volume_display import coloured_voxels, shown_sketch
from app.ui.controls import column
from app.ui.theme import current
from engine.geometry.mesh import Colour, Node, placement
from engine.props import props_of
from engine.scene import Piece, Prop, Scene

GHOST_OPACITY = 0.42
# Colour and strength, the most important first.
MARKS = {
    "fault": ("#f0402a", 0.42),
    "changed": ("#4d9bff", 0.5),
    "selected": ("#0fa596", 0.07),
    "hover": ("#d8fff8", 0.2),
    "room": ("#e4fffa", 0.45),
}
SHARPEN_MS = 220  # after the last movement


def _rgb(colour: str) -> Colour:
    value = QColor(colour)
    return value.redF(), value.greenF(), value.blueF()


def _following(drawable: Drawable, scene: Scene | None) -> Iterator[Node]:
    """The drawable's nodes where `scene` has its pieces, so that no drag or glide needs the engine."""
    shifts, now = {}, {piece.name: piece for piece in (*scene.pieces, *scene.props)} if scene else {}
    for old in (*drawable.scene.pieces, *props_of(drawable.scene)):
        if (new := now.get(old.name)) and (new.model, new.size) == (old.model, old.size) and new != old:
            shifts[old.name] = placement(new.position, new.yaw) @ np.linalg.inv(
                placement(old.position, old.yaw)
            )
        elif not new and isinstance(old, Prop) and old.host in shifts:  # an automatic rug goes with its bed
            shifts[old.name] = shifts[old.host]
    for node in drawable.nodes:
        own = node.name.removeprefix("decor_") if node.role == "decor" else node.name
        shift = shifts.get(own, shifts.get(node.host or own))
        yield node if shift is None else replace(node, matrix=shift @ node.matrix)


@lru_cache(maxsize=1)  # it is asked at every change of the state
def _marks_in(
    building: Building, changed: frozenset[str] | None, room: str | None
) -> tuple[frozenset[str], ...]:
    """The nodes for each of `MARKS`."""
    faulty = {
        piece_of(name, piece)
        for name, faults in building.faults.items()
        for f in faults
        for piece in f.pieces
    }
    pieces = {
        piece_of(node.room, node.own_name): node.name for node in building.nodes if node.role == "piece"
    }
    marked = (
        frozenset(pieces[name] for name in names if name in pieces) for names in (faulty, changed or ())
    )
    floor = frozenset(node.name for node in building.nodes if node.room == room and node.role == "floor")
    return *marked, frozenset(), frozenset(), floor


class Viewport(QWidget):
    """One plotter with two renderers on one camera; the second is drawn only side by side."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.plotter = QtInteractor(self, shape=(1, 2), border=False, lighting="none", auto_update=False)
        self.plotter.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.plotter.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plotter.setAcceptDrops(False)
        self.setLayout(column(self.plotter))
        self.plotter.subplot(0, 1)
        self.beside = Stage(self.plotter, bakes=False)
        self.plotter.subplot(0, 0)
        self.stage = Stage(self.plotter, bakes=False)
        self._brackets = Brackets(self.stage.renderer, _rgb(MARKS["selected"][0]))
        self.orbit = Orbit()
        self.azimuth = 0.0  # that `orbit` turns from
        self._other_orbit = Orbit(elevation=HOME_ELEVATION)  # the home's, while a room is shown
        self._shows_home = False
        self.nodes: tuple[Node, ...] = ()  # on the main stage
        self._sharpen = QTimer(self, singleShot=True, interval=SHARPEN_MS)
        self._sharpen.timeout.connect(self._draw_finely)
        self._baker = Worker("shade", ("shade",), controller.report)
        self._baker.busy_changed.connect(self._on_baker)
        self._awaits_shade = False  # the picture has changed too much for the shadows that it has
        self._next_frame = QTimer(self, singleShot=True, interval=0)  # once every watcher has had its say
        self._next_frame.timeout.connect(self._draw)
        self.doors = Doors(controller, self)
        self.doors.moved.connect(self._show_doors)
        watch = controller.document.watch
        watch(lambda state: state.theme_serial, lambda _: self._show_theme())
        watch(self._staged, lambda staged: self._show_nodes() if staged else None)
        watch(lambda state: state.glide, lambda _: self._show_glide())
        watch(
            lambda state: state.content != "furnished" and (state.drawable, state.voxels, state.content),
            lambda _: self._show_voxels(),
        )
        watch(self._bracketed, self._show_brackets)
        watch(self._marks, self._show_marks)
        watch(self._camera_inputs, lambda _: self.aim())
        watch(self._staged, lambda _: self._bake())  # once it is aimed, and before the panels are painted

    def _staged(self, state: State) -> object:
        """None behind the plan, where building actors would be work for nothing."""
        dragged = self._controller.gesture == "move" and state.draft
        return None if state.viewpoint == "plan" else (state.shown, state.content, dragged)

    def _camera_inputs(self, state: State) -> object:
        # While a wall is dragged, designs come and go; the camera stays put until the hand lets go.
        azimuth = state.shown and not self._controller.gesture and state.shown.azimuth
        room = state.shown and state.shown.place
        eye = state.viewpoint == "inside" and state.eye
        return room, azimuth, state.content == "split", state.viewpoint, eye

    @property
    def idle(self) -> bool:
        """Pieces and doors have arrived, and shadows and anti-aliasing have caught up."""
        moving = self._sharpen.isActive() or self._controller.state.glide.starts
        return self.doors.idle and not (self.is_drawing or moving)

    @property
    def is_drawing(self) -> bool:
        """A frame waits for its turn, or for its shadows."""
        return self._next_frame.isActive() or self._baker.busy()

    @property
    def voxels(self) -> np.ndarray | None:
        """The mask of those shown."""
        return (self.beside if self.panes == 2 else self.stage).shown_voxels()

    @property
    def panes(self) -> int:
        return 2 if self._controller.state.content == "split" else 1

    @property
    def lens(self) -> Lens | None:
        framing = self.framing()
        return framing(self.width() / self.panes / max(self.height(), 1)) if framing else None

    def framing(self) -> Callable[[float], Lens] | None:
        """The camera as it is now, for a picture of any aspect."""
        state = self._controller.state
        if not state.shown:
            return None
        if state.viewpoint == "inside" and state.eye:
            return partial(state.eye.lens, state.shown.place)
        return partial(self.orbit.lens, state.shown.place, azimuth=self.azimuth)

    def aim(self, orbit: Orbit | None = None) -> None:
        """Point the cameras. Once the user has turned the room, it stays turned that way."""
        shown = self._controller.state.shown
        if shown and isinstance(shown, Building) != self._shows_home:
            self._shows_home, self.azimuth = not self._shows_home, shown.azimuth
            self.orbit, self._other_orbit = self._other_orbit if self._shows_home else Orbit(), self.orbit
        self.orbit = orbit or self.orbit
        if shown and not self.orbit.turn and not self._controller.gesture:
            self.azimuth = shown.azimuth
        self.stage.renderer.SetViewport(0, 0, 1 / self.panes, 1)
        self.beside.renderer.SetDraw(self.panes == 2)
        if lens := self.lens:
            for stage in (self.stage, self.beside):
                stage.look(lens.view)
        turn = round(self.orbit.turn, -1)  # the small plan is painted again at each step
        self._controller.document.update(bearing=shown and self.azimuth + turn)
        self._next_frame.start()

    def draw_coarsely(self) -> None:
        """Draw without anti-aliasing until things stop moving, unless a graphics card does it for free."""
        if not self.stage.has_graphics_card:
            self.stage.set_quality(fine=False)
            self._sharpen.start()

    def shut(self) -> None:
        self._sharpen.stop()
        self._next_frame.stop()
        self.doors.stop()
        self._baker.close()
        self.plotter.close()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.aim()

    def _draw(self) -> None:
        """A new design waits for its shadows. Under a moving hand they follow a frame behind."""
        self._bake()
        unlit = any(stage.lacks_shade for stage in (self.stage, self.beside)[: self.panes])
        if not ((self._awaits_shade or unlit) and self._baker.busy()):
            self._awaits_shade = False
            self.plotter.update()

    def _bake(self) -> None:
        """One job at a time, and never replaced, or a quick hand would see no result."""
        if self._baker.busy() or self._controller.state.viewpoint == "plan":
            return
        jobs = {
            stage: work for stage in (self.stage, self.beside)[: self.panes] if (work := stage.shade_job())
        }

        def show(shades: list[Baked]) -> None:
            for stage, shade in zip(jobs, shades, strict=True):
                stage.set_shade(shade)

        if works := list(jobs.values()):
            self._baker.submit("shade", lambda _: [work() for work in works], show)

    def _on_baker(self) -> None:
        if not self._baker.busy():
            self._awaits_shade = False
            self._draw()

    def _draw_finely(self) -> None:
        if self._controller.gesture and self._controller.state.working:
            self._sharpen.start()
        else:
            self.stage.set_quality(fine=True)
            self._next_frame.start()

    def _show_theme(self) -> None:
        for stage in (self.stage, self.beside):
            stage.set_background(_rgb(current().canvas))
        self._next_frame.start()

    def _show_nodes(self) -> None:
        self._place_nodes()
        self._awaits_shade = self._controller.gesture != "move"
        self.draw_coarsely()
        self._expire_shade()

    def _expire_shade(self) -> None:
        for stage in () if self._controller.gesture else (self.stage, self.beside):
            stage.expire_shade()

    def _show_glide(self) -> None:
        state = self._controller.state
        if state.viewpoint != "plan" and state.content != "volume":
            self._place_nodes()
            if state.glide.starts:
                self.draw_coarsely()

    def _show_doors(self) -> None:
        if self._controller.state.viewpoint != "plan":
            self._place_nodes()
            self.draw_coarsely()

    def _place_nodes(self) -> None:
        state = self._controller.state
        if isinstance(building := state.shown, Building):
            self.nodes, moving = self.doors.posed(building.nodes)
            self.stage.show(self.nodes, building.place, moving=moving)
            self._next_frame.start()
        if not (drawable := state.drawable):
            return
        scene = state.draft.scene if self._controller.gesture == "move" else drawable.scene
        nodes, moving = self.doors.posed(_following(drawable, scene and state.glide.shown(scene)))
        shell = tuple(node for node in nodes if node.role not in ("piece", "decor"))
        self.nodes = shell if state.content == "volume" else nodes
        # Shadows come a frame late, so a piece that crosses the room would leave its own behind.
        self.stage.show(self.nodes, drawable.scene.room, shadowless=state.glide.far, moving=moving)
        self.beside.show(shell if state.content == "split" else (), drawable.scene.room)
        self._show_brackets(self._bracketed(state))

    def _show_voxels(self) -> None:
        state = self._controller.state
        for stage in (self.stage, self.beside):
            stage.hide_voxels()
            stage.sketch.hide()
        if state.content != "furnished" and state.drawable and (volume := state.drawable.design.volume):
            mask, colours = coloured_voxels(state.drawable.design, state.voxels)
            stage = self.beside if state.content == "split" else self.stage
            stage.show_voxels(volume, mask, colours, GHOST_OPACITY if state.content == "ghost" else 1.0)
            stage.sketch.show(volume.frame, shown_sketch(volume, state.voxels))
            self._awaits_shade = True
        self._expire_shade()
        self._next_frame.start()

    @staticmethod
    def _marks(state: State) -> tuple[frozenset[str], ...]:
        if isinstance(building := state.shown, Building):
            pointed = state.pointed_room if state.viewpoint == "orbit" else None
            return _marks_in(building, state.changed, pointed)
        selected, hovered = frozenset(state.selected_names), frozenset([state.hover] if state.hover else [])
        return state.faulty, state.changed or frozenset(), selected, hovered - selected, frozenset()

    def _show_marks(self, marks: tuple[frozenset[str], ...]) -> None:
        for (group, (colour, strength)), names in zip(MARKS.items(), marks, strict=True):
            self.stage.highlight(group, names, _rgb(colour), strength)
        self._next_frame.start()

    @staticmethod
    def _bracketed(state: State) -> Piece | None:
        piece = state.selected_piece
        return state.glide.posed(piece) if piece and state.content != "volume" else None

    def _show_brackets(self, piece: Piece | None) -> None:
        if isinstance(piece, Prop) and piece.inside:  # it may have come out with its drawer
            places = (
                node.matrix[:3, 3].tolist() for node in self.nodes if node.name == f"decor_{piece.name}"
            )
            x, y, z = next(places, piece.position)
            piece = replace(piece, position=(x, y, z))
        self._brackets.surround(piece)
        self._next_frame.start()
