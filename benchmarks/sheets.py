"""Contact sheets to judge by eye.

python -m benchmarks.sheets catalogue OUT.jpg [--label bed]    one size of each built-in design
python -m benchmarks.sheets opened OUT.jpg [--shut]            each design that opens
python -m benchmarks.sheets colliders OUT.jpg [--label bed]    each design beside its colliders
python -m benchmarks.sheets styles OUT.jpg [--seed 0]          designed rooms in every style
python -m benchmarks.sheets seeds OUT.jpg [--type kitchen]     24 seeds in a row, not picked
python -m benchmarks.sheets scenes OUT.jpg --folder ROOMS      a folder of scene files
"""

import argparse
from collections.abc import Iterator, Sequence
from colorsys import hsv_to_rgb
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import trimesh
from PIL.Image import Image
from trimesh import transform_points

from app.render.opened import opened, showing_shares
from app.render.picture import contact_sheet, render_nodes, render_piece, render_scene
from app.render.views import framing
from benchmarks.joints import corners_of
from benchmarks.room_sets import usual_room
from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.catalogue.styles import style_names, style_title
from engine.designer import Designer, Request
from engine.geometry.mesh import Collider, Material, Node, Part
from engine.room import Opening, Room
from engine.scene import Piece
from engine.scene_file import read_scene
from engine.tables.room_types import room_types

Pictures = Iterator[tuple[str, Image]]
TINTS = [Material("collider", hsv_to_rgb(index * 0.38 % 1, 0.45, 0.9)) for index in range(13)]


def _one_of_each(options: argparse.Namespace) -> Iterator[Piece]:
    designs: dict[str, list[Entry]] = {}
    for entry in builtin_library().entries:
        if not options.label or entry.label in options.label:
            designs.setdefault(entry.design, []).append(entry)
    for entries in designs.values():
        entry = entries[len(entries) // 2]
        yield Piece(entry.title, entry.label, entry.id, (0, 0, 0), entry.size)


def catalogue(options: argparse.Namespace) -> Pictures:
    for piece in _one_of_each(options):
        yield piece.name, render_piece(piece, Catalogue(), options.style, size=(options.width,) * 2)


def opening(options: argparse.Namespace) -> Pictures:
    models = Catalogue()
    for piece in filter(models.joints, _one_of_each(options)):
        node = Node(piece.name, "piece", models.parts(piece, options.style, opening=True), np.eye(4))
        shares = {} if options.shut else showing_shares(models.joints(piece))
        yield piece.name, _alone(opened(node, shares), options.width)


def colliders(options: argparse.Namespace) -> Pictures:
    models = Catalogue()
    for piece in _one_of_each(options):
        solids = tuple(map(_solid, models.colliders(piece), cycle(TINTS)))
        for caption, parts in ((piece.name, models.parts(piece, options.style)), (str(len(solids)), solids)):
            yield caption, _alone([Node(caption, "piece", parts, np.eye(4))], options.width)


def _solid(collider: Collider, material: Material) -> Part:
    hull = trimesh.convex.convex_hull(corners_of(collider))
    vertices, normals = (each.astype(np.float32) for each in (hull.triangles, hull.face_normals.repeat(3, 0)))
    return Part(
        vertices.reshape(-1, 3), np.arange(len(normals), dtype=np.int32).reshape(-1, 3), normals, material
    )


def _alone(nodes: Sequence[Node], width: int) -> Image:
    points = np.concatenate(
        [transform_points(part.vertices, each.matrix) for each in nodes for part in each.parts]
    )
    x, y, height = (np.abs(points).max(0) + 0.5).tolist()
    window = Opening("window", (-x, -y), (x, -y), 0, 0)
    room = Room("backdrop", ((x, y), (-x, y), (-x, -y), (x, -y)), height, (window,))
    return render_nodes(nodes, room, framing(points, 1, -70, 22, fill=0.85), (width, width))


def styles(options: argparse.Namespace) -> Pictures:
    designer = Designer()
    for seed, (style, room) in enumerate(
        zip(style_names(), cycle(map(usual_room, room_types()))), options.seed
    ):
        scene = replace(designer.design(Request(room, seed)).scene, style=style)
        yield style_title(style), render_scene(scene, designer.catalogue, size=_size(options))


def seeds(options: argparse.Namespace) -> Pictures:
    designer, room = Designer(), usual_room(options.type)
    for seed in range(options.seed, options.seed + 24):
        scene = designer.design(Request(room, seed)).scene
        yield str(seed), render_scene(scene, designer.catalogue, size=_size(options))


def scenes(options: argparse.Namespace) -> Pictures:
    for path in sorted(options.folder.glob("*.json")):
        yield path.stem, render_scene(read_scene(path), Catalogue(), size=_size(options))


def _size(options: argparse.Namespace) -> tuple[int, int]:
    return options.width, options.width * 4 // 5


def main() -> None:
    sheets = {
        "catalogue": (catalogue, 14, 150),
        "opened": (opening, 9, 220),
        "colliders": (colliders, 14, 150),
        "styles": (styles, 3, 660),
        "seeds": (seeds, 6, 340),
        "scenes": (scenes, 4, 480),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sheet", choices=sheets)
    parser.add_argument("out", type=Path)
    parser.add_argument("--folder", type=Path, default=Path())
    parser.add_argument("--type", choices=room_types(), default="bedroom")
    parser.add_argument("--label", action="append")
    parser.add_argument("--style", choices=style_names())
    parser.add_argument("--shut", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--columns", type=int)
    parser.add_argument("--width", type=int, help="of one picture, in pixels")
    options = parser.parse_args()
    draw, columns, width = sheets[options.sheet]
    options.width = options.width or width
    pictures = list(draw(options))
    if not pictures:
        parser.error("there is nothing to show")
    contact_sheet(pictures, options.columns or columns).save(options.out, quality=86, optimize=True)


if __name__ == "__main__":
    main()
