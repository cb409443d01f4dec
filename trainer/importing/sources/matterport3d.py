"""Matterport3D's undistorted depth images, labelled from its region meshes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import shapely
from scipy.spatial import KDTree
from trimesh.exchange.ply import load_ply

from engine.errors import InputError
from engine.io.files import decode_text
from engine.io.json_input import naming
from engine.room import Room
from engine.tables.reading import read_table
from trainer.importing.capture import FLIP_Y_AND_Z, Capture, Floats, Integers, Intrinsics
from trainer.importing.classes import vocabulary
from trainer.importing.file_tree import MAX_BYTES, MAX_TABLE_BYTES, Files, FileTree
from trainer.importing.omissions import Omission, Reason, Skip, noting, reading
from trainer.importing.records import Find, Options, Source, Visit
from trainer.importing.viewpoint import check_viewpoint

OPTIONS = ("depth_scale", "categories")
DEPTH_SCALE = 4000.0
FILES = (
    r"([^/]+)/(?:house_segmentations/[^/]+(\.house)|undistorted_camera_parameters/[^/]+(\.conf)"
    r"|region_segmentations/(region\d+\.ply)|undistorted_depth_images/([^/]+\.png))"
)
CATEGORIES = "category_mapping.tsv"
COLUMNS = ("index", "category", "nyuclass", "nyu40id")
SHOWER = ("shower floor", "shower wall")  # NYU40 counts them as floor and wall
PANORAMA_TOKENS = 13  # a portal's record starts with P too, but is longer
SPACING, REACH = 0.04, 0.1  # metres between samples of a large face, and from a point to its label
MOST_SAMPLES = 5_000_000


@dataclass(frozen=True, eq=False)
class _LabelledPoints:
    """Points on a region's mesh, each with its face's category."""

    tree: KDTree
    categories: Integers

    def at(self, points: Floats) -> Integers:
        return np.append(self.categories, 0)[self.tree.query(points, distance_upper_bound=REACH)[1]]


def open_source(path: Path, options: Options) -> Source:
    regions = read_table("import_vocabularies")["matterport3d_regions"]
    if options.room_type not in regions:
        raise InputError(
            f"Matterport3D has no rooms of type {options.room_type!r}: choose {', '.join(regions)}."
        )
    archive = FileTree(path, rf"({CATEGORIES}|{FILES})$")
    houses: dict[str, Files] = defaultdict(dict)
    for match in archive.find(FILES):
        houses[match[1]][next(filter(None, match.groups()[1:]))] = match.string
    if not houses:
        raise InputError(
            f"{path} holds no Matterport3D house. Each needs house_segmentations, region_segmentations, "
            "undistorted_camera_parameters and undistorted_depth_images, zipped or not."
        )
    tables = FileTree(options.categories, "") if options.categories else archive
    table = next(tables.find("[^/]+" if options.categories else CATEGORIES), None)
    if table is None:
        raise InputError(f"Matterport3D's metadata/{CATEGORIES} is not in {path}: name it with --categories.")
    with naming(table.string):
        names = read_categories(tables.read(table.string, MAX_TABLE_BYTES))
    read = partial(_visits, archive, names, options, regions[options.room_type])
    jobs = [(house, partial(read, house, files)) for house, files in sorted(houses.items())]
    return Source(jobs, archive.omissions, depth_scale=options.depth_scale or DEPTH_SCALE)


def read_categories(data: bytes) -> tuple[str, ...]:
    """By `index`. The NYU40 class counts unless it is one of the three "other" ones, which hold wardrobes."""
    names, nyu40 = {}, vocabulary("nyu40")
    lines = decode_text(data, "replace").lower().splitlines()
    header, *rows = [[cell.strip('" ') for cell in line.split("\t")] for line in lines] or [[]]
    if missing := [column for column in COLUMNS if column not in header]:
        raise InputError(
            f"It is not Matterport3D's {CATEGORIES}: no column, between tabs, is {missing[0]!r}."
        )
    places = [header.index(column) for column in COLUMNS]
    for number, row in enumerate(rows, 2):
        if any(row):
            index, category, fine, nyu40_id = (row[place] if place < len(row) else "" for place in places)
            if not (re.fullmatch("[0-9]{1,5}", index) and re.fullmatch("[0-3]?[0-9]|40|", nyu40_id)):
                raise InputError(
                    f"Line {number} needs a whole number as its index, and 1 to 40 as its nyu40id."
                )
            coarse = nyu40[int(nyu40_id or 0)]
            if not coarse or coarse.startswith("other"):
                coarse = f"{category};{fine}"
            elif category in SHOWER:
                coarse = f"{category};{coarse}"
            names[int(index)] = coarse
    if not names:
        raise InputError("It lists no category.")
    return tuple(names.get(index, "") for index in range(max(names) + 1))


def _visits(
    archive: FileTree, names: tuple[str, ...], options: Options, letters: str, house: str, files: Files
) -> Iterator[Find]:
    for suffix in (".house", ".conf"):
        if suffix not in files:
            raise Skip(Reason.UNREADABLE, f"it has no {suffix} file")
    records = defaultdict(list)
    for tokens in filter(None, map(str.split, archive.text(files[".house"], MAX_BYTES).splitlines())):
        if tokens[0] in ("R", "S", "V", "P"):
            records[tokens[0]].append(tokens)
    region_of = {tokens[1]: tokens[3] for tokens in records["P"] if len(tokens) == PANORAMA_TOKENS}
    cameras = defaultdict(list)
    for name, lens, pose in _cameras(archive.text(files[".conf"])):
        cameras[region_of.get(name.rsplit("_", 2)[0])].append((name, lens, pose))

    def capture(
        name: str, lens: Intrinsics, pose: Floats, room: Room, floor: float, surface: _LabelledPoints
    ) -> Capture:
        lowered = pose.copy()
        lowered[2, 3] -= floor
        check_viewpoint(room, lowered)  # before the image, which is slow to read and to label
        depth = archive.depth(files[name], options.depth_scale or DEPTH_SCALE)
        lens = replace(lens, cy=len(depth) - 1 - lens.cy)  # the file counts it from the bottom row
        thin = Capture(depth, np.zeros(depth.shape, int), names, lens, lowered).thinned()
        points = (thin.lens.rays(thin.depth.shape) * thin.depth[..., None]) @ pose[:3, :3].T + pose[:3, 3]
        labels = surface.at(points)
        share = (labels[thin.depth > 0] > 0).sum() / thin.depth.size
        if share < 0.02 and (depth > 0).mean() > 0.5:
            raise Skip(Reason.SCALE, f"{share:.0%} of its depth lies on the room's mesh")
        return replace(thin, labels=labels)

    omissions = [Omission(f"{house}/{name}", Reason.OUTSIDE) for name, _, _ in cameras[None] + cameras["-1"]]
    for region in records["R"]:
        frames = {f"{house}/{camera[0]}": camera for camera in cameras[region[1]]}
        with noting(omissions, *frames), reading():
            if region[5] not in letters:
                raise Skip(Reason.OTHER_TYPE, f"region {region[5]!r}")
            if frames:
                surface = _surface(archive.read(files[f"region{region[1]}.ply"]))
                room, floor = _room(region, records, surface, names, options.room_type)
                reads = {name: partial(capture, *shot, room, floor, surface) for name, shot in frames.items()}
                yield Visit(f"{house}/region{region[1]}", dict(reads), room)
    yield from omissions


def _cameras(text: str) -> Iterator[tuple[str, Intrinsics, Floats]]:
    lens = None
    for keyword, *words in filter(None, map(str.split, text.splitlines())):
        if keyword == "intrinsics_matrix":
            lens = Intrinsics(*(float(words[index]) for index in (0, 4, 2, 5)))
        elif keyword == "scan" and lens:
            yield words[0], lens, np.array(words[2:], float).reshape(4, 4) @ FLIP_Y_AND_Z


def _surface(data: bytes) -> _LabelledPoints:
    mesh = load_ply(BytesIO(data), fix_texture=False, skip_materials=True)
    raw = mesh["metadata"]["_ply_raw"]["face"]
    # The files use the first name, and their documentation the second.
    column = "category_id" if "category_id" in raw["properties"] else "face_category"
    categories = np.ravel(raw["data"][column]).clip(0)
    corners = np.asarray(mesh["vertices"])[mesh["faces"]]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    # Scanned faces are small, but simplified ones may be metres across.
    counts = areas / SPACING**2
    if not counts.sum() < MOST_SAMPLES:
        raise Skip(Reason.UNREADABLE, "its mesh is not in metres")
    faces = np.repeat(np.arange(len(corners)), counts.astype(int))
    weights = np.random.default_rng(0).dirichlet((1, 1, 1), len(faces))
    points = np.concatenate([corners.mean(1), np.einsum("fc,fcx->fx", weights, corners[faces])])
    return _LabelledPoints(KDTree(points, balanced_tree=False), np.append(categories, categories[faces]))


def _room(
    region: list[str],
    records: dict[str, list[list[str]]],
    surface: _LabelledPoints,
    names: tuple[str, ...],
    room_type: str,
) -> tuple[Room, float]:
    """The room, and the height of its floor in the house."""
    (west, south, bottom), (east, north, top) = np.array(region[9:15], float).reshape(2, 3).tolist()
    corners: dict[str, list[list[str]]] = {tokens[1]: [] for tokens in records["S"] if tokens[2] == region[1]}
    for tokens in records["V"]:
        corners.get(tokens[2], []).append(tokens[4:6])
    floors = [shapely.Polygon(np.array(ring, float)) for ring in corners.values() if len(ring) > 2]
    if not all(floor.is_valid for floor in floors):
        raise Skip(Reason.UNREADABLE, "its outline crosses itself")
    # A region's extent is that of all its surfaces.
    whole = shapely.union_all(floors) if floors else shapely.box(west, south, east, north)
    outline = tuple(max(shapely.get_parts(whole), key=shapely.area).exterior.coords[:-1])
    on_floor = np.isin(surface.categories, [index for index, name in enumerate(names) if name == "floor"])
    floor = float(np.median(surface.tree.data[on_floor, 2])) if on_floor.any() else bottom
    return Room(room_type, outline, float(region[15]) or top - floor), floor
