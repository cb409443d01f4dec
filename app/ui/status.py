"""What the window says: notices over the view, and the status bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QStatusBar, QWidget

from app.controllers import editing
from app.controllers.controller import Controller
from app.state.backend import Drawable
from app.state.document import Notice, State
from app.state.messages import counted, fault_text
from app.ui.controls import button, clear, column, frame, icon_button, label, literal, row, tooltip
from app.ui.theme import set_icon

BUSY_AFTER_MS = 250  # quicker work would only make the word flicker
MOST_FAULTS = 12  # in a tooltip or a menu
LONGEST_NOTICE = 500  # letters; more would cover the room


class Notices(QWidget):
    """The controller's notices, why a request failed, and what a reopened design lacks."""

    changed = Signal()

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller = controller
        self._dismissed: set[str] = set()
        self._cards = column(spacing=6)
        self.setLayout(self._cards)
        self.texts: list[str] = []
        controller.document.watch(lambda state: (state.notices, _remarks(state)), lambda _: self._show())

    def _show(self) -> None:
        state = self._controller.state
        remarks = _remarks(state)
        self._dismissed &= {text for text, _ in remarks}
        notices = [Notice(text, alarming) for text, alarming in remarks if text not in self._dismissed]
        notices += [notice for notice in state.notices if all(notice.text != text for text, _ in remarks)]
        clear(self._cards)
        self.texts = [notice.text for notice in notices]
        for notice in notices:
            text = label(notice.text[:LONGEST_NOTICE] + "…" * (len(notice.text) > LONGEST_NOTICE), wrap=True)
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            choices = [button(title, partial(self._answer, notice, act)) for title, act in notice.choices]
            close = icon_button("close", "Dismiss", partial(self._answer, notice, None))
            card = frame(row((text, 1), *choices, close, margins=(13, 6, 6, 6)), "card")
            card.setProperty("alarming", notice.alarming)
            card.setAccessibleName(notice.text)
            self._cards.addWidget(card)
            card.show()
        self.setVisible(bool(notices))
        self.changed.emit()

    def _answer(self, notice: Notice, act: Callable[[], object] | None) -> None:
        self._dismissed.add(notice.text)
        self._controller.dismiss(notice)
        self._show()
        if act:
            act()


def _remarks(state: State) -> tuple[tuple[str, bool], ...]:
    draft = state.draft
    notes = [(" ".join(draft.design.notes), False)] if draft.design and draft.design.notes else []
    return (*([(draft.problem, True)] if draft.problem else []), *notes)


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller = controller
        self.faults = button("", self._list_faults, role="quiet")
        self.faults.setAccessibleName("Faults")
        self.summary, self.device = label(role="muted", clip=True), label(role="muted")
        # Not an animated bar: each of its frames would recompose the whole window, in software if need be.
        self.busy = label("Working…", "strong")
        self._show_busy = QTimer(self, singleShot=True, interval=BUSY_AFTER_MS)
        self._show_busy.timeout.connect(self.busy.show)
        self.setContentsMargins(4, 0, 10, 0)
        self.addWidget(self.faults)
        self.addWidget(self.summary, 1)
        self.addPermanentWidget(self.busy)
        self.addPermanentWidget(self.device)
        controller.document.watch(
            lambda state: (state.drawable, state.milliseconds), lambda shown: self._show(*shown)
        )
        controller.document.watch(lambda state: state.working, self._set_working)

    def _set_working(self, working: bool) -> None:
        self.busy.hide()
        (self._show_busy.start if working else self._show_busy.stop)()

    def _show(self, drawable: Drawable | None, milliseconds: float) -> None:
        self.faults.setVisible(bool(drawable and drawable.scene.pieces))
        if not drawable or not drawable.scene.pieces:
            self.summary.setText("An empty room" if drawable else "Starting…")
            return
        count = len(drawable.faults)
        self.faults.setText(f" {counted(count, 'fault')}" if count else " No faults")
        set_icon(self.faults, *(("warning", "fault") if count else ("check", "accent")))
        sound = "Nothing overlaps, doors open, and every piece can be reached."
        self.faults.setToolTip(tooltip("\n".join(map(fault_text, drawable.faults[:MOST_FAULTS])) or sound))
        facts = counted(len(drawable.scene.pieces), "piece")
        self.summary.setText(fault_text(drawable.faults[0]) if count else facts)
        self.device.setText(f"{drawable.device_note or drawable.device.upper()}  ·  {milliseconds:.0f} ms")

    def _list_faults(self) -> None:
        if not (drawable := self._controller.state.drawable) or not drawable.faults:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for fault in drawable.faults[:MOST_FAULTS]:
            first = next(iter(fault.pieces), None)
            menu.addAction(literal(fault_text(fault)), partial(editing.select, self._controller, first))
        menu.popup(self.faults.mapToGlobal(self.faults.rect().topLeft()))
