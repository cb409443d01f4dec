"""The files of rendered frames: the layout that `import folder` reads, with colour and instances besides."""

import io
import json
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.camera import focal_length
from engine.rendering.frames import RenderedFrame, Renderer
from engine.rendering.triangles import Size

DEPTH_SCALE = 1000  # stored units to a metre
CAMERA_FILE, INSTANCES_FILE, ROOM_FILE = "camera.json", "instances.json", "room.json"
# In the order of writing. An import would guess the pose of a depth image that a kill had left without one.
FOLDERS = {"poses": ".txt", "color": ".png", "instances": ".png", "labels": ".png", "depth": ".png"}
LONGEST_NAME = 240  # bytes


def frame_paths(folder: Path, number: int, colour: bool = True) -> dict[str, Path]:
    """By the name of their folders."""
    kinds = (kind for kind in FOLDERS if colour or kind != "color")
    return {kind: folder / kind / f"{number:04}{FOLDERS[kind]}" for kind in kinds}


def frame_files(folder: Path, number: int, frame: RenderedFrame) -> dict[Path, bytes]:
    """Depth is in millimetres, and 0 past the 65 m that 16 bits hold."""
    depth = np.rint(frame.depth * DEPTH_SCALE)
    labels = frame.labels.astype(np.uint8) if frame.labels.max() < 256 else frame.labels
    pose = "".join(" ".join(f"{value:z.9f}" for value in row) + "\n" for row in frame.camera.pose)
    images = {"color": frame.colour, "instances": frame.instances, "labels": labels}
    images["depth"] = np.where(depth < 2**16, depth, 0).astype(np.uint16)
    data = {"poses": pose.encode()} | {
        kind: _png(image) for kind, image in images.items() if image is not None
    }
    return {path: data[kind] for kind, path in frame_paths(folder, number, "color" in data).items()}


def _png(pixels: NDArray[Any]) -> bytes:
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_type=zlib.Z_RLE)  # quick, and small
    return file.getvalue()


def json_bytes(data: Mapping[str, Any]) -> bytes:
    """As all the tables here are written."""
    return (json.dumps(data, indent=1) + "\n").encode()


def camera_table(size: Size, fov: float, classes: Sequence[str]) -> dict[str, Any]:
    """What `camera.json` holds."""
    focal, (width, height) = focal_length(fov, size[0]), size
    lens = {"fx": focal, "fy": focal, "cx": (width - 1) / 2, "cy": (height - 1) / 2, "width": width}
    meaning = {"depth_scale": DEPTH_SCALE, "depth_kind": "z", "axes": "opencv"}
    return lens | meaning | {"labels": {str(number): name for number, name in enumerate(classes, 1)}}


def instance_table(renderer: Renderer) -> dict[str, Any]:
    """What `instances.json` holds."""
    return {
        str(number): {key: value for key, value in asdict(instance).items() if value is not None}
        for number, instance in enumerate(renderer.instances, 1)
    }


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """A folder for each name, which every system takes, and which differs from the others in any case."""
    folders: dict[str, str] = {}
    taken = {*FOLDERS, "pose", "label", "depths"}
    for name in names:
        short = name.encode(errors="replace")[:LONGEST_NAME].decode(errors="ignore")
        plain = re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$', "_", short) or "_"
        while plain.casefold() in taken or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d|.*\.json", plain):
            plain += "_"
        taken.add(plain.casefold())
        folders[name] = plain
    return folders
