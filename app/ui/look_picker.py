"""The picker of a colour or a material, and the button that opens it for the selected piece."""

from functools import partial
from typing import Literal

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QConicalGradient, QIcon, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QColorDialog, QFrame, QPushButton, QToolButton, QWidget

from app.controllers.controller import Controller
from app.controllers.looks import LookTarget, look_of, set_look, surface_on
from app.controllers.thumbnails import to_pixmap
from app.state.camera import Ray
from app.ui.controls import STRETCH, Segments, button, column, describe, icon_button, label, row
from app.ui.theme import current, tint
from engine.catalogue.looks import choices_for, is_natural, material_finish
from engine.scene import Look, Prop

SWATCH = QSize(22, 22)
SAMPLE = QSize(44, 30)
SAMPLE_SPAN = 0.5  # the share of a pattern's repeat that a sample shows across
WALLS = {"one": ("This wall", "Only the wall that was clicked"), "all": ("All walls", "Every wall")}


def _wheel(centre: QPointF) -> QConicalGradient:
    wheel = QConicalGradient(centre, 0)
    for step in range(7):
        wheel.setColorAt(step / 6, QColor.fromHsvF(step % 6 / 6, 0.5, 0.88))
    return wheel


def swatch(look: Look, size: QSize) -> QIcon:
    """An empty look is a wheel of colours."""
    pixmap = QPixmap(size * 2)
    pixmap.fill(Qt.GlobalColor.transparent)
    material = material_finish(look.material, look.colour).material if look.material else None
    colour = QColor.fromRgbF(*material.colour) if material else QColor(look.colour or "white")
    shape = QRectF(pixmap.rect()).adjusted(1, 1, -1, -1)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(tint(current().text, 0.35))
        painter.setBrush(colour if material or look.colour else _wheel(shape.center()))
        painter.drawRoundedRect(shape, 10, 10)
        if material and material.texture:
            pattern = QBrush(to_pixmap(material.texture))
            scale = pixmap.width() / material.texture.width / SAMPLE_SPAN
            pattern.setTransform(QTransform.fromScale(scale, scale))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.setBrush(pattern)
            painter.drawRoundedRect(shape, 10, 10)
    return QIcon(pixmap)


class LookPicker(QFrame):
    """A pop-up that stays open, so that choices can be tried on the room behind it."""

    def __init__(self, parent: QWidget, controller: Controller, target: LookTarget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._owner = parent
        self.setObjectName("card")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._target, self._clicked = controller, target, target.at
        piece = controller.state.selected_piece
        choices = choices_for(piece.label if piece and target.kind == "piece" else target.kind)
        self.colours = {value: self._colour_button(title, value) for title, value in choices.colours.items()}
        self.materials = {
            name: self._material_button(title, name) for name, title in choices.materials.items()
        }
        self.custom = icon_button("add", "Another colour", self._ask_for_colour)
        self.reset = button("As the style has it", partial(self._set, None), role="quiet")
        self.walls = Segments(WALLS) if target.at else None
        if self.walls:
            self.walls.chosen.connect(self._choose_walls)
        title = {"piece": "Colour and material", "floor": "Floor", "wall": "All walls"}[target.kind]
        self.setLayout(
            column(
                self.walls or label(title, "strong"),
                row(*self.colours.values(), self.custom, spacing=0),
                row(*self.materials.values(), STRETCH, spacing=0),
                self.reset,
                margins=(9,),
            )
        )
        self._show_look()

    def popup(self, point: QPoint) -> None:
        """At a point of the screen, or as near as it fits in its window."""
        self.adjustSize()
        free = self.screen().availableGeometry() & self._owner.window().geometry()
        self.move(
            max(min(point.x(), free.right() - self.width()), free.left()),
            max(min(point.y(), free.bottom() - self.height()), free.top()),
        )
        self.show()

    @property
    def _look(self) -> Look:
        return look_of(self._controller.state, self._target)

    def _colour_button(self, title: str, colour: str) -> QToolButton:
        made = icon_button("", title, lambda: self._set(Look(colour, self._look.material)))
        made.setIcon(swatch(Look(colour), SWATCH))
        made.setIconSize(SWATCH)
        made.setCheckable(True)
        return made

    def _material_button(self, title: str, name: str) -> QToolButton:
        made = icon_button("", title, lambda: self._set(self._in_material(name)))
        made.setText(title)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setIconSize(SAMPLE)
        made.setCheckable(True)
        return made

    def _in_material(self, name: str) -> Look:
        """Blue linen becomes blue cord, but plain oak."""
        return Look(None if is_natural(name) else self._look.colour, name)

    def _set(self, look: Look | None) -> None:
        set_look(self._controller, self._target, look)
        self._show_look()

    def _choose_walls(self, key: str) -> None:
        """Going from one wall to all gives them its look."""
        look, self._target = self._look, LookTarget("wall", self._clicked if key == "one" else None)
        if look != Look():
            self._set(look)
        self._show_look()

    def _show_look(self) -> None:
        look = self._look
        for colour, each in self.colours.items():
            each.setChecked(colour == look.colour)
        for name, each in self.materials.items():
            each.setChecked(name == look.material)
            each.setIcon(swatch(self._in_material(name), SAMPLE))

    def _ask_for_colour(self) -> None:
        controller, target, look = self._controller, self._target, self._look
        dialog = QColorDialog(QColor(look.colour or "white"), self._owner)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(
            lambda new: set_look(controller, target, Look(new.name(), look.material))
        )
        self.close()
        dialog.open()


class LookButton(QPushButton):
    """Shows the selected piece's look, and opens the picker for the selection."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(autoDefault=False)
        describe(self, "Colour", "Choose its colour or material")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        target = LookTarget("piece")
        self.clicked.connect(
            lambda: LookPicker(self, controller, target).popup(self.mapToGlobal(self.rect().bottomLeft()))
        )
        controller.document.watch(
            lambda state: (look_of(state, target), state.theme_serial),
            lambda shown: self.setIcon(swatch(shown[0], SWATCH)),
        )
        # Beside a piece's other buttons there is no room for a word.
        controller.document.watch(
            lambda state: isinstance(state.selected_piece, Prop),
            lambda alone: self.setText(" Colour" * alone),
        )


def offer_surface_looks(
    parent: QWidget, controller: Controller, ray: Ray, hidden: frozenset[str], point: QPoint
) -> None:
    """Open the picker at a point of the screen, if the ray meets a wall or the floor."""
    if target := surface_on(controller.state, ray, hidden):
        LookPicker(parent, controller, target).popup(point)


def offer_room_looks(view: QWidget, controller: Controller, kind: Literal["floor", "wall"]) -> None:
    """Open the picker for the floor or for all walls, in a corner of the view."""
    LookPicker(view, controller, LookTarget(kind)).popup(view.mapToGlobal(QPoint(12, 56)))
