"""Add and remove the user's furniture libraries and trained models."""

import time
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.state.document import Notice
from app.studio.studio import Studio
from app.studio.worker import Cancelled
from engine.errors import CancelledError

PROGRESS_SECONDS = 0.1


class Sources(QObject):
    progressed = Signal(int, int)  # models indexed, of how many

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio = studio

    @property
    def indexing(self) -> bool:
        return self._studio.indexer.busy()

    def add_library(self, path: Path) -> None:
        """Indexing can take minutes, so it has a thread of its own and design goes on meanwhile."""

        def index(cancelled: Cancelled) -> str:
            from engine.libraries.registry import add_library

            told = 0.0

            def progress(done: int, total: int) -> None:
                nonlocal told
                if cancelled():
                    raise CancelledError
                if time.monotonic() - told > PROGRESS_SECONDS:
                    told = time.monotonic()
                    self.progressed.emit(done, total)

            library = add_library(path, progress)
            count = len(library.entries)
            skipped = f"; {len(library.skipped):,} could not be used" if library.skipped else ""
            return f"Added {library.name} with {count:,} {'model' if count == 1 else 'models'}{skipped}."

        self._studio.indexer.submit("library", index, self._changed, key=path)

    def cancel(self) -> None:
        self._studio.indexer.cancel_all()

    def remove_library(self, path: Path) -> None:
        def remove(_: Cancelled) -> str:
            from engine.libraries.registry import remove_library

            return f"Removed the library {remove_library(path).name}. Its files are untouched."

        self._studio.indexer.submit("library", remove, self._changed, key=path)

    def add_model(self, path: Path) -> None:
        studio, path = self._studio, path.absolute()

        def added(title: str) -> None:
            studio.prefer(
                models=[*(other for other in studio.state.settings.models if other != str(path)), str(path)]
            )
            self._changed(f"{path.name} now designs rooms of the type {title}.")

        studio.engine.submit(
            "start", lambda _: studio.workshop.designer.add_model(path).title, added, key=path
        )

    def remove_model(self, path: Path) -> None:
        self._studio.prefer(
            models=[other for other in self._studio.state.settings.models if other != str(path)]
        )
        self._changed(f"Removed the model {path.name}. Its file is untouched.")

    def _changed(self, text: str) -> None:
        self._studio.tell(Notice(text))
        self._studio.start_engine()
