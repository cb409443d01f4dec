"""The list of the user's own furniture.

Each piece is a file of its own, so two windows never overwrite each other's, and damage costs one piece.
"""

import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.controllers.controller import Controller
from app.state.document import Notice
from app.state.draft import Cancelled
from app.state.messages import record, title_of
from app.state.settings import data_folder
from engine.editing.own_furniture import OwnPiece, read_own_piece, write_own_piece
from engine.editing.pieces import MAX_PIECES, as_read
from engine.errors import InputError, RoomsmithError
from engine.room import Point3

Listing = tuple[dict[Path, OwnPiece], list[str]]


def _read() -> Listing:
    """The pieces, oldest first, and why any file was left out."""
    pieces, problems = {}, []
    for path in sorted(data_folder("furniture").glob("*.json")):
        try:
            pieces[path] = read_own_piece(path)
        except InputError as error:
            record(error)
            problems.append(f"Left out: {error}")
    return pieces, problems


def _write(piece: OwnPiece, path: Path | None, update: bool) -> None:
    """Names are checked against the disk, to which another window may have added."""
    known = {at: other for at, other in _read()[0].items() if at != path}
    namesake = next((at for at, other in known.items() if as_read(other.name) == as_read(piece.name)), None)
    if namesake and not update:
        raise InputError(f"“{piece.name}” is in the list already: choose another name.")
    if not namesake and len(known) >= MAX_PIECES:
        raise InputError(f"The list holds at most {MAX_PIECES} pieces.")
    new = data_folder("furniture") / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.json"
    write_own_piece(path or namesake or new, piece)


def _add(piece: OwnPiece) -> None:
    _write(piece.numbered(other.name for other in _read()[0].values()), None, False)


class MyFurniture(QObject):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.pieces: dict[Path, OwnPiece] = {}
        self.problems: list[str] = []

    def load(self) -> None:
        self._controller.disk.submit("read", lambda _: _read(), self._arrive, key="furniture")

    def put(self, piece: OwnPiece, path: Path, failed: Callable[[Exception], object]) -> None:
        """In place of the piece of that file. A name that is taken fails."""
        self._change(partial(_write, piece, path, False), None, failed)

    def resize(self, path: Path, size: Point3, failed: Callable[[Exception], object]) -> None:
        """It holds at once, as the click that ends the typing may use it before the disk answers."""
        self.pieces[path] = replace(self.pieces[path], size=size)
        self.put(self.pieces[path], path, failed)

    def add(
        self, piece: OwnPiece, done: Callable[[], object] | None, failed: Callable[[Exception], object]
    ) -> None:
        """A new piece, with a number if its name is taken."""
        self._change(partial(_add, piece), done, failed)

    def remove(self, path: Path, failed: Callable[[Exception], object]) -> None:
        self._change(partial(path.unlink, missing_ok=True), None, failed)

    def save_selected(self) -> None:
        """A piece that the list has by that name takes the new size."""
        controller = self._controller
        failed = partial(controller.report, consequence="It was not saved to My furniture.")
        for piece in (piece for piece in controller.state.selected_pieces if piece.owned):
            told = partial(controller.tell, Notice(f"{title_of(piece)} is saved in My furniture."))
            try:
                self._change(partial(_write, OwnPiece.of(piece), None, True), told, failed)
            except RoomsmithError as error:
                failed(error)

    def _change(
        self,
        change: Callable[[], object],
        done: Callable[[], object] | None,
        failed: Callable[[Exception], object],
    ) -> None:
        def step(_: Cancelled) -> Listing:
            change()
            return _read()

        self._controller.disk.submit("write", step, self._arrive, key=step, finished=done, failed=failed)

    def _arrive(self, listing: Listing) -> None:
        self.pieces, self.problems = listing
        self.changed.emit()
