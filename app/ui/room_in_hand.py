"""Over the view while one room of a home is in hand: the way back to the whole, and to the other rooms."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from app.controllers.controller import Controller
from app.state.document import State
from app.state.messages import room_title
from app.ui.controls import action_button, describe, row


class RoomInHand(QFrame):
    def __init__(self, controller: Controller, go_back: QAction, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("card")
        self.back = action_button(go_back, "Whole home", "quiet")
        self.rooms = describe(QComboBox(), "Room in hand", "The room that you are working on")
        self.rooms.setFixedWidth(140)
        self.rooms.activated.connect(lambda: controller.take(self.rooms.currentData()))
        self.setLayout(row(self.back, self.rooms, spacing=2, margins=(3,)))
        self.move(10, 12)
        controller.document.follow(lambda state: state.room and (state.room, [*state.names]), self._show)

    def _show(self, state: State) -> None:
        self.rooms.clear()
        for name in state.names:
            self.rooms.addItem(room_title(name), name)
        self.rooms.setCurrentIndex(self.rooms.findData(state.room))
        self.setVisible(state.room is not None)
        self.adjustSize()
