"""A user's own colour or material for a surface, from `resources/looks.toml`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from engine.catalogue.styles import Finish, colour_of, finish, finish_from
from engine.errors import InputError
from engine.scene import Look
from engine.tables.reading import read_table


class LookChoices(NamedTuple):
    """What suits a surface. A user may still give it any colour."""

    colours: Mapping[str, str]  # "#rrggbb" by title
    materials: Mapping[str, str]  # titles by name


def material_names() -> tuple[str, ...]:
    """All that a `Look` may name."""
    return tuple(read_table("looks")["materials"])


def is_soft(material: str) -> bool:
    """Whether it is for upholstery and other cloth."""
    return bool(read_table("looks")["materials"][material].get("soft"))


def is_natural(material: str) -> bool:
    """Whether it is known by its own colour, as oak is."""
    return bool(read_table("looks")["materials"][material].get("natural"))


def choices_for(subject: str) -> LookChoices:
    """For "wall", "floor", or the label of a piece or prop."""
    table = read_table("looks")
    *rows, usual = table["choices"]
    row = usual | next((row for row in rows if subject in row["for"]), {})
    return LookChoices(row["colours"], {name: table["materials"][name]["title"] for name in row["materials"]})


@lru_cache(maxsize=64)
def material_finish(material: str, colour: str | None = None) -> Finish:
    """In its own colour, if none is given."""
    if material not in material_names():
        raise InputError(f"There is no material {material!r}: choose from {', '.join(material_names())}.")
    row = read_table("looks")["materials"][material]
    colour = colour or row["colour"]
    return finish_from(f"{material}_{colour.lstrip('#')}", row | {"colour": colour})


@lru_cache(maxsize=64)
def chosen_finish(style: str | None, name: str, look: Look | None) -> Finish:
    """The style's finish of that name, as `look` changes it. Other looks give other material names."""
    if look and look.material:
        return material_finish(look.material, look.colour)
    usual = finish(style, name)
    if not (look and look.colour):
        return usual
    tinted = replace(usual.material, name=f"{name}_{look.colour.lstrip('#')}", colour=colour_of(look.colour))
    return usual._replace(material=tinted)
