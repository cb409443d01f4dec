"""The names that can be wished for in a type of room."""

from engine.catalogue.catalogue import Catalogue
from engine.tables.classes import kind_name, label_and_kind, rule_for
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
    known = room_type.kinds or room_type.classes
    return *labels, *sorted(name for name in kinds - set(labels) if any(can_stand_in(k, name) for k in known))


def can_stand_in(drawn: str, wished: str) -> bool:
    """Whether a blob of a model's class or kind can be furnished as the wished kind."""
    (label, kind), (other, wanted) = label_and_kind(drawn), label_and_kind(wished)
    return label == other and (not kind or rule_for(label, kind).mounts[0] in rule_for(label, wanted).mounts)
