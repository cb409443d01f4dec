"""The doors, windows and furniture of a Sweet Home 3D home, from its XML elements."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import degrees, nan, sin
from xml.etree.ElementTree import Element

from shapely import Polygon

from engine.errors import InputError
from engine.export.sweet_home_notes import noted_numbers, notes_of
from engine.plans.furniture import recognised
from engine.plans.names import meanings, tidy
from engine.plans.survey import LooseOpening
from engine.room import Hinge, Point2
from engine.rules.room_check import MAX_CORNERS
from engine.scene import Piece

FURNITURE = ("pieceOfFurniture", "light", "shelfUnit", "furnitureGroup")
MAX_NESTING = 20  # of groups
MAX_THINGS = 5000  # on one level
LARGEST = 1e7
THRESHOLD, HEADROOM = 0.2, 1.6  # one walks through an opening with no higher a sill, and no less height


def number(element: Element, name: str, default: float | None = None) -> float:
    """Raises InputError for an attribute that is no number, or is missing and has no default."""
    text = element.get(name)
    if text is None and default is not None:
        return default
    try:
        value = float(text or "")
    except ValueError:
        value = nan
    if not abs(value) <= LARGEST:
        found = (
            "is missing" if text is None else f"should be a number within ±{LARGEST:,.0f}, not {text[:40]!r}"
        )
        raise InputError(f"In a <{element.tag}>, '{name}' {found}.")
    return value


def metres(element: Element, name: str, default: float | None = None) -> float:
    """Of an attribute, or a default, in centimetres."""
    return round(number(element, name, default) / 100, 6) + 0.0


def point(element: Element, suffix: str = "") -> Point2:
    """In our frame."""
    return metres(element, f"x{suffix}"), 0.0 - metres(element, f"y{suffix}")


def is_opening(element: Element) -> bool:
    """Whether it is a door or a window that is shown."""
    is_one = element.tag == "doorOrWindow" or element.get("doorOrWindow") == "true"
    return is_one and element.tag != "furnitureGroup" and element.get("visible") != "false"


def _box(element: Element) -> Piece:
    """Of a model that is tilted, the box round it as it lies."""
    width, depth, height = (
        metres(element, f"{side}InPlan", 0) or metres(element, side) for side in ("width", "depth", "height")
    )
    position = *point(element), metres(element, "elevation", 0)
    yaw = round(-degrees(number(element, "angle", 0)), 3) % 360
    return Piece(tidy(element.get("name", "")), "", "", position, (width, depth, height), yaw)


def _model_name(element: Element) -> str:
    """The catalogue's English name for it, such as "bedsideTable"."""
    return element.get("catalogId", "").rpartition("#")[2]


def opening(element: Element, lift: float) -> LooseOpening:
    """The hole that it cuts in its wall. Its level lies `lift` metres above ours."""
    box, side = _box(element), -1 if element.get("modelMirrored") == "true" else 1
    width, depth, height = box.size
    # The hole and the sashes are shares of the model's box, from its left, its back and its top.
    left, y = number(element, "wallLeft", 0), 0.5 - number(element, "wallDistance", 0)
    y -= number(element, "wallThickness", 1) / 2
    shares = left, left + number(element, "wallWidth", 1)
    start, end = (box.to_room(side * (share - 0.5) * width, y * depth) for share in shares)
    top = lift + box.top - height * number(element, "wallTop", 0)
    bottom = top - height * number(element, "wallHeight", 1)
    words = meanings(f"{box.name} {_model_name(element)}", "plan_openings")
    sashes, own = element.findall("sash"), notes_of(element)
    walked = abs(bottom) <= THRESHOLD and top - bottom >= HEADROOM
    kind = (
        "passage"
        if "passage" in words and not sashes
        else "door"
        if walked and (sashes or words)
        else "window"
    )
    kind = own.get("kind", kind)
    bottom = 0.0 if walked and kind != "window" and not own else bottom
    if kind != "door":
        return LooseOpening("passage" if kind == "passage" else "window", start, end, bottom, top)
    door = LooseOpening("door", start, end, bottom, top)
    if not sashes:
        hinges: dict[str | None, Hinge] = {"start": "start", "end": "end", "both": "both"}
        return replace(
            door, swing="slide" if "sliding" in words or own else None, hinge=hinges.get(own.get("slides"))
        )
    ends = {number(sash, "xAxis") > sum(shares) / 2 for sash in sashes}
    backwards = sin((number(sashes[0], "startAngle") + number(sashes[0], "endAngle")) / 2) > 0
    hinge: Hinge = "both" if len(ends) > 1 else "end" if ends.pop() else "start"
    return replace(door, swing="left" if backwards == (side > 0) else "right", hinge=hinge)


def furniture(elements: Iterable[Element], depth: int = 0) -> tuple[list[Piece], list[str]]:
    """The pieces among them, and the names of the other things."""
    if depth > MAX_NESTING:
        raise InputError(f"Its groups of furniture are nested more than {MAX_NESTING} deep.")
    things = [e for e in elements if e.tag in FURNITURE and e.get("visible") != "false" and not is_opening(e)]
    things = [thing for thing in things if notes_of(thing).get("role") != "decor"]
    if not depth and sum(each.tag in FURNITURE for e in things for each in e.iter()) > MAX_THINGS:
        raise InputError(f"It has more than {MAX_THINGS:,} pieces of furniture on a level.")
    pieces, others = [], []
    for element in things:
        found, rest = furniture(element, depth + 1) if element.tag == "furnitureGroup" else ([], [])
        # A group is one piece if it is built of plain boxes, or is a bed with its bedding.
        whole = _piece(element) if "x" in element.attrib or element.tag != "furnitureGroup" else None
        if whole and all(piece.label != whole.label for piece in found):
            found, rest = [whole], []
        pieces += found
        others += rest if found else [element.get("name", "")]
    return pieces, others


def _piece(element: Element) -> Piece | None:
    box, own = _box(element), notes_of(element)
    if min(box.size) <= 0:
        return None
    if "label" in own:
        return _our_piece(box, own)
    hint = "stairs" if "staircaseCutOutShape" in element.attrib else _model_name(element)
    return recognised(box.name, box.position, box.size, box.yaw, hint)


def _our_piece(box: Piece, own: Mapping[str, str]) -> Piece | None:
    """As it was exported, wherever it has been moved since. Its mesh need not fill its box."""
    shares, outline = noted_numbers(own.get("box", "")), noted_numbers(own.get("footprint", ""))
    if len(shares) != 6:
        return None
    x, y, z, width, depth, height = (share * side for share, side in zip(shares, box.size * 2, strict=True))
    size, flags = (round(width, 4), round(depth, 4), round(height, 4)), own.get("flags", "").split()
    corners = tuple(
        (round(a * width, 4), round(b * depth, 4)) for a, b in zip(outline[::2], outline[1::2], strict=False)
    )
    if not all(0 < side <= 50 for side in size):
        return None
    x, y = box.to_room(x, y)
    name = tidy(own.get("name", ""))
    return Piece(
        name if name and box.name.endswith(name) else box.name or "Piece",
        tidy(own["label"]) or "piece",
        tidy(own.get("model", "")),
        (round(x, 4), round(y, 4), round(box.bottom + z, 4) + 0.0),
        size,
        box.yaw,
        corners if 2 < len(corners) <= MAX_CORNERS and Polygon(corners).is_valid else None,
        tidy(own.get("kind", "")) or None,
        "locked" in flags,
        "fixed" in flags,
        "owned" in flags,
    )
