"""Failures, files and pieces, as the user reads of them."""

import logging
from pathlib import Path

from app.state.settings import log_path
from engine.errors import RoomsmithError
from engine.home import Home
from engine.rules.faults import Fault
from engine.scene import Piece
from engine.tables.classes import kind_for, kind_name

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


def error_text(error: BaseException) -> str:
    if isinstance(error, RoomsmithError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory."
    return f"Something went wrong ({type(error).__name__}). The details are in {log_path()}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def short_name(path: Path) -> str:
    """A training run's model goes by its folder."""
    return path.parent.name if path.name == RUN_MODEL else path.name


def title_of(piece: Piece) -> str:
    return room_title(piece.name)


def room_title(name: str) -> str:
    """ "living_room_1" reads as "Living room 1". What a person typed keeps its capitals."""
    name = name.replace("_", " ")
    if name.partition(" ")[0] == "wc":
        return f"WC{name[2:]}"
    return name[:1].upper() + name[1:] if name.islower() else name


def area_text(square_metres: float, imperial: bool) -> str:
    from engine.export.plan_titles import format_area  # which a single room starts without

    return format_area(square_metres, imperial)


def home_facts(home: Home, imperial: bool) -> str:
    area = sum(room.polygon.area for _, room in home.plan)
    return f"{counted(len(home.rooms), 'room')}  ·  {area_text(area, imperial)}"


def kind_title(label: str, kind: str | None) -> str:
    """Such as "Wardrobe" or "TV stand". No two kinds share one, as they may on a plan."""
    title = kind_for(label, kind).title
    return title if title != kind_for(label).title else kind_name(label, kind).replace("_", " ").capitalize()


def in_a_sentence(title: str) -> str:
    return title if title[:2].isupper() else title.lower()


def kind_of(piece: Piece) -> str:
    """Such as "wardrobe" or "floor lamp"."""
    return in_a_sentence(kind_title(piece.label, piece.kind))


def fault_text(fault: Fault) -> str:
    """Its sentence, with pieces named as the list names them."""
    text = fault.message
    for name in fault.pieces:
        text = text.replace(name, name.replace("_", " "))
    return text[:1].upper() + text[1:]
