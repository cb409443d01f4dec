"""The copy of unsaved work that outlives a crash."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from app.controllers.controller import Controller
from app.controllers.files import Files, Stored, Then, read_saved, write_saved
from app.state.document import Notice
from app.state.draft import Cancelled
from app.state.messages import record
from app.state.settings import data_folder
from engine.errors import InputError
from engine.io.files import rename

AUTOSAVE_MS = 400
Orphan = tuple[Path, Stored | None]  # None if it is damaged


class Recovery(QObject):
    """Each running program keeps its copy under a lock. A copy whose lock is stale was left by a crash."""

    def __init__(self, controller: Controller, files: Files, confirm: Callable[[Then], None]) -> None:
        super().__init__(controller)
        self._controller, self._files, self._confirm = controller, files, confirm
        self._path = data_folder("recovery") / f"{uuid.uuid4().hex}.json"
        self._locks: dict[Path, QLockFile] = {}  # the disk thread's alone
        self._failed = partial(controller.warn_once, "Unsaved work cannot be kept safe from a crash.")
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        controller.document.watch(
            lambda state: (state.draft.design, state.draft.pins, state.home), lambda _: self._schedule()
        )
        controller.history.cleanChanged.connect(self._schedule)
        controller.ready.connect(self._search)

    def close(self) -> None:
        """A copy that was offered but not answered stays for next time."""
        self._timer.stop()

        def release(cancelled: Cancelled) -> None:
            self._remove(self._path, cancelled)
            for lock in self._locks.values():
                lock.unlock()

        self._controller.disk.submit("write", release, key=self._path)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        if saved := self._controller.work.saved:
            clean = self._controller.history.isClean()
            step = partial(self._remove, self._path) if clean else partial(self._store, saved)
            self._controller.disk.submit("write", step, key=self._path, failed=self._failed)

    def _lock(self, path: Path) -> bool:
        if path not in self._locks:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = QLockFile(str(path.with_suffix(".lock")))
            lock.setStaleLockTime(0)  # stale only if its process is gone, however old it is
            if not lock.getLockInfo()[0]:  # a power cut can leave it naming no process, and so never stale
                lock.removeStaleLockFile()
            if lock.tryLock(0):
                self._locks[path] = lock
        return path in self._locks

    def _store(self, saved: Stored, _: Cancelled) -> None:
        self._lock(self._path)
        write_saved(self._path, saved)

    def _remove(self, path: Path, _: Cancelled) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()
        if lock := self._locks.pop(path, None):
            lock.unlock()

    def _search(self) -> None:
        self._controller.disk.submit(
            "read", self._find_orphan, self._offer, key="recovery", failed=self._failed
        )

    def _find_orphan(self, cancelled: Cancelled) -> Orphan | None:
        """The newest first. One that cannot be read is set aside, in case a person can mend it."""
        ages = {}
        for path in self._path.parent.glob("*.json"):
            with suppress(OSError):  # another copy may remove its own at any moment
                ages[path] = -path.stat().st_mtime
        for path in sorted(ages, key=ages.__getitem__):
            if path not in self._locks and self._lock(path):
                try:
                    return path, read_saved(path)
                except InputError as error:
                    record(error)
                with suppress(FileNotFoundError):
                    aside = rename(path, path.with_suffix(".damaged"))
                    self._remove(path, cancelled)
                    return aside, None
        return None

    def _offer(self, orphan: Orphan | None) -> None:
        if not orphan:
            return
        (path, saved), controller = orphan, self._controller

        def discard() -> None:
            controller.disk.submit(
                "write", partial(self._remove, path), key=path, finished=self._search if saved else None
            )

        def restore(saved: Stored) -> None:
            self._files.load(saved, None)
            controller.history.resetClean()
            controller.disk.submit(
                "write", partial(self._store, saved), key="restore", finished=discard, failed=self._failed
            )

        if saved:
            choices = (
                ("Restore it", partial(self._confirm, partial(restore, saved))),
                ("Discard it", discard),
            )
            controller.tell(Notice("Roomsmith closed last time with an unsaved design.", choices=choices))
        else:
            text = f"An unsaved design could not be read. What is left of it is in {path}."
            controller.tell(Notice(text, alarming=True, choices=(("Discard it", discard),)))
            self._search()
