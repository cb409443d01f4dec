"""Exact measures for a door or window, and the way that a door opens."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from app.controllers import designing
from app.controllers.controller import Controller
from app.ui.controls import STRETCH, button, column, label, named, read_length, row
from engine.editing import openings
from engine.errors import InputError
from engine.geometry.footprints import dot, wall_of
from engine.io.lengths import format_length
from engine.room import Opening, Swing

WAYS: dict[Swing | None, str] = {
    "in": "Into the room",
    "out": "Out of the room",
    "slide": "By sliding",
    None: "No door: a passage",
}


class OpeningDialog(QDialog):
    def __init__(self, controller: Controller, opening: Opening, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(opening.kind.capitalize())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._opening, self._room = controller, opening, controller.draft.shown_room
        x, y = wall_of(self._room, opening).direction
        corner = ("left" if x > 0 else "right") if abs(x) > abs(y) else ("lower" if y > 0 else "upper")
        names = (
            f"From the {corner} corner of the plan",
            "Width",
            "Bottom, above the floor",
            "Top, above the floor",
        )
        self._measures = openings.opening_measures(self._room, opening)
        self._fields = [
            QLineEdit(format_length(value, controller.state.settings.imperial)) for value in self._measures
        ]
        form = QFormLayout()
        for name, field in zip(names, self._fields, strict=True):
            field.setAccessibleName(name)
            form.addRow(name, field)
        self.opens = named(QComboBox(), "Opens")
        for swing, title in WAYS.items():
            self.opens.addItem(title, swing)
        self.opens.setCurrentText(WAYS[opening.swing])
        self.hinge = named(QComboBox(), "Hinge")
        jambs = ("start", "end") if dot(opening.sill.direction, (x, y)) > 0 else ("end", "start")
        titles = f"Towards the {corner} corner", f"Away from the {corner} corner", "Both sides: two leaves"
        for title, hinge in zip(titles, (*jambs, "both"), strict=True):
            self.hinge.addItem(title, hinge)
        self.hinge.setCurrentIndex(max(self.hinge.findData(opening.hinge), 0))
        self.hinge.setEnabled(opening.kind == "door")
        self.opens.currentIndexChanged.connect(lambda: self.hinge.setEnabled(bool(self.opens.currentData())))
        if opening.kind != "window":
            form.addRow("Opens", self.opens)
            form.addRow("Hinge", self.hinge)
        self._message = label(role="fault", wrap=True)
        done = button("Set", self._apply, role="primary")
        done.setDefault(True)
        self.setLayout(
            column(form, self._message, row(STRETCH, button("Cancel", self.reject), done), margins=(16,))
        )

    def _apply(self) -> None:
        imperial = self._controller.state.settings.imperial
        try:
            measures = [
                read_length(field.text(), imperial) if field.isModified() else exact
                for field, exact in zip(self._fields, self._measures, strict=True)
            ]
            room = openings.opening_measured(self._room, self._opening, *measures)
            if self._opening.kind != "window":
                way = self.opens.currentData(), self.hinge.currentData()
                room = openings.opening_rehung(room, room.entrances[-1], *way)
            designing.set_room(self._controller, room, f"Measure a {self._opening.kind}")
        except InputError as error:
            self._message.setText(str(error))
            return
        self.accept()
