"""The scene or home file that a DXF export carries, for all that a plan does not show."""

import base64
import zlib
from typing import Any

from ezdxf.document import Drawing
from ezdxf.entities import Insert, XRecord
from ezdxf.lldxf.types import DXFTag

from engine.io.json_input import parse_json

APPLICATION = "ROOMSMITH"
_BUILDING = "LINE LWPOLYLINE ARC TEXT INSERT[layer ? '^A-(WALL|DOOR|GLAZ|AREA|FLOR-HRAL)']"
_TEXT, _INTEGER = 1, 1071  # group codes
_CHUNK = 240  # letters that every program keeps in a tag


def store_record(drawing: Drawing, text: str) -> None:
    """Once the building is drawn: the record holds only for as long as that stays as it is."""
    code = base64.b64encode(text.encode()).decode()
    chunks = [_checksum(drawing), *(code[at : at + _CHUNK] for at in range(0, len(code), _CHUNK))]
    drawing.rootdict.add_xrecord(APPLICATION).reset([DXFTag(_TEXT, chunk) for chunk in chunks])


def has_record(drawing: Drawing) -> bool:
    """Whether it began as our export."""
    return isinstance(drawing.rootdict.get(APPLICATION), XRecord)


def stored_record(drawing: Drawing) -> dict[str, Any] | None:
    """None if there is none, or if a wall, an opening or a room's name has changed since."""
    record = drawing.rootdict.get(APPLICATION)
    chunks = [tag.value for tag in record.tags if tag.code == _TEXT] if isinstance(record, XRecord) else []
    if chunks[:1] != [_checksum(drawing)]:
        return None
    data = base64.b64decode("".join(chunks[1:]))
    return parse_json(data, len(data))


def mark(insert: Insert, room: int, piece: int) -> None:
    """It is that piece of that room in the record, each counted from 0. Copies keep the mark."""
    insert.set_xdata(APPLICATION, [(_INTEGER, room), (_INTEGER, piece)])


def mark_of(insert: Insert) -> tuple[int, ...]:
    """The room and the piece that `mark` gave it, or nothing."""
    tags = insert.get_xdata(APPLICATION) if insert.has_xdata(APPLICATION) else ()
    return tuple(tag.value for tag in tags if tag.code == _INTEGER)


def _checksum(drawing: Drawing) -> str:
    """The same whatever the entities' order, and however many digits a program writes."""
    rows = []
    for entity in drawing.modelspace().query(_BUILDING):
        facts, is_polyline = entity.dxf.all_existing_dxf_attribs(), entity.dxftype() == "LWPOLYLINE"
        places = [facts[key] for key in ("start", "end", "center", "insert") if key in facts]
        places += entity.get_points("xy") if is_polyline else []  # type: ignore[attr-defined]
        rows.append(
            repr((facts.get("text", "").strip(), [round(p[i], 2) + 0.0 for p in places for i in (0, 1)]))
        )
    return f"{zlib.crc32(ascii(sorted(rows)).encode()):08x}"
