"""Synthetic rooms as a phone would record them: 60° wide, tilted, noisy, with holes and with no poses.

python -m benchmarks.phone_captures --rooms 40               how well the importer recovers the cameras
python -m benchmarks.phone_captures --rooms 2000 --out DIR   a folder for `roomsmith-trainer import folder`
"""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from PIL import Image
from scipy.ndimage import rotate

from engine.projection import pixel_directions, render_labels, trace
from engine.voxels.volume import Volume
from trainer.data.photography import sample_cameras
from trainer.importing.capture import Capture, Floats, Intrinsics
from trainer.importing.classes import choose_table
from trainer.importing.preparation import ImportSettings, prepare_visit
from trainer.importing.records import Visit
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

SIZE, FOV, PITCH, ROLL = (96, 72), 60.0, (-28.0, -10.0), 4.0
NOISE, HOLES = 0.002, 0.05  # metres at one metre, growing with its square; share of the pixels


def record(volume: Volume, count: int, rng: np.random.Generator) -> Iterator[tuple[Capture, Floats]]:
    """Frames, each with its true camera in metres."""
    frame, names = volume.frame, ("", *volume.classes, "floor", "ceiling", "wall")
    for camera in sample_cameras(volume.plan, frame.stride, count, rng):
        camera[:3], camera[4:] = camera[:3] * frame.pitch, (rng.uniform(*PITCH), FOV)
        cameras = torch.tensor(camera[None], dtype=torch.float32)
        rays = trace(cameras, torch.tensor(volume.plan)[None], frame.shape[2], frame.pitch, size=SIZE)
        depth, labels = (image[0].numpy() for image in render_labels(torch.tensor(volume.labels)[None], rays))
        z = camera[2] + depth * pixel_directions(cameras, SIZE)[0, :, 2].numpy().reshape(depth.shape)
        shell = len(names) - 1 - 2 * (z < 1e-3) - (z > frame.shape[2] * frame.stride - 1e-3)
        depth = (depth + rng.normal(size=depth.shape) * NOISE * depth**2) * (rng.random(depth.shape) > HOLES)
        rolled = partial(rotate, angle=rng.uniform(-ROLL, ROLL), reshape=False, order=0)
        labels = rolled(np.where(labels > 0, labels, shell))
        yield Capture(rolled(depth), labels, names, Intrinsics.of_fov(FOV, depth.shape)), camera


def save(capture: Capture, out: Path, room: int, view: int) -> None:
    if not (camera := out / "camera.json").exists():
        out.mkdir(parents=True, exist_ok=True)
        camera.write_text(json.dumps({"fov": FOV, "labels": dict(enumerate(capture.names))}))
    for kind, image in (("depth", capture.depth.clip(0) * 1000), ("labels", capture.labels)):
        (folder := out / f"room_{room}" / kind).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image.round().astype(np.uint16)).save(folder / f"{view}.png")


def main(
    room_type: Annotated[str, typer.Option("--type")] = "bedroom",
    rooms: int = 40,
    views: int = 3,
    out: Path | None = None,
) -> None:
    table, rng = choose_table(None, "folder", room_type), np.random.default_rng(0)
    settings = ImportSettings(room_type, table, table.stride)
    main_piece = torch.tensor([table.code(name) for name in table.main])
    skipped, errors, turned = Counter[str](), [], []
    for room in range(rooms):
        volume = voxelise(scene := sample_room(room_type, rng))
        largest = max((p for p in scene.pieces if p.label in table.main), key=lambda p: p.polygon.area)
        turn = 180 - (largest.yaw - volume.frame.angle)  # that backs it onto y = 0, as the importer does
        for view, (capture, true) in enumerate(record(volume, views, rng)):
            if out:
                save(capture, out, room, view)
                continue
            outcome = prepare_visit(Visit("", {f"{room}/{view}": partial(lambda c: c, capture)}), settings)
            skipped.update(case.reason.value for case in outcome.omissions)
            if outcome.views:
                eye, yaw, pitch = outcome.views.cameras[0, 2:5].numpy() * (table.stride, 1, 1) - true[2:5]
                errors.append(np.abs([eye * 100, pitch, (yaw + 45) % 90 - 45]))
                if torch.isin(outcome.views.labels, main_piece).any():
                    turned.append(abs((yaw - turn + 180) % 360 - 180) < 45)
    if errors:
        print(f"{len(errors)} frames kept; skipped: {dict(skipped)}")
        for name, column in zip(
            ("height, cm", "pitch, degrees", "wall direction, degrees"), np.array(errors).T, strict=True
        ):
            print(f"{name}: median error {np.median(column):.2f}, 95% within {np.percentile(column, 95):.2f}")
        print(f"turned the right way: {sum(turned)} of the {len(turned)} that show the main piece")


if __name__ == "__main__":
    typer.run(main)
