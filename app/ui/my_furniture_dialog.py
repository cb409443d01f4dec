"""The user's own furniture: type it in once, and bring it into any room."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QLineEdit, QWidget

from app.controllers import furnishing
from app.controllers.controller import Controller
from app.controllers.my_furniture import MyFurniture
from app.state.messages import error_text, in_a_sentence, kind_title, record
from app.ui.controls import (
    STRETCH,
    Field,
    button,
    clear,
    column,
    frame,
    icon_button,
    label,
    named,
    read_side,
    row,
    rule,
    scrolling,
)
from app.ui.kind_picker import KindPicker
from engine.editing.own_furniture import OwnPiece
from engine.editing.pieces import LONGEST_NAME
from engine.errors import InputError
from engine.io.lengths import format_length

SIDES = ("Width", "Depth", "Height")
SIDE_WIDTH = 72


class MyFurnitureDialog(QDialog):
    def __init__(self, controller: Controller, furniture: MyFurniture, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("My furniture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._furniture = controller, furniture
        self._imperial, self._closed = controller.state.settings.imperial, False
        self._unticked: set[Path] = set()
        self._removed: list[tuple[Path, OwnPiece]] = []
        self.ticks: dict[Path, QCheckBox] = {}
        self._listed: list[tuple[Path, str, str | None]] = []
        self._fields: dict[Path, list[Field]] = {}  # of each row: its name and sides
        self._has_grown = False  # the new piece is then kept in view
        self._rows = column(spacing=3)
        self.message = label(role="fault", wrap=True)
        self.put_back = button("Put back", self._put_back, icon="undo", tip="The piece that was removed last")
        self.put_back.hide()
        form = self._form()
        self.bring = button(
            "Add to the room", partial(self._use, furnishing.bring), tip="Beside what is there now"
        )
        self.around = button(
            "Design around these", partial(self._use, furnishing.design_around), tip="A new design with them"
        )
        self.arrange = button(
            "Arrange only these",
            partial(self._use, furnishing.arrange_only),
            tip="In place of the other furniture. What is locked or fixed stays, and so do curtains.",
            role="primary",
        )
        footer = row(
            button("Close", self.reject), self.put_back, STRETCH, self.bring, self.around, self.arrange
        )
        listing = scrolling(frame(column(self._rows, STRETCH), "panel"))
        bar = listing.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end) if self._has_grown else None)
        self.setLayout(column(form, self.message, rule(), (listing, 1), footer, spacing=10, margins=(16,)))
        self.resize(720, 380)
        furniture.changed.connect(self._show)
        furniture.load()
        self._show()

    def _form(self) -> QGridLayout:
        info = self._controller.state.info
        room_type = info.room_types.get(self._controller.draft.request.room.type)
        self.kind = named(KindPicker(info.entries.values(), room_type), "Kind")
        self.name = named(QLineEdit(maxLength=LONGEST_NAME), "Name")
        self.sides = [named(QLineEdit(), side) for side in SIDES]
        self.add = button("Add", self._add, icon="add", tip="Add it to the list")
        for field in (self.name, *self.sides):
            field.returnPressed.connect(self._add)
        self.kind.currentTextChanged.connect(self._suggest)
        self._suggest()
        form = QGridLayout()
        form.setVerticalSpacing(2)
        form.setHorizontalSpacing(6)  # as in the rows, whose sides stand below these
        for number, part in enumerate((self.kind, self.name, *self.sides)):
            form.addWidget(label(part.accessibleName(), "small"), 0, number)
            form.addWidget(part, 1, number)
        form.addWidget(self.add, 1, 5)
        form.setColumnStretch(1, 1)
        for side in self.sides:
            side.setFixedWidth(SIDE_WIDTH)
        return form

    def _suggest(self) -> None:
        """What stands in for a field that is left empty."""
        self.name.setPlaceholderText(f"My {in_a_sentence(self.kind.currentText())}")
        model = self.kind.usual_model()
        for axis, field in enumerate(self.sides):
            field.setPlaceholderText(format_length(model.size[axis], self._imperial) if model else "")

    def _show(self) -> None:
        pieces = self._furniture.pieces
        listed = [(path, piece.name, piece.kind) for path, piece in pieces.items()]
        if listed != self._listed or not listed:  # otherwise the rows stay, and so does the focus
            self._listed = listed
            self._make_rows()
        for path, piece in pieces.items():
            sides = (format_length(side, self._imperial) for side in piece.size)
            for field, text in zip(self._fields[path], (piece.name, *sides), strict=True):
                field.show_text(text)
        self._say(" ".join(self._furniture.problems[:2]))
        self._enable()

    def _make_rows(self) -> None:
        self._has_grown = len(self._furniture.pieces) > len(self.ticks) > 0
        clear(self._rows)
        self.ticks, self._fields = {}, {}
        for path, piece in self._furniture.pieces.items():
            self._rows.addWidget(self._row(path, piece))
        if not self.ticks:
            hint = "Type in the furniture that you own. The list is kept for all your rooms."
            self._rows.addWidget(label(hint, "muted", wrap=True))

    def _row(self, path: Path, piece: OwnPiece) -> QWidget:
        tick = self.ticks[path] = named(QCheckBox(), f"Use {piece.name}")
        tick.setChecked(path not in self._unticked)
        tick.toggled.connect(lambda on: self._tick(path, on))
        name = Field("Name", "Type another name")
        name.entered.connect(partial(self._rename, path))
        sides = [Field(f"{side} of {piece.name}") for side in SIDES]
        for axis, side in enumerate(sides):
            side.setFixedWidth(SIDE_WIDTH)
            side.entered.connect(partial(self._resize, path, axis))
        self._fields[path] = [name, *sides]
        kind = label(kind_title(piece.label, piece.kind), "muted", clip=True)
        kind.setFixedWidth(120)
        remove = icon_button("delete", f"Remove {piece.name} from the list", partial(self._remove, path))
        another = icon_button("copy", f"Add another like {piece.name}", partial(self._copy, path))
        return frame(row(tick, (name, 1), 4, kind, *sides, 6, another, remove))

    def _tick(self, path: Path, on: bool) -> None:
        (self._unticked.discard if on else self._unticked.add)(path)
        self._enable()

    def _chosen(self) -> list[OwnPiece]:
        return [piece for path, piece in self._furniture.pieces.items() if path not in self._unticked]

    def _enable(self) -> None:
        scene, chosen = self._controller.draft.scene, self._chosen()
        self.around.setEnabled(bool(scene and chosen))
        self.arrange.setEnabled(bool(scene and chosen))
        self.bring.setEnabled(bool(scene and any(not piece.is_in(scene) for piece in chosen)))
        self.put_back.setVisible(bool(self._removed))

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _fail(self, error: Exception) -> None:
        if self._closed:
            self._controller.report(error, "My furniture was not changed.")
        else:
            record(error)
            self._say(error_text(error))

    def _add(self) -> None:
        name, *sides = (field.text().strip() or field.placeholderText() for field in (self.name, *self.sides))
        try:
            label_and_kind = self.kind.label_and_kind()
            if not all(sides):
                raise InputError("There is no model of that kind, so type all three sides of its box.")
            width, depth, height = (read_side(side, self._imperial) for side in sides)
            piece = OwnPiece(name, *label_and_kind, (width, depth, height))
        except InputError as error:
            self._fail(error)
        else:
            self._furniture.add(piece, self._start_another, self._fail)

    def _start_another(self) -> None:
        if not self._closed:
            for field in (self.name, *self.sides):
                field.clear()
            self.kind.setFocus(Qt.FocusReason.TabFocusReason)  # which selects its text

    def _rename(self, path: Path, name: str) -> None:
        try:
            self._furniture.put(replace(self._furniture.pieces[path], name=name), path, self._fail)
        except InputError as error:
            self._fail(error)

    def _resize(self, path: Path, axis: int, text: str) -> None:
        size = list(self._furniture.pieces[path].size)
        try:
            size[axis] = read_side(text, self._imperial)
            self._furniture.resize(path, (size[0], size[1], size[2]), self._fail)
        except InputError as error:
            self._fail(error)
        else:
            self._show()

    def _copy(self, path: Path) -> None:
        self._furniture.add(self._furniture.pieces[path], None, self._fail)

    def _remove(self, path: Path) -> None:
        self._removed.append((path, self._furniture.pieces[path]))
        self._furniture.remove(path, self._fail)

    def _put_back(self) -> None:
        path, piece = self._removed.pop()
        self._furniture.put(piece, path, self._fail)
        self._enable()

    def _use(self, command: Callable[[Controller, Sequence[OwnPiece]], None]) -> None:
        self.setFocus()  # which enters a side that is still being typed
        command(self._controller, self._chosen())
        self.accept()

    def done(self, result: int) -> None:
        self._closed = True  # the disk may still answer
        super().done(result)
