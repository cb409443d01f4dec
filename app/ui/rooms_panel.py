"""The rooms of a home that is seen whole: their names, types and areas, and what is amiss in them."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QEnterEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from app.controllers import homes
from app.controllers.controller import Controller
from app.state.document import State
from app.state.messages import area_text, counted, fault_text, room_title
from app.ui.controls import STRETCH, Field, button, column, describe, icon_button, label, literal, row
from app.ui.theme import set_icon

EMPTY_TYPES = ("balcony", "storeroom", "other")  # on offer beside those that have a model
LONGEST_TROUBLE = 240  # letters
UNREACHED = "No door or passage leads here from the entrance."


class _Facts(NamedTuple):
    name: str
    type: str
    area: str
    guessed: bool
    trouble: str
    stays_empty: bool


def _facts(state: State) -> list[_Facts]:
    if not state.home:
        return []
    rows, building, types = [], state.building, state.info.room_types
    for name, draft in state.home.rooms.items():
        room, faults = draft.request.room, building.faults.get(name, ()) if building else ()
        troubles = [UNREACHED] if building and name in building.unreached else []
        if draft.problem and room.type in types:
            troubles.append(draft.problem)
        elif faults:
            more = f" And {counted(len(faults) - 1, 'more fault')}." * (len(faults) > 1)
            troubles.append(fault_text(faults[0]) + more)
        title = types[room.type].title if room.type in types else room_title(room.type)
        area = area_text(room.polygon.area, state.settings.imperial)
        is_empty = room.type not in types and not (draft.scene and draft.scene.pieces)
        rows.append(_Facts(name, title, area, name in state.home.guessed, " ".join(troubles), is_empty))
    return rows


class RoomRow(QFrame):
    """A click beside its controls takes the room in hand."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("room")
        self._controller = controller
        self.facts: _Facts | None = None
        self.name = Field("Room name", "Click to rename the room")
        self.name.entered.connect(lambda text: homes.rename(controller, self.room, text))
        self.area, self.trouble = label(role="muted"), label(role="fault", wrap=True)
        self.enter = icon_button("forward", "Work on this room", lambda: controller.take(self.room))
        self.type = button("Type", icon="chevron", tip="Change what the room is for", role="quiet")
        self.type.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the arrow follows the word
        self.types = QMenu(self)
        self.types.aboutToShow.connect(self._list_types)
        self.type.setMenu(self.types)
        self.guess = button("Guessed", self._confirm, role="guess")
        describe(self.guess, "Guessed type", "The file does not say what this room is. Click if it is right.")
        self._empty = label("stays empty", "small")
        self.remove = icon_button("", "Remove the room", lambda: homes.remove(controller, self.room))
        set_icon(self.remove, "delete", "faint")
        for small in (self.type, self.remove):
            small.setIconSize(QSize(13, 13))
        self.trouble.setContentsMargins(7, 0, 4, 4)
        self.setLayout(
            column(
                row((self.name, 1), self.area, self.enter, spacing=4),
                row(self.type, self.guess, self._empty, STRETCH, self.remove, spacing=4),
                self.trouble,
                spacing=0,
                margins=(2, 2, 3, 2),
            )
        )
        self.show_pointed(False)

    @property
    def room(self) -> str:
        return self.facts.name if self.facts else ""

    def show_facts(self, facts: _Facts) -> None:
        if facts == self.facts:
            return
        self.facts = facts
        self.name.show_text(room_title(facts.name))
        self.name.setCursorPosition(0)
        self.area.setText(facts.area)
        self.type.setText(literal(self.fontMetrics().elidedText(facts.type, Qt.TextElideMode.ElideRight, 90)))
        self.guess.setVisible(facts.guessed)
        self._empty.setVisible(facts.stays_empty and not facts.guessed)
        self.trouble.setText(facts.trouble[:LONGEST_TROUBLE] + "…" * (len(facts.trouble) > LONGEST_TROUBLE))
        self.trouble.setVisible(bool(facts.trouble))

    def show_pointed(self, pointed: bool) -> None:
        if pointed != self.property("pointed"):
            self.setProperty("pointed", pointed)
            self.style().polish(self)

    def _list_types(self) -> None:
        self.types.clear()
        furnished = {name: each.title for name, each in self._controller.state.info.room_types.items()}
        for titles in (furnished, {name: room_title(name) for name in EMPTY_TYPES if name not in furnished}):
            self.types.addSeparator()
            for name, title in titles.items():
                self.types.addAction(literal(title), partial(homes.retype, self._controller, self.room, name))

    def _confirm(self) -> None:
        if (home := self._controller.home) and self.room in home.rooms:
            homes.retype(self._controller, self.room, home.rooms[self.room].request.room.type)

    def enterEvent(self, _: QEnterEvent) -> None:
        self._controller.document.update(pointed_room=self.room)

    def leaveEvent(self, _: QEvent) -> None:
        self._controller.document.update(pointed_room=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._controller.take(self.room)


class RoomsPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.rows: list[RoomRow] = []
        self._list = column(spacing=1)
        self._advice = label(role="small", wrap=True)
        heading = row(label("Rooms", "heading"), margins=(9, 4, 0, 0))
        self.setLayout(column(heading, self._list, row(self._advice, margins=(9, 0, 0, 0)), STRETCH))
        controller.document.follow(
            lambda state: state.whole and (state.home, state.building, state.info, state.settings.imperial),
            lambda state: self._show(_facts(state)) if state.whole else None,
        )
        controller.document.watch(lambda state: state.pointed_room, self._show_pointed)

    def _show(self, rooms: list[_Facts]) -> None:
        """Rows are reused, so that the keyboard keeps its place."""
        while len(self.rows) > len(rooms):
            self._list.removeWidget(gone := self.rows.pop())
            gone.hide()
            gone.deleteLater()
        while len(self.rows) < len(rooms):
            self.rows.append(RoomRow(self._controller))
            self._list.addWidget(self.rows[-1])
        for each, facts in zip(self.rows, rooms, strict=True):
            each.show_facts(facts)
        self._advice.setText("Click a room to work on it." if rooms else "Draw the first room on the plan.")

    def _show_pointed(self, name: str | None) -> None:
        for each in self.rows:
            each.show_pointed(each.room == name)
