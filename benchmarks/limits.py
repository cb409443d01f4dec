"""Inputs at and past each stated limit, each read in a process whose memory and time are capped.

    python -m benchmarks.limits [WORD]

Needs Linux, for the caps. Exits with 1 if a case crashes or passes a cap.
"""

import io
import json
import multiprocessing
import resource
import struct
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from math import cos, sin, tau
from pathlib import Path

from engine.errors import InputError

MEMORY, SECONDS = 2 << 30, 60
TRIANGLE = b"v 0 0 0\nv .46 0 .5\nv 0 .9 .5\n"
TEXTURED = TRIANGLE + b"vt 0 0\nmtllib a.mtl\nusemtl m\nf 1/1 2/1 3/1\n"
Files = dict[str, bytes]


def room(corners: int, objects: int = 0, side: float = 0.6) -> Files:
    outline = [(3 * cos(tau * n / corners), 3 * sin(tau * n / corners)) for n in range(corners)]
    piece = {"label": "cabinet", "model": "builtin/wardrobe-shaker"}
    pieces = [
        piece
        | {"name": str(n), "position": [n % 22 / 5 - 2, n // 22 / 5 - 2, 0], "size": [side - n / 1e4] * 3}
        for n in range(objects)
    ]
    return {
        "a.json": json.dumps({"room": {"type": "bedroom", "outline": outline}, "objects": pieces}).encode()
    }


def home(rooms: int) -> Files:
    corners = [(3.1 * (n % 20), 3.1 * (n // 20)) for n in range(rooms)]
    outlines = [[(x, y), (x + 3, y), (x + 3, y + 3), (x, y + 3)] for x, y in corners]
    rows = [{"room": {"type": "office", "outline": outline}} for outline in outlines]
    return {"a.json": json.dumps({"format": "roomsmith-home", "version": 1, "rooms": rows}).encode()}


def crossing_walls(count: int) -> Files:
    """A Sweet Home 3D file whose walls all cross."""
    ends = [(0, 30 * n, 30 * count, 30 * n) for n in range(count)] + [
        (30 * n, 0, 30 * n, 30 * count) for n in range(count)
    ]
    wall = "<wall xStart='{}' yStart='{}' xEnd='{}' yEnd='{}' thickness='8' height='250'/>"
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("Home.xml", f"<home>{''.join(wall.format(*each) for each in ends)}</home>")
    return {"a.sh3d": buffer.getvalue()}


def nested_blocks(depth: int) -> Files:
    """A drawing in which each block holds the last one ten times."""
    import ezdxf.filemanagement

    drawing = ezdxf.filemanagement.new()
    drawing.blocks.new("0").add_line((0, 0), (1, 1), {"layer": "A-WALL"})
    for level in range(1, depth + 1):
        holder = drawing.blocks.new(str(level)) if level < depth else drawing.modelspace()
        for n in range(10):
            holder.add_blockref(str(level - 1), (n, level))
    drawing.write(text := io.StringIO())
    return {"a.dxf": text.getvalue().encode()}


def obj(data: bytes) -> Files:
    return {"chair/a.obj": data}


def comb(teeth: int, faces: int) -> bytes:
    """Faces that are as concave as they can be."""
    points = [(n, n % 2 * teeth + 1) for n in range(2 * teeth)] + [(2 * teeth, 0), (0, 0)]
    face = "f " + " ".join(map(str, range(1, len(points) + 1))) + "\n"
    return ("".join(f"v {x} {y} {y}\n" for x, y in points) + face * faces).encode()


def gltf(count: int, primitives: int = 1, nodes: int = 1) -> Files:
    """An accessor with no buffer stands for zeros."""
    content = {
        "accessors": [{"count": count, "type": "VEC3", "componentType": 5126}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}] * primitives}],
        "nodes": [{"mesh": 0}] * nodes,
    }
    return {"chair/a.gltf": json.dumps(content).encode()}


def textured(side: int, rows: int) -> Files:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    pixels = zlib.compress(bytes((side + 1) * rows), 1)
    png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return {"chair/a.obj": TEXTURED, "chair/a.mtl": b"newmtl m\nmap_Kd a.png", "chair/a.png": png}


def bomb(name: str, *, lying: bool = False) -> bytes:
    """A member of 3 GB of zeros. A lying archive calls it 1 kB."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(bytes(10**7)) + packer.flush(zlib.Z_FULL_FLUSH)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        catalogue = "name#1=Chair\nmodel#1=/a.obj\nwidth#1=46\ndepth#1=50\nheight#1=90"
        archive.writestr("PluginFurnitureCatalog.properties", catalogue)
        archive.writestr(name, block * 300 + packer.flush())
        member = archive.getinfo(name)
        member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, 1000 if lying else 3 * 10**9
    return file.getvalue()


def huge_array() -> bytes:
    header = b"{'descr': '<f8', 'fortran_order': False, 'shape': (90000, 90000)}\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header


def model(channels: int) -> Files:
    architecture = {"latent_size": channels, "style_size": channels, "widths": [channels] * 3}
    card = {"format": "roomsmith-model", "version": 1, "room_type": "bedroom", "stride": 0.2, "training": {}}
    card |= {
        "classes": list(map(str, range(254))),
        "sides": [2, 6],
        "heights": [2, 3],
        "architecture": architecture,
    }
    header = json.dumps({"__metadata__": {"roomsmith": json.dumps(card)}}).encode()
    return {"a": struct.pack("<Q", len(header)) + header}


def export_scene(folder: Path) -> str:
    from engine.catalogue.catalogue import Catalogue
    from engine.export.formats import encode
    from engine.plans import open_plan

    subject, names = open_plan(next(folder.glob("a.*"))).subject, ("a.glb", "a.xml", "a.svg")
    sizes = (sum(map(len, encode(Path(name), subject, Catalogue()).values())) for name in names)
    return f"exported as {sum(sizes) / 1e6:.0f} MB of GLB, MJCF and SVG"


def show_library(folder: Path) -> str:
    from engine.libraries import index, registry

    index.index_path = lambda library: folder / "index"  # not the user's cache
    library = registry.open_library(next(folder.glob("*.sh3f"), folder))
    parts = [part for entry in library.entries for part in library.parts(entry, entry.size, None)]
    problems = [problem.reason for problem in library.skipped + library.warnings]
    return problems[0] if problems else f"{sum(len(part.faces) for part in parts):,} triangles shown"


def read_frame(folder: Path) -> str:
    from trainer.importing.file_tree import FileTree

    archive = FileTree(folder, "depth")
    return str(archive.array(next(archive.find(r"a\.npy")).string).shape)


def read_model(folder: Path) -> str:
    from engine.networks.model_file import load_model

    return load_model(folder / "a").identity


def read_classes(folder: Path) -> str:
    from trainer.importing.classes import read_class_table

    return str(read_class_table(folder / "a", "bedroom").classes)


CASES: dict[str, tuple[Callable[[Path], str], Callable[[], Files]]] = {
    "100,000 corners": (export_scene, lambda: room(100_000)),
    "20,000 objects": (export_scene, lambda: room(4, 20_000)),
    "200 corners, 500 objects": (export_scene, lambda: room(200, 500)),
    "500 objects of 50 m": (export_scene, lambda: room(4, 500, 50)),
    "plan: a home of 200 rooms": (export_scene, lambda: home(200)),
    "plan: a home of 20,000 rooms": (export_scene, lambda: home(20_000)),
    "plan: 4,000 walls that all cross": (export_scene, lambda: crossing_walls(2000)),
    "plan: a .sh3d that unpacks to 3 GB": (export_scene, lambda: {"a.sh3d": bomb("Home.xml")}),
    "plan: a DXF of a trillion lines": (export_scene, lambda: nested_blocks(12)),
    "a scene of 200 MB": (export_scene, lambda: {"a.json": bytes(200_000_000)}),
    "JSON nested a million deep": (export_scene, lambda: {"a.json": b"[" * 10**6}),
    "TOML nested a million deep": (read_classes, lambda: {"a": b"a = " + b"[" * 10**6}),
    "OBJ, 500,000 large triangles": (show_library, lambda: obj(TRIANGLE + b"f 1 2 3\n" * 500_000)),
    "OBJ, 4 million triangles": (show_library, lambda: obj(TRIANGLE + b"f\t-1 2 3\n" * 4_000_000)),
    "OBJ, concave faces": (show_library, lambda: obj(comb(15_000, 16))),
    "OBJ, one line continued": (show_library, lambda: obj(b"1\\\n" * 4_000_000)),
    "OBJ, a million MTL files": (
        show_library,
        lambda: {"chair/a.obj": b"".join(b"mtllib %d.mtl\n" % n for n in range(10**6))},
    ),
    "glTF, 9 billion vertices": (show_library, lambda: gltf(9 * 10**9)),
    "glTF, one accessor 5,000 times": (show_library, lambda: gltf(1_500_000, primitives=5000)),
    "glTF, one mesh 5,000 times": (show_library, lambda: gltf(1_500_000, nodes=5000)),
    "glTF, 90 MB of brackets": (show_library, lambda: {"chair/a.gltf": b"[" + b"[]," * 30_000_000}),
    "PLY, 9 billion faces": (
        show_library,
        lambda: {"chair/a.ply": b"ply\nelement face 9000000000\nend_header"},
    ),
    "STL, 4 billion triangles": (show_library, lambda: {"chair/a.stl": bytes(80) + b"\xff" * 54}),
    "a texture of 8192 x 8192": (show_library, lambda: textured(8192, 8192)),
    "a texture of 60,000 x 60,000": (show_library, lambda: textured(60_000, 1)),
    "a library that unpacks to 3 GB": (show_library, lambda: {"a.sh3f": bomb("a.obj")}),
    "the same, calling it 1 kB": (show_library, lambda: {"a.sh3f": bomb("a.obj", lying=True)}),
    "a frame that unpacks to 3 GB": (read_frame, lambda: {"a.zip": bomb("depth/a.npy")}),
    "the same frame, called 1 kB": (read_frame, lambda: {"a.zip": bomb("depth/a.npy", lying=True)}),
    "a frame of 90,000 x 90,000": (read_frame, lambda: {"depth/a.npy": huge_array()}),
    "a network of a million channels": (read_model, lambda: model(10**6)),
    "the largest network, no weights": (read_model, lambda: model(1024)),
}


def capped(read: Callable[[Path], str], folder: Path) -> tuple[float, int, str]:
    """Seconds of CPU and the peak of memory, both with the imports, and what came of it."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    try:
        outcome = read(folder)
    except InputError as error:
        outcome = str(error).replace(str(folder), "")
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return time.process_time(), int(status["VmHWM"].split()[0]) // 1000, outcome


def main(word: str = "") -> int:
    failed = False
    for name, (read, make) in CASES.items():
        if word not in name:
            continue
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        ):
            for file, data in make().items():
                Path(folder, file).parent.mkdir(exist_ok=True)
                Path(folder, file).write_bytes(data)
            try:
                seconds, megabytes, outcome = pool.submit(capped, read, Path(folder)).result()
                print(f"{name:32} {seconds:5.1f} s {megabytes:5} MB  {outcome[:90]}", flush=True)
            except Exception as error:
                failed = True
                print(f"{name:32} FAILED {error!r:.90}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
