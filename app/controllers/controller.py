"""Keeps the document, the undo stack and the engine in step."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from shapely import Point

from app.controllers import preferences
from app.controllers.frame_clock import FrameClock
from app.controllers.worker import Worker
from app.state.backend import Backend, Building, Drawable, EngineInfo
from app.state.camera import Eye
from app.state.document import Document, Notice, State
from app.state.draft import Cancelled, Draft, Task, same_shape
from app.state.entrance import first_eye
from app.state.glide import Glide
from app.state.home_draft import (
    ON_DEMAND,
    HomeDraft,
    Work,
    drafts_of,
    for_each_room,
    piece_of,
    without_volumes,
)
from app.state.memory import count_within_budget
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
ENGINE_LANES = ("viewport", "start", "design", "insides", "probe", "export", "thumbnail", *BACKGROUND_LANES)
P = ParamSpec("P")


@dataclass(eq=False)
class _Step:
    """A place on the undo stack. Its work is filled in when the engine answers, and during a drag."""

    work: Work


class _Command(QUndoCommand):
    def __init__(self, text: str, back: Callable[[], None], forth: Callable[[], None]) -> None:
        super().__init__(text)
        self._back, self._forth = back, forth

    def undo(self) -> None:
        self._back()

    def redo(self) -> None:
        self._forth()


def default_room(room_type: RoomType) -> Room:
    return Room.rectangle(room_type.name, *room_type.default_size, room_type.default_height)


class Controller(QObject):
    ready = Signal()  # the engine has loaded for the first time
    begun = Signal()  # another document has replaced the last

    def __init__(self, settings: UserSettings) -> None:
        super().__init__()
        room_type = room_types().get(settings.room_type) or next(iter(room_types().values()))
        self._step = self._before = _Step(Draft(Request(default_room(room_type))))
        self._room: str | None = None  # in hand
        self.document = Document(State(self.draft, settings))
        self.history = QUndoStack(self, undoLimit=UNDO_STEPS)
        self.backend = Backend()
        self.engine = Worker(
            "engine",
            ENGINE_LANES,
            self.report,
            urgent=("design", "insides", "probe"),
            preemptible=BACKGROUND_LANES,
        )
        self.disk = Worker("disk", ("write", "read"), self.report)
        self.indexer = Worker("indexer", ("library",), self.report)
        self.started = False
        self.gesture: str | None = None
        self.next_seed = 1
        self._running: _Step | None = None
        self._entered = False  # whether the eye stands in this document
        self._visited: WeakKeyDictionary[_Step, None] = WeakKeyDictionary()  # the latest last
        self._warned: set[str] = set()
        self._flash = QTimer(self, singleShot=True, interval=FLASH_MS)
        self._flash.timeout.connect(lambda: self.document.update(changed=None))
        self._glide_clock = clock = FrameClock(
            lambda seconds: self.document.update(glide=self.state.glide.advanced(seconds)), self
        )
        self.document.watch(
            lambda state: state.glide, lambda glide: clock.ask() if glide.starts else clock.stop()
        )

    @property
    def state(self) -> State:
        return self.document.state

    @property
    def work(self) -> Work:
        return self._step.work

    @property
    def home(self) -> HomeDraft | None:
        return work if isinstance(work := self.work, HomeDraft) else None

    @property
    def draft(self) -> Draft:
        return _draft_of(self.work, self._room)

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

    def commit(
        self, text: str, work: Work, gesture: str | None = None, *, renamed: Mapping[str, str] | None = None
    ) -> None:
        """Make `work` current as one undo step. Successive calls with one `gesture` share a step.

        In a home a draft is for the room in hand, and undo and redo take that room in hand again.
        """
        if isinstance(work, Draft) and (home := self.home):
            if self._room is None:
                return
            work = home.with_draft(self._room, work)
        room = self._room and (renamed or {}).get(self._room, self._room)
        if self._continues(gesture):
            self._step.work = work
            self._hold(room)
            self._show()
        else:
            back, forth = partial(self._go, self._step, self._room), partial(self._go, _Step(work), room)
            self.history.push(_Command(text, back, forth))
            self.gesture = gesture

    def take(self, room: str | None) -> None:
        """Take a room of the home in hand, or with None see the home whole. This is no undo step."""
        if room != self._room:
            self.end_gesture()
            self._hold(room)
            self._show(changed=None)

    def _continues(self, gesture: str | None) -> bool:
        return bool(gesture) and gesture == self.gesture and not self.history.isClean()

    def work_before(self, gesture: str | None) -> Work:
        """What a commit with this gesture would leave behind for undo."""
        return self._before.work if self._continues(gesture) else self.work

    def mark_kept(self) -> None:
        """The design has been saved or starred, so no edit of a room may draw it again."""

        def kept(draft: Draft) -> Draft:
            is_final = draft.as_generated and not draft.problem and draft.tasks in ((), ON_DEMAND)
            return replace(draft, as_generated=False) if is_final else draft

        if (work := for_each_room(self.work, kept)) is not self.work:
            self._step.work = work
            self._show()

    def end_gesture(self) -> None:
        self.gesture = None
        self.engine.cancel("probe", "suitability")
        self.document.update(suitability=None)

    def begin(self, work: Work) -> None:
        """Start another document, with nothing to undo."""
        self.history.clear()
        self.document.update(selection=None)
        self._entered = False
        self._go(_Step(work), None)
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
        """A notice that fades replaces the last such one; any other stays until it is answered."""
        others = tuple(other for other in self.state.notices if not other.fades and other.text != notice.text)
        self.document.update(notices=(*others, notice))
        if notice.fades:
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

    def _go(self, step: _Step, room: str | None) -> None:
        self._before, self._step, self.gesture = self._step, step, None
        self._visited[step] = self._visited.pop(step, None)
        self._hold(room)
        self._show(changed=None)

    def _hold(self, room: str | None) -> None:
        room = room if self.home and room in self.home.rooms else None
        if room != self._room:
            self._room, self._running = room, None

    def _show(self, **changes: Any) -> None:
        """Publish the current work, and have the engine do what it still needs."""
        state, work, home, room, draft = self.state, self.work, self.home, self._room, self.draft
        drawable, building = changes.get("drawable", state.drawable), changes.get("building", state.building)
        if home and room is None:
            working = bool(home.due(None)) or not building or building.place != home.home
            changes["content"] = "furnished"
            if building and not working:
                changes |= {"drawable": None, "eye": self._eye_in(building)}
        else:
            waiting = home.due(room) if home else draft.tasks
            working = bool(waiting) or not drawable or drawable.design is not draft.design
            changes |= {"building": None} if drawable and not home else {}
        selection = state.selection
        if room != state.room or bool(home) != bool(state.home):
            changes |= {"hover": None, "pointed_room": None}
            selection = None
        rooms = drafts_of(work) if room is None else (draft,)
        if isinstance(selection, Opening):
            selection = selection if any(selection in (d.shown_room.openings or ()) for d in rooms) else None
        elif not find(draft.scene, selection):
            selection = None
        if not working:
            self.engine.cancel("design")
            self._running = None
        elif self.started and self._running is not self._step and (home or draft.tasks or draft.design):
            # Within one drag the running job may finish, or a quick hand would never see a result.
            self._running = self._step
            job = partial(_compute, self.backend, work, room, self._needs_entering())
            self.engine.submit("design", job, partial(self._on_computed, work), failed=self._on_failed)
        self.document.update(
            draft=draft, home=home, room=room, working=working, selection=selection, **changes
        )

    def _needs_entering(self) -> bool:
        """Whether a room has been taken in hand, other than by walking into it."""
        state, room = self.state, self.draft.request.room
        stands_in_it = state.eye and room.polygon.covers(Point(state.eye.place))
        return bool(self._room) and not (stands_in_it and (state.drawable or state.viewpoint == "inside"))

    def _on_started(self, info: EngineInfo) -> None:
        first, before, self.started = not self.started, self.state.info, True
        if info.problems:
            self.tell(Notice(" ".join(info.problems), alarming=True))
        self._show(info=info)
        if first:
            self.ready.emit()
            return

        def redrawn(draft: Draft) -> Draft:
            """Stand-ins may now be models, or the other way round."""
            if not draft.scene or draft.tasks:
                return draft
            models = {piece.model for piece in draft.scene.pieces if piece.model}
            is_whole = draft.has_volume and models <= info.entries.keys() & before.entries.keys()
            return draft if is_whole else replace(draft, tasks=(Redraw(),))

        def refurnished(draft: Draft) -> Draft:
            is_ready = draft.has_volume and not draft.tasks
            return replace(draft, tasks=(Refurnish(),)) if is_ready else draft

        self._step.work = for_each_room(self.work, redrawn)
        self._show(building=None)
        work = for_each_room(self.work, refurnished)
        if set(info.libraries) - set(before.libraries) and work is not self.work:
            self.commit("Use the new library", work)

    def _on_computed(self, asked: Work, answer: tuple[Work, Drawable | Building | None, float]) -> None:
        (result, shown, seconds), self._running = answer, None
        self._step.work = _caught_up(self.work, asked, result)
        changes: dict[str, Any] = {"milliseconds": 1000 * seconds} if seconds > 0.001 else {}
        tasks = [task for draft in drafts_of(asked) for task in draft.tasks if task not in ON_DEMAND]
        if isinstance(shown, Building):
            changes |= {"building": shown, "drawable": None, "eye": self._eye_in(shown), "glide": Glide()}
        elif shown:
            changes |= {"drawable": shown, "eye": self._eye_for(shown)}
            changes["glide"] = self._glide_for(tasks, shown)
        if tasks and all(isinstance(task, Refurnish) for task in tasks):
            changes["changed"] = _changed(self._before.work, result, self._room)
            self._flash.start()
        steps = list(self._visited)[::-1]
        owners = [step for step in steps for _ in drafts_of(step.work)]
        count = count_within_budget(draft.design for step in steps for draft in drafts_of(step.work))
        for step in set(owners[count:]) - {self._step}:
            step.work = without_volumes(step.work)
        self._show(**changes)

    def _glide_for(self, tasks: list[Task], drawable: Drawable) -> Glide:
        """Only a step of a blend glides. Any other design is there at once."""
        before, blended = self.state.drawable, any(isinstance(task, Blend) for task in tasks)
        if blended and before and same_shape(before.scene.room, drawable.scene.room):
            return self.state.glide.towards(before.scene, drawable.scene)
        return Glide()

    def _eye_for(self, drawable: Drawable) -> Eye:
        """A new design is entered at its best spot, unless the user is aiming the camera themselves."""
        eye, self._entered = self.state.eye, True
        if eye and (self.state.probe or not drawable.entrance):
            return eye.placed(drawable.scene.room, eye.place)
        return drawable.entrance or first_eye(drawable.scene, drawable.nodes)

    def _eye_in(self, building: Building) -> Eye | None:
        """A walk begins at the entrance, and goes on from where it was."""
        state, entered, self._entered = self.state, self._entered, True
        if (
            state.eye
            and building.entrance
            and entered
            and (state.viewpoint == "inside" or not state.drawable)
        ):
            return state.eye.placed(building.place, state.eye.place)
        return building.entrance

    def _on_failed(self, error: Exception) -> None:
        """A fault in the program: keep what is on screen, and do not try the same work again."""
        self._running = None
        self.report(error)

        def given_up(draft: Draft) -> Draft:
            is_meant = draft is self.draft or draft.tasks not in ((), ON_DEMAND)
            return replace(draft, tasks=(), problem=error_text(error)) if is_meant else draft

        self._step.work = for_each_room(self.work, given_up)
        self.document.update(draft=self.draft, home=self.home, working=False)


def _draft_of(work: Work, room: str | None) -> Draft:
    return work if isinstance(work, Draft) else work.rooms.get(room or "", work.overview)


def _compute(
    backend: Backend, work: Work, room: str | None, entering: bool, cancelled: Cancelled
) -> tuple[Work, Drawable | Building | None, float]:
    started = time.perf_counter()
    new = entering or any(isinstance(task, Sample | Reopen) for task in _draft_of(work, room).tasks)
    work = backend.finish(work, cancelled, room)
    seconds, draft = time.perf_counter() - started, _draft_of(work, room)
    if isinstance(work, HomeDraft) and room is None:
        return work, backend.building(work.home), seconds
    return work, backend.drawable(draft.design, draft.azimuth, new=new) if draft.design else None, seconds


def _caught_up(work: Work, asked: Work, result: Work) -> Work:
    """`work` with the engine's answer, though a drag may have changed it since it was `asked` for."""
    if work is asked:
        return result
    if isinstance(work, HomeDraft) and isinstance(asked, HomeDraft) and isinstance(result, HomeDraft):
        both = work.rooms.keys() & asked.rooms.keys()
        return work.with_rooms({n: _answered(work.rooms[n], asked.rooms[n], result.rooms[n]) for n in both})
    if isinstance(work, Draft) and isinstance(asked, Draft) and isinstance(result, Draft):
        return _answered(work, asked, result)
    return work


def _answered(draft: Draft, asked: Draft, result: Draft) -> Draft:
    if draft is asked:
        return result
    if not (asked.tasks and draft.design is asked.design):
        return draft
    remaining = tuple(task for task in draft.tasks if task not in asked.tasks)
    pins = result.pins if draft.pins is asked.pins else draft.pins  # a file may have brought some
    if draft.request.room == asked.request.room and result.assigned != asked.assigned:
        weight, clutter = draft.request.collision_weight, draft.request.clutter
        draft = replace(draft, request=replace(result.request, collision_weight=weight, clutter=clutter))
    return replace(draft.showing(result), tasks=remaining, pins=pins).with_clutter(draft.request.clutter)


def _changed(before: Work, after: Work, room: str | None) -> frozenset[str]:
    """The pieces that λ has changed."""
    is_whole = isinstance(after, HomeDraft) and room is None
    names = after.rooms if isinstance(after, HomeDraft) and is_whole else [room]
    pairs = {name: (_draft_of(before, name).scene, _draft_of(after, name).scene) for name in names}
    return frozenset(
        piece_of(name or "", piece) if is_whole else piece
        for name, (old, new) in pairs.items()
        if old and new
        for piece in changed_pieces(old, new)
    )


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
