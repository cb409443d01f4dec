"""A bedroom as a depth camera would record it, written out as each data set stores its own.

The writers follow the data sets' documentation and share no code with the readers.
"""

import json
import zipfile
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO

import h5py
import numpy as np
import scipy.io
import torch
from PIL import Image

from engine.projection import pixel_directions, render_labels, trace
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from engine.voxels.volume import GRID
from trainer.data.photography import render_views
from trainer.synth.voxelise import voxelise

NYU40 = {
    "wall": 1, "floor": 2, "cabinet": 3, "bed": 4, "chair": 5, "picture": 11, "desk": 14, "curtain": 16,
    "ceiling": 22, "television": 25, "night_stand": 32, "lamp": 35,
}  # fmt: skip
COLOURS = {
    1: "aec7e8", 2: "98df8a", 3: "1f77b4", 4: "ffbb78", 5: "bcbd22", 11: "c49c94", 14: "f7b6d2", 16: "dbdb8d",
    22: "4e47b7", 25: "5ba38a", 32: "926fc2", 35: "60cfd1",
}  # fmt: skip
NYU_NAMES = {number: name.replace("_", " ") for name, number in NYU40.items()}
CLASSES = ("cabinet", "bed", "chair", "picture", "desk", "curtain", "television", "night_stand", "lamp")
ROOM = Room(
    "bedroom",
    ((0.0, 0.0), (4.6, 0.0), (4.6, 4.74), (0.0, 4.74)),
    2.66,
    (
        Opening("door", (4.6, 3.65), (4.6, 4.47), 0.00, 2.05),
        Opening("window", (0.0, 2.8), (0.0, 1.42), 0.86, 2.20),
    ),
)
PIECES = (
    Piece("curtain_1", "curtain", "", (0.06, 2.11, 0.02), (1.78, 0.12, 2.38), 90, kind="curtain"),
    Piece("bed_1", "bed", "", (2.2, 1.09, 0.0), (1.77, 2.19, 1.0), 180, kind="double"),
    Piece("night_stand_1", "night_stand", "", (1.04, 0.2, 0.0), (0.47, 0.4, 0.6), 180, kind="night_stand"),
    Piece("lamp_1", "lamp", "", (1.04, 0.2, 0.6), (0.32, 0.32, 0.45), 180, kind="table"),
    Piece("picture_1", "picture", "", (2.2, 0.02, 1.25), (1.35, 0.04, 0.77), 180, kind="picture"),
    Piece("cabinet_1", "cabinet", "", (2.2, 4.53, 0.0), (1.59, 0.42, 0.48), 0, kind="tv_stand"),
    Piece("television_1", "television", "", (2.2, 4.63, 0.48), (1.25, 0.2, 0.77), 0, kind="standing"),
    Piece("cabinet_2", "cabinet", "", (4.3, 2.18, 0.0), (2.45, 0.6, 2.23), 270, kind="wardrobe"),
    Piece("desk_1", "desk", "", (0.3, 3.78, 0.0), (1.16, 0.6, 0.75), 90, kind="desk"),
    Piece("chair_1", "chair", "", (0.72, 3.78, 0.0), (0.52, 0.52, 0.92), 270, kind="desk"),
    Piece("lamp_2", "lamp", "", (2.3, 2.37, 2.31), (0.55, 0.55, 0.35), 0, kind="ceiling"),
)


@cache
def bedroom():
    """The room with its walls and ceiling on the grid, and its volume."""
    volume = voxelise(Scene(ROOM, PIECES), classes=CLASSES)
    size = (np.array(volume.frame.shape) * volume.frame.stride).round(3).tolist()
    return Room.rectangle("bedroom", *size), volume


@dataclass(frozen=True)
class Shot:
    camera: tuple  # x, y, z in metres; yaw, pitch, fov
    depth: np.ndarray  # metres along the optical axis
    labels: np.ndarray  # NYU40
    focal: float
    centre: tuple  # cx, cy from the top left pixel's centre
    pose: np.ndarray  # camera (X right, Y down, Z forward) to room

    @property
    def ray_lengths(self):
        v, u = np.indices(self.depth.shape)
        return self.depth * np.sqrt(
            1 + ((u - self.centre[0]) ** 2 + (v - self.centre[1]) ** 2) / self.focal**2
        )

    def cropped(self, top, left, height, width):
        window = np.s_[top : top + height, left : left + width]
        centre = self.centre[0] - left, self.centre[1] - top
        return replace(self, depth=self.depth[window], labels=self.labels[window], centre=centre)

    def true_view(self, fov):
        """What the trainer's own camera sees of the whole room from here."""
        volume = bedroom()[1]
        nx, ny, nz = volume.frame.shape
        labels, plans = torch.zeros(1, *GRID, dtype=torch.uint8), torch.zeros(1, *GRID[:2], dtype=torch.uint8)
        labels[0, :nx, :ny, :nz], plans[0, :nx, :ny] = torch.tensor(volume.labels), torch.tensor(volume.plan)
        camera = torch.tensor([[*np.divide(self.camera[:3], volume.frame.stride), *self.camera[3:5], fov]])
        return render_views(labels, camera.float(), plans, torch.tensor([nz], dtype=torch.uint8))


@cache
def shoot(fov=80.0, size=(160, 90), turn=0.0, pitch=-17.0):
    """From the emptier corner at the bed's foot, `turn` degrees off the room's centre."""
    room, volume = bedroom()
    (width, depth), stride = room.outline[2], volume.frame.stride
    crowding = [volume.labels[columns, -7:].astype(bool).sum() for columns in (np.s_[:7], np.s_[-7:])]
    x, y = 0.71 if crowding[0] <= crowding[1] else width - 0.71, depth - 0.69
    camera = x, y, 1.47, np.degrees(np.arctan2(depth / 2 - y, width / 2 - x)) + turn, pitch, fov
    cameras = torch.tensor([camera], dtype=torch.float32)
    rays = trace(cameras, torch.tensor(volume.plan)[None], volume.frame.shape[2], (stride,) * 3, size=size)
    depths, channels = (image[0].numpy() for image in render_labels(torch.tensor(volume.labels)[None], rays))
    z = camera[2] + depths * pixel_directions(cameras, size)[0, :, 2].numpy().reshape(depths.shape)
    shell = np.select([z < 1e-3, z > room.height - 1e-3], [NYU40["floor"], NYU40["ceiling"]], NYU40["wall"])
    labels = np.where(channels > 0, np.array([0, *map(NYU40.get, volume.classes)])[channels], shell)

    yaw, tilt = np.radians(camera[3:5])
    forward = np.array([np.cos(yaw) * np.cos(tilt), np.sin(yaw) * np.cos(tilt), np.sin(tilt)])
    right = np.array([np.sin(yaw), -np.cos(yaw), 0])
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(forward, right), forward, camera[:3]])
    focal, centre = size[0] / 2 / np.tan(np.radians(fov / 2)), ((size[0] - 1) / 2, (size[1] - 1) / 2)
    return Shot(camera, depths, labels.astype(np.uint8), focal, centre, pose)


def kinect_shot():
    """NYUv2's lens at a quarter of its size, with its centre off the middle."""
    return shoot(2 * np.degrees(np.arctan(83 / 129.75)), (166, 127)).cropped(0, 1, 120, 160)


def placing(degrees, x, y, z=0.0):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[c, -s, 0, x], [s, c, 0, y], [0, 0, 1, z], [0, 0, 0, 1]])


def placed(world, points):
    return np.asarray(points, float) @ world[:3, :3].T + world[:3, 3]


def png(array, palette=False):
    image, data = Image.fromarray(array), BytesIO()
    if palette:
        image.putpalette(b"".join(bytes.fromhex(COLOURS.get(index, "000000")) for index in range(41)))
    image.save(data, "PNG", compress_level=1)
    return data.getvalue()


def depth_png(depth, scale):
    return png((depth * scale).round().astype(np.uint16))


def words(*numbers):
    return " ".join(f"{number:.7g}" for part in numbers for number in np.ravel(part))


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def zipped(files):
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def structured3d_files(shots, world, *, ray=False, rgb=False, number=7):
    """One scene, as (annotation, views): a bedroom with a door, and a kitchen that shares its frames."""
    room = bedroom()[0]
    junctions, lines, planes = [], [], []

    def prism(corners, height):
        first, count = len(junctions), len(corners)
        junctions.extend(placed(world, [(x, y, z) for z in (0, height) for x, y in corners]) * 1000)
        for kind, start in (("ceiling", first + count), ("floor", first)):
            planes.append((kind, range(len(lines), len(lines) + count)))
            lines.extend((start + n, start + (n + 1) % count) for n in (2, 0, 3, 1))
        return [len(planes) - 2, len(planes) - 1]

    y = room.outline[2][1]
    door, floor = (
        prism([(1, y), (1.8, y), (1.8, y + 0.12), (1, y + 0.12)], 2),
        prism(room.outline, room.height),
    )
    entries = (3, "door", door), (12, "kitchen", floor), (845, "bedroom", floor)
    annotation = {
        "junctions": [{"ID": n, "coordinate": list(point)} for n, point in enumerate(junctions)],
        "planes": [{"ID": n, "type": kind} for n, (kind, _) in enumerate(planes)],
        "semantics": [{"ID": n, "type": kind, "planeID": ids} for n, kind, ids in entries],
        "planeLineMatrix": [[int(n in own) for n in range(len(lines))] for _, own in planes],
        "lineJunctionMatrix": [[int(n in ends) for n in range(len(junctions))] for ends in lines],
    }
    scene, views = f"Structured3D/scene_{number:05}", {}
    for room_id, position, shot in [(12, 0, shots[0]), *((845, n, shot) for n, shot in enumerate(shots))]:
        pose, at = world @ shot.pose, f"{scene}/2D_rendering/{room_id}/perspective/full/{position}"
        halves = np.arctan(np.array(shot.depth.shape[::-1]) / 2 / shot.focal)
        semantic = png(shot.labels, palette=True)
        views[f"{at}/camera_pose.txt"] = words(pose[:3, 3] * 1000, pose[:3, 2], -pose[:3, 1], halves, 1)
        views[f"{at}/depth.png"] = depth_png(shot.ray_lengths if ray else shot.depth, 1000)
        views[f"{at}/semantic.png"] = (
            png(np.array(Image.open(BytesIO(semantic)).convert("RGB"))) if rgb else semantic
        )
    return {f"{scene}/annotation_3d.json": json.dumps(annotation)}, views


def _mesh():
    """Triangles [N, 3, 3] and their NYU40 ids: small ones for the furniture, and two for each wall."""
    room, volume = bedroom()
    ids = np.pad(np.array([0, *map(NYU40.get, volume.classes)])[volume.labels], 1, constant_values=-1)
    size, quads, labels = np.array([*room.outline[2], room.height]), [], []
    for axis in range(3):
        normal, u, v = np.roll(np.eye(3), -axis, 0)
        square = np.array([0 * u, u, u + v, v])
        for side in (0, 1):
            cells = np.argwhere((ids > 0) & (np.roll(ids, 1 - 2 * side, axis) == 0))
            quads += [(cells[:, None] - 1 + side * normal + square) * volume.frame.stride]
            quads += [[(side * normal + square) * size]]
            labels += [ids[tuple(cells.T)], [NYU40[("floor", "ceiling")[side] if axis == 2 else "wall"]]]
    triangles = np.concatenate(quads)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)
    return triangles, np.concatenate(labels).repeat(2)


def matterport3d_files(shots, world, category_of):
    """One house's four zips. `category_of` gives a category's index for each NYU40 id."""
    house, room = "17aBc", bedroom()[0]
    triangles, ids = _mesh()
    vertices = placed(world, triangles.reshape(-1, 3))
    faces = np.zeros(
        len(ids), [("n", "u1"), ("corners", "<i4", 3), ("others", "<i4", 2), ("category", "<i4")]
    )
    faces["n"], faces["corners"] = 3, np.arange(len(vertices)).reshape(-1, 3)
    faces["category"] = [category_of[number] for number in ids]
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\nproperty float x\n"
        f"property float y\nproperty float z\nelement face {len(faces)}\n"
        "property list uchar int vertex_indices\nproperty int material_id\n"
        "property int segment_id\nproperty int category_id\nend_header\n"
    )
    corners, box = placed(world, [(*c, 0) for c in room.outline]), words(vertices.min(0), vertices.max(0))
    records = [
        "ASCII 1.1",
        f"R  0 0 0 0 a  0 0 0  {box}  0  0 0 0 0",
        f"R  1 0 0 0 b  0 0 0  {box}  0  0 0 0 0",
    ]
    records += ["P  0 0 1 - 0 0 0 1 1 1 0 0 0 0", "S  0 1 0 F 0 0 0 0 0 1"]
    records += [f"V  {n} 0 F {words(corner)} 0 0 1 0 0 0" for n, corner in enumerate(corners)]
    settings, depths = ["dataset matterport", f"n_images {len(shots)}", ""], {}
    for index, shot in enumerate(shots):
        pose, name = world @ shot.pose @ np.diag([1, -1, -1, 1]), f"f00{index}_d1_{index}.png"
        cx, cy = shot.centre[0], len(shot.depth) - 1 - shot.centre[1]
        records.append(f"P  f00{index} {index} 1 0  {words(pose[:3, 3])}  0 0 0 0 0")
        settings.append(f"intrinsics_matrix {words(shot.focal, 0, cx, 0, shot.focal, cy, 0, 0, 1)}")
        settings.append(f"scan {name} f00{index}_i1_{index}.jpg {words(pose)}")
        depths[name] = depth_png(shot.depth, 4000)
    kinds = {
        "house_segmentations": {f"{house}.house": "\n".join(records)},
        "undistorted_camera_parameters": {f"{house}.conf": "\n".join(settings)},
        "region_segmentations": {
            "region1.ply": header.encode() + vertices.astype("<f4").tobytes() + faces.tobytes()
        },
        "undistorted_depth_images": depths,
    }
    return {
        f"v1/scans/{house}/{kind}.zip": zipped(
            {f"{house}//{kind}/{name}": data for name, data in files.items()}
        )
        for kind, files in kinds.items()
    }


def write_nyu_mat(path, shots, scenes):
    """MATLAB 7.3 as h5py shows it: axes reversed, and text as references to arrays of character codes."""
    own = {number: index for index, number in enumerate(sorted(NYU_NAMES, reverse=True), 1)}
    with h5py.File(path, "w", userblock_size=512) as file:
        file["rawDepths"] = np.array([shot.depth.T for shot in shots])
        file["labels"] = np.array([np.vectorize(own.get)(shot.labels.T) for shot in shots], np.uint16)
        types = [scene.rsplit("_", 1)[0] for scene in scenes]
        for key, texts in (("names", [NYU_NAMES[n] for n in own]), ("scenes", scenes), ("sceneTypes", types)):
            references = file.create_dataset(key, (1, len(texts)), h5py.ref_dtype)
            for index, text in enumerate(texts):
                codes = np.array([[ord(letter)] for letter in text], np.uint16)
                references[0, index] = file.create_dataset(f"#refs#/{key}{index}", data=codes).ref
    return path


def nyu_export_files(shot, layout):
    if layout == "sunrgbd":
        millimetres, segments = (shot.depth * 1000).round().astype(np.uint16), BytesIO()
        names = np.array([[NYU_NAMES.get(number, "box")] for number in range(1, 41)], object)
        scipy.io.savemat(segments, {"seglabel": shot.labels.astype(np.uint16), "names": names})
        return {
            "NYU0005/depth/NYU0005.png": png((millimetres << 3) | (millimetres >> 13)),
            "NYU0005/seg.mat": segments.getvalue(),
            "NYU0005/intrinsics.txt": words(
                shot.focal, 0, shot.centre[0], 0, shot.focal, shot.centre[1], 0, 0, 1
            ),
            "NYU0005/scene.txt": "bedroom",
        }
    depth, labels, scale, first = {
        "nicr": ("train/depth/0004.png", "train/semantic_40/0004.png", 1000, 1),
        "vainf": ("depth/train/00005.png", "seg40/train/00005.png", 1000, 0),
        "drsleep": ("depth_gt_000005.png", "segm_gt_000005.png", 5000, 0),
    }[layout]
    return {depth: depth_png(shot.depth, scale), labels: png(shot.labels - 1 + first)}


def folder_files(shots, *, world=None, prefix="", **camera):
    """With poses if a `world` is given."""
    lens = {"fx": shots[0].focal, "cx": shots[0].centre[0], "cy": shots[0].centre[1], "labels": "nyu40"}
    files = {f"{prefix}camera.json": json.dumps(lens | camera)}
    for index, shot in enumerate(shots):
        files[f"{prefix}depth/{index}.png"] = depth_png(shot.depth, 1000)
        files[f"{prefix}labels/{index}.png"] = png(shot.labels)
        if world is not None:
            files[f"{prefix}poses/{index}.txt"] = words(world @ shot.pose)
    return files
