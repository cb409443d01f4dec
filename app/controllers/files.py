"""Opening and saving designs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.controllers import designing
from app.controllers.controller import Controller, default_room
from app.state.document import Notice
from app.state.draft import Cancelled, Draft, Saved
from app.state.settings import UserSettings
from engine.errors import InputError

RECENT = 8
Then = Callable[[], object]
Stamp = tuple[int, int] | None  # when a file was written and its size; None if there is no such file


def read_saved(path: Path) -> Saved:
    from engine.scene_file import read_scene_with_pins  # brings in pydantic

    return Saved(*read_scene_with_pins(path))


def write_saved(path: Path, saved: Saved) -> None:
    from engine.scene_file import write_scene

    write_scene(path, *saved)


def _read_chosen(path: Path) -> Saved:
    """A scene opens under any name. But nobody who drops a picture wants to hear about its JSON."""
    try:
        return read_saved(path)
    except InputError as error:
        if path.suffix.lower() == ".json" or not path.is_file():
            raise
        raise InputError(
            f"{path.name} is not a file that Roomsmith opens. It takes a scene or room (.json), a layout "
            "model (.safetensors), and furniture as a .sh3f file or a folder or .zip of meshes."
        ) from error


def _stamp(path: Path) -> Stamp:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


class Files(QObject):
    path_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.path: Path | None = None
        self._serial = 0  # of the document: a save that ends late must not name the next one
        self._saves: list[Then] = []
        self._stamps: dict[Path, Stamp] = {}  # as this window last saw each file; the disk thread's alone
        controller.document.watch(lambda state: state.working, lambda _: self._run_saves())

    def new(self) -> None:
        types = self._controller.state.info.room_types
        room_type = types.get(self._controller.draft.request.room.type) or next(iter(types.values()))
        self._begin(designing.fresh(default_room(room_type)), None)

    def check(self, path: Path, then: Then) -> None:
        """Run `then` if the file would open, and otherwise say why not."""
        self._controller.disk.submit(
            "read", lambda _: _read_chosen(path), key="open", finished=then, failed=self._not_opened
        )

    def open(self, path: Path) -> None:
        def read(_: Cancelled) -> Saved:
            stamp, saved = _stamp(path), _read_chosen(path)
            self._stamps[path] = stamp
            return saved

        def opened(saved: Saved) -> None:
            # A bare room file is a starting point, and saving a design must not replace it.
            bare = not (saved.scene.pieces or saved.scene.recipe)
            self.load(saved, None if bare else path)
            if bare and saved.scene.notes:  # a design shows its own
                self._controller.tell(Notice(" ".join(saved.scene.notes), alarming=True))
            self._note_recent(path)

        self._controller.disk.submit("read", read, opened, key="open", failed=self._not_opened)

    def _not_opened(self, error: Exception) -> None:
        self._controller.report(error)
        if not self._controller.draft.design and not self._controller.draft.tasks:
            self.new()

    def load(self, saved: Saved, path: Path | None) -> None:
        self._begin(designing.reopened(saved), path)

    def _begin(self, draft: Draft, path: Path | None) -> None:
        self._saves.clear()
        self._serial += 1
        self._controller.next_seed = draft.request.seed + 1
        self._set_path(path)
        self._controller.begin(draft)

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
        controller, draft, serial = self._controller, self._controller.draft, self._serial
        if not (saved := draft.saved):
            return

        def write(_: Cancelled) -> bool:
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
            if controller.draft is draft:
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
