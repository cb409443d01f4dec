"""Opening and saving designs, and the copy that outlives a crash."""

import logging
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from app.state.document import Notice
from app.state.draft import Draft
from app.state.settings import data_folder
from app.studio import designing
from app.studio.studio import Studio, default_room
from app.studio.worker import Cancelled
from engine.errors import InputError
from engine.scene import Scene

RECENT = 8
AUTOSAVE_MS = 400
log = logging.getLogger(__name__)


def _read(path: Path, _: Cancelled) -> Scene:
    from engine.scene_file import read_scene

    return read_scene(path)


def _write(path: Path, scene: Scene, _: Cancelled) -> None:
    from engine.scene_file import write_scene

    write_scene(path, scene)


class Files(QObject):
    path_changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio = studio
        self.path: Path | None = None
        self._serial = 0  # of the document: a save that ends late must not name the next one
        self._saves: list[Callable[[], None]] = []
        studio.document.watch(lambda state: state.working, lambda _: self._run_saves())

    def new(self) -> None:
        types = self._studio.state.inventory.room_types
        room_type = types.get(self._studio.draft.request.room.type) or next(iter(types.values()))
        self._begin(designing.fresh(default_room(room_type)), None)

    def open(self, path: Path) -> None:
        def opened(scene: Scene) -> None:
            # A bare room file is a starting point, and saving a design must not replace it.
            self.load(scene, path if scene.pieces or scene.recipe else None)
            self._note_recent(path)

        def failed(error: Exception) -> None:
            self._studio.report(error)
            if not self._studio.draft.design and not self._studio.draft.orders:
                self.new()

        self._studio.disk.submit("read", partial(_read, path), opened, key="open", failed=failed)

    def load(self, scene: Scene, path: Path | None) -> None:
        self._begin(designing.reopened(scene), path)

    def _begin(self, draft: Draft, path: Path | None) -> None:
        self._saves.clear()
        self._serial += 1
        self._studio.next_seed = draft.request.seed + 1
        self._set_path(path)
        self._studio.begin(draft)

    def save(self, path: Path, then: Callable[[], object] | None = None) -> None:
        """Save once the engine has caught up. `then` runs only if the file was written."""
        self._saves.append(partial(self._save_now, path, then))
        self._run_saves()

    def _run_saves(self) -> None:
        while self._saves and not self._studio.state.working:
            self._saves.pop(0)()

    def _save_now(self, path: Path, then: Callable[[], object] | None) -> None:
        studio, draft, serial = self._studio, self._studio.draft, self._serial

        def saved() -> None:
            if studio.draft is draft:
                studio.history.setClean()
            if serial == self._serial:
                self._set_path(path)
            self._note_recent(path)
            if then:
                then()

        if draft.scene:
            studio.disk.submit("write", partial(_write, path, draft.scene), key=path, finished=saved)

    def _set_path(self, path: Path | None) -> None:
        self.path = path
        self.path_changed.emit()

    def _note_recent(self, path: Path) -> None:
        recent = dict.fromkeys([str(path.absolute()), *self._studio.state.settings.recent])
        self._studio.prefer(recent=list(recent)[:RECENT], folder=str(path.absolute().parent))


class Recovery(QObject):
    """Keeps a copy of unsaved work under a lock. A copy whose lock is stale was left by a crash."""

    def __init__(self, studio: Studio, files: Files, confirm: Callable[[Callable[[], object]], None]) -> None:
        super().__init__(studio)
        self._studio, self._files, self._confirm = studio, files, confirm
        self._path = data_folder("recovery") / f"{uuid.uuid4().hex}.json"
        self._locks: dict[Path, QLockFile] = {}  # the disk thread's alone
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        studio.document.watch(lambda state: state.draft.scene, lambda _: self._schedule())
        studio.history.cleanChanged.connect(self._schedule)
        studio.ready.connect(
            lambda: studio.disk.submit("read", self._find_orphan, self._offer, key="recovery")
        )

    def close(self) -> None:
        """A copy that was offered but not answered stays for next time."""
        self._timer.stop()

        def release(cancelled: Cancelled) -> None:
            self._remove(self._path, cancelled)
            for lock in self._locks.values():
                lock.unlock()

        self._studio.disk.submit("write", release, key=self._path)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        scene = self._studio.draft.scene
        if scene:
            step = (
                partial(self._remove, self._path)
                if self._studio.history.isClean()
                else partial(self._store, scene)
            )
            self._studio.disk.submit("write", step, key=self._path)

    def _lock(self, path: Path) -> bool:
        if path not in self._locks:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = QLockFile(str(path.with_suffix(".lock")))
            lock.setStaleLockTime(0)  # stale only if its process is gone, however old it is
            if lock.tryLock(0):
                self._locks[path] = lock
        return path in self._locks

    def _store(self, scene: Scene, cancelled: Cancelled) -> None:
        self._lock(self._path)
        _write(self._path, scene, cancelled)

    def _remove(self, path: Path, _: Cancelled) -> None:
        path.unlink(missing_ok=True)
        if lock := self._locks.pop(path, None):
            lock.unlock()

    def _find_orphan(self, cancelled: Cancelled) -> tuple[Path, Scene] | None:
        for path in sorted(self._path.parent.glob("*.json")):
            if path not in self._locks and self._lock(path):
                try:
                    return path, _read(path, cancelled)
                except (InputError, OSError) as error:
                    log.warning("Could not recover a design: %s", error)
        return None

    def _offer(self, orphan: tuple[Path, Scene] | None) -> None:
        if not orphan:
            return
        (path, scene), studio = orphan, self._studio

        def discard() -> None:
            studio.disk.submit("write", partial(self._remove, path), key=path)

        def restore() -> None:
            self._files.load(scene, None)
            studio.history.resetClean()
            studio.disk.submit("write", partial(self._store, scene), key="restore", finished=discard)

        choices = (("Restore it", partial(self._confirm, restore)), ("Discard it", discard))
        studio.tell(Notice("Roomsmith closed last time with an unsaved design.", choices=choices))
