"""Unpaired views: each has a depth image, a label image, a camera and its room's shape, and nothing else."""

import hashlib
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Self

import safetensors.torch
import torch
from torch import Tensor

from engine.errors import InputError
from engine.networks.card import Domain
from engine.networks.plan_features import BLOCK, extents
from engine.networks.tensor_file import read_header, write_tensors
from engine.projection import IMAGE_SIZE
from engine.voxels.volume import GRID, INSIDE, Grid, grid_holding

FORMAT, VERSION = "roomsmith-view-set", 1
FILE_NAME = "views.safetensors"
SPLITS = ("training", "held_out")
DEPTH_STEPS = 512  # stored depth is in this fraction of a voxel
DEPTH_TYPES = (torch.int16, torch.int32)


@dataclass(frozen=True)
class Subject(Domain):
    """What the views are of. Checkpoints hold a hash of its `repr`, so its name and fields must stay."""

    source: str
    handed: bool = False  # its rooms are all of one hand, and training does not mirror them


@dataclass(frozen=True)
class Views:
    """N views, each in the grid of its own room."""

    depths: Tensor  # int16 [N, 18, 32], in 1/512 voxel along the optical axis; int32 in the large grid
    labels: Tensor  # uint8 [N, 18, 32]; 0 is wall, floor or ceiling
    cameras: Tensor  # float32 [N, 6]: position in voxels; yaw, pitch and field of view in degrees
    plans: Tensor  # uint8 [N, X, Y] floor plans, from the grid's corner
    layers: Tensor  # uint8 [N], ceiling heights in voxels

    def __len__(self) -> int:
        return len(self.layers)

    def __getitem__(self, rows: Tensor | slice) -> Self:
        return type(self)(*(tensor[rows] for tensor in vars(self).values()))

    def to(self, device: torch.device) -> Self:
        return type(self)(*(tensor.to(device) for tensor in vars(self).values()))

    @classmethod
    def join(cls, parts: Sequence["Views"]) -> "Views":
        return cls(*(torch.cat([getattr(part, column.name) for part in parts]) for column in fields(cls)))

    def extents(self) -> Tensor:
        """[N, 2]: the size of each room's box in voxels."""
        return extents(self.plans & INSIDE).long()

    def size_classes(self) -> Tensor:
        """[N]: equal for the rooms that the networks pad to the same size."""
        blocks = -(-self.extents() // BLOCK)
        return blocks[:, 0] * GRID[1] + blocks[:, 1]

    def cropped(self) -> Self:
        """With plans no larger than the networks need."""
        nx, ny = (-(-self.extents().amax(0) // BLOCK) * BLOCK).tolist()
        return replace(self, plans=self.plans[:, :nx, :ny])

    def without_openings(self, where: Tensor) -> Self:
        return replace(self, plans=torch.where(where[:, None, None], self.plans & INSIDE, self.plans))

    def mirrored(self, flip: Tensor) -> Self:
        """The views where `flip` holds, as they would be if their rooms were mirrored in X."""
        cameras = self.cameras.clone()
        cameras[:, 0] = torch.where(flip, self.extents()[:, 0] - cameras[:, 0], cameras[:, 0])
        cameras[:, 3] = torch.where(flip, 180 - cameras[:, 3], cameras[:, 3])
        depths, labels = (torch.where(flip[:, None, None], a.flip(2), a) for a in (self.depths, self.labels))
        return replace(
            self, depths=depths, labels=labels, cameras=cameras, plans=self._flipped(self.plans, flip)
        )

    def transposed(self) -> Self:
        """As they would be if their rooms' X and Y were swapped."""
        cameras = self.cameras[:, [1, 0, 2, 3, 4, 5]]
        cameras[:, 3] = 90 - cameras[:, 3]
        images = {"depths": self.depths.flip(2), "labels": self.labels.flip(2)}
        return replace(self, **images, cameras=cameras, plans=self.plans.mT.contiguous())

    def _flipped(self, maps: Tensor, flip: Tensor) -> Tensor:
        width, columns = self.extents()[:, :1], torch.arange(maps.shape[1], device=flip.device)
        sources = torch.where(flip[:, None] & (columns < width), width - 1 - columns, columns)
        return maps.take_along_dim(sources[..., None], 1)


@dataclass(frozen=True)
class ViewSet:
    """All that a model is trained and evaluated on."""

    subject: Subject
    training: Views
    held_out: Views  # of other rooms than the training views

    @property
    def grid(self) -> Grid:
        return grid_holding(max(self.training.plans.shape[1:], default=0))

    def fingerprint(self) -> str:
        """By which a checkpoint knows the views that it was trained on."""
        digest = hashlib.sha256(repr(self.subject).encode())
        for tensor in vars(self.training).values():
            digest.update(tensor.contiguous().numpy().data)
        return digest.hexdigest()[:16]


def save_view_set(folder: Path, view_set: ViewSet) -> None:
    """As `FILE_NAME` in the folder."""
    tensors = {f"{split}.{k}": v for split in SPLITS for k, v in vars(getattr(view_set, split)).items()}
    write_tensors(folder / FILE_NAME, FORMAT, VERSION, asdict(view_set.subject), tensors)


def claim_folder(folder: Path, *, force: bool) -> None:
    """Fail before the work of making a view set, not after it."""
    if (folder / FILE_NAME).exists() and not force:
        raise InputError(f"{folder} already holds a view set. Add --force to replace it.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"Cannot write into {folder}: {error.strerror}.") from error


def load_view_set(folder: Path) -> ViewSet:
    """From its folder or its file. Raises InputError."""
    path = folder if folder.is_file() else folder / FILE_NAME
    header = read_header(path, FORMAT, VERSION)
    try:
        tensors = safetensors.torch.load_file(path)
        splits = [Views(*(tensors[f"{split}.{column.name}"] for column in fields(Views))) for split in SPLITS]
        view_set = ViewSet(Subject(**Subject.fields_in(header)), *splits)
        view_set.subject.check(view_set.grid)
        for views in splits:
            _check_views(views, view_set.subject, view_set.grid)
    except (KeyError, TypeError, RuntimeError, safetensors.SafetensorError) as error:
        raise InputError(f"The view set {path} is incomplete: {error}.") from error
    except ValueError as error:
        raise InputError(f"The view set {path} is damaged: {error}.") from error
    return view_set


def _check_views(views: Views, subject: Subject, grid: Grid) -> None:
    count, image = views.layers.numel(), IMAGE_SIZE[::-1]
    shapes = [(count, *image), (count, *image), (count, 6), (count, *grid[:2]), (count,)]
    if not count or [tuple(tensor.shape) for tensor in vars(views).values()] != shapes:
        raise ValueError("its arrays are empty or have the wrong shapes")
    bytes_only = all(tensor.dtype == torch.uint8 for tensor in (views.labels, views.plans, views.layers))
    if not (bytes_only and views.depths.dtype in DEPTH_TYPES and views.cameras.dtype == torch.float32):
        raise ValueError("its arrays hold the wrong types of number")
    if views.labels.max() > len(subject.classes):
        raise ValueError(f"it has labels beyond its {len(subject.classes)} classes")
    if not ((views.cameras.abs() < 10_000).all() and (views.cameras[:, 5] - 90).abs().max() < 90):
        raise ValueError("a camera has no place, or no field of view")
    if views.layers.min() < 1 or views.layers.max() > grid[2] or views.extents().min() < 1:
        raise ValueError(f"a room is empty, or higher than {grid[2]} voxels")
