"""A Sweet Home 3D home (.sh3d), with walls, rooms, doors, windows and furniture that stay editable.

Its plan is in centimetres with Y down the page, and its angles are radians, clockwise.
"""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import atan2, pi, radians, tau
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageOps

from engine.building.decor import feature_walls
from engine.building.room_finishes import floor_finish, wall_finishes
from engine.building.shell import SKIRTING, is_tiled
from engine.building.site import WALL_THICKNESS
from engine.building.structure import structure_of, structures_of
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.catalogue.styles import Finish, finish
from engine.export.common import encode_image, one_line
from engine.export.obj import encode_obj, tinted
from engine.export.plan_symbols import Symbol, piece_symbol
from engine.export.sweet_home_notes import add_notes, plan_checksum
from engine.export.sweet_home_walls import THINNEST, centre_lines
from engine.export.top_view import top_view
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.mesh import Colour, Node, Part, placement
from engine.geometry.walls import fittings, uncurved
from engine.home import Home, scenes_of
from engine.io.images import encode_png
from engine.room import Opening, Point2, Room
from engine.scene import Piece, Scene
from engine.scene_file import scene_to_dict
from engine.tables.household import is_outdoors

_ICON = 128  # pixels
_FAR = 1000.0  # metres
_ICON_LINE = "#50545a"
_ICON_FILLS = {"body": "#f4f1ec", "hollow": "#ffffff", "glass": "#d6e9f5", "masonry": _ICON_LINE}


def encode_sh3d(
    subject: Scene | Home, catalogue: Catalogue, nodes: Sequence[Node], credits: Sequence[str]
) -> bytes:
    """The .sh3d archive. `nodes` are the subject's meshes, in metres with Z up."""
    scenes = scenes_of(subject)
    finishes = {name: wall_finishes(scene, feature_walls(scene)) for name, scene in scenes.items()}
    shares = structures_of(subject) if isinstance(subject, Home) else {"": structure_of(subject.room)}
    depths = {(name, each.name): each.depth for name, share in shares.items() for each in share.fittings}
    scenes, nodes = _near_the_origin(scenes, nodes)
    home = _Home(scenes)
    pieces = {(name, piece.name): piece for name, scene in scenes.items() for piece in scene.pieces}
    for node in nodes:
        room, key = scenes[node.room].room, (node.room, node.own_name)
        if node.role in ("door", "window"):
            home.add_opening(node, room, fittings(room)[node.own_name], depths[key])
        elif node.role == "piece" and node.parts:
            home.add_piece(node, pieces[key], catalogue.entry(pieces[key].model), room)
        elif node.role == "decor" and node.parts:
            add_notes(home.add_model("pieceOfFurniture", node), role="decor")
    if any(node.role == "wall" for node in nodes):
        home.add_walls(finishes)
    ceiled = {node.room for node in nodes if node.role == "ceiling"}
    for name, scene in scenes.items():
        home.add_room(name, scene, finish(scene.style, "ceiling") if name in ceiled else None)
    # A room is measured wall by wall, and a home over all.
    box = Room("", tuple(shapely.box(*home.bounds).exterior.coords)[:-1])
    for wall in uncurved(scenes[""].room if "" in scenes else box):
        # Its figure reads along the line, so the line has to run to the right.
        offset = (100 * WALL_THICKNESS + 30) * (1 if wall.start < wall.end else -1)
        _child(home.root, "dimensionLine", **_ends(*sorted((wall.start, wall.end))), offset=offset)
    if credits:
        home.files["CREDITS.txt"] = "\n".join(credits).encode()
    return home.encode()


def _near_the_origin(
    scenes: Mapping[str, Scene], nodes: Sequence[Node]
) -> tuple[Mapping[str, Scene], Sequence[Node]]:
    """Sweet Home 3D keeps 32-bit numbers, in which a room in map coordinates would fall apart."""
    x, y = shapely.total_bounds([scene.room.polygon for scene in scenes.values()])[:2].tolist()
    if max(abs(x), abs(y)) < _FAR:
        return scenes, nodes

    def near(point: Point2) -> Point2:
        return point[0] - x, point[1] - y

    def moved(room: Room) -> Room:
        openings = tuple(replace(o, start=near(o.start), end=near(o.end)) for o in room.openings or ())
        return replace(room, outline=tuple(map(near, room.outline)), openings=openings)

    shift = placement((-x, -y, 0), 0)
    scenes = {name: replace(scene, room=moved(scene.room)) for name, scene in scenes.items()}
    return scenes, [replace(node, matrix=shift @ node.matrix) for node in nodes]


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


class _Home:
    def __init__(self, scenes: Mapping[str, Scene]) -> None:
        self._scenes, self.files = scenes, dict[str, bytes]()
        largest = max(scenes.values(), key=lambda scene: scene.room.polygon.area)
        self.bounds = shapely.total_bounds([scene.room.polygon for scene in scenes.values()]).tolist()
        self.root = _set(
            Element("home"), version="5300", camera="topCamera", wallHeight=100 * largest.room.height
        )
        add_notes(self.root, style=largest.style)
        self._models: dict[tuple[Part, ...], str] = {}
        _child(self.root, "environment", groundColor="FF8C8F94", skyColor="FFE6EDF3", lightColor="FFB8B8B8")
        self._add_cameras(largest.room)

    def _add_cameras(self, room: Room) -> None:
        """At yaw 0 a camera looks down the page."""
        left, bottom, right, top = self.bounds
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

    def add_piece(self, node: Node, piece: Piece, entry: Entry | None, room: Room) -> None:
        element = self.add_model("pieceOfFurniture", node, piece_symbol(piece, entry, room))
        if piece.fixed:
            _set(element, movable=False)
        if entry:
            _set(element, description=entry.title)
        if entry and entry.credit:
            _set(element, creator=entry.credit.creator)
        # As shares, so that they still hold if it is resized there.
        low, high = _box(node.parts)
        sides, base = np.maximum(high - low, 1e-3), (*(low + high)[:2] / 2, max(low[2], -piece.bottom))
        add_notes(
            element,
            name=piece.name,
            label=piece.label,
            kind=piece.kind,
            model=piece.model,
            flags=" ".join(flag for flag in ("locked", "fixed", "owned") if getattr(piece, flag)),
            box=[*(-np.array(base) / sides), *(piece.size / sides)],
            footprint=np.divide(piece.footprint, piece.size[:2]).ravel().tolist()
            if piece.footprint
            else None,
        )

    def add_opening(self, node: Node, room: Room, opening: Opening, thickness: float) -> None:
        """The node's origin is the middle of the hole's sill, and its Y points into the room."""
        gap = gap_of(room, opening)
        if len(gap.spans) > 1:  # a wall at a slant to the model is cut only as deep as the model's box
            node = _deepened(node, gap.bulge[0] - 1.3 * thickness, gap.bulge[1] + 0.03)
        low, high = _box(node.parts)
        (width, depth, height), hole = high - low, min(opening.top, room.height) - opening.bottom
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
            wallThickness=(max(thickness, THINNEST) + most - least) / depth,
            wallCutOutOnBothSides=True,
            cutOutShape="M0,0 v1 h1 v-1 z",
        )
        leaves = leaves_of(room, opening)
        hinge = "both" if len(leaves) > 1 else "end" if leaves and leaves[0].hinge else "start"
        if opening.kind != "passage":  # whose name, "doorway", says what it is
            add_notes(element, kind=opening.kind, slides=hinge if opening.swing == "slide" else None)
        for leaf in leaves:
            if leaf.side:
                shut, face = 0 if leaf.latch > leaf.hinge else pi, high[1] + thickness * (leaf.side < 0)
                axis = {"xAxis": (leaf.hinge - left) / width, "yAxis": face / depth}
                turn = leaf.side * (-pi if shut else pi) / 2
                _child(
                    element, "sash", **axis, width=leaf.width / width, startAngle=shut, endAngle=shut + turn
                )

    def add_walls(self, finishes: Mapping[str, Sequence[Finish]]) -> None:
        """`finishes` are those of the inner faces of each room's `Room.walls`."""
        lines = centre_lines({name: scene.room for name, scene in self._scenes.items()})
        starts = {(line.left[0], line.face): n for n, line in enumerate(lines) if line.before}
        ends = {(line.left[0], line.face): n for n, line in enumerate(lines) if line.after}
        for n, line in enumerate(lines):
            element, style = _child(self.root, "wall", id=f"wall{n}"), self._scenes[line.left[0]].style
            if line.before:
                _set(element, wallAtStart=f"wall{ends[line.left[0], line.before]}")
            if line.after:
                _set(element, wallAtEnd=f"wall{starts[line.left[0], line.after]}")
            _set(element, **_ends(*line.ends), height=100 * line.height, thickness=100 * line.thickness)
            _set(element, topColor=_argb(finish(style, "section").material.colour))
            sides = {"leftSide": line.left, "rightSide": line.right}
            for side, face in sides.items():
                self._cover(element, side, finishes[face[0]][face[1]] if face else finish(style, "wall"))
            for side, face in sides.items():
                if face and not is_tiled(room := self._scenes[face[0]].room) and not is_outdoors(room.type):
                    skirting = _child(element, "baseboard", attribute=f"{side}Baseboard", thickness=1)
                    _set(skirting, color=_argb(finish(style, "trim").material.colour), height=100 * SKIRTING)

    def add_room(self, name: str, scene: Scene, ceiling: Finish | None) -> None:
        room = scene.room
        name = name or room.type.replace("_", " ").capitalize()
        element = _child(self.root, "room", name=name, areaVisible=True, ceilingVisible=ceiling is not None)
        add_notes(element, name=name, room=json.dumps(scene_to_dict(Scene(room, ()))["room"]))
        self._cover(element, "floor", floor_finish(scene))
        if ceiling:
            self._cover(element, "ceiling", ceiling)
        for x, y in (wall.start for wall in room.walls):
            _child(element, "point", x=100 * x, y=-100 * y)

    def _cover(self, element: Element, side: str, covering: Finish) -> None:
        material = covering.material
        if material.texture is None:
            element.set(f"{side}Color", _argb(material.colour))
            return
        image, repeat = f"texture-{material.name}-{_argb(material.colour)}", 100 * covering.repeat
        if image not in self.files:
            self.files[image] = encode_image(tinted(material.texture, material.colour)).data
        texture = _child(element, "texture", attribute=f"{side}Texture", name=material.name)
        _set(texture, width=repeat, height=repeat, image=image)

    def encode(self) -> bytes:
        add_notes(self.root, plan=plan_checksum(self.root))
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
