"""NYU Depth v2: the labelled .mat file, its PNG exports, and its frames as SUN RGB-D lays them out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from math import prod
from pathlib import Path

import h5py
import numpy as np
from scipy.io import loadmat

from engine.errors import InputError
from engine.io.images import check_pixels
from trainer.importing.capture import Capture, Floats, Integers, Intrinsics
from trainer.importing.classes import is_of_type, vocabulary
from trainer.importing.file_tree import MAX_TABLE_BYTES, FileTree, folder_of, sized_like
from trainer.importing.omissions import Omission, Reason, Skip, noting, reading
from trainer.importing.records import Options, Source, Visit, jobs_of

OPTIONS = ("depth_scale", "label_offset")
LENS, SIZE = Intrinsics(518.8579, 519.4696, 325.5824, 253.7362), (480, 640)
VALID = (44, 471), (40, 601)  # rows and columns
MAT_FILE = "nyu_depth_v2_labeled.mat"
MOST_FRAMES, LONGEST_NAME = 100_000, 500
RUN = 20  # frames are numbered room by room, so where no room is named, runs of them are held out together


@dataclass(frozen=True)
class _Export:
    depth: str
    labels: str
    scale: float
    offset: int  # added to a stored label to give its NYU40 id
    raw_depth: str | None = None  # as the sensor gave it, where `depth` has its holes filled
    room_type: str | None = None


SPLIT, NUMBER = "(?P<split>train|test)", r"(?P<number>\d+)\.png"
EXPORTS = (
    _Export(
        f"{SPLIT}/depth/{NUMBER}",
        f"{SPLIT}/semantic_40/{NUMBER}",
        1000,
        0,
        raw_depth=f"{SPLIT}/depth_raw/{NUMBER}",
        room_type=rf"{SPLIT}/scene_class/(?P<number>\d+)\.txt",
    ),
    _Export(f"depth/{SPLIT}/{NUMBER}", f"seg40/{SPLIT}/{NUMBER}", 1000, 1),
    _Export(f"depth_gt_{NUMBER}", f"segm_gt_{NUMBER}", 5000, 1),
)


def open_source(path: Path, options: Options) -> Source:
    for file in (path, path / MAT_FILE):
        if file.is_file() and file.suffix.lower() == ".mat":
            return _open_mat(file, options)
    archive = FileTree(path, r"(\d\.(png|txt)|seg\.mat|intrinsics\.txt|scene\.txt)$")
    visits, scale = list(_sun_visits(archive, options)), 1000.0
    notes: list[str] = []
    for export in EXPORTS:
        if found := list(_export_visits(archive, export, options, notes)):
            visits, scale = visits + found, export.scale
    if not visits and not archive.omissions:
        raise InputError(
            f"{path} holds neither {MAT_FILE} nor a known export of it; `import folder` reads other layouts."
        )
    return Source(jobs_of(visits), archive.omissions, notes, options.depth_scale or scale)


def _capture(depth: Floats, labels: Integers, names: tuple[str, ...]) -> Capture:
    """Of a whole frame, at any size, without the border in which the sensor has no depth."""
    factor = depth.shape[1] / SIZE[1]
    if abs(depth.shape[0] - factor * SIZE[0]) > 1:
        raise Skip(Reason.UNREADABLE, "it is cropped, so its intrinsics are unknown")
    rows, columns = (slice(round(start * factor), round(stop * factor)) for start, stop in VALID)
    return Capture(depth, labels, names, LENS.resized(factor)).cropped(rows, columns)


def _open_mat(path: Path, options: Options) -> Source:
    try:
        with reading():
            file = h5py.File(path, "r")
            names, scenes, types = (_texts(file, key) for key in ("names", "scenes", "sceneTypes"))
            depths, labels = (
                _own(file, "rawDepths" if "rawDepths" in file else "depths"),
                _own(file, "labels"),
            )
            for frames in (depths, labels):
                check_pixels(prod(frames.shape[1:]), "A frame")
            if depths.shape != labels.shape:
                raise InputError("Its depths and labels differ in size.")
    except Skip as skip:
        raise InputError(f"{path} is not {MAT_FILE}, or its download is incomplete: {skip.detail}") from skip

    def read(index: int) -> Capture:
        # MATLAB stores columns first.
        depth = depths[index].T / (options.depth_scale or 1)
        return _capture(depth, labels[index].T.astype(int), ("", *names))

    visits, omissions = [], []
    for index, (scene, room_type) in enumerate(zip(scenes, types, strict=False)):
        name = f"frame {index + 1}"
        if is_of_type(room_type, options.room_type):
            # A letter after the number marks a further recording of one room.
            visits.append(Visit(re.sub(r"(?<=\d)[a-z]$", "", scene), {name: partial(read, index)}))
        else:
            omissions.append(Omission(name, Reason.OTHER_TYPE, room_type))
    return Source(jobs_of(visits), omissions, depth_scale=options.depth_scale or 1)


def _own(file: h5py.File, key: str | h5py.Reference) -> h5py.Dataset:
    """HDF5 has three ways for an array to be the content of another file."""
    link = file.get(key, getlink=True) if isinstance(key, str) else None
    if isinstance(link, h5py.ExternalLink | h5py.SoftLink) or file[key].is_virtual or file[key].external:
        raise InputError("It points to other files.")
    return file[key]


def _texts(file: h5py.File, key: str) -> list[str]:
    def values(name: str | h5py.Reference, most: int) -> np.ndarray:
        if (array := _own(file, name)).size > most:
            raise InputError(f"Its {key} are too many or too long.")
        return array[()].ravel()

    return ["".join(map(chr, values(reference, LONGEST_NAME))) for reference in values(key, MOST_FRAMES)]


def _export_visits(archive: FileTree, export: _Export, options: Options, notes: list[str]) -> Iterator[Visit]:
    offset = export.offset if options.label_offset is None else options.label_offset

    def key(match: re.Match[str]) -> tuple[str, str, int]:
        return folder_of(match), match.groupdict().get("split", "").lower(), int(match["number"])

    def read(depth_file: str, label_file: str | None) -> Capture:
        if label_file is None:
            raise Skip(Reason.UNREADABLE, "it has no label image")
        depth = archive.depth(depth_file, options.depth_scale or export.scale)
        return _capture(depth, sized_like(archive.array(label_file), depth) + offset, vocabulary("nyu40"))

    def files(pattern: str | None) -> dict[tuple[str, str, int], str]:
        return {key(match): match.string for match in archive.find(pattern)} if pattern else {}

    labels, types = files(export.labels), files(export.room_type)
    depths = files(export.depth) | files(export.raw_depth) if labels else {}
    if depths and not types:
        notes.append(f"This export names no room types, so all its frames count as {options.room_type}.")
    for frame, name in depths.items():
        with noting(archive.omissions, name), reading():
            if types and frame not in types:
                raise Skip(Reason.UNREADABLE, "it has no file in scene_class")
            _check_type(archive, types.get(frame), options)
            _, split, number = frame
            frames = {name: partial(read, name, labels.get(frame))}
            yield Visit(f"{split} frames {number // RUN}", dict(frames), held_out=split == "test")


def _check_type(archive: FileTree, file: str | None, options: Options) -> None:
    if file and not is_of_type(found := archive.text(file), options.room_type):
        raise Skip(Reason.OTHER_TYPE, found.strip())


def _sun_visits(archive: FileTree, options: Options) -> Iterator[Visit]:
    def read(folder: str, depth_file: str) -> Capture:
        stored = archive.array(depth_file).astype(np.uint16)
        depth = ((stored >> 3) | (stored << 13)) / np.float32(options.depth_scale or 1000)
        segments = loadmat(BytesIO(archive.read(f"{folder}seg.mat", MAX_TABLE_BYTES)))
        names = "", *("".join(name) for name in segments["names"].ravel())
        fx, _, cx, _, fy, cy = archive.numbers(f"{folder}intrinsics.txt")[:6]
        return Capture(depth, sized_like(segments["seglabel"], depth), names, Intrinsics(fx, fy, cx, cy))

    depths, types = archive.by_folder(r"depth/[^/]+\.png"), archive.by_folder(r"scene\.txt")
    for folder in map(folder_of, archive.find(r"seg\.mat")):
        with noting(archive.omissions, folder or "seg.mat"), reading():
            _check_type(archive, types.get(folder), options)
            number = re.search(r"NYU(\d+)\.png$", depths[folder])
            place = f" frames {int(number[1]) // RUN}" if number else folder
            yield Visit(place, {depths[folder]: partial(read, folder, depths[folder])})
