"""The room: its type, size, shape, doors and windows."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from app.controllers import designing
from app.controllers.controller import Controller
from app.state.document import State
from app.state.messages import short_name
from app.ui.controls import (
    STRETCH,
    Field,
    button,
    check_box,
    column,
    combo_box,
    describe,
    icon_button,
    label,
    read_length,
    row,
)
from app.ui.plan_view import PlanView
from app.ui.theme import current
from engine.editing import outline
from engine.io.lengths import format_length
from engine.room import Room
from engine.tables.reading import read_table

SIDES = ("Width", "Depth", "Height")


def _shape_icon(corners: list[list[float]]) -> QIcon:
    pixmap = QPixmap(72, 72)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(current().text), 4.5, j=Qt.PenJoinStyle.RoundJoin))
        # Shallow features are deepened, to show at this size.
        deepened = [(x, y if y in (0, 1) else min(y, 0.66)) for x, y in corners]
        painter.drawPolygon([QPointF(7 + 58 * x, 61 - 50 * y) for x, y in deepened])
    return QIcon(pixmap)


class RoomPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.type = describe(combo_box(), "Room type")
        self._titles: dict[str, str] = {}
        self.type.activated.connect(lambda: designing.set_room_type(controller, self.type.currentData()))
        self.sides = [Field(name, "Type a length, such as 4.2, 420 cm or 13' 9\"") for name in SIDES]
        for axis, field in enumerate(self.sides):
            field.entered.connect(partial(self._set_side, axis))
        self.shapes = {
            name: icon_button("", shape["title"], partial(self._set_shape, name))
            for name, shape in read_table("room_shapes").items()
        }
        self.units = button("", self._switch_units, role="quiet")
        describe(self.units, "Units", "Switch between metres, and feet and inches")
        self.plan = PlanView(controller, large=False)
        self.plan.setMinimumHeight(150)
        self.setMaximumHeight(440)
        self.tools = {}
        for kind in ("door", "window"):
            tip = f"Click a wall to add a {kind}"
            self.tools[kind] = button(kind.capitalize(), partial(self._toggle_tool, kind), icon=kind, tip=tip)
            self.tools[kind].setCheckable(True)
        self.automatic = check_box("Auto", "Put the door and windows wherever each layout leaves room")
        self.automatic.clicked.connect(self._set_automatic)

        sides = [
            column(label(name, "small"), field, spacing=2)
            for name, field in zip(SIDES, self.sides, strict=True)
        ]
        layout = column(
            row(label("Room", "heading"), 14, (self.type, 1)),
            row(*sides),
            row(*self.shapes.values(), STRETCH, self.units, spacing=1),
            (self.plan, 1),
            row(*self.tools.values(), STRETCH, self.automatic, spacing=5),
        )
        self.setLayout(layout)
        watch = controller.document.watch
        controller.document.follow(
            lambda state: (state.draft.request.room, state.settings.imperial, state.info), self._show
        )
        watch(lambda state: state.tool, self._show_tool)
        watch(
            lambda state: state.home is not None, self.automatic.setHidden
        )  # a home's rooms share their doors
        watch(lambda state: state.theme_serial, lambda _: self._draw_shapes())

    def _show(self, state: State) -> None:
        room, imperial = state.draft.request.room, state.settings.imperial
        titles = {name: room_type.title for name, room_type in state.info.room_types.items()}
        for name, path in state.info.models.items():
            titles[name] += f" ({short_name(path)})"
        titles.setdefault(room.type, room.type)
        if titles != self._titles:
            self._titles = titles
            self.type.clear()
            for name, title in titles.items():
                self.type.addItem(title, name)
        self.type.setCurrentIndex(self.type.findData(room.type))
        for field, length in zip(self.sides, (*outline.extent(room), room.height), strict=True):
            field.show_text(format_length(length, imperial))
        self.units.setText("Feet" if imperial else "Metres")
        self.automatic.setChecked(room.openings is None)

    def _show_tool(self, tool: str | None) -> None:
        for kind, each in self.tools.items():
            each.setChecked(kind == tool)

    def _draw_shapes(self) -> None:
        for name, each in self.shapes.items():
            each.setIcon(_shape_icon(read_table("room_shapes")[name]["corners"]))
            each.setIconSize(QSize(21, 21))

    def _set_side(self, axis: int, text: str) -> None:
        def change(room: Room) -> Room:
            return outline.with_side(room, axis, read_length(text, self._controller.state.settings.imperial))

        designing.change_room(self._controller, f"Set the {SIDES[axis].lower()}", change)

    def _set_shape(self, name: str) -> None:
        designing.change_room(self._controller, "Change the shape", partial(outline.shaped, shape=name))

    def _switch_units(self) -> None:
        self._controller.prefer(imperial=not self._controller.state.settings.imperial)

    def _toggle_tool(self, kind: str) -> None:
        self._controller.document.update(tool=None if self._controller.state.tool == kind else kind)
        self.plan.setFocus()  # so that Escape puts the tool down

    def _set_automatic(self, automatic: bool) -> None:
        room = self._controller.draft.shown_room
        text = "Free the doors and windows" if automatic else "Fix the doors and windows"
        designing.set_room(
            self._controller, replace(room, openings=None if automatic else room.openings or ()), text
        )
