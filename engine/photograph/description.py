"""Nodes, lights and a camera as Mitsuba's scene description: JSON, with PLY and PNG files beside it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import radians, tan
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.camera import Camera
from engine.geometry.mesh import Material, Node, Part
from engine.home import Home, scenes_of
from engine.photograph import lights
from engine.photograph.lights import Plugin, linear, rgb
from engine.rendering.materials import is_mirror
from engine.rendering.triangles import Size
from engine.scene import Scene

LARGEST_TEXTURE = 1024

Placed = tuple[Node, Part]


def is_glass(material: Material) -> bool:
    """Whether it is clear and smooth, which a sheer curtain is not."""
    return material.opacity < 1 and (material.transmission > 0 or material.roughness <= 0.1)


def describe(
    folder: Path, subject: Scene | Home, nodes: Sequence[Node], camera: Camera, size: Size, upright: bool
) -> dict[str, Plugin]:
    """Mitsuba's plugins by name, about the camera's place in plan. Their files are written to `folder`.

    The denoiser's guides leave out those whose names start with "clear", to see what lies behind them.
    """
    origin, own = np.array([*camera.position[:2], 0.0]), lights.room_around(subject, camera)
    groups: defaultdict[tuple[Material, str | None], list[Placed]] = defaultdict(list)
    for node in nodes:
        for part in node.parts:  # each room's lamps have a brightness of their own
            groups[part.material, node.room if any(part.material.emissive) else None].append((node, part))

    plugins, shapes = {"sensor": _sensor(camera, size, upright)}, {}
    for number, (key, placed) in enumerate(groups.items()):
        (mesh := folder / f"{number}.ply").write_bytes(_ply(placed, origin))
        shapes[key] = {"type": "ply", "filename": mesh.name, "bsdf": _bsdf(key[0], mesh.with_suffix(".png"))}
        plugins[f"{'clear' if is_glass(key[0]) else 'mesh'}_{number}"] = shapes[key]

    scenes, unseen = scenes_of(subject), list[Plugin]()
    rooms = dict.fromkeys(scenes, lights.SELDOM) if own is None else lights.lit_rooms(subject, own)
    for name, weight in rooms.items():
        room, openings = scenes[name].room, lights.daylight_openings(subject, name)
        areas = {material: _area(groups[material, name]) for material, lit in groups if lit == name}
        alone = None if openings or own is None else room
        for material, emitter in lights.lamps(areas, weight, alone).items():
            shapes[material, name]["emitter"] = emitter
        if own is not None:
            unseen += lights.sky_panels(room, openings, weight, origin)
        if alone and not areas:
            unseen.append(lights.bare_bulb(room, weight, origin))
        if name == own and (glazed := [each for each, _ in openings if each.kind != "passage"]):
            plugins["sun"] = lights.sun_through(room, glazed, camera)
    plugins |= {f"clear_light_{number}": light for number, light in enumerate(unseen)}
    return plugins | (lights.open_air(camera) if own is None else {})


def to_json(data: dict[str, Any]) -> str:
    """With arrays as lists."""
    return json.dumps(data, default=np.ndarray.tolist)


def _sensor(camera: Camera, size: Size, upright: bool) -> Plugin:
    """With `upright`, the camera is level and its lens is shifted, so that verticals stay parallel."""
    level = replace(camera, position=(0, 0, camera.position[2]), pitch=0 if upright else camera.pitch)
    shift = tan(radians(level.pitch - camera.pitch)) / tan(radians(camera.fov / 2)) / 2 * size[0] / size[1]
    film = {"type": "hdrfilm", "width": size[0], "height": size[1], "pixel_format": "rgba"}
    return {
        "type": "perspective",
        "fov": camera.fov,
        "to_world": level.pose * (-1, -1, 1, 1),  # Mitsuba's X is left, and its Y up
        "principal_point_offset_y": shift,
        "film": film | {"rfilter": {"type": "box"}},  # the denoiser takes pixels to be independent
    }


def _area(placed: Sequence[Placed]) -> float:
    corners = np.concatenate([part.vertices[part.faces] for _, part in placed])
    return float(np.linalg.norm(np.cross(*np.diff(corners, axis=1).swapaxes(0, 1)), axis=1).sum() / 2) + 1e-9


def _bsdf(material: Material, path: Path) -> Plugin:
    if is_glass(material):  # a pane has two faces, and each counts as a sheet
        return {
            "type": "thindielectric",
            "int_ior": 1.33,
            "specular_transmittance": rgb(linear(material.colour) ** 0.06),
        }
    if is_mirror(material):
        return {
            "type": "twosided",
            "bsdf": {"type": "conductor", "specular_reflectance": rgb((0.88, 0.91, 0.9))},
        }
    colour, alpha = rgb(linear(material.colour), 0.92), material.opacity
    if material.texture:
        colour, alpha = _textures(material, path)
    if material.name.startswith("curtain"):
        bsdf: Plugin = {"type": "principledthin", "base_color": colour, "roughness": 1.0, "diff_trans": 0.7}
    elif material.roughness >= 0.9 and not material.metallic:
        bsdf = {"type": "twosided", "bsdf": {"type": "diffuse", "reflectance": colour}}
    else:
        finish = {
            "roughness": max(material.roughness * 0.8, 0.06),
            "metallic": float(material.metallic > 0.5),
        }
        bsdf = {"type": "twosided", "bsdf": {"type": "principled", "base_color": colour, **finish}}
    return bsdf if alpha == 1 else {"type": "mask", "opacity": alpha, "bsdf": bsdf}


def _textures(material: Material, path: Path) -> tuple[Plugin, Any]:
    """Its tinted colour, and its opacity as a number or a texture. Mitsuba's V runs from the top."""
    assert material.texture
    image = material.texture.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    image.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
    texels = np.asarray(image.resize((max(image.width, 2), max(image.height, 2))))
    tinted = texels[..., :3] * np.multiply(material.colour, 0.92 ** (1 / 2.2))
    Image.fromarray(tinted.round().astype(np.uint8)).save(path, compress_level=0)
    colour, alpha = {"type": "bitmap", "filename": path.name}, texels[..., 3] / 255
    if alpha.min() == 1:
        return colour, material.opacity
    alpha = material.opacity * (alpha if material.cutoff is None else alpha >= material.cutoff)
    Image.fromarray((alpha * 255).astype(np.uint8)).save(path := path.with_suffix(".alpha.png"))
    return colour, {"type": "bitmap", "filename": path.name, "raw": True}


def _ply(placed: Sequence[Placed], origin: NDArray[np.float64]) -> bytes:
    rows, faces, count = [], [], 0
    for node, part in placed:
        turn, uv = node.matrix[:3, :3].T, np.zeros((len(part.vertices), 2)) if part.uv is None else part.uv
        rows.append(np.hstack([part.vertices @ turn + node.matrix[:3, 3] - origin, part.normals @ turn, uv]))
        faces.append(part.faces + count)
        count += len(part.vertices)
    triangles = np.zeros(sum(map(len, faces)), [("corners", "u1"), ("vertices", "<i4", 3)])
    triangles["corners"], triangles["vertices"] = 3, np.concatenate(faces)
    header = [
        *("ply", "format binary_little_endian 1.0", f"element vertex {count}"),
        *(f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz", "u", "v")),
        *(f"element face {len(triangles)}", "property list uchar int vertex_indices", "end_header\n"),
    ]
    return "\n".join(header).encode() + np.concatenate(rows).astype("<f4").tobytes() + triangles.tobytes()
