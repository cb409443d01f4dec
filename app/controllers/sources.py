"""Add and remove the user's furniture libraries and trained models."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.controllers import designing
from app.controllers.controller import Controller
from app.state.document import Choice, Notice
from app.state.draft import Cancelled
from app.state.messages import RUN_MODEL, counted, error_text, short_name
from engine.errors import CancelledError
from engine.tables.room_types import RoomType

PROGRESS_SECONDS = 0.1


class Sources(QObject):
    progressed = Signal(int, int)  # models indexed, of how many
    said = Signal(str)  # how the last request went

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller

    @property
    def indexing(self) -> bool:
        return self._controller.indexer.busy()

    def add(self, path: Path) -> None:
        """A training run stands for its model; anything else is a library."""
        self._controller.disk.submit(
            "read",
            lambda _: (path / RUN_MODEL).is_file(),
            lambda is_run: self.add_model(path / RUN_MODEL) if is_run else self.add_library(path),
            key=path,
            failed=self._failed,
        )

    def add_library(self, path: Path) -> None:
        """Indexing can take minutes, so it has a thread of its own and design goes on meanwhile."""

        def index(cancelled: Cancelled) -> tuple[str, str]:
            from engine.libraries.registry import add_library
            from engine.libraries.report import brief

            told = 0.0

            def progress(done: int, total: int) -> None:
                nonlocal told
                if cancelled():
                    raise CancelledError
                if time.monotonic() - told > PROGRESS_SECONDS:
                    told = time.monotonic()
                    self.progressed.emit(done, total)

            library = add_library(path, progress)
            skipped = f"; {len(library.skipped):,} could not be used" if library.skipped else ""
            added = f"Added {library.name} with {counted(len(library.entries), 'model')}{skipped}."
            return added, f"Added {library.name}.\n{brief(library)}"

        def done(texts: tuple[str, str]) -> None:
            self._changed(texts[0])
            self.said.emit(texts[1])  # the dialog has room for more than the notice

        self._controller.indexer.submit("library", index, done, key=path, failed=self._failed)

    def cancel(self) -> None:
        self._controller.indexer.cancel_all()

    def remove_library(self, path: Path) -> None:
        def remove(_: Cancelled) -> str:
            from engine.libraries.registry import remove_library

            return f"Removed the library {remove_library(path).name}. Its files are untouched."

        self._controller.indexer.submit("library", remove, self._changed, key=path, failed=self._failed)

    def add_model(self, path: Path) -> None:
        controller, path = self._controller, path.absolute()

        def added(room_type: RoomType) -> None:
            self._list_model(path, listed=True)
            use = ("Design with it", partial(designing.design_with, controller, room_type.name))
            self._changed(f"{short_name(path)} now designs rooms of the type {room_type.title}.", use)

        def load(_: Cancelled) -> RoomType:
            return controller.backend.designer.add_model(path)

        controller.engine.submit("start", load, added, key=path, failed=self._failed)

    def remove_model(self, path: Path) -> None:
        self._list_model(path, listed=False)
        self._changed(f"Removed the model {short_name(path)}. Its file is untouched.")

    def _list_model(self, path: Path, *, listed: bool) -> None:
        self._controller.amend(
            lambda settings: replace(
                settings,
                models=[other for other in settings.models if Path(other) != path] + [str(path)] * listed,
            )
        )

    def _changed(self, text: str, *choices: Choice) -> None:
        self._controller.tell(Notice(text, choices=choices))
        self.said.emit(text)
        self._controller.start_engine()

    def _failed(self, error: Exception) -> None:
        self._controller.report(error)
        self.said.emit(error_text(error))
