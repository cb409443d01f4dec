"""Opening and saving designs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from app.controllers import designing
from app.controllers.controller import Controller, default_room
from app.state.document import Notice
from app.state.draft import Cancelled, Draft, Saved
from app.state.home_draft import HomeDraft, SavedHome, Work, drafts_of
from app.state.home_edits import unfurnished
from app.state.settings import UserSettings
from app.state.tasks import sampled
from engine.errors import InputError
from engine.home import Home, scenes_of
from engine.scene import Scene

if TYPE_CHECKING:
    from engine.plans import Plan

RECENT = 8
Then = Callable[[], object]
Stored = Saved | SavedHome
Stamp = tuple[int, int] | None  # when a file was written and its size; None if there is no such file


def _stored_in(plan: Plan) -> Stored:
    pins = plan.pins
    if isinstance(plan.subject, Home):
        return SavedHome(plan.subject, pins if isinstance(pins, Mapping) else {})
    return Saved(plan.subject, () if isinstance(pins, Mapping) else tuple(pins))


def read_saved(path: Path) -> Stored:
    from engine.plans import open_plan  # brings in pydantic

    return _stored_in(open_plan(path))


def write_saved(path: Path, saved: Stored) -> None:
    from engine.scene_file import write_scene
    from engine.scene_file.homes import write_home

    if isinstance(saved, SavedHome):
        write_home(path, *saved)
    else:
        write_scene(path, *saved)


def _read_chosen(path: Path, level: str | None = None) -> Plan:
    """A scene opens under any name. But nobody who drops a letter wants to hear about its JSON."""
    from engine.plans import READERS, open_plan

    try:
        return open_plan(path, level)
    except InputError as error:
        if path.suffix.lower() in READERS or not path.is_file():
            raise
        raise InputError(
            f"{path.name} is not a file that Roomsmith opens. It takes a scene, a home or a RoomPlan scan "
            "(.json), a .sh3d or .dxf plan, a layout model (.safetensors), and furniture as a .sh3f file or "
            "a folder or .zip of meshes."
        ) from error


def as_work(saved: Stored, guessed: Collection[str] = ()) -> Work:
    """Exactly as it was saved, but that a home's rooms which hold nothing except fixtures are furnished."""
    if isinstance(saved, Saved):
        return designing.reopened(saved)
    scenes = saved.home.rooms.values()
    style = next(filter(None, (scene.style for scene in scenes)), None)
    weight = next((scene.recipe.collision_weight for scene in scenes if scene.recipe), 1.0)
    home = HomeDraft({}, 0, style, weight, frozenset(guessed), saved.home.underlay)
    rooms: dict[str, Draft] = {}
    for name, scene in saved.home.rooms.items():
        if _is_furnished(scene):
            draft = designing.reopened(Saved(scene, tuple(saved.pins.get(name, ()))))
            rooms[name], home = replace(draft, assigned=draft.request.wishes), replace(home, seed=None)
        else:
            rooms[name] = unfurnished(scene, home)
    return replace(home, rooms=rooms, style=None if home.seed is None else style).in_style(style)


def _is_furnished(scene: Scene) -> bool:
    return bool(scene.recipe) or not all(piece.fixed for piece in scene.pieces)


def _is_design(subject: Scene | Home) -> bool:
    """Bare rooms are a starting point, and saving a design must not replace their file."""
    is_tracing = isinstance(subject, Home) and subject.underlay is not None
    return is_tracing or any(scene.pieces or scene.recipe for scene in scenes_of(subject).values())


def _stamp(path: Path) -> Stamp:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


class Files(QObject):
    path_changed = Signal()
    opened = Signal(Path, object)  # and its `Plan`, with the notes that are yet to be shown

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.path: Path | None = None
        self.imported: Path | None = None  # the other program's file that the document came from
        self._serial = 0  # of the document: a save that ends late must not name the next one
        self._saves: list[Then] = []
        self._stamps: dict[Path, Stamp] = {}  # as this window last saw each file; the disk thread's alone
        controller.document.watch(lambda state: state.working, lambda _: self._run_saves())

    def new(self) -> None:
        state, types = self._controller.state, self._controller.state.info.room_types
        room_type = types.get(
            state.settings.room_type if state.whole else state.draft.request.room.type
        ) or next(iter(types.values()))
        self.begin(designing.fresh(default_room(room_type)))

    def check(self, path: Path, then: Then, level: str | None = None) -> None:
        """Run `then` if the file would open, and otherwise say why not."""
        self._controller.disk.submit(
            "read", lambda _: _read_chosen(path, level), key="open", finished=then, failed=self._not_opened
        )

    def open(self, path: Path, level: str | None = None) -> None:
        def read(_: Cancelled) -> tuple[Plan, Work, bool]:
            stamp, plan = _stamp(path), _read_chosen(path, level)
            self._stamps[path] = stamp
            subject, is_own = plan.subject, _is_design(plan.subject) and not plan.imported
            if is_own and isinstance(subject, Scene):  # such a design shows its notes itself
                work, plan = as_work(_stored_in(plan)), replace(plan, notes=())
            else:
                plain = replace(plan, subject=replace(subject, notes=()))
                work = as_work(_stored_in(plain), plan.guessed)
            if isinstance(work, Draft) and work.scene and plan.imported and not _is_furnished(work.scene):
                work = sampled(work)
            return plan, work, is_own

        def show(result: tuple[Plan, Work, bool]) -> None:
            plan, work, is_own = result
            self.begin(work, path if is_own else None)
            self.imported = path if plan.imported else None
            self._note_recent(path)
            self.opened.emit(path, plan)

        self._controller.disk.submit("read", read, show, key="open", failed=self._not_opened)

    def _not_opened(self, error: Exception) -> None:
        self._controller.report(error)
        if not (self._controller.home or self._controller.draft.design or self._controller.draft.tasks):
            self.new()

    def load(self, saved: Stored, path: Path | None) -> None:
        self.begin(as_work(saved), path)

    def begin(self, work: Work, path: Path | None = None) -> None:
        """Another document, which Save writes to `path`. A home with no rooms opens on its plan."""
        self._saves.clear()
        self._serial += 1
        self._controller.next_seed = (work if isinstance(work, Draft) else work.overview).request.seed + 1
        self.imported = None
        self._set_path(path)
        self._controller.begin(work)
        if not drafts_of(work):
            self._controller.document.update(viewpoint="plan")

    def save(self, path: Path, then: Then | None = None, *, may_replace: bool = False) -> None:
        """Save once the engine has caught up. `then` runs only if the file was written.

        Unless it `may_replace`, the user is asked before a file that was written elsewhere is lost.
        """
        self._saves.append(partial(self._save_now, path, then, may_replace))
        self._run_saves()

    def _run_saves(self) -> None:
        while self._saves and not self._controller.state.working:
            self._saves.pop(0)()

    def _save_now(self, path: Path, then: Then | None, may_replace: bool) -> None:
        self._controller.mark_kept()
        controller, work, serial = self._controller, self._controller.work, self._serial
        if not (saved := work.saved):
            controller.tell(Notice("There is nothing to save yet."))
            return
        imported = self.imported

        def write(_: Cancelled) -> bool:
            if imported and _stamp(path) and _stamp(imported) and path.samefile(imported):
                raise InputError(f"{path.name} is the plan that it came from. Choose another name.")
            if not may_replace and _stamp(path) not in (None, self._stamps.get(path)):
                return False
            write_saved(path, saved)
            self._stamps[path] = _stamp(path)
            return True

        def insist() -> None:
            if serial == self._serial:
                self.save(path, then, may_replace=True)

        def ended(written: bool) -> None:
            if not written:
                text = f"Not saved: {path.name} holds changes from outside this window."
                controller.tell(Notice(text, alarming=True, choices=(("Replace it", insist),)))
                return
            if controller.work is work:
                controller.history.setClean()
            if serial == self._serial:
                self._set_path(path)
            self._note_recent(path)
            if then:
                then()

        failed = partial(controller.report, consequence="The design is not saved.")
        controller.disk.submit("write", write, ended, key=path, failed=failed)

    def _set_path(self, path: Path | None) -> None:
        self.path = path
        self.path_changed.emit()

    def _note_recent(self, path: Path) -> None:
        def noted(settings: UserSettings) -> UserSettings:
            recent = list(dict.fromkeys([str(path.absolute()), *settings.recent]))
            return replace(settings, recent=recent[:RECENT], folder=str(path.absolute().parent))

        self._controller.amend(noted)
