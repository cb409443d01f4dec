"""A user's own depth and label images. docs/training.md describes the layout."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from engine.errors import InputError
from engine.io.json_input import MAX_BYTES, Number, Record, naming, parse_json, validate
from engine.room import Room
from engine.rules.room_check import side_lengths
from engine.scene_file import scene_from_text
from engine.tables.reading import plain_name
from trainer.importing.capture import FLIP_Y_AND_Z, Capture, Intrinsics
from trainer.importing.classes import is_of_type, vocabulary
from trainer.importing.file_tree import Files, FileTree, folder_of, sized_like
from trainer.importing.omissions import Omission, Reason, Skip
from trainer.importing.records import Options, Source, Visit, jobs_of

OPTIONS = ("depth_scale", "depth_kind", "label_offset")
IMAGE = r"([^/]+)\.(?:png|tiff?|npy)"
KINDS = {"depth": f"depths?/{IMAGE}", "labels": f"labels?/{IMAGE}", "pose": r"poses?/([^/]+)\.txt"}
FRAMES_A_VISIT = 24  # those of a room with no outline are all in memory while it is estimated

Positive = Annotated[Number, Field(gt=0)]
Word = BeforeValidator(lambda value: plain_name(value) if isinstance(value, str) else value)


class _Camera(Record):
    """A misspelt key is refused: to ignore "depthscale" would be to misread every frame."""

    model_config = ConfigDict(extra="forbid")

    fx: Positive | None = None
    fy: Positive | None = None
    cx: Number | None = None
    cy: Number | None = None
    width: Positive | None = None
    fov: Annotated[Number, Field(ge=10, le=170)] | None = None
    depth_scale: Positive | None = None
    depth_kind: Annotated[Literal["z", "ray"], Word] = "z"
    axes: Annotated[Literal["opencv", "opengl"], Word] = "opencv"
    labels: Annotated[Any, Word]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.fx is None) == (self.fov is None):
            raise ValueError("Give either 'fx', in pixels, or 'fov', in degrees across the image")
        if self.labels in ("nyu40", "ade20k"):
            return self
        pairs = self.labels.items() if isinstance(self.labels, dict) else ()
        if pairs and all(re.fullmatch(r"\d{1,8}", n) and int(n) < 65536 and type(v) is str for n, v in pairs):
            return self
        raise ValueError("""'labels' should be "nyu40", "ade20k" or names by number, as {"1": "floor"}""")

    def names(self) -> tuple[str, ...]:
        if isinstance(self.labels, str):
            return vocabulary(self.labels)
        named = {int(number): name for number, name in self.labels.items()}
        return tuple(named.get(number, "") for number in range(max(named) + 1))

    def lens(self, shape: tuple[int, ...]) -> Intrinsics:
        if self.fx is None:
            return Intrinsics.of_fov(self.fov or 0, shape)
        factor = shape[1] / (self.width or shape[1])
        cx = (shape[1] / factor - 1) / 2 if self.cx is None else self.cx
        cy = (shape[0] / factor - 1) / 2 if self.cy is None else self.cy
        return Intrinsics(self.fx, self.fy or self.fx, cx, cy).resized(factor)


@dataclass(frozen=True)
class _Reader:
    archive: FileTree
    camera: _Camera
    names: tuple[str, ...]
    options: Options

    def capture(self, files: Files) -> Capture:
        if missing := {"depth", "labels"} - files.keys():
            raise Skip(Reason.UNREADABLE, f"it has no {min(missing)} image of the same name")
        camera, options, pose = self.camera, self.options, None
        depth = self.archive.depth(files["depth"], options.depth_scale or camera.depth_scale)
        labels = sized_like(self.archive.array(files["labels"]), depth) + (options.label_offset or 0)
        if "pose" in files:
            numbers = self.archive.numbers(files["pose"])
            if len(numbers) not in (12, 16) or not np.isfinite(numbers).all():
                raise Skip(Reason.BAD_POSE, "it should be 12 or 16 finite numbers")
            pose = np.append(numbers, (0, 0, 0, 1))[:16].reshape(4, 4)
            pose = pose @ FLIP_Y_AND_Z if camera.axes == "opengl" else pose
        capture = Capture(depth, labels, self.names, camera.lens(depth.shape), pose)
        return capture.from_ray_lengths() if (options.depth_kind or camera.depth_kind) == "ray" else capture


def open_source(path: Path, options: Options) -> Source:
    archive = FileTree(path, r"\.(png|tiff?|npy|txt|json)$")
    rooms: dict[str, dict[str, Files]] = defaultdict(lambda: defaultdict(dict))
    for kind, pattern in KINDS.items():
        for match in archive.find(pattern):
            rooms[folder_of(match)][match[1].lower()][kind] = match.string
    if not rooms:
        raise InputError(f"{path} holds no depth/ and labels/ folders of .png, .tif or .npy images.")
    cameras, outlines = archive.by_folder(r"camera\.json"), archive.by_folder(r"room\.json")

    visits: list[Visit] = []
    scale = options.depth_scale
    for folder, frames in rooms.items():
        nearest = max((above for above in cameras if folder.startswith(above)), key=len, default=None)
        if nearest is None:
            example = '{"fov": 60, "labels": "nyu40"}'
            raise InputError(f"{path / folder} needs a camera.json, in it or above it, such as {example}.")
        with naming(path / cameras[nearest]):
            camera = validate(_Camera, parse_json(archive.read(cameras[nearest], MAX_BYTES)))
        room = None
        if folder in outlines:
            with naming(path / outlines[folder]):
                room = scene_from_text(archive.read(outlines[folder], MAX_BYTES)).room
        named = {files.get("depth", folder + stem): files for stem, files in frames.items()}
        if room and not is_of_type(room.type, options.room_type):
            archive.omissions += [Omission(name, Reason.OTHER_TYPE, room.type) for name in named]
            continue
        read = _Reader(archive, camera, camera.names(), options).capture
        visits += _visits(folder, named, read, room)
        scale = scale or camera.depth_scale or (1000 if min(named).lower().endswith(".png") else None)
    return Source(jobs_of(visits), archive.omissions, depth_scale=scale)


def _visits(
    place: str, frames: dict[str, Files], read: Callable[[Files], Capture], room: Room | None
) -> Iterator[Visit]:
    size = (*side_lengths(room), room.height) if room else None
    posed = [name for name, files in frames.items() if "pose" in files]
    count = ceil(len(posed) / FRAMES_A_VISIT)
    for first in range(count):
        # Every nth frame, so that each visit sees the whole of a long scan.
        yield Visit(place, {name: partial(read, frames[name]) for name in posed[first::count]}, room)
    for name, files in frames.items():
        if "pose" not in files:
            yield Visit(place, {name: partial(read, files)}, size=size)
