"""Small pictures drawn with numpy alone, so that thumbnails need neither OpenGL nor the GUI thread."""

from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from app.render.backdrop import backdrop
from app.render.cutaway import cut_away
from app.render.dolls_house import cut_down
from app.render.lowering import shown_parts
from app.render.views import HOME_ELEVATION, axes, heading
from engine.geometry.mesh import Material, Node, Part
from engine.home import Home
from engine.room import Room

Placed = tuple[Part, NDArray[np.float64], float]  # with its matrix and its opacity

OVERSAMPLING = 2
FAR = 1000.0  # metres to a camera whose rays are as good as parallel
TEXELS = 64  # along each side of a texture that is shown
_TEXELS: WeakKeyDictionary[Material, NDArray[np.float64]] = WeakKeyDictionary()


def room_thumbnail(
    nodes: Sequence[Node], room: Room | Home, azimuth: float, size: tuple[int, int]
) -> Image.Image:
    """From above a corner, without the near walls; more steeply where walls would fill the picture.

    A home is shown as a doll's house.
    """
    if isinstance(room, Home):
        nodes = tuple(node for node in nodes if node.role != "decor" or node.label in ("rug", "plant"))
        low = cut_down(nodes, backdrop(room, azimuth))
        parts = [(part, n.matrix, part.material.opacity) for n in nodes for part in shown_parts(n, low)]
        return _draw(parts, azimuth, HOME_ELEVATION, size)
    breadth = 4 * room.polygon.area / room.polygon.length  # the side of a square room
    elevation = float(np.interp(breadth, (1.2, 2.8), (56.0, 38.0)))
    towards = heading(azimuth, elevation)
    camera = (*room.outline[0], 0) + FAR * towards
    hidden = cut_away(nodes, room, tuple(camera.tolist()), tuple((-towards).tolist())).hidden
    shown = [
        (part, node.matrix, part.material.opacity if node.role == "piece" else 1.0)  # windows look out on sky
        for node in nodes
        if not node.overhead and node.name not in hidden
        for part in node.parts
    ]
    return _draw(shown, azimuth, elevation, size)


def model_thumbnail(parts: Iterable[Part], size: tuple[int, int]) -> Image.Image:
    return _draw([(part, np.eye(4), part.material.opacity) for part in parts], -62.0, 22.0, size)


def _texels(material: Material) -> NDArray[np.float64]:
    """[V, U, 3] from 0 to 255, bottom row first; a single one if it has no texture."""
    if material not in _TEXELS:
        small = material.texture and material.texture.convert("RGB").resize((TEXELS, TEXELS))
        _TEXELS[material] = np.multiply(material.colour, np.asarray(small)[::-1] if small else [[[255.0]]])
    return _TEXELS[material]


def _shows_once(part: Part) -> bool:
    """As art does. A pattern that repeats is too fine for a thumbnail, which shows its mean."""
    return (
        part.material.texture is not None and part.uv is not None and bool(np.abs(part.uv - 0.5).max() < 0.51)
    )


def _texture(
    pixels: NDArray[np.float64],
    owner: NDArray[np.int64],
    triangles: NDArray[np.float64],
    first: int,
    uv: NDArray[np.float32],
    material: Material,
) -> None:
    """Put the texture in place of its mean, on the triangles from `first` on, whose corners have `uv`."""
    y, x = np.nonzero((owner >= first) & (owner < first + len(uv)))
    u, v = (triangles[owner[y, x], :, :2] - np.c_[x, y][:, None]).transpose(2, 0, 1)
    shares = np.roll(u, -1, 1) * np.roll(v, 1, 1) - np.roll(u, 1, 1) * np.roll(v, -1, 1)
    shares = np.abs(shares) + 1e-12
    at = (shares[..., None] * uv[owner[y, x] - first]).sum(1) / shares.sum(1, keepdims=True)
    column, row = (at * TEXELS).astype(int).clip(0, TEXELS - 1).T
    texels = _texels(material)
    pixels[y, x] *= texels[row, column] / np.maximum(texels.mean((0, 1)), 1e-3)


def _draw(parts: Sequence[Placed], azimuth: float, elevation: float, size: tuple[int, int]) -> Image.Image:
    from scipy.ndimage import uniform_filter

    view = axes(-heading(azimuth, elevation)) * [[1], [-1], [1]]  # right, down, away
    light = heading(azimuth - 40, 52)
    all_triangles, all_colours = [np.zeros((0, 3, 3))], [np.zeros((0, 4))]
    textured = []
    for part, matrix, opacity in parts:
        normals = part.normals[part.faces].mean(1) @ matrix[:3, :3].T
        facing = normals @ view[2]
        front = (facing < 0.35) | part.material.two_sided
        lit = np.maximum((normals[front] @ light) * np.where(facing[front] > 0.35, -1, 1), 0)
        if part.uv is not None and _shows_once(part):
            textured.append((sum(map(len, all_triangles)), part.uv[part.faces[front]], part.material))
        all_triangles.append(((part.vertices @ matrix[:3, :3].T + matrix[:3, 3]) @ view.T)[part.faces[front]])
        shaded = _texels(part.material).mean((0, 1)) * (0.7 + 0.36 * lit[:, None])
        all_colours.append(np.c_[shaded, np.full(len(lit), 255 * opacity)])
    triangles, colours = np.concatenate(all_triangles), np.concatenate(all_colours)
    if not len(triangles):
        return Image.new("RGBA", size)
    canvas = np.multiply(size, OVERSAMPLING)
    low, high = triangles.min((0, 1)), triangles.max((0, 1))
    scale = (canvas * 0.94 / np.maximum(high - low, 1e-6)[:2]).min()
    triangles = (triangles - (low + high) / 2) * scale + (*canvas / 2, 0)
    solid, clear = np.flatnonzero(colours[:, 3] == 255), np.flatnonzero(colours[:, 3] < 255)
    owner, depth = _rasterise(triangles, solid, *canvas)
    covered = owner >= 0
    # Whatever lies behind its surroundings is darkened, which reads as soft shade.
    reach = canvas[1] // 14 | 1
    around = uniform_filter(depth * covered, reach) / np.maximum(uniform_filter(covered * 1.0, reach), 1e-3)
    shade = 1 - np.clip((depth - around) / reach, 0, 0.6) * 0.5
    pixels = colours[owner, :3] * shade[..., None]
    for first, uv, material in textured:
        _texture(pixels, owner, triangles, first, uv, material)
    picture = _image(np.dstack([pixels, covered * 255]))
    if len(clear):  # the nearest glass tints what is behind it
        pane, pane_depth = _rasterise(triangles, clear, *canvas)
        in_front = (pane >= 0) & ~(covered & (depth < pane_depth))
        picture.alpha_composite(_image(colours[pane] * in_front[..., None]))
    return picture.reduce(OVERSAMPLING)


def _image(pixels: NDArray[np.float64]) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _spread(first: NDArray[np.int64], last: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For every whole number from first[i] up to but not including last[i]: i, and the number."""
    counts = np.maximum(last - first, 0)
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - (np.cumsum(counts) - counts - first)[index]


def _rasterise(
    triangles: NDArray[np.float64], chosen: NDArray[np.intp], width: int, height: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The nearest of the `chosen` triangles at each pixel (-1 for none) and its depth, by scan lines."""
    triangles = triangles[chosen]
    order = triangles[:, :, 1].argsort(1)
    top, middle, bottom = np.take_along_axis(triangles, order[:, :, None], 1).transpose(1, 0, 2)
    face, y = _spread(np.ceil(top[:, 1]).astype(int), np.ceil(bottom[:, 1]).astype(int))
    top, middle, bottom = top[face], middle[face], bottom[face]

    def crossing(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
        return a + (b - a) * ((y - a[:, 1]) / np.maximum(b[:, 1] - a[:, 1], 1e-9))[:, None]

    upper = (y < middle[:, 1])[:, None]
    long = crossing(top, bottom)
    short = crossing(np.where(upper, top, middle), np.where(upper, middle, bottom))
    ends = np.ceil(np.sort([long[:, 0], short[:, 0]], 0)).astype(int)
    line, x = _spread(*ends)
    run = short - long
    slope = run[:, 2] / np.where(np.abs(run[:, 0]) > 1e-9, run[:, 0], 1.0)
    depths = (long[:, 2] - long[:, 0] * slope)[line] + x * slope[line]
    pixel = y[line] * width + x
    depth, owner = np.full(width * height, np.inf), np.full(width * height, -1)
    np.minimum.at(depth, pixel, depths)
    nearest = depths == depth[pixel]
    owner[pixel[nearest]] = chosen[face[line[nearest]]]
    return owner.reshape(height, width), np.where(owner >= 0, depth, 0.0).reshape(height, width)
