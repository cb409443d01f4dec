"""Structured3D's perspective views, from its zips or from the tree that they unpack to."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import tan
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from engine.errors import InputError
from engine.room import Opening, Room
from engine.tables.reading import read_table
from trainer.importing.capture import Capture, Floats, Integers, Intrinsics
from trainer.importing.classes import ClassTable, is_of_type, vocabulary
from trainer.importing.cloud import back_project
from trainer.importing.file_tree import Files, FileTree, sized_like
from trainer.importing.omissions import Omission, Reason, Skip, noting, reading
from trainer.importing.records import Find, Options, Source, Visit
from trainer.importing.viewpoint import check_viewpoint, shell_errors

OPTIONS = ("depth_scale", "depth_kind")
MILLIMETRES = 1000.0
VIEW = r"(scene_\d+)/2D_rendering/(\d+)/perspective/full/([^/]+)/(depth\.png|semantic\.png|camera_pose\.txt)"
INVALID_SCENES = {f"scene_{number:05}" for number in (1155, 1192, 1714, 1816, 1852, 3398)}
FRAMES_TO_JUDGE = 12
IN_WALL = 0.05  # metres


@dataclass(frozen=True)
class _Reader:
    archive: FileTree
    annotations: dict[str, str]
    views: dict[str, dict[int, dict[str, Files]]]  # by scene, room and position
    faulty: set[str]
    options: Options

    def visits(self, scene: str) -> Iterator[Find]:
        if scene in self.faulty:
            raise Skip(Reason.LISTED_AS_BAD)
        if scene not in self.annotations:
            raise Skip(Reason.UNREADABLE, "it has no annotation_3d.json")
        annotation = json.loads(self.archive.read(self.annotations[scene]))
        entries = {entry["ID"]: entry for entry in annotation["semantics"]}
        omissions: list[Omission] = []
        for number, positions in self.views[scene].items():
            place = f"{scene}_room_{number}"
            named = {f"{place}/{position}": files for position, files in positions.items()}
            with noting(omissions, *named), reading():
                if not is_of_type(entries[number]["type"], self.options.room_type):
                    raise Skip(Reason.OTHER_TYPE, entries[number]["type"])
                if place in self.faulty:
                    raise Skip(Reason.LISTED_AS_BAD)
                room = _room(annotation, entries[number], self.options.room_type)
                yield Visit(place, {name: partial(self.capture, f, room) for name, f in named.items()}, room)
        yield from omissions

    def capture(self, files: Files, room: Room) -> Capture:
        numbers = self.archive.numbers(files["camera_pose.txt"])
        eye, forward, up = numbers[:9].reshape(3, 3)
        right = np.cross(forward, up)
        axes = np.stack([right, np.cross(forward, right), forward], 1)
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = axes / np.linalg.norm(axes, axis=0).clip(1e-12), eye / MILLIMETRES
        check_viewpoint(room, pose)  # before the images, which are slow to read
        depth = self.archive.depth(files["depth.png"], self.options.depth_scale)
        height, width = depth.shape
        # The two angles are half the fields of view.
        fx, fy = width / 2 / max(tan(numbers[9]), 1e-9), height / 2 / max(tan(numbers[10]), 1e-9)
        lens = Intrinsics(fx, fy, (width - 1) / 2, (height - 1) / 2)
        labels = sized_like(_ids(self.archive.array(files["semantic.png"])), depth)
        capture = Capture(depth, labels, vocabulary("nyu40"), lens, pose)
        return capture.from_ray_lengths() if self.options.depth_kind == "ray" else capture


def open_source(path: Path, options: Options) -> Source:
    archive = FileTree(path, rf"(annotation_3d\.json|errata\.txt|{VIEW})$")
    annotations = {match[1]: match.string for match in archive.find(r"(scene_\d+)/annotation_3d\.json")}
    views: dict[str, Any] = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
    for match in archive.find(VIEW):
        views[match[1]][int(match[2])][match[3]][match[4].lower()] = match.string
    for found, zips in ((views, "perspective_full_NN"), (annotations, "annotation_3d")):
        if not found:
            damaged = "".join(f" {case.name} cannot be read." for case in archive.omissions[:1])
            raise InputError(f"{path} holds no Structured3D_{zips}.zip, packed or unpacked.{damaged}")
    faulty = set(INVALID_SCENES)
    for match in archive.find(r"errata\.txt"):
        with noting(archive.omissions, match.string), reading():
            faulty |= read_errata(archive.text(match.string))

    reader, notes = _Reader(archive, annotations, views, faulty, options), []
    if options.depth_kind is None:
        kind, note = _judge_depth(reader)
        reader = replace(reader, options=replace(options, depth_kind=kind))
        notes.append(note)
    jobs = [(scene, partial(reader.visits, scene)) for scene in sorted(views)]
    return Source(jobs, archive.omissions, notes, options.depth_scale or MILLIMETRES)


def read_errata(text: str) -> set[str]:
    """The scenes and rooms that the data set lists as faulty."""
    return {line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")}


def _ids(image: Floats | Integers) -> Floats | Integers:
    """A palette image's indices are the ids; an RGB one holds their colours."""
    if image.ndim == 2:
        return image
    packed = image[..., :3].astype(np.int32) @ np.array([65536, 256, 1], np.int32)
    colours = np.array(read_table("import_vocabularies")["nyu40"]["colours"])
    order = colours.argsort()
    found = order[np.searchsorted(colours[order], packed).clip(max=len(order) - 1)]
    return np.where(colours[found] == packed, found + 1, 0)


def _room(annotation: dict[str, Any], entry: dict[str, Any], room_type: str) -> Room:
    junctions = np.array([junction["coordinate"] for junction in annotation["junctions"]]) / MILLIMETRES

    def edges(planes: Iterable[int]) -> Floats:
        """[N, 2, 3]"""
        lines = {line for plane in planes for line in np.flatnonzero(annotation["planeLineMatrix"][plane])}
        ends = [np.flatnonzero(annotation["lineJunctionMatrix"][line]) for line in sorted(lines)]
        return junctions[np.array([pair for pair in ends if len(pair) == 2], int).reshape(-1, 2)]

    floor = edges(plane for plane in entry["planeID"] if annotation["planes"][plane]["type"] == "floor")
    loops = shapely.get_parts(shapely.polygonize(shapely.linestrings(floor[..., :2])))
    if not len(loops):
        raise Skip(Reason.UNREADABLE, "its floor's edges form no simple loop")
    outline = shapely.get_coordinates(max(loops, key=shapely.area).exterior.simplify(0.001))[:-1]
    room = Room(room_type, tuple(map(tuple, outline.tolist())), float(edges(entry["planeID"])[..., 2].max()))

    openings = []
    for other in annotation["semantics"]:
        if other["type"] in ("door", "window"):
            corners = edges(other["planeID"]).reshape(-1, 3)
            for wall in room.walls:
                along, out = np.array([wall.locate((x, y)) for x, y, _ in corners]).reshape(-1, 2).T
                on = (np.abs(out) < IN_WALL) & (along > -IN_WALL) & (along < wall.length + IN_WALL)
                if on.any() and np.ptp(along[on]) > 0.3:
                    start, end = wall.point(along[on].min()), wall.point(along[on].max())
                    heights = corners[on, 2]
                    openings.append(Opening(other["type"], start, end, heights.min(), heights.max()))
    return replace(room, openings=tuple(openings))


def _judge_depth(reader: _Reader) -> tuple[str, str]:
    """The data set does not say if depth is along the axis or the ray: take what fits floors and walls."""
    shell_only = ClassTable({}, 1.0)

    def misfit(capture: Capture, room: Room) -> float:
        errors = np.concatenate(shell_errors(back_project(capture, shell_only), room))
        if not len(errors):
            raise Skip(Reason.NO_FLOOR)
        return float(np.abs(errors).clip(max=0.5).mean())

    def misfits() -> Iterator[tuple[float, float]]:
        for scene in sorted(reader.views)[:200]:
            with suppress(Skip), reading():
                for visit in reader.visits(scene):
                    if isinstance(visit, Visit) and visit.room:
                        for read in visit.frames.values():
                            with suppress(Skip), reading():
                                capture, room = read(), visit.room
                                yield misfit(capture, room), misfit(capture.from_ray_lengths(), room)

    if not (judged := list(islice(misfits(), FRAMES_TO_JUDGE))):
        return (
            "z",
            "No frame showed if depth is along the optical axis (assumed) or the ray; see --depth-kind.",
        )
    along_axis, along_ray = np.mean(judged, 0)
    kind = "z" if along_axis <= along_ray else "ray"
    errors = f"{along_axis * 100:.1f} cm off as z and {along_ray * 100:.1f} cm off as ray"
    return kind, f"Depth is read as --depth-kind {kind}: floors and walls are {errors}."
