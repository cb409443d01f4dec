"""A file lists every prop. Checksums tell which were automatic, and whether the file was edited since."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, replace
from typing import Any

from engine.props import floor_props, in_order, is_small, props_of
from engine.scene import Piece, Prop, Scene

_JUST_AS_LISTED = ContextVar("just_as_listed", default=False)


@contextmanager
def just_as_listed() -> Iterator[None]:
    """Unedited files that are read within it give the same props, but as the user's own, and no clutter.

    It is for scenes that are only drawn. Laying their props again takes most of the time of reading them.
    """
    token = _JUST_AS_LISTED.set(True)
    try:
        yield
    finally:
        _JUST_AS_LISTED.reset(token)


def listed_props(scene: Scene) -> tuple[dict[str, Any], ...]:
    """The fields of each prop, as its file holds them."""
    own, listed = {prop.name for prop in scene.props}, []
    for prop in props_of(scene):
        automatic = prop.name not in own if is_small(prop) else prop.label in scene.automatic_props
        fields = {name: getattr(prop, name) for name in prop.__dataclass_fields__}  # asdict is slow
        fields |= {
            "generated": _checksum(prop) if automatic else None,
            "look": prop.look and asdict(prop.look),
        }
        listed.append(fields | {"model": None} if is_small(prop) else fields)
    return tuple(listed)


def laid_for(scene: Scene) -> str:
    """A checksum of what automatic props depend on."""
    room = scene.room
    plan = (*room.outline, *(end for each in room.openings or () for end in (each.start, each.end)))
    lengths = _rounded(room.height, scene.clutter, *(at for point in plan for at in point))
    return _crc((room.type, lengths, scene.looks.rug, [_checksum(piece) for piece in scene.pieces]))


def with_listed_props(
    scene: Scene, listed: Sequence[Prop], automatic: Sequence[str], checksum: str | None
) -> Scene:
    """The scene of a file, whose `props_laid_for` is `checksum`.

    If that still fits, the room has just what is listed, whatever this release would lay: the rest of the
    automatic props count as removed. If not, its untouched props are laid again for the edited room.
    """
    as_written = checksum == laid_for(scene)
    if as_written and _JUST_AS_LISTED.get():
        return replace(scene, props=in_order(listed), automatic_props=(), clutter=0.0)
    laid = floor_props(scene) if automatic else ()

    def is_untouched(label: str) -> bool:
        marks = [prop.generated for prop in listed if prop.label == label and not is_small(prop)]
        now = [_checksum(prop) for prop in laid if prop.label == label]
        whole = marks == [_checksum(prop) for prop in listed if prop.label == label and not is_small(prop)]
        return whole and (marks == now if as_written else len(marks) >= len(now))

    still = tuple(filter(is_untouched, automatic))
    kept = [p for p in listed if (p.generated != _checksum(p) if is_small(p) else p.label not in still)]
    scene = replace(scene, props=in_order(kept), automatic_props=still)
    if not as_written:
        return scene
    small = {prop.name: prop for prop in listed if is_small(prop)}
    while True:  # twice at most as a rule: a thing that is kept may crowd out an automatic one
        shown = {prop.name: prop for prop in props_of(scene) if is_small(prop)}
        own = {prop.name for prop in scene.props}
        unlike = [p for name, p in small.items() if name not in own and p != shown.get(name)]
        unlisted = shown.keys() - small.keys() - own - set(scene.removed_props)
        if not (unlike or unlisted):
            return scene
        removed = tuple(sorted(unlisted.union(scene.removed_props)))
        scene = replace(scene, props=(*scene.props, *unlike), removed_props=removed)


def _checksum(piece: Piece) -> str:
    facts = (piece.name, piece.model, piece.look, *_rounded(*piece.position, *piece.size, piece.yaw))
    return _crc(
        (*facts, piece.label, piece.kind, piece.finish)
        if isinstance(piece, Prop) and is_small(piece)
        else facts
    )


def _rounded(*values: float) -> list[float]:
    return [round(float(value), 3) + 0.0 for value in values]


def _crc(facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode()):08x}"
