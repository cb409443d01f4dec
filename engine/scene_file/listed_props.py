"""A file lists every prop. The automatic ones carry a checksum, so that an edit of the file counts."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from engine.props import props_of
from engine.scene import Prop, Scene


def listed_props(scene: Scene) -> tuple[Prop, ...]:
    """What its file holds."""
    automatic = scene.automatic_props
    return tuple(
        replace(p, generated=_checksum(p) if p.label in automatic else None) for p in props_of(scene)
    )


def with_listed_props(scene: Scene, listed: Sequence[Prop], automatic: Sequence[str]) -> Scene:
    """A label stays `automatic` unless one of its props was changed in the file, or taken out of it."""
    laid = [prop.label for prop in props_of(scene)] if automatic else []

    def is_untouched(label: str) -> bool:
        marks = [prop.generated == _checksum(prop) for prop in listed if prop.label == label]
        return all(marks) and len(marks) >= laid.count(label)

    still = tuple(filter(is_untouched, automatic))
    return replace(scene, props=tuple(p for p in listed if p.label not in still), automatic_props=still)


def _checksum(prop: Prop) -> str:
    pose = (round(float(value), 3) + 0.0 for value in (*prop.position, *prop.size, prop.yaw))
    return f"{zlib.crc32(repr((prop.name, prop.model, prop.look, *pose)).encode()):08x}"
