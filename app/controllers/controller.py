"""Keeps the document, the undo stack and the engine in step."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from app.controllers import preferences
from app.controllers.glide_clock import GlideClock
from app.controllers.worker import Worker
from app.state.backend import Backend, Drawable, EngineInfo
from app.state.camera import Eye
from app.state.document import Document, Notice, State
from app.state.draft import Cancelled, Draft, same_shape
from app.state.entrance import first_eye
from app.state.glide import Glide
from app.state.memory import count_within_budget, without_volume
from app.state.messages import error_text, is_expected, record
from app.state.settings import UserSettings
from app.state.tasks import Blend, Redraw, Refurnish, Reopen, Sample
from engine.design import Request
from engine.editing.pieces import changed_pieces, find
from engine.errors import RoomsmithError
from engine.room import Opening, Room
from engine.tables.room_types import RoomType, room_types

UNDO_STEPS = 100
NOTICE_MS = 7000
FLASH_MS = 2200
BACKGROUND_LANES = ("filmstrip", "similar", "ideas")
ENGINE_LANES = ("viewport", "start", "design", "probe", "export", "thumbnail", *BACKGROUND_LANES)
P = ParamSpec("P")


@dataclass(eq=False)
class _Step:
    """A place on the undo stack. Its draft is filled in when the engine answers, and during a drag."""

    draft: Draft


class _Command(QUndoCommand):
    def __init__(self, text: str, before: _Step, after: _Step, go: Callable[[_Step], None]) -> None:
        super().__init__(text)
        self._before, self._after, self._go = before, after, go

    def undo(self) -> None:
        self._go(self._before)

    def redo(self) -> None:
        self._go(self._after)


def default_room(room_type: RoomType) -> Room:
    return Room.rectangle(room_type.name, *room_type.default_size, room_type.default_height)


class Controller(QObject):
    ready = Signal()  # the engine has loaded for the first time
    begun = Signal()  # another document has replaced the last

    def __init__(self, settings: UserSettings) -> None:
        super().__init__()
        room_type = room_types().get(settings.room_type) or next(iter(room_types().values()))
        self._step = self._before = _Step(Draft(Request(default_room(room_type))))
        self.document = Document(State(self._step.draft, settings))
        self.history = QUndoStack(self, undoLimit=UNDO_STEPS)
        self.backend = Backend()
        self.engine = Worker(
            "engine", ENGINE_LANES, self.report, urgent=("design", "probe"), preemptible=BACKGROUND_LANES
        )
        self.disk = Worker("disk", ("write", "read"), self.report)
        self.indexer = Worker("indexer", ("library",), self.report)
        self.started = False
        self.gesture: str | None = None
        self.next_seed = 1
        self._running: _Step | None = None
        self._visited: WeakKeyDictionary[_Step, None] = WeakKeyDictionary()  # the latest last
        self._warned: set[str] = set()
        self._flash = QTimer(self, singleShot=True, interval=FLASH_MS)
        self._flash.timeout.connect(lambda: self.document.update(changed=None))
        self._glide_clock = GlideClock(self.document, self)

    @property
    def state(self) -> State:
        return self.document.state

    @property
    def draft(self) -> Draft:
        return self._step.draft

    @property
    def idle(self) -> bool:
        return not (self.engine.busy() or self.disk.busy() or self.indexer.busy())

    def start_engine(self) -> None:
        """Load the engine, or load it again after the user's models or libraries have changed."""
        models = [Path(path) for path in self.state.settings.models]
        self.engine.submit(
            "start", partial(self.backend.start, models), self._on_started, failed=self._on_failed
        )

    def close(self) -> None:
        self._flash.stop()
        self._glide_clock.stop()
        self.engine.close()
        self.indexer.close()
        self.disk.close(drain=True)
        self.document.close()
        self.history.blockSignals(True)
        self.history.clear()

    # Commands

    def commit(self, text: str, draft: Draft, gesture: str | None = None) -> None:
        """Make `draft` current as one undo step. Successive calls with one `gesture` share a step."""
        if self._continues(gesture):
            self._step.draft = draft
            self._show()
        else:
            self.history.push(_Command(text, self._step, _Step(draft), self._go))
            self.gesture = gesture

    def _continues(self, gesture: str | None) -> bool:
        return bool(gesture) and gesture == self.gesture and not self.history.isClean()

    def draft_before(self, gesture: str | None) -> Draft:
        """The draft that a commit with this gesture would leave behind for undo."""
        return self._before.draft if self._continues(gesture) else self.draft

    def mark_kept(self) -> None:
        """The design has been saved or starred, so no edit of the room may draw it again."""
        if self.draft.as_generated and not self.draft.problem and not self.draft.tasks:
            self._step.draft = replace(self.draft, as_generated=False)
            self._show()

    def end_gesture(self) -> None:
        self.gesture = None
        self.engine.cancel("probe", "suitability")
        self.document.update(suitability=None)

    def begin(self, draft: Draft) -> None:
        """Start another document, with nothing to undo."""
        self.history.clear()
        self.document.update(selection=None)
        self._go(_Step(draft))
        self.begun.emit()

    def prefer(self, **changes: Any) -> None:
        self.amend(lambda settings: replace(settings, **changes))

    def amend(self, change: preferences.Change) -> None:
        """For a list, which another running copy may have added to."""
        self.document.update(settings=change(self.state.settings))
        failed = partial(self.warn_once, "Preferences cannot be kept.")
        self.disk.submit("write", lambda _: preferences.store(change), key=change, failed=failed)

    # Notices

    def tell(self, notice: Notice) -> None:
        """A notice with choices stays until it is answered; any other replaces the last, and fades."""
        others = tuple(other for other in self.state.notices if other.choices and other.text != notice.text)
        self.document.update(notices=(*others, notice))
        if not notice.choices:
            QTimer.singleShot(NOTICE_MS * (1 + notice.alarming), self, partial(self.dismiss, notice))

    def dismiss(self, notice: Notice) -> None:
        self.document.update(notices=tuple(other for other in self.state.notices if other is not notice))

    def report(self, error: BaseException, consequence: str = "") -> None:
        record(error)
        text = f"{consequence} {error_text(error)}".strip()
        # A new notice repaints what lies under it, so a fault in painting would come round for ever.
        if is_expected(error) or all(notice.text != text for notice in self.state.notices):
            self.tell(Notice(text, alarming=True))

    def warn_once(self, consequence: str, error: Exception) -> None:
        """For work that the user did not ask for, and that is tried again and again."""
        if consequence not in self._warned:
            self._warned.add(consequence)
            self.report(error, consequence)

    # Following the current draft

    def _go(self, step: _Step) -> None:
        self._before, self._step, self.gesture = self._step, step, None
        self._visited[step] = self._visited.pop(step, None)
        self._show(changed=None)

    def _show(self, **changes: Any) -> None:
        """Publish the current draft, and have the engine do what it still needs."""
        draft, drawable = self.draft, changes.get("drawable", self.state.drawable)
        working = bool(draft.tasks) or not drawable or drawable.design is not draft.design
        selection = self.state.selection
        openings = draft.shown_room.openings or ()
        if not (selection in openings if isinstance(selection, Opening) else find(draft.scene, selection)):
            selection = None
        if not working:
            self.engine.cancel("design")
            self._running = None
        elif self.started and self._running is not self._step and (draft.tasks or draft.design):
            # Within one drag the running job may finish, or a quick hand would never see a result.
            self._running = self._step
            job = partial(_compute, self.backend, draft)
            self.engine.submit("design", job, partial(self._on_computed, draft), failed=self._on_failed)
        self.document.update(draft=draft, working=working, selection=selection, **changes)

    def _on_started(self, info: EngineInfo) -> None:
        first, before, self.started = not self.started, self.state.info, True
        if info.problems:
            self.tell(Notice(" ".join(info.problems), alarming=True))
        self._show(info=info)
        draft = self.draft
        if first:
            self.ready.emit()
        elif draft.design and not draft.tasks:
            models = {piece.model for piece in draft.design.scene.pieces if piece.model}
            if not draft.has_volume or not models <= info.entries.keys() & before.entries.keys():
                # Stand-ins may now be models, or the other way round.
                self._step.draft = replace(draft, tasks=(Redraw(),))
                self._show()
            elif draft.has_volume and set(info.libraries) - set(before.libraries):
                self.commit("Use the new library", replace(draft, tasks=(Refurnish(),)))

    def _on_computed(self, asked: Draft, answer: tuple[Draft, Drawable | None, float]) -> None:
        (result, drawable, seconds), draft, self._running = answer, self.draft, None
        if draft is asked:
            self._step.draft = result
        elif asked.tasks and draft.design is asked.design:
            remaining = tuple(task for task in draft.tasks if task not in asked.tasks)
            pins = result.pins if draft.pins is asked.pins else draft.pins  # a file may have brought some
            self._step.draft = replace(draft.showing(result), tasks=remaining, pins=pins)
        changes: dict[str, Any] = {"milliseconds": 1000 * seconds} if seconds > 0.001 else {}
        if drawable:
            changes |= {"drawable": drawable, "eye": self._eye_for(drawable)}
            changes["glide"] = self._glide_for(asked, drawable)
        before = self._before.draft.scene
        if before and result.scene and asked.tasks and all(isinstance(o, Refurnish) for o in asked.tasks):
            changes["changed"] = changed_pieces(before, result.scene)
            self._flash.start()
        steps = list(self._visited)[::-1]
        for step in steps[count_within_budget(step.draft.design for step in steps) :]:
            step.draft = without_volume(step.draft)
        self._show(**changes)

    def _glide_for(self, asked: Draft, drawable: Drawable) -> Glide:
        """Only a step of a blend glides. Any other design is there at once."""
        before, blended = self.state.drawable, any(isinstance(task, Blend) for task in asked.tasks)
        if blended and before and same_shape(before.scene.room, drawable.scene.room):
            return self.state.glide.towards(before.scene, drawable.scene)
        return Glide()

    def _eye_for(self, drawable: Drawable) -> Eye:
        """A new design is entered at its best spot, unless the user is aiming the camera themselves."""
        eye = self.state.eye
        if eye and (self.state.probe or not drawable.entrance):
            return eye.placed(drawable.scene.room, eye.place)
        return drawable.entrance or first_eye(drawable.scene, drawable.nodes)

    def _on_failed(self, error: Exception) -> None:
        """A fault in the program: keep what is on screen, and do not try the same work again."""
        self._running = None
        self.report(error)
        self._step.draft = replace(self.draft, tasks=(), problem=error_text(error))
        self.document.update(draft=self.draft, working=False)


def _compute(backend: Backend, draft: Draft, cancelled: Cancelled) -> tuple[Draft, Drawable | None, float]:
    started, new = time.perf_counter(), any(isinstance(task, Sample | Reopen) for task in draft.tasks)
    draft = backend.run_tasks(draft, cancelled)
    seconds = time.perf_counter() - started
    return draft, backend.drawable(draft.design, draft.azimuth, new=new) if draft.design else None, seconds


def guarded(
    command: Callable[Concatenate[Controller, P], object],
) -> Callable[Concatenate[Controller, P], None]:
    """A command whose expected failures become a sentence in the window."""

    @wraps(command)
    def run(controller: Controller, /, *args: P.args, **kwargs: P.kwargs) -> None:
        try:
            command(controller, *args, **kwargs)
        except RoomsmithError as error:
            controller.report(error)

    return run
