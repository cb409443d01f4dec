"""Storing preferences, which every running copy shares."""

from collections.abc import Callable

from PySide6.QtCore import QLockFile

from app.state.settings import UserSettings, read_settings, settings_path, write_settings

Change = Callable[[UserSettings], UserSettings]
PATIENCE_MS = 20_000
STALE_MS = 1000  # for a lock that names no process; Qt cannot take one that is still held open


def store(change: Change) -> None:
    """Apply `change` to the settings as they are on disk, so that what another copy stored stays."""
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(settings_path().with_suffix(".lock")))
    lock.setStaleLockTime(STALE_MS)
    lock.tryLock(PATIENCE_MS)  # without it the write is still atomic
    try:
        write_settings(change(read_settings()))
    finally:
        lock.unlock()
