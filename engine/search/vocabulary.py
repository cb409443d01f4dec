"""The names that can be wished for in a type of room."""

from engine.catalogue.catalogue import Catalogue
from engine.tables.classes import kind_name
from engine.tables.reading import plain_name
from engine.tables.room_types import RoomType, room_type_for


def vocabulary(room_type: RoomType, catalogue: Catalogue) -> tuple[str, ...]:
    """Labels first, then finer kinds."""
    unused, labels = (
        room_type_for(room_type.name).placement.without,
        tuple(map(plain_name, room_type.classes)),
    )
    entries = (entry for label in room_type.classes for entry in catalogue.entries(label))
    kinds = {kind_name(entry.label, entry.kind) for entry in entries if entry.kind not in unused}
    return *labels, *sorted(kinds - set(labels))
