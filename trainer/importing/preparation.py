"""The paper's preparation, for every source: choose views, back-project, voxelise and render at 32x18."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.room import Point3, Room
from engine.rules.room_check import check_room, side_lengths
from engine.rules.words import meaning_of
from engine.scene import Piece
from engine.tables.classes import furniture_classes, label_and_kind
from engine.tables.room_types import DEFAULT_HEIGHT
from engine.voxels.gridding import floor_plan, frame_for
from engine.voxels.volume import GRID, INSIDE, Frame, Grid
from trainer.data.photography import sample_cameras, views_in_grid
from trainer.data.view_set import Views
from trainer.importing.capture import Floats
from trainer.importing.classes import ClassTable
from trainer.importing.cloud import Cloud, back_project
from trainer.importing.cloud_voxels import Labels, voxelise_cloud
from trainer.importing.kinds import likeliest_kind
from trainer.importing.levelling import PointSample, level
from trainer.importing.omissions import Omission, Reason, Skip, noting, reading
from trainer.importing.orientation import quarter_turns, turn_cameras
from trainer.importing.preview import Exhibit, frame_picture
from trainer.importing.records import Layout, Visit
from trainer.importing.room_box import estimate_room
from trainer.importing.viewpoint import check_scale, check_viewpoint, view_camera
from trainer.synth.voxelise import voxelise


@dataclass(frozen=True)
class ImportSettings:
    room_type: str
    table: ClassTable
    stride: float
    seed: int = 0
    grid: Grid = GRID

    def rng(self, name: str) -> np.random.Generator:
        """By name, so that no result depends on the order of the work."""
        return np.random.default_rng([self.seed, zlib.crc32(name.encode(errors="replace"))])


@dataclass
class Outcome:
    """What became of one visit or layout. It may have a `size` but no views, as when it is too large."""

    place: str
    omissions: list[Omission] = field(default_factory=list)
    size: Point3 | None = None
    views: Views | None = None
    exhibit: Exhibit | None = None
    held_out: bool = False


def prepare_visit(visit: Visit, settings: ImportSettings) -> Outcome:
    """One view of each usable frame, in the given room or an estimated one."""
    outcome = Outcome(visit.place, held_out=visit.held_out)
    room, clouds = visit.room, _clouds(visit, settings.table, outcome.omissions)
    if room:
        with noting(outcome.omissions, *visit.frames), reading():
            check_room(replace(room, openings=None))
        if outcome.omissions:
            return outcome
    else:
        if not (read := dict(clouds)):
            return outcome
        with noting(outcome.omissions, *read):
            room, placed = locate(list(read.values()), visit.size, settings, min(read))
            clouds = zip(read, placed, strict=True)
        if room is None:
            return outcome

    outcome.size = (*side_lengths(room), room.height)
    volumes, cameras, first = [], [], None
    frame = frame_for(room, settings.stride, grid=settings.grid)
    plan = floor_plan(room, frame) if _fits(outcome.size, settings) else None
    for name, cloud in clouds:
        with noting(outcome.omissions, name):
            # A room that was made up round one frame cannot tell where the true centre is.
            if visit.room or visit.size or len(visit.frames) > 1:
                check_viewpoint(room, cloud.pose)
            if visit.room:
                check_scale(cloud, room)
            if plan is None:
                raise _too_large(outcome.size)
            camera = view_camera(cloud, frame)
            volumes.append(_volume_seen(cloud, camera, frame, plan))
            cameras.append(camera)
            first = first or (name, frame_picture(cloud, settings.table.classes))
    if first and plan is not None:
        turns = quarter_turns(np.max(volumes, 0), plan, np.array(cameras), settings.table, settings.stride)
        rooms = [(np.rot90(volume, turns), np.rot90(plan, turns)) for volume in volumes]
        turned = turn_cameras(np.array(cameras), frame.shape, turns)
        outcome.views = views_in_grid(rooms, turned, settings.grid)
        outcome.exhibit = Exhibit(first[0], outcome.views[:1], rooms[0][0], first[1])
    return outcome


def locate(
    clouds: Sequence[Cloud], size: Point3 | None, settings: ImportSettings, name: str
) -> tuple[Room, list[Cloud]]:
    """A room for frames that came with none, and the frames in its coordinates."""
    rng = settings.rng(name)
    sample = PointSample.of(clouds, rng)
    transform = level(sample, rng)
    room = estimate_room(sample.moved(transform), settings.room_type, size, rng)
    return room, [cloud.moved(transform) for cloud in clouds]


def _clouds(visit: Visit, table: ClassTable, omissions: list[Omission]) -> Iterator[tuple[str, Cloud]]:
    for name, read in visit.frames.items():
        with noting(omissions, name):
            with reading():
                capture = read()
            yield name, back_project(capture, table)


def _fits(size: Point3, settings: ImportSettings) -> bool:
    return max(size[:2]) <= settings.grid[0] * settings.stride + 1e-6


def _too_large(size: Point3) -> Skip:
    return Skip(Reason.TOO_LARGE, f"{size[0]:.1f} x {size[1]:.1f} m")


def _volume_seen(cloud: Cloud, camera: Floats, frame: Frame, plan: Labels) -> Labels:
    cell = np.floor(camera[:3]).astype(int)
    if (cell < 0).any() or (cell >= frame.shape).any() or not plan[cell[0], cell[1]] & INSIDE:
        raise Skip(Reason.OUTSIDE, "within a voxel of a wall or the ceiling")
    labels = voxelise_cloud(cloud, frame, plan)
    labels[tuple(cell)] = 0  # a wardrobe beside the camera must not blind it
    return labels


def prepare_layout(layout: Layout, settings: ImportSettings) -> Outcome:
    """Views of a voxelised scene from random cameras."""
    room, table, stride = layout.scene.room, settings.table, settings.stride
    size = (*side_lengths(room), room.height)
    outcome = Outcome(layout.place, size=size)
    with noting(outcome.omissions, layout.place):
        if not _fits(size, settings):
            raise _too_large(size)
        scene = replace(layout.scene, pieces=drawable(layout.scene.pieces, table, room.height))
        volume = voxelise(scene, classes=table.classes, stride=stride, any_yaw=True, grid=settings.grid)
        if not (volume.plan & INSIDE).any():
            raise Skip(Reason.UNREADABLE, "its outline is thinner than a voxel")
        turns = quarter_turns(volume.labels, volume.plan, np.zeros((0, 6)), table, stride)
        labels, plan = np.rot90(volume.labels, turns), np.rot90(volume.plan, turns)
        cameras = sample_cameras(plan, stride, layout.views, settings.rng(layout.place))
        cameras[:, 2] = cameras[:, 2].clip(max=labels.shape[2] - 0.1)
        outcome.views = views_in_grid([(labels, plan)] * layout.views, cameras, settings.grid)
        outcome.exhibit = Exhibit(layout.place, outcome.views[:1], labels)
    return outcome


def drawable(
    pieces: Sequence[Piece], table: ClassTable, ceiling: float = DEFAULT_HEIGHT
) -> tuple[Piece, ...]:
    """Merged, each with a kind, and the small ones first, so that a sink shows in the worktop around it."""
    kept = []
    for piece in pieces:
        if not (listed := [label_and_kind(name) for name in table.classes_for(piece.label)]):
            continue
        label, known = listed[0][0], furniture_classes().get(listed[0][0])
        kinds = [kind for other, kind in listed if other == label and kind]
        given = piece.kind or meaning_of(piece.label)[1]
        if not listed[0][1]:  # a whole class, in which the kind gives the shape
            kind = given or likeliest_kind(piece, label, known.kinds if known else (), pieces, ceiling)
        else:
            kind = (
                given if given in kinds else likeliest_kind(piece, label, kinds, pieces, ceiling) or kinds[0]
            )
        kept.append(replace(piece, label=label, kind=kind))
    return tuple(sorted(kept, key=lambda piece: float(np.prod(piece.size))))
