"""A picture to trace: reading it from an image or a page of a PDF, and laying it under the plan to scale."""

import io
from dataclasses import replace
from math import dist
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from engine.editing.wall_matching import tidy
from engine.errors import InputError
from engine.home import Underlay
from engine.io.files import read_at_most
from engine.io.images import encode_png, open_image
from engine.room import Point2

MAX_FILE_BYTES = 100_000_000
LONGEST_SIDE = 3000  # pixels that are kept: under a centimetre each, for a sheet that shows 25 m
MAX_KEPT_BYTES = 3_000_000  # it goes into the home's file
USUAL_SPAN = 15.0  # metres along its longer side, until its scale is set
WIDTHS = (0.5, 500.0)  # metres


class PlanPicture(NamedTuple):
    """A PNG or JPEG file, upright and on white, and the number of pages in the file that it came from."""

    image: bytes
    size: tuple[int, int]
    pages: int


def read_picture(path: Path, page: int = 0) -> PlanPicture:
    """Raises InputError with the cause. PDFium allows one thread at a time, so call it from only one."""
    data = read_at_most(path, MAX_FILE_BYTES)
    image, pages = _page_of(data, page) if b"%PDF-" in data[:1024] else (decoded(data), 1)
    kept = encode_png(image)
    while len(kept) > MAX_KEPT_BYTES:  # a photograph or a scan
        image.save(file := io.BytesIO(), "JPEG", quality=85)
        if len(kept := file.getvalue()) > MAX_KEPT_BYTES:
            image = image.reduce(2)
    return PlanPicture(kept, image.size, pages)


def decoded(data: bytes) -> Image.Image:
    """An image file as RGB: upright, on white, and at most `LONGEST_SIDE` pixels a side."""
    image = open_image(data, "It")
    try:
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith(("I", "F")):  # Pillow would clip these to 8 bits, not scale them
            levels = np.asarray(image)
            image = Image.fromarray((levels * np.float32(255 / (levels.max() or 1))).clip(0).astype(np.uint8))
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    except Exception as error:  # Pillow meets damage with whatever its decoders happen to raise
        raise InputError("It is damaged or cut short.") from error
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    return paper


def _page_of(data: bytes, number: int) -> tuple[Image.Image, int]:
    import pypdfium2 as pdfium

    try:
        with pdfium.PdfDocument(data) as document:
            if not 0 <= number < len(document):
                raise InputError(f"It has no page {number + 1}.")
            page = document[number]
            bitmap = page.render(scale=(LONGEST_SIDE - 0.5) / max(page.get_size()))  # sizes are rounded up
            return bitmap.to_pil().convert("RGB"), len(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("It needs a password. Save a copy without one, or take a screenshot.") from error
        raise InputError("It is a PDF that is damaged, or has no pages.") from error


def laid(picture: PlanPicture, centre: Point2) -> Underlay:
    """With its middle at `centre`, and about as large as a flat."""
    width, height = (side * USUAL_SPAN / max(picture.size) for side in picture.size)
    return Underlay(picture.image, tidy((centre[0] - width / 2, centre[1] + height / 2)), width)


def scaled(underlay: Underlay, start: Point2, end: Point2, length: float) -> Underlay:
    """So that what lies between two points of the plan is `length` metres long. `start` stays in place."""
    if dist(start, end) < underlay.width / 200:
        raise InputError("Those points are too close together. Take the longest length that you know.")
    factor = length / dist(start, end)
    if not WIDTHS[0] <= underlay.width * factor <= WIDTHS[1]:
        raise InputError(
            f"The picture would be {underlay.width * factor:,.1f} m wide. For another unit, write it: 420 cm."
        )
    corner = tidy(np.add(start, np.subtract(underlay.corner, start) * factor))
    return replace(underlay, corner=corner, width=round(underlay.width * factor, 6))


def moved(underlay: Underlay, shift: Point2) -> Underlay:
    """By so many metres."""
    return replace(underlay, corner=tidy(np.add(underlay.corner, shift)))
