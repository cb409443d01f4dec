"""From the textures that a file names to one repeating image a material, which every output can show."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat

from engine.geometry.mesh import Material
from engine.io.images import MAX_PIXELS
from engine.libraries import limits
from engine.libraries.readers.source_mesh import Floats, Mask, SourceMaterial, Wrap

_SAMPLES = np.array([(a, b, 5 - a - b) for a in range(1, 4) for b in range(1, 5 - a)]) / 5  # in a triangle
_MARGIN = 0.03  # of a clamped image, so that filtering does not reach round to its far edge


class Textures:
    """Decodes each image of one model once, however many materials tint it."""

    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], Image.Image | None] = {}
        self._pixels = 0

    def materials(
        self, source: SourceMaterial, uv: Floats | None
    ) -> Iterator[tuple[Material, NDArray[np.bool_] | slice, Floats | None]]:
        """Given its faces' [M, 3, 2]: each material that it becomes, with its faces and their coordinates."""
        spans = tuple(_span(wrap, uv, axis) for axis, wrap in enumerate(source.wrap))
        mask = source.mask and (id(source.mask.image), *source.mask[1:])
        if (key := (id(source.texture), mask, source.wrap, spans)) not in self._made:
            fits = self._pixels < limits.COMPANIONS * MAX_PIXELS
            image = _with_alpha(source.texture, source.mask) if fits else None
            image = self._made[key] = image and _unwrapped(image, source.wrap, spans)
            self._pixels += image.width * image.height if image else 0
        image = self._made[key]
        material = replace(source, texture=None, mask=None, wrap=("repeat", "repeat"), cutoff=0.5)
        if image is None:
            yield material, slice(None), None
        elif uv is None:  # with no coordinates for it, its mean colour is the best there is
            mean = np.divide(ImageStat.Stat(image).mean[:3], 255)
            yield replace(material, colour=tuple((mean * source.colour).tolist())), slice(None), None
        else:
            low, high = np.transpose(spans)
            uv, material = (uv - low) / (high - low), replace(material, texture=image)
            if image.mode == "RGB":
                yield material, slice(None), uv
                return
            # Blended faces are drawn unsorted, so leaves are cut out, and only glass or gauze blends.
            blends = _half_clear(image, uv) & (source.cutoff is None)
            for chosen, cutoff in ((blends, None), (~blends, source.cutoff or 0.5)):
                if chosen.any():
                    yield replace(material, cutoff=cutoff), chosen, uv[chosen]


def _span(wrap: Wrap, uv: Floats | None, axis: int) -> tuple[float, float]:
    """The coordinates that an image must cover to look the same when it repeats."""
    if wrap == "repeat" or uv is None or np.abs(uv[..., axis] - 0.5).max() < 0.501:
        return 0, 1
    if wrap == "mirror":
        return 0, 2
    low, high = min(uv[..., axis].min(), 0), max(uv[..., axis].max(), 1)
    return low - _MARGIN * (high - low), high + _MARGIN * (high - low)


def _unwrapped(
    image: Image.Image, wraps: tuple[Wrap, Wrap], spans: tuple[tuple[float, float], ...]
) -> Image.Image:
    """Few readers of OBJ clamp or mirror, so the image itself is continued over the spans."""
    if spans == ((0, 1), (0, 1)):
        return image
    pixels = np.asarray(image)[::-1]
    for axis, wrap, (low, high) in zip((1, 0), wraps, spans, strict=True):
        side = pixels.shape[axis]
        count = min(
            round((side if wrap != "clamp" else max(side, 256)) * (high - low)), limits.UNWRAPPED_SIDE
        )
        at = low + (np.arange(count) + 0.5) / count * (high - low)
        at = 1 - np.abs(1 - at) if wrap == "mirror" else at
        pixels = pixels.take((at * side).astype(int), axis, mode="clip")
    return Image.fromarray(pixels[::-1])


def _half_clear(image: Image.Image, uv: Floats) -> NDArray[np.bool_]:
    """The faces on which the image is mostly neither solid nor a hole."""
    x, y = np.moveaxis((_SAMPLES @ uv * (1, -1) % 1 * image.size).astype(int) % image.size, -1, 0)
    alpha = np.asarray(image.getchannel("A"))[y, x]
    return ((alpha > 8) & (alpha < 240)).mean(1) >= 0.5


def _with_alpha(texture: Image.Image | None, mask: Mask | None) -> Image.Image | None:
    """RGBA if the mask leaves any of it clear, and otherwise RGB."""
    colours = texture and _decoded(texture, "RGB")
    channel = mask and ("A" if "A" in mask.channel and mask.image.has_transparency_data else mask.channel[-1])
    if not mask or not channel or (channel == "A" and not mask.image.has_transparency_data):
        return colours
    if not (alpha := _decoded(mask.image, channel)):
        return colours
    alpha = alpha.point([round(255 * value) for value in np.linspace(mask.at_black, mask.at_white, 256)])
    if alpha.getextrema() == (255, 255):
        return colours
    size = max(alpha.size, colours.size) if colours else alpha.size
    colours, alpha = (colours or Image.new("RGB", size, "white")).resize(size), alpha.resize(size)
    # Holes are often black, and filtering would draw that round their edges.
    shown = alpha.point([0] + [255] * 255)
    mean = ImageStat.Stat(colours, shown).mean if shown.getbbox() else (255, 255, 255)
    result = Image.composite(colours, Image.new("RGB", size, tuple(map(round, mean))), shown)
    result.putalpha(alpha)
    return result


def _decoded(image: Image.Image, channels: str) -> Image.Image | None:
    """Its "RGB", its brightness "L", or one channel. None if its pixels are damaged."""
    scale = min(limits.SHOWN_IMAGE_SIDE / max(*image.size, 1), 1)
    size = ceil(image.width * scale), ceil(image.height * scale)  # `thumbnail` can leave a strip no pixel
    try:
        image.draft(None, size)
        if image.mode.startswith("I;16"):  # `convert` would clip it to white
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = image.convert("RGBA") if image.has_transparency_data or channels == "R" else image
        image = image.convert(channels) if channels in ("RGB", "L") else image.getchannel(channels)
        return image.resize(size, reducing_gap=2)
    except Exception:  # Pillow has many ways of saying that the pixels are damaged
        return None
