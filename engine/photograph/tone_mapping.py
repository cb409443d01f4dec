"""From radiance to a picture: exposure, white balance, the view outdoors, glare and a film's shoulder."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter, minimum_filter
from scipy.special import expit

from engine.camera import Camera
from engine.rendering.triangles import Size, pixel_rays

Floats = NDArray[np.floating]

LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
DARKEST = 0.08  # the least albedo by which light is judged
KEY = 0.8  # what a white surface in the usual light becomes, before the shoulder
EVENING_OUT = 0.35  # the share of the light's fall-off, in stops, that is taken back
BALANCE = 0.85  # the share of the light's colour that is taken out
WARMTH = np.array([1.02, 1.0, 0.965], np.float32)
SHOULDER = 0.5  # brighter than this, tones are compressed
GLARE = 0.035
SKY, HAZE, TREES = np.array([(0.62, 0.79, 0.98), (0.93, 0.96, 0.99), (0.50, 0.66, 0.42)], np.float32)


def develop(
    light: Floats, albedo: Floats, normals: Floats, exposure: float, outlook: Floats | None
) -> Image.Image:
    """Of images [H, W, 3]. `exposure` is in stops from the automatic one.

    The `outlook` takes the place of the windows' white, as a second, shorter exposure would.
    """
    indoors = np.linalg.norm(normals, axis=-1).clip(0, 1)
    light = _exposed(light.clip(0), albedo, indoors) * 2**exposure
    bright = (light - 1.5).clip(0, 12)
    glare = np.stack(
        [_blurred(plane, 0.008) + _blurred(plane, 0.04) for plane in bright.transpose(2, 0, 1)], -1
    )
    picture = _shoulder(light + GLARE / 2 * glare)
    if outlook is not None:
        # Normals also cancel out in a crease, but that has an albedo.
        outdoors = (1 - indoors) * (minimum_filter(indoors + albedo.max(-1), 3) == 0)
        picture += (outlook - picture) * (0.85 * outdoors)[..., None]
    dither = np.random.default_rng(0).random(picture.shape, np.float32)  # or smooth walls would show bands
    encoded = np.where(picture <= 0.0031308, 12.92 * picture, 1.055 * picture ** (1 / 2.4) - 0.055)
    return Image.fromarray((encoded * 255 + dither).clip(0, 255).astype(np.uint8))


def _exposed(light: Floats, albedo: Floats, indoors: Floats) -> Floats:
    """By the light that falls on surfaces, so that a dark room stays dark, and a white one white."""
    judged = (minimum_filter(indoors, 3) > 0.9) & (albedo.min(-1) > DARKEST)
    if not judged.any():
        return light
    falling = light / albedo.clip(DARKEST) + 1e-6
    usual = np.quantile(falling[judged], 0.6, 0)
    level = float(usual @ LUMINANCE)
    stops = np.log2(falling @ LUMINANCE / level).clip(-3, 1.5)
    broad = _blurred(stops * judged, 0.06) / (_blurred(judged, 0.06).clip(0) + 1e-2)
    gain = KEY / level * 2 ** (-EVENING_OUT * broad)
    return light * (level / usual) ** BALANCE * WARMTH * gain[..., None]


def garden(camera: Camera, size: Size) -> Floats:
    """[H, W, 3]: pale sky over trees, far out of focus."""
    small = max(2, size[0] // 4), max(2, size[1] // 4)
    rays = pixel_rays(camera, small).reshape(3, small[1], small[0])
    rise, rng = rays[2] / np.linalg.norm(rays, axis=0), np.random.default_rng(3)
    crowns, leaves = (
        gaussian_filter(rng.standard_normal(rise.shape), small[0] * blur) for blur in (0.02, 0.005)
    )
    crowns, leaves = crowns / crowns.std(), leaves / leaves.std()
    sky = HAZE + (SKY - HAZE) * (rise * 3).clip(0, 1)[..., None]
    cover = expit((0.04 + 0.035 * crowns + 0.014 * leaves - rise) / 0.016) * (
        0.74 + 0.13 * leaves.clip(-2, 2)
    )
    planes = (sky + (TREES - sky) * cover[..., None]).astype(np.float32).transpose(2, 0, 1)
    large = (Image.fromarray(plane).resize(size, Image.Resampling.BICUBIC) for plane in planes)
    return np.dstack([np.asarray(plane) for plane in large])


def _shoulder(light: Floats) -> Floats:
    """Each channel alone, so that what is very bright goes white. The toe gives shadows some depth."""
    light = light.clip(0) ** 2 / (light.clip(0) + 0.02)
    over = (light - SHOULDER).clip(0) / (1 - SHOULDER)
    return np.minimum(light, SHOULDER) + (1 - SHOULDER) * over / (1 + over**1.3) ** (1 / 1.3)


def _blurred(plane: NDArray, share: float) -> Floats:
    """By that share of its width."""
    image = Image.fromarray(plane.astype(np.float32))
    small = image.reduce(max(1, int(share * image.width / 3)))
    blurred = Image.fromarray(gaussian_filter(np.asarray(small), share * small.width))
    return np.asarray(blurred.resize(image.size, Image.Resampling.BICUBIC))
