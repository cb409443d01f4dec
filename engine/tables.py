"""The tables in `resources/`."""

import colorsys
import re
import tomllib
import unicodedata
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from PIL import ImageColor

DEFAULT_HEIGHT = 2.7


@cache
def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("resources") / f"{name}.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=1024)
def plain_name(text: str) -> str:
    """A label or room type as the tables spell it: "Living room" is `living_room`."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", text).strip().lower())


@dataclass(frozen=True)
class RoomType:
    name: str
    title: str
    stride: float
    sides: tuple[float, float]
    heights: tuple[float, float]
    default_size: tuple[float, float]
    classes: tuple[str, ...]
    essential: tuple[str, ...]
    main_piece: str = ""
    least_floor: tuple[float, float] | None = None  # that the main piece needs

    @property
    def default_height(self) -> float:
        """Higher than usual for a model that knows only high ceilings."""
        return max(DEFAULT_HEIGHT, round(self.heights[0], 2))


@cache
def room_types() -> dict[str, RoomType]:
    def frozen(value: Any) -> Any:
        return tuple(value) if isinstance(value, list) else value

    return {
        name: RoomType(name, **{key: frozen(value) for key, value in row.items()})
        for name, row in read_table("room_types").items()
    }


def label_colour(label: str) -> tuple[int, int, int]:
    """sRGB bytes. A user's own class gets a hue from its name."""
    if known := read_table("label_colours").get(label):
        red, green, blue = ImageColor.getrgb(known)[:3]
    else:
        hue = zlib.crc32(label.encode()) / 2**32
        red, green, blue = (round(255 * value) for value in colorsys.hsv_to_rgb(hue, 0.55, 0.85))
    return red, green, blue
