"""MJCF, MuJoCo's XML.

Meshes are written into the file: a room has some 150, and so many small files take longer to save than the
room takes to design.
"""

import json
from collections.abc import Sequence
from math import pi
from pathlib import PurePosixPath
from typing import Any
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from engine.export.common import EncodedImage, ascii_word, companion_stem, one_line
from engine.export.simulation.lights import WARM
from engine.export.simulation.links import Link, link_vertices
from engine.export.simulation.textures import TextureFiles
from engine.export.simulation.world import FRICTION, RigidBody, World, numbered, view_matrix
from engine.geometry.mesh import Collider, Part, placement
from engine.io.images import encode_png

# The names of classes and assets start with this, so that a robot's own do not clash with them.
OURS = "roomsmith"
VISUAL, COLLIDING, SITES = 2, 3, 4  # groups; MuJoCo draws 0 to 2 unless told otherwise
# Stiffer than MuJoCo's own, so that a pile of plates does not sink into itself.
CONTACT = {"solref": "0.008 1", "solimp": "0.98 0.999 0.001"}
# Dry friction is a soft constraint: with the usual impedance, an oven's door would creep open.
JOINT = {"solimpfriction": "0.9999 0.9999 0.001", "solreflimit": "0.008 1"}
SKY = {"type": "skybox", "builtin": "gradient", "rgb1": "0.8 0.88 0.97", "rgb2": "0.92 0.92 0.9", "width": 64}
MEMORY_FOR_A_BODY = 40  # kilobytes for the contacts of a free one, besides 32 MB
DIGITS = 5  # decimals of a vertex, in metres
_UPPER = ([0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2])


def encode_mjcf(file_name: str, world: World, *, credits: Sequence[str] = ()) -> dict[str, bytes]:
    """Its textures by relative path, then the file itself. Z up."""
    textures = TextureFiles(f"{companion_stem(file_name, '.xml')}_assets", _png)
    root = Element("mujoco", model=one_line(PurePosixPath(file_name).stem))
    root.extend(Comment(f" {line.replace('-', '‐')} ") for line in credits)  # XML forbids "--" there
    _settings(root, world)
    model = _Model(root, world, textures)
    for body in world.bodies:
        model.add_body(body)
    model.add_lights_and_cameras(world)
    indent(root)
    return textures.files | {file_name: tostring(root, "unicode").encode() + b"\n"}


def _png(image: Image) -> EncodedImage:
    return EncodedImage(encode_png(image if image.mode == "L" else image.convert("RGB")), ".png", "image/png")


def _add(parent: Element, tag: str, fields: dict[str, Any] | None = None, /, **more: Any) -> Element:
    fields = (fields or {}) | more
    return SubElement(parent, tag, {k: v if isinstance(v, str) else _numbers(v) for k, v in fields.items()})


def _numbers(values: Any, digits: int = 6) -> str:
    """Decimals, without the noughts that would double the file's size."""
    flat = (np.ravel(values).astype(float).round(digits) + 0.0).tolist()
    return ("%.12g " * len(flat) % tuple(flat))[:-1]


def _pose(matrix: NDArray[np.float64]) -> dict[str, Any]:
    is_turned = matrix[0, 0] + matrix[1, 1] < 2 - 1e-12
    return {"pos": matrix[:3, 3]} | ({"xyaxes": matrix[:3, :2].T} if is_turned else {})


def _has_area(part: Part) -> bool:
    """MuJoCo refuses a mesh with none, such as a sliver between two rooms' corners once it is rounded."""
    a, b, c = link_vertices(part)[part.faces.T].astype(float).round(DIGITS)
    return bool(np.abs(np.cross(b - a, c - a)).sum() > 1e-9)


def _settings(root: Element, world: World) -> None:
    _add(root, "compiler", angle="radian")
    _add(_add(root, "option", integrator="implicitfast"), "flag", sleep="enable")
    free = sum(bool(body.node.mass) for body in world.bodies)
    _add(root, "size", memory=f"{32 + free * MEMORY_FOR_A_BODY // 1000}M")
    x, y, z = world.cameras["overview"].position
    _add(root, "statistic", center=(x, y, 1), extent=z * 0.75, meansize=0.1)
    visual = _add(root, "visual")
    _add(visual, "global", offwidth=1920, offheight=1080, azimuth=110, elevation=-60)
    _add(visual, "headlight", ambient=[0.56] * 3, diffuse=[0.26] * 3, specular=[0] * 3)
    _add(visual, "map", znear=0.04 / z)
    ours = _add(_add(root, "default"), "default", {"class": OURS})
    _add(ours, "joint", JOINT)
    _add(ours, "mesh", inertia="shell")  # many are flat
    _add(ours, "geom", CONTACT, friction=FRICTION, group=COLLIDING)
    seen = _add(ours, "default", {"class": f"{OURS}_visual"})
    _add(seen, "geom", type="mesh", contype=0, conaffinity=0, density=0, group=VISUAL)


class _Model:
    """Bodies, and the assets that they need. Whatever is shared is stored once."""

    def __init__(self, root: Element, world: World, textures: TextureFiles) -> None:
        self._bodies, self._custom, self._assets = (_add(root, t) for t in ("worldbody", "custom", "asset"))
        self._names = world.names(lambda name: one_line(name) or "unnamed", reserved=["world"])
        self._taken = {"world", *self._names.values()}
        self._textures = textures
        self._asset_names: set[str] = set()
        self._stored: dict[object, str] = {}

    def add_body(self, body: RigidBody) -> None:
        node, name = body.node, self._names[body.node]
        element = _add(self._bodies, "body", {"name": name, "childclass": OURS} | _pose(node.matrix))
        facts = body.facts | ({"host": self._names[body.host]} if body.host else {})
        _add(self._custom, "text", name=name, data=json.dumps(facts))
        if node.mass:
            _add(element, "freejoint", name=name)
        self._fill(element, body.links[0], body)
        for link in body.links[1:]:
            joint = link.joint
            assert joint
            own = numbered(f"{name}_{joint.name}", self._taken)
            child = _add(element, "body", name=own, pos=joint.origin)
            if link.colliders:
                friction, damping = link.resistance()
                motion = {"type": joint.kind, "axis": joint.axis, "range": (0, joint.limit)}
                _add(child, "joint", {"name": own} | motion, frictionloss=friction, damping=damping)
            self._fill(child, link, body)

    def add_lights_and_cameras(self, world: World) -> None:
        plain = {"castshadow": "false", "specular": (0, 0, 0)}
        _add(
            self._bodies,
            "light",
            plain,
            name="daylight",
            type="directional",
            dir=(1, 2, -4),
            diffuse=[0.22] * 3,
        )
        _add(self._assets, "texture", SKY, name=f"{OURS}_sky")
        taken = {"daylight"}
        for light in world.lights:
            owner = self._names[light.lamp] if light.lamp else one_line(f"{light.room}_ceiling").lstrip("_")
            where = {"name": numbered(f"{owner}_light", taken), "type": "point", "pos": light.position}
            _add(
                self._bodies, "light", where | plain, diffuse=WARM, intensity=round(light.lumens / 4 / pi, 1)
            )
        for name, camera in world.cameras.items():
            _add(self._bodies, "camera", {"name": name} | _pose(view_matrix(camera)), fovy=camera.fov)
        spawn = placement((*world.navigation.spawn, 0), world.navigation.yaw)
        _add(self._bodies, "site", {"name": "spawn"} | _pose(spawn), size=0.05, group=SITES)

    def _fill(self, element: Element, link: Link, body: RigidBody) -> None:
        if link.colliders:
            mass, centre, tensor = link.inertia
            _add(
                element, "inertial", pos=centre, mass=f"{mass:.6g}", fullinertia=_numbers(tensor[_UPPER], 13)
            )
        for part in (each for each in link.parts if each in self._stored or _has_area(each)):
            looks = {"mesh": self._mesh(part), "material": self._material(part)}
            _add(element, "geom", {"class": f"{OURS}_visual"} | looks)
        grip = {} if body.friction == FRICTION else {"friction": body.friction}
        for collider in link.colliders:
            _add(element, "geom", self._shape(collider) | _pose(collider.matrix) | grip)

    def _shape(self, collider: Collider) -> dict[str, Any]:
        if collider.points is None:
            return {"type": collider.shape, "size": collider.half[collider.shape == "cylinder" :]}
        vertex = _numbers(collider.points)
        if vertex not in self._stored:
            self._asset("mesh", vertex, "hull", vertex=vertex)
        return {"type": "mesh", "mesh": self._stored[vertex]}

    def _asset(self, tag: str, key: object, word: str, **fields: Any) -> None:
        self._stored[key] = numbered(f"{OURS}_{ascii_word(word)}", self._asset_names)
        _add(self._assets, tag, {"name": self._stored[key]} | fields)

    def _mesh(self, part: Part) -> str:
        if part not in self._stored:
            rows, faces = np.arange(len(part.vertices)), part.faces
            normals = part.normals
            if part.material.two_sided or len(rows) < 4:  # MuJoCo culls backs, and wants four vertices
                faces = np.concatenate([faces, faces[:, ::-1] + len(rows)])
                rows, normals = np.tile(rows, 2), np.concatenate([normals, -normals])
            fields = {
                "class": OURS,
                "vertex": _numbers(link_vertices(part)[rows], DIGITS),
                "normal": _numbers(normals, 2),
                "face": ("%d " * faces.size % tuple(faces.ravel().tolist()))[:-1],
            }
            if part.uv is not None and part.material.texture:
                fields["texcoord"] = _numbers(part.uv[rows] * (1, -1) + (0, 1), 4)  # from the image's top
            self._asset("mesh", part, f"{part.material.name}_mesh", **fields)
        return self._stored[part]

    def _material(self, part: Part) -> str:
        material = part.material
        texture = material.texture if part.uv is not None else None
        if (key := (material, bool(texture))) not in self._stored:
            gloss = 1 - material.roughness
            fields = {
                "rgba": (*material.colour, material.opacity),
                "specular": 0.5 * gloss**2,
                "shininess": gloss,
                "emission": 0.6 * max(material.emissive),
                "roughness": material.roughness,
                "metallic": material.metallic,
            }
            if texture:
                if (path := self._textures.path_of(texture)) not in self._stored:
                    self._asset("texture", path, f"{material.name}_texture", type="2d", file=path)
                fields["texture"] = self._stored[path]
            self._asset("material", key, material.name, **fields)
        return self._stored[key]
