"""What the window says: notices over the view, and the status bar."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QStatusBar, QWidget

from app.controllers import editing
from app.controllers.controller import Controller
from app.state.backend import Building, Drawable
from app.state.document import Notice, State
from app.state.messages import counted, fault_text, room_title
from app.ui.controls import button, clear, column, frame, icon_button, label, literal, row, tooltip
from app.ui.theme import set_icon
from engine.home import scenes_of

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
            text.setToolTip(tooltip(notice.text) if len(notice.text) > LONGEST_NOTICE else "")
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


class _Listed(NamedTuple):
    text: str
    room: str | None
    piece: str | None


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
        controller.document.follow(lambda state: (state.shown, state.milliseconds, state.whole), self._show)
        controller.document.watch(lambda state: state.working, self._set_working)

    def _set_working(self, working: bool) -> None:
        self.busy.hide()
        (self._show_busy.start if working else self._show_busy.stop)()

    def _show(self, state: State) -> None:
        shown = state.shown
        scenes = scenes_of(shown.scene if isinstance(shown, Drawable) else shown.place) if shown else {}
        pieces = sum(len(scene.pieces) for scene in scenes.values())
        self.faults.setVisible(bool(pieces))
        if not shown or not pieces:
            self.summary.setText(
                "An empty home" if state.whole else "An empty room" if shown else "Starting…"
            )
            return
        texts = [fault.text for fault in _faults(shown)]
        self.faults.setText(f" {counted(len(texts), 'fault')}" if texts else " No faults")
        set_icon(self.faults, *(("warning", "fault") if texts else ("check", "accent")))
        sound = "Nothing overlaps, doors open, and every piece can be reached."
        self.faults.setToolTip(tooltip("\n".join(texts[:MOST_FAULTS]) or sound))
        self.summary.setText(texts[0] if texts else counted(pieces, "piece"))
        device = shown.device_note or shown.device.upper()
        self.device.setText(f"{device}  ·  {state.milliseconds:.0f} ms" if device else "")

    def _list_faults(self) -> None:
        if not (shown := self._controller.state.shown) or not (faults := _faults(shown)):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for fault in faults[:MOST_FAULTS]:
            menu.addAction(literal(fault.text), partial(self._go_to, fault))
        menu.popup(self.faults.mapToGlobal(self.faults.rect().topLeft()))

    def _go_to(self, fault: _Listed) -> None:
        self._controller.take(fault.room or self._controller.state.room)
        editing.select(self._controller, fault.piece)


def _faults(shown: Drawable | Building) -> list[_Listed]:
    if isinstance(shown, Drawable):
        return [_Listed(fault_text(fault), None, next(iter(fault.pieces), None)) for fault in shown.faults]
    cut_off = (name for name in shown.place.rooms if name in shown.unreached)
    return [
        _Listed(f"{room_title(name)} cannot be reached from the entrance.", name, None) for name in cut_off
    ] + [
        _Listed(f"{room_title(name)}: {fault_text(fault)}", name, next(iter(fault.pieces), None))
        for name, faults in shown.faults.items()
        for fault in faults
    ]
