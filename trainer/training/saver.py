"""A run's saves, which outlast another program's hold on their files."""

import time
from collections.abc import Callable
from pathlib import Path

from engine.io.command_line import say

LAST_WAITS, WAIT = 60, 7  # with the three seconds of each try, ten minutes


class Saver:
    """Keeps a write that was refused, and tries it again with each later one and at the end."""

    def __init__(self) -> None:
        self._pending: dict[Path, Callable[[Path], None]] = {}

    def save(self, path: Path, write: Callable[[Path], None]) -> None:
        """`write(path)` may be called later. It takes the place of any that is pending for `path`."""
        self._pending[path] = write
        for error in self._try_all():
            cause = f"{error.filename}: {error.strerror}"
            say(f"{cause}. It will be tried again; close what has it open.", err=True)

    def flush(self) -> None:
        """Wait for what is pending. Raises the PermissionError if it stays refused."""
        for _ in range(LAST_WAITS):
            if not self._try_all():
                return
            time.sleep(WAIT)
        if errors := self._try_all():
            raise errors[0]

    def _try_all(self) -> list[PermissionError]:
        errors = []
        for path, write in list(self._pending.items()):
            try:
                write(path)
                del self._pending[path]
            except PermissionError as error:
                errors.append(error)
        return errors
