"""A Sweet Home 3D home (.sh3d), with walls, a room, doors, windows and furniture that stay editable.

Its plan is in centimetres with Y down the page, and its angles are radians, clockwise.
"""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from math import atan2, pi, radians, tau
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageOps

from engine.building.decor import feature_walls
from engine.building.room_finishes import floor_finish, wall_finishes
from engine.building.shell import SKIRTING, WALL_THICKNESS, fittings, is_tiled
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.styles import Finish, finish
from engine.export.common import encode_image, one_line
from engine.export.obj import encode_obj, tinted
from engine.export.plan_symbols import Symbol, piece_symbol
from engine.export.top_view import top_view
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.mesh import Colour, Node, Part, placement
from engine.geometry.walls import stretches, uncurved
from engine.io.images import encode_png
from engine.room import Opening, Point2, Room, Wall
from engine.scene import Scene

_ICON = 128  # pixels
_FAR = 1000.0  # metres
_ICON_LINE = "#50545a"
_ICON_FILLS = {"body": "#f4f1ec", "hollow": "#ffffff", "glass": "#d6e9f5", "masonry": _ICON_LINE}


def encode_sh3d(scene: Scene, catalogue: Catalogue, nodes: Sequence[Node], credits: Sequence[str]) -> bytes:
    """The .sh3d archive. `nodes` are the scene's meshes, in metres with Z up."""
    finishes = wall_finishes(scene, feature_walls(scene))
    scene, nodes = _near_the_origin(scene, nodes)
    home, room = _Home(scene), scene.room
    entries = {piece.name: catalogue.entry(piece.model) for piece in scene.pieces}
    symbols = {piece.name: piece_symbol(piece, entries[piece.name], room) for piece in scene.pieces}
    openings, fixed = fittings(room), {piece.name for piece in scene.pieces if piece.fixed}
    for node in nodes:
        if node.role in ("door", "window"):
            home.add_opening(node, openings[node.name])
        elif node.role in ("piece", "decor") and node.parts:
            element = home.add_model("pieceOfFurniture", node, symbols.get(node.name, ()))
            entry = entries.get(node.name)
            if node.name in fixed:
                _set(element, movable=False)
            if entry:
                element.set("description", one_line(entry.title))
            if entry and entry.credit:
                element.set("creator", one_line(entry.credit.creator))
    if any(node.role == "wall" for node in nodes):
        home.add_walls(finishes)
    has_ceiling = any(node.role == "ceiling" for node in nodes)
    home.add_room(floor_finish(scene), finish(scene.style, "ceiling") if has_ceiling else None)
    for wall in uncurved(room):
        # Its figure reads along the line, so the line has to run to the right.
        offset = (100 * WALL_THICKNESS + 30) * (1 if wall.start < wall.end else -1)
        _child(home.root, "dimensionLine", **_ends(*sorted((wall.start, wall.end))), offset=offset)
    if credits:
        home.files["CREDITS.txt"] = "\n".join(credits).encode()
    return home.encode()


def _near_the_origin(scene: Scene, nodes: Sequence[Node]) -> tuple[Scene, Sequence[Node]]:
    """Sweet Home 3D keeps 32-bit numbers, in which a room in map coordinates would fall apart."""
    x, y = scene.room.polygon.bounds[:2]
    if max(abs(x), abs(y)) < _FAR:
        return scene, nodes

    def near(point: Point2) -> Point2:
        return point[0] - x, point[1] - y

    openings = tuple(replace(o, start=near(o.start), end=near(o.end)) for o in scene.room.openings or ())
    room = replace(scene.room, outline=tuple(map(near, scene.room.outline)), openings=openings)
    shift = placement((-x, -y, 0), 0)
    return replace(scene, room=room), [replace(node, matrix=shift @ node.matrix) for node in nodes]


def _child(parent: Element, tag: str, **values: float | str | bool) -> Element:
    return _set(SubElement(parent, tag), **values)


def _set(element: Element, **values: float | str | bool) -> Element:
    for name, value in values.items():
        if isinstance(value, bool):
            element.set(name, "true" if value else "false")
        else:
            element.set(name, one_line(value) if isinstance(value, str) else f"{round(value, 5) + 0.0:.9g}")
    return element


def _ends(start: Point2, end: Point2) -> dict[str, float]:
    return {"xStart": 100 * start[0], "yStart": -100 * start[1], "xEnd": 100 * end[0], "yEnd": -100 * end[1]}


def _argb(colour: Colour) -> str:
    return "FF" + "".join(f"{round(255 * value):02X}" for value in colour)


def _box(parts: Sequence[Part]) -> tuple[np.ndarray, np.ndarray]:
    points = np.concatenate([part.vertices for part in parts]).astype(float)
    return points.min(0), points.max(0)


def _deepened(node: Node, back: float, front: float) -> Node:
    """With two specks, too small to see, that stretch its box to those values of Y."""
    corners = [(x, y, z) for y in (back, front) for x, z in ((0, 0), (0, 1e-4), (1e-4, 0))]
    faces, normals = np.arange(6, dtype=np.int32).reshape(2, 3), np.array([(0, 1, 0)] * 6, np.float32)
    specks = Part(np.array(corners, np.float32), faces, normals, node.parts[0].material)
    return replace(node, parts=(*node.parts, specks))


def _centre_line_corner(before: Wall, after: Wall) -> Point2:
    """Its walls are given by their centre lines, which lie outside our inner faces."""
    a, b = np.array(before.inward), np.array(after.inward)
    x, y = after.start - (a + b) / max(1 + a @ b, 0.05) * WALL_THICKNESS / 2
    return x, y


class _Home:
    def __init__(self, scene: Scene) -> None:
        self.room, self._style = scene.room, scene.style
        self.files: dict[str, bytes] = {}
        self.root = _set(
            Element("home"), version="5300", camera="topCamera", wallHeight=100 * self.room.height
        )
        self._models: dict[tuple[Part, ...], str] = {}
        _child(self.root, "environment", groundColor="FF8C8F94", skyColor="FFE6EDF3", lightColor="FFB8B8B8")
        self._add_cameras(self.room)

    def _add_cameras(self, room: Room) -> None:
        """At yaw 0 a camera looks down the page."""
        left, bottom, right, top = room.polygon.bounds
        x, y, reach = 50 * (left + right), -50 * (bottom + top), 100 * max(right - left, top - bottom)
        _child(self.root, "compass", x=100 * left - 130, y=-100 * top, diameter=60, visible=False)
        inside, view = room.polygon.point_on_surface(), radians(63)
        eye = {"x": 100 * inside.x, "y": -100 * inside.y, "z": 160, "yaw": pi, "pitch": 0.2}
        _child(self.root, "observerCamera", attribute="observerCamera", **eye, fieldOfView=view)
        above = {"x": x, "y": y + 0.7 * reach, "z": 1.8 * reach + 135, "yaw": pi, "pitch": 1.2}
        _child(self.root, "camera", attribute="topCamera", **above, fieldOfView=view)

    def add_model(self, tag: str, node: Node, symbol: Symbol = ()) -> Element:
        low, high = _box(node.parts)
        x, y, z, _ = 100 * node.matrix @ (*(low + high)[:2] / 2, low[2], 1)
        width, depth, height = np.maximum(100 * (high - low), 0.1)
        if node.parts not in self._models:
            folder = self._models[node.parts] = str(len(self._models))
            files = encode_obj("model.obj", [replace(node, matrix=np.eye(4))])
            self.files |= {f"{folder}/{name}": data for name, data in files.items()}
            view = _from_above(node.parts, symbol)
            # A plan stretches its icon to the piece, and a list shows a square one.
            self.files[f"plan-{folder}"] = encode_png(view)
            self.files[f"icon-{folder}"] = encode_png(ImageOps.pad(view, (_ICON, _ICON)))
        folder, angle = self._models[node.parts], -atan2(node.matrix[1, 0], node.matrix[0, 0]) % tau
        element = _child(self.root, tag, name=node.name, model=f"{folder}/model.obj", icon=f"icon-{folder}")
        if tag == "pieceOfFurniture":
            _set(element, planIcon=f"plan-{folder}")
        return _set(
            element, x=x, y=-y, elevation=max(z, 0), angle=angle, width=width, depth=depth, height=height
        )

    def add_opening(self, node: Node, opening: Opening) -> None:
        """The node's origin is the middle of the hole's sill, and its Y points into the room."""
        gap = gap_of(self.room, opening)
        if len(gap.spans) > 1:  # a wall at a slant to the model is cut only as deep as the model's box
            node = _deepened(node, gap.bulge[0] - 1.3 * WALL_THICKNESS, gap.bulge[1] + 0.03)
        low, high = _box(node.parts)
        (width, depth, height), hole = high - low, min(opening.top, self.room.height) - opening.bottom
        # The hole and the sashes are shares of the model's box, from its left, its back and its top.
        left, (least, most) = gap.sill.length / 2 + low[0], gap.bulge
        element = _set(
            self.add_model("doorOrWindow", node),
            movable=False,
            wallLeft=-left / width,
            wallWidth=gap.sill.length / width,
            wallTop=(high[2] - hole) / height,
            wallHeight=hole / height,
            wallDistance=(high[1] - most) / depth,
            wallThickness=(WALL_THICKNESS + most - least) / depth,
            wallCutOutOnBothSides=True,
            cutOutShape="M0,0 v1 h1 v-1 z",
        )
        for leaf in leaves_of(self.room, opening):
            if leaf.side:
                shut, face = 0 if leaf.latch > leaf.hinge else pi, high[1] + WALL_THICKNESS * (leaf.side < 0)
                axis = {"xAxis": (leaf.hinge - left) / width, "yAxis": face / depth}
                turn = leaf.side * (-pi if shut else pi) / 2
                _child(
                    element, "sash", **axis, width=leaf.width / width, startAngle=shut, endAngle=shut + turn
                )

    def add_walls(self, finishes: Sequence[Finish]) -> None:
        """The room is on their left. `finishes` are those of the inner faces of `Room.walls`."""
        walls, standing = self.room.walls, stretches(self.room)
        top, trim = (finish(self._style, name).material for name in ("section", "trim"))
        for n, (index, low, high, before, after) in enumerate(standing):
            element, wall = _child(self.root, "wall", id=f"wall{n}"), walls[index]
            start, end = (wall.point(along, -WALL_THICKNESS / 2) for along in (low, high))
            if before is not None:
                start = _centre_line_corner(walls[index - 1], wall)
                _set(element, wallAtStart=f"wall{(n - 1) % len(standing)}")
            if after is not None:
                end = _centre_line_corner(wall, walls[(index + 1) % len(walls)])
                _set(element, wallAtEnd=f"wall{(n + 1) % len(standing)}")
            _set(element, **_ends(start, end), height=100 * self.room.height, thickness=100 * WALL_THICKNESS)
            _set(element, topColor=_argb(top.colour))
            self._cover(element, "leftSide", finishes[index])
            self._cover(element, "rightSide", finish(self._style, "wall"))
            if not is_tiled(self.room):
                skirting = _child(element, "baseboard", attribute="leftSideBaseboard", thickness=1)
                _set(skirting, color=_argb(trim.colour), height=100 * SKIRTING)

    def add_room(self, floor: Finish, ceiling: Finish | None) -> None:
        element = _child(
            self.root, "room", name=self.room.type.replace("_", " ").capitalize(), areaVisible=True
        )
        _set(element, ceilingVisible=ceiling is not None)
        self._cover(element, "floor", floor)
        if ceiling:
            self._cover(element, "ceiling", ceiling)
        for x, y in (wall.start for wall in self.room.walls):
            _child(element, "point", x=100 * x, y=-100 * y)

    def _cover(self, element: Element, side: str, covering: Finish) -> None:
        material = covering.material
        if material.texture is None:
            element.set(f"{side}Color", _argb(material.colour))
            return
        image, repeat = f"texture-{material.name}", 100 * covering.repeat
        if image not in self.files:
            self.files[image] = encode_image(tinted(material.texture, material.colour)).data
        texture = _child(element, "texture", attribute=f"{side}Texture", name=material.name)
        _set(texture, width=repeat, height=repeat, image=image)

    def encode(self) -> bytes:
        indent(self.root)
        file = io.BytesIO()
        files = {"Home.xml": tostring(self.root, "utf-8", xml_declaration=True), **self.files}
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in files.items():
                # A bare ZipInfo has a fixed date, so equal scenes give equal files.
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=3)
        return file.getvalue()


def _from_above(parts: Sequence[Part], symbol: Symbol) -> Image.Image:
    low, high = _box(parts)
    sides = np.maximum(high - low, 1e-3)[:2]
    pixels = np.maximum(sides / sides.max() * 2 * _ICON, 4).round()
    image = Image.new("RGBA", (int(pixels[0]), int(pixels[1])), (128, 128, 128, 0))
    pen = ImageDraw.Draw(image)
    for ink, shape in symbol or [("body", outline) for outline in top_view(parts)]:
        for part in filter(None, shapely.get_parts(shape)):
            line = shapely.get_coordinates(part.exterior if part.area else part)
            points = ((line - (low[0], high[1])) * (pixels - 1) / sides * (1, -1)).ravel().tolist()
            if part.area:
                pen.polygon(points, _ICON_FILLS[ink], _ICON_LINE)
            else:
                pen.line(points, _ICON_LINE)
    return image
