"""Styles: the material that each finish takes, from `resources/styles.toml`."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from PIL import ImageColor

from engine.catalogue.art import artwork
from engine.catalogue.textures import TEXTURES
from engine.geometry.mesh import Colour, Material
from engine.tables.reading import read_table


class Finish(NamedTuple):
    """What a named surface, such as "wood", is made of in one style."""

    material: Material
    repeat: float  # metres after which its texture repeats


def style_names() -> tuple[str, ...]:
    """The default first."""
    return tuple(read_table("styles")["styles"])


def style_title(style: str) -> str:
    """As users read it."""
    return str(read_table("styles")["styles"][style]["title"])


def finish(style: str | None, name: str) -> Finish:
    """None, or a style that this release does not have, means the first one."""
    names = style_names()
    return _finish(style if style in names else names[0], name)


@cache
def _finish(style: str, name: str) -> Finish:
    table = read_table("styles")
    choices = table["styles"][style]
    choice = choices.get(name, {})
    row = table["finishes"][name] | ({"colour": choice} if isinstance(choice, str) else choice)
    return finish_from(name, row, tuple(choices["palette"]))


def finish_from(name: str, row: Mapping[str, Any], palette: tuple[str, ...] = ()) -> Finish:
    """`row` has the keys of a finish in `resources/styles.toml`. Only art needs a `palette`."""
    texture = None
    if "texture" in row:
        texture = TEXTURES[row["texture"]]()
    elif "art" in row:
        texture = artwork(row["art"], palette)
    material = Material(
        name,
        colour_of(row.get("colour", "#ffffff")),
        roughness=row.get("roughness", 0.7),
        metallic=row.get("metallic", 0.0),
        opacity=row.get("opacity", 1.0),
        emissive=colour_of(row.get("emissive", "#000000")),
        texture=texture,
    )
    return Finish(material, row.get("repeat", 1.0))


def colour_of(text: str) -> Colour:
    """Of "#rrggbb"."""
    red, green, blue = ImageColor.getrgb(text)[:3]
    return red / 255, green / 255, blue / 255
