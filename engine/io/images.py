"""Open users' pictures safely, and lay out and encode our own."""

import io
import warnings
from collections.abc import Sequence

from PIL import Image

from engine.errors import InputError

MAX_PIXELS = 8192 * 8192
# Pillow's other decoders are rarely met, and one of them starts Ghostscript.
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "TGA")


def open_image(data: bytes, name: str) -> Image.Image:
    """Only its header is decoded here, so damaged pixels show later."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except Exception as error:  # Pillow meets damage with whatever its parsers happen to raise
        raise InputError(f"{name} is not a readable image.") from error
    check_pixels(image.width * image.height, name)
    return image


def check_pixels(count: int, name: str) -> None:
    """Raises InputError past `MAX_PIXELS`."""
    if count > MAX_PIXELS:
        raise _too_large(name)


def _too_large(name: str) -> InputError:
    return InputError(f"{name} has more than the limit of {MAX_PIXELS:,} pixels.")


def encode_png(image: Image.Image) -> bytes:
    """Lightly compressed, for speed."""
    image.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def tile(images: Sequence[Image.Image], columns: int = 6) -> Image.Image:
    """Pictures of one size, in rows."""
    width, height = images[0].size
    sheet = Image.new("RGB", (width * columns, height * -(-len(images) // columns)), "white")
    for index, image in enumerate(images):
        sheet.paste(image, (index % columns * width, index // columns * height))
    return sheet
