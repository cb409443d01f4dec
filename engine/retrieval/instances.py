"""The instances of a semantic volume: flood fill, then splitting."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import dist, hypot

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.retrieval import splitting
from engine.retrieval.matching import Mask
from engine.room import Point2, Point3, Wall
from engine.tables.classes import label_and_kind, rule_for
from engine.tables.rule import Mount, Rule
from engine.voxels.volume import INSIDE, Volume

Cell = tuple[int, int, int]
Box = tuple[slice, slice, slice]

NEIGHBOURS = np.ones((3, 3, 3), bool)
FACES = ndimage.generate_binary_structure(3, 1)
STANDS_BELOW = 0.65  # metres: a blob that starts lower has lost its legs, and stands on the floor
LAMP_SHADE_BELOW = 1.35  # a lower blob with no table under it may be the top of a floor lamp
OVERHEAD = 1.7  # a blob that starts higher, away from the walls, hangs from the ceiling
STEP = 0.5  # metres of floor that a front needs
WAIST = 0.8  # what bars a side up to here bars all of it


@dataclass(frozen=True, eq=False)
class Instance:
    """One piece's voxels. Its box leaves out stray bumps."""

    label: str
    kind: str | None  # None where the volume tells only its class
    channel: int  # in `furnishable_labels`
    sketched: bool  # the sketch asked for it
    mask: Mask  # over the voxels' own bounds
    corner: Cell  # where `mask` starts in the grid
    low: Cell  # its box in the grid
    high: Cell
    mounts: tuple[Mount, ...]  # what might hold it, likeliest first
    corners: tuple[Point2, ...]  # its box in the room
    centre: Point3
    bottom: float
    top: float
    hemmed: tuple[float, ...]  # share of each side that is blocked: the front at 0, 90, 180 and 270 degrees

    @property
    def rule(self) -> Rule:
        return rule_for(self.label, self.kind)

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def length(self) -> float:
        """The longer side of its box, in metres."""
        return max(dist(*self.corners[:2]), dist(*self.corners[1:3]))

    def gap_to(self, point: Sequence[float]) -> float:
        """Metres in plan from its box."""
        front = Wall(*self.corners[:2])
        along, out = front.locate((point[0], point[1]))
        return hypot(max(-along, along - front.length, 0), max(-out, out - dist(*self.corners[1:3]), 0))

    @property
    def voxels(self) -> NDArray[np.intp]:
        """[N, 3] grid indices."""
        return np.argwhere(self.mask) + self.corner


def find_instances(
    volume: Volume, largest: Callable[[str, str | None], tuple[float, float]]
) -> Iterator[Instance]:
    """Every instance, specks included. `largest` gives a kind's greatest length and breadth, in metres."""
    stride, grid = volume.frame.stride, _Grid(volume)
    for channel, bounds in enumerate(ndimage.find_objects(grid.labels), 1):
        if bounds is None:
            continue
        label, kind = grid.kinds[channel - 1]
        rule = rule_for(label, kind)
        length, breadth = (1.15 * side / stride + 1 for side in largest(label, kind))
        if rule.split == "never":
            length = breadth = np.inf
        asked = _boxes_of(volume, grid.names[channel - 1])[bounds]
        blobs, _ = ndimage.label(grid.labels[bounds] == channel, FACES if volume.by_kind else NEIGHBOURS)
        blobs = _regrouped(blobs, asked)
        for number, box in enumerate(ndimage.find_objects(blobs), 1):
            if box is None:
                continue
            mask = blobs[box] == number
            x, y, z = (outer.start + inner.start for outer, inner in zip(bounds, box, strict=True))
            arms = _split(grid, rule, mask, (x, y, z))
            parts = [part for arm in arms for part in splitting.to_size(arm, (length, breadth))]
            main = max(parts, key=np.count_nonzero) if asked[box][mask].any() else None
            for part in parts:
                a, b, c = ndimage.find_objects(part.view(np.uint8))[0]
                corner = x + a.start, y + b.start, z + c.start
                yield grid.instance(channel, part[a, b, c], corner, sketched=part is main)


def furnishable_labels(volume: Volume) -> NDArray[np.uint8]:
    """The channel of each voxel, by kind where kinds are known. Kinds of other classes are empty."""
    fine = volume.by_kind or volume
    known = np.array(
        [False, *(fine is volume or label_and_kind(n)[0] in volume.classes for n in fine.classes)]
    )
    return fine.labels * known[fine.labels]


def _boxes_of(volume: Volume, name: str) -> NDArray[np.int32]:
    """[X, Y, Z]: the sketch's boxes of that name, numbered from 1. Boxes that overlap count as one."""
    numbers = np.zeros(volume.frame.shape, np.int32)
    for number, box in enumerate((box for box in volume.sketch if box.name == name), 1):
        within = numbers[tuple(slice(max(a, 0), max(b, 0)) for a, b in zip(box.low, box.high, strict=True))]
        within[...] = within.max(initial=0) or number
    return numbers


def _regrouped(blobs: NDArray[np.int32], boxes: NDArray[np.int32]) -> NDArray[np.int32]:
    """Numbered so that the blobs in one box are one, and a blob that is in several is shared among them."""
    is_met = np.bincount(blobs[boxes > 0], minlength=blobs.max() + 1) > 0
    is_met[0] = False
    if not (met := is_met[blobs]).any():
        return blobs
    if boxes[met].all():
        return np.where(met, blobs.max() + boxes, blobs)
    nearest = ndimage.distance_transform_edt(boxes == 0, return_distances=False, return_indices=True)
    return np.where(met, blobs.max() + boxes[tuple(nearest)], blobs)


def _split(grid: "_Grid", rule: Rule, mask: Mask, corner: Cell) -> list[Mask]:
    stride = grid.frame.stride
    if rule.split in ("never", "oversize") or mask.size <= 8:
        return [mask]
    if rule.split == "rows":
        return splitting.by_rows(mask, stride)
    if rule.split == "rectangles" or _frames_a_guest(grid, rule.niche_for, mask, corner):
        return splitting.by_rectangles(mask)
    return splitting.by_tiers(mask, corner[2], stride)


def _frames_a_guest(grid: "_Grid", guests: tuple[str, ...], mask: Mask, corner: Cell) -> bool:
    """Whether the blob rises on both sides of a guest, as a media unit does round a television."""
    x, y, z = (slice(start, start + size) for start, size in zip(corner, mask.shape, strict=True))
    guest = grid.is_one_of(guests, (x, y, z))
    if not guest.any():
        return False
    axis = int(mask.shape[1] > mask.shape[0])
    along, up = np.nonzero(guest.any(1 - axis))
    level = splitting.seen_along(mask, 1 - axis)[:, int(up.mean())]
    return bool(level[: along.min()].any() and level[along.max() + 1 :].any())


def _without_bumps(counts: list[int]) -> tuple[int, int]:
    """How many rows, 0 or 1, to leave off each end."""
    if len(counts) < 3:
        return 0, 0
    return int(2 * counts[0] < counts[1]), int(2 * counts[-1] < counts[-2])


class _Grid:
    """A volume's labels, and what they say of a blob's surroundings."""

    def __init__(self, volume: Volume) -> None:
        self.frame, self.labels = volume.frame, furnishable_labels(volume)
        self.names = (volume.by_kind or volume).classes
        self.kinds = [label_and_kind(name) if volume.by_kind else (name, None) for name in self.names]
        self.classes = [label for label, _ in self.kinds]
        self.outside = np.ones((self.frame.shape[0] + 2, self.frame.shape[1] + 2), bool)
        self.outside[1:-1, 1:-1] = volume.plan & INSIDE == 0
        # One cell of wall all round, so index i + 1 is voxel i.
        self.solid = np.repeat(self.outside[..., None], self.frame.shape[2], 2)
        # What belongs near another piece, as a coffee table does before its sofa, bars no front.
        rules = (rule_for(label, kind) for label, kind in self.kinds)
        firm = np.array([False, *(rule.built_in or not (rule.sits_at or rule.near) for rule in rules)])
        self.solid[1:-1, 1:-1] |= firm[self.labels]

    def is_one_of(self, labels: tuple[str, ...], box: Box) -> Mask:
        return np.array([False, *(name in labels for name in self.classes)])[self.labels[box]]

    def instance(self, channel: int, mask: Mask, corner: Cell, *, sketched: bool) -> Instance:
        (label, kind), plan = self.kinds[channel - 1], mask.any(2)
        (left, right), (front, back) = (_without_bumps(plan.sum(axis).tolist()) for axis in (1, 0))
        x0, y0, z0 = corner[0] + left, corner[1] + front, corner[2]
        x1, y1, z1 = corner[0] + mask.shape[0] - right, corner[1] + mask.shape[1] - back, z0 + mask.shape[2]
        mounts = self._mounts(rule_for(label, kind), (x0, y0, z0), (x1, y1, z1))
        if mounts[0] == "floor":
            z0 = 0
        points = self.frame.to_room([(x0, y0, z0), (x1, y0, z0), (x1, y1, z1), (x0, y1, z1)]).tolist()
        x, y, z = ((a + b) / 2 for a, b in zip(points[0], points[2], strict=True))
        return Instance(
            label,
            kind,
            channel,
            sketched,
            mask,
            corner,
            low=(x0, y0, z0),
            high=(x1, y1, z1),
            mounts=mounts,
            corners=tuple((point[0], point[1]) for point in points),
            centre=(x, y, z),
            bottom=points[0][2],
            top=points[2][2],
            hemmed=self._hemmed((x0, y0, z0), (x1, y1, z1)),
        )

    def _hemmed(self, low: Cell, high: Cell) -> tuple[float, ...]:
        """How blocked each side is: wholly by what touches it, and mostly by what is within a step."""
        (x0, y0, z0), (x1, y1, z1), step = low, high, max(1, int(STEP / self.frame.stride))
        z1 = min(z1, z0 + max(1, round(WAIST / self.frame.stride)))
        across_x, across_y = self.solid[x0 + 1 : x1 + 1, :, z0:z1], self.solid[:, y0 + 1 : y1 + 1, z0:z1]
        across_x = across_x.swapaxes(0, 1)
        outwards = across_x[y0::-1], across_y[x1 + 1 :], across_x[y1 + 1 :], across_y[x0::-1]
        return tuple(
            (0.3 * int(np.count_nonzero(rows[0])) + 0.7 * int(np.count_nonzero(rows[:step].any(0))))
            / rows[0].size
            for rows in outwards
        )

    def _mounts(self, rule: Rule, low: Cell, high: Cell) -> tuple[Mount, ...]:
        (x0, y0, z0), (x1, y1, z1) = low, high
        if len(rule.mounts) == 1:
            return rule.mounts
        bottom = z0 * self.frame.stride
        beneath = slice(max(x0 - 1, 0), x1 + 1), slice(max(y0 - 1, 0), y1 + 1), slice(max(z0 - 2, 0), z0 + 1)
        at_wall = self.outside[x0 : x1 + 2, y0 : y1 + 2].any()
        likely: list[Mount] = []
        if z0 and "surface" in rule.mounts and self.is_one_of(rule.stands_on, beneath).any():
            likely.append("surface")
        elif bottom < STANDS_BELOW and "floor" in rule.mounts:
            return ("floor", "surface") if "surface" in rule.mounts else ("floor",)
        if z1 >= self.frame.shape[2] - 1 or (bottom >= OVERHEAD and not at_wall):
            likely.append("ceiling")
        if at_wall or rule.wall != "never":
            likely.append("wall")
        if bottom < LAMP_SHADE_BELOW and "surface" in rule.mounts:
            likely.append("floor")
        return tuple(mount for mount in likely if mount in rule.mounts) or rule.mounts[:1]
