"""Failures and files, as the user reads of them."""

import logging
from pathlib import Path

from app.state.settings import log_path
from engine.errors import RoomsmithError

RUN_MODEL = "model.safetensors"  # what the trainer calls every one
log = logging.getLogger(__name__)


def is_expected(error: BaseException) -> bool:
    """Anything else is a fault in the program."""
    return isinstance(error, RoomsmithError | OSError)


def record(error: BaseException) -> None:
    if is_expected(error):
        log.warning("%s", error)
    else:
        log.error("Unexpected failure", exc_info=error)


def sentence_for(error: BaseException) -> str:
    if isinstance(error, RoomsmithError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory."
    return f"Something went wrong ({type(error).__name__}). The details are in {log_path()}."


def short_name(path: Path) -> str:
    """A training run's model goes by its folder."""
    return path.parent.name if path.name == RUN_MODEL else path.name
