"""What the formats share: axes, images and names that are safe in a file."""

import io
import re
import unicodedata
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from engine.geometry.mesh import Colour
from engine.io.images import encode_png

# (x, y, z) becomes (x, z, -y).
Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def moved(points: NDArray[np.floating], matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """Points [N, 3] through a [4, 4] transform."""
    return turned(points, matrix) + matrix[:3, 3]


def turned(directions: NDArray[np.floating], matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """Directions [N, 3] through the rotation of a [4, 4] transform."""
    return directions @ matrix[:3, :3].T


def linear(colour: Colour) -> list[float]:
    """From sRGB."""
    srgb = np.clip(colour, 0, 1)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4).round(5).tolist()


class EncodedImage(NamedTuple):
    """An image file's bytes and type."""

    data: bytes
    suffix: str
    media_type: str


def has_holes(image: Image) -> bool:
    """Whether any pixel is less than opaque."""
    return image.has_transparency_data and image.convert("RGBA").getchannel("A").getextrema() != (255, 255)


def encode_image(image: Image) -> EncodedImage:
    """JPEG, which is several times smaller and quicker, unless the image needs its alpha."""
    if has_holes(image):
        return EncodedImage(encode_png(image.convert("RGBA")), ".png", "image/png")
    image.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=90)
    return EncodedImage(file.getvalue(), ".jpg", "image/jpeg")


def one_line(text: str) -> str:
    """`text` without line breaks, or the control characters that XML forbids."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def ascii_word(text: str) -> str:
    """`text` as a word that every OBJ reader and file system takes."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", plain).strip("_.-") or "unnamed"


def companion_stem(file_name: str, suffix: str) -> str:
    """For the files that it refers to. A name that is no `ascii_word` gets a checksum, to stay its own."""
    stem = file_name.removesuffix(suffix)
    word = ascii_word(stem)
    return word if word == stem else f"{word}-{zlib.crc32(file_name.encode(errors='replace')):08x}"


def unused(name: str, taken: set[str]) -> str:
    """`name`, numbered if it is in `taken` in any letter case. The result joins `taken`."""
    result, number = name, 1
    while result.casefold() in taken:
        number += 1
        result = f"{name}_{number}"
    taken.add(result.casefold())
    return result
