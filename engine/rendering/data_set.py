"""Render many scenes into one folder, on several cores, going on from wherever an earlier run stopped."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import lru_cache, partial
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.home import Home, scenes_of
from engine.io.files import write_atomically, write_together
from engine.io.json_input import naming, read_json
from engine.io.processes import in_processes
from engine.rendering.frame_files import (
    CAMERA_FILE,
    FOLDERS,
    INSTANCES_FILE,
    ROOM_FILE,
    camera_table,
    folder_names,
    frame_files,
    frame_paths,
    instance_table,
    json_bytes,
)
from engine.rendering.frames import FOV, SIZE, Renderer, check_fov, check_image_size
from engine.rendering.instances import class_names
from engine.rendering.standpoints import PERSON
from engine.rendering.triangles import Size
from engine.scene import Scene
from engine.scene_file import scene_to_dict

RECORD = "render.json"  # says what a folder's frames were made from; no other folder is ever cleared
MOST_CAMERAS = 10_000  # a room
EYE_HEIGHTS = (0.05, 3.0)
PIXELS_A_JOB = 16 * 320 * 240


@dataclass(frozen=True)
class FrameSettings:
    """`cameras` is for each room, `fov` degrees across the image, and `eye_height` a range in metres."""

    cameras: int = 4
    size: Size = SIZE
    fov: float = FOV
    eye_height: tuple[float, float] = PERSON
    seed: int = 0
    colour: bool = True

    def __post_init__(self) -> None:
        check_image_size(self.size)
        if not 1 <= self.cameras <= MOST_CAMERAS:
            raise InputError(f"A room takes 1 to {MOST_CAMERAS:,} cameras, not {self.cameras}.")
        check_fov(self.fov)
        if not EYE_HEIGHTS[0] <= self.eye_height[0] <= self.eye_height[1] <= EYE_HEIGHTS[1]:
            raise InputError("Eye heights must be {:g} to {:g} m, the lower first.".format(*EYE_HEIGHTS))
        if self.seed < 0:
            raise InputError(f"A seed must be 0 or more, not {self.seed}.")


@dataclass
class FrameCount:
    """How far a run has come."""

    written: int = 0
    kept: int = 0  # from an earlier run
    scenes: float = 0.0  # with the share of those that are under way


class _Job(NamedTuple):
    subject: Scene | Home
    folder: Path  # of the subject
    classes: tuple[str, ...]
    frames: tuple[tuple[str, Path, int], ...]  # each one's room, that room's folder, and its number


@dataclass
class _Folder:
    path: Path
    settings: FrameSettings
    catalogue: Catalogue
    count: FrameCount = field(default_factory=FrameCount)
    classes: tuple[str, ...] = ()

    def claim(self, force: bool) -> None:
        """Frames of other settings would not fit `camera.json`: they are refused, or deleted by `force`."""
        wanted = asdict(self.settings) | {"roomsmith": version("roomsmith")}
        wanted = {
            key: list(v) if isinstance(v, tuple) else v for key, v in wanted.items() if key != "cameras"
        }
        found, camera = _record_in(self.path), self.path / CAMERA_FILE
        if (found and "roomsmith" not in found) or (camera.exists() and not found):
            raise InputError(
                f"{self.path} holds captures that were not rendered here: choose another folder."
            )
        if found and (other := [key for key in wanted if found.get(key) != wanted[key]]):
            if not force:
                raise InputError(
                    f"{self.path} holds frames with {other[0].replace('_', ' ')} {found.get(other[0])}, not "
                    f"{wanted[other[0]]}: choose another folder, or add --force to delete them."
                )
            for record in self.path.glob(f"*/{RECORD}"):
                _clear(record.parent)
                if list(record.parent.iterdir()) == [record]:
                    record.unlink()
                    record.parent.rmdir()
            camera.unlink(missing_ok=True)
        write_atomically(self.path / RECORD, json_bytes(wanted))
        if camera.exists():
            with naming(camera):
                self.classes = _classes_in(read_json(camera))

    def jobs(self, name: str, subject: Scene | Home) -> Iterator[_Job]:
        """For its missing frames, after clearing away those of whatever had its name before."""
        settings, scenes, folder = self.settings, scenes_of(subject), self.path / name
        if (classes := class_names(subject, self.classes)) != self.classes:
            self.classes = classes
            table = camera_table(settings.size, settings.fov, classes)
            write_atomically(self.path / CAMERA_FILE, json_bytes(table))
        models = [
            self.catalogue.entry(piece.model)
            for scene in scenes.values()
            for piece in (*scene.pieces, *scene.props)
        ]
        record = {"scene": hashlib.sha256(ascii((subject, models)).encode()).hexdigest()}
        if (found := _record_in(folder)) != record:
            if found.keys() != record.keys() and any(folder.glob("[!.]*")):
                raise InputError(f"{folder} holds files that were not rendered here: choose another folder.")
            _clear(folder)
            write_atomically(folder / RECORD, json_bytes(record))
        for abandoned in list(folder.rglob(".*.part")) if found else ():
            abandoned.unlink()
        rooms = folder_names(scenes) if isinstance(subject, Home) else {"": ""}
        missing = [
            (room, folder / place, number)
            for room, place in rooms.items()
            for number in range(settings.cameras)
            if not all(map(Path.exists, frame_paths(folder / place, number, settings.colour).values()))
        ]
        total, each = len(rooms) * settings.cameras, max(1, PIXELS_A_JOB // max(settings.size) ** 2)
        self.count.kept += total - len(missing)
        self.count.scenes += 1 - len(missing) / total
        for start in range(0, len(missing), each):
            yield _Job(subject, folder, classes, tuple(missing[start : start + each]))


def _record_in(folder: Path) -> dict[str, Any]:
    with naming(path := folder / RECORD):
        return read_json(path) if path.exists() else {}


def _classes_in(table: dict[str, Any]) -> tuple[str, ...]:
    labels = table.get("labels")
    if not isinstance(labels, dict) or list(labels) != [str(n + 1) for n in range(len(labels))]:
        raise InputError("Its 'labels' have been changed, so more frames cannot be numbered alike.")
    return tuple(map(str, labels.values()))


def _clear(folder: Path) -> None:
    """Delete what a run wrote for one scene or home, and nothing else."""
    patterns = [*(f"{kind}/[0-9][0-9][0-9][0-9]{end}" for kind, end in FOLDERS.items()), ROOM_FILE]
    for pattern in (*patterns, *(f"*/{pattern}" for pattern in patterns), INSTANCES_FILE):
        for path in list(folder.glob(pattern)):
            path.unlink()
            for parent in path.parents[: pattern.count("/")]:
                if not any(parent.iterdir()):
                    parent.rmdir()


def write_frames(
    subjects: Iterable[tuple[str, Scene | Home]],
    folder: Path | str,
    settings: FrameSettings = FrameSettings(),
    *,
    catalogue: Catalogue | None = None,
    processes: int = 1,
    open_catalogue: Callable[[], Catalogue] | None = None,
    force: bool = False,
    progress: Callable[[FrameCount], None] = lambda count: None,
) -> FrameCount:
    """Frames of each (name, scene or home) in `folder`/name. Those that are there already are kept.

    With libraries and several `processes`, the others call `open_catalogue`, a module's function.
    """
    if processes > 1 and catalogue and catalogue.libraries and not open_catalogue:
        raise InputError("Other processes need `open_catalogue` to open the libraries.")
    target = _Folder(Path(folder), settings, catalogue or (open_catalogue or Catalogue)())

    def jobs() -> Iterator[_Job]:
        names: set[str] = set()
        for name, subject in subjects:
            if not scenes_of(subject):
                raise InputError(f"{name} has no rooms.")
            if not names:
                target.claim(force)
            if (plain := folder_names([name])[name]).casefold() in names:
                raise InputError(f"Two scenes would share the folder {plain!r}: rename one.")
            names.add(plain.casefold())
            yield from target.jobs(plain, subject)
            progress(target.count)

    here = partial(_render, settings, target.catalogue)
    elsewhere = partial(_render_in_worker, settings, open_catalogue or Catalogue)
    for frames, share in in_processes(elsewhere, jobs(), processes, here=here, ahead=2):
        target.count.written += frames
        target.count.scenes += share
        progress(target.count)
    return target.count


_renderer = lru_cache(maxsize=1)(Renderer)
_worker_catalogue: list[Catalogue] = []


def _render_in_worker(
    settings: FrameSettings, catalogue: Callable[[], Catalogue], job: _Job
) -> tuple[int, float]:
    if not _worker_catalogue:
        _worker_catalogue.append(catalogue())
    return _render(settings, _worker_catalogue[0], job)


def _render(settings: FrameSettings, catalogue: Catalogue, job: _Job) -> tuple[int, float]:
    """Returns the number of frames, and their share of the subject's."""
    renderer, scenes = _renderer(job.subject, catalogue, job.classes), scenes_of(job.subject)
    options = {key: getattr(settings, key) for key in ("seed", "fov", "eye_height", "size")}
    with ThreadPoolExecutor(1) as disk:  # in order; the next frame is cast while the disk is waited for
        writes = [disk.submit(_write_once, job.folder / INSTANCES_FILE, instance_table(renderer))]
        for (room, folder), frames in groupby(job.frames, lambda frame: frame[:2]):
            outline = scene_to_dict(Scene(scenes[room].room, ()))["room"]
            writes.append(disk.submit(_write_once, folder / ROOM_FILE, outline))
            numbers = [number for _, _, number in frames]
            for number, camera in zip(numbers, renderer.cameras(numbers, room=room, **options), strict=True):
                frame = renderer.frame(camera, settings.size, colour=settings.colour)
                writes.append(disk.submit(write_together, frame_files(folder, number, frame)))
        for write in writes:
            write.result()
    return len(job.frames), len(job.frames) / (len(scenes) * settings.cameras)


def _write_once(path: Path, table: dict[str, Any]) -> None:
    if not path.exists():
        write_atomically(path, json_bytes(table))
