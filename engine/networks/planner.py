"""The planner: where the next piece goes, given a room and the boxes that are in it so far.

Each box adds a stamp to a map of the room: the outer product of a profile along X and one along Y, which
suits the rectangular zones that furniture makes round itself. A small network reads each cell of that map,
and gives the odds that the next piece of each kind is centred there, against there being no further one.

A box is six numbers: its low corner and, exclusive, its high one. Its centre is the cell (low + high) // 2.
"""

from math import inf
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.kind_facts import OPENING_BITS, KindFacts
from engine.networks.lifting import LONGEST
from engine.voxels.volume import GRID, INSIDE

FAR = 17  # voxels beyond which distances are alike
NEAR = 7  # the same for a box's gaps to the walls
MOST_LOGIT = 25.0
IN_PLAN = np.pad(np.ones((1, 3, 3), bool), ((1, 1), (0, 0), (0, 0)))
Whole = TypeVar("Whole", int, Tensor)


class RoomMap(NamedTuple):
    """B rooms with the boxes that are in them so far."""

    cells: Tensor  # [B, X, Y, width]
    walls: Tensor  # [B, X, Y, 4]: cells to the wall towards -X, +X, -Y and +Y
    inside: Tensor  # [B, X, Y]
    layers: Tensor  # [B]

    def first(self, count: int) -> "RoomMap":
        return self if count == len(self.layers) else RoomMap(*(tensor[:count] for tensor in self))


class Lookups(nn.Module):
    """The sum of a learned vector for each of several small whole numbers."""

    starts: Tensor
    lasts: Tensor

    def __init__(self, counts: tuple[int, ...], width: int) -> None:
        super().__init__()
        self.width = width
        self.table = nn.Parameter(torch.empty(sum(counts), width).normal_(std=0.5 * len(counts) ** -0.5))
        self.register_buffer("lasts", torch.tensor(counts).cumsum(0) - 1, persistent=False)
        self.register_buffer("starts", torch.tensor((0, *counts[:-1])).cumsum(0), persistent=False)

    def forward(self, numbers: Tensor) -> Tensor:
        """[..., len(counts)], each clamped to its range, to [..., width]."""
        rows = (numbers + self.starts).clamp(self.starts, self.lasts).flatten(0, -2)
        return functional.embedding_bag(rows, self.table, mode="sum").view(*numbers.shape[:-1], self.width)


def wall_distances(inside: Tensor) -> Tensor:
    """Masks [B, X, Y] to `RoomMap.walls`."""
    found = []
    for axis in (1, 2):
        place = torch.arange(1, inside.shape[axis] + 1, device=inside.device).view(-1, 1, 1).movedim(0, axis)
        for flipped in ((), (axis,)):
            last_outside = (place * ~inside.flip(flipped)).cummax(axis).values
            found.append((place - last_outside - 1).clamp_min(0).flip(flipped))
    return torch.stack(found, -1)


def spans_between(bounds: Tensor, axis: int, length: int) -> Tensor:
    """[N, length, LONGEST]: each centre and size along an axis that lifted `bounds` [N, 12] allow."""
    sizes = torch.arange(1, LONGEST + 1, device=bounds.device)
    low = torch.arange(length, device=bounds.device)[:, None] - sizes // 2
    hit_low, hit_high, least, most = bounds[:, axis::3, None, None].unbind(1)
    return (low <= hit_low) & (low >= least) & (low + sizes >= hit_high) & (low + sizes <= most)


def heights_between(bounds: Tensor) -> Tensor:
    """[N, 256]: each lowest and highest layer that lifted `bounds` [N, 12] allow."""
    at = torch.arange(GRID[2], device=bounds.device)
    hit_low, hit_high, least, most = bounds[:, 2::3, None].unbind(1)
    return (
        ((at <= hit_low) & (at >= least))[:, :, None] & ((at + 1 >= hit_high) & (at < most))[:, None]
    ).flatten(1)


def box_faces(
    x: Whole, y: Whole, size: Whole, heights: Whole
) -> tuple[Whole, Whole, Whole, Whole, Whole, Whole]:
    """A box or boxes, from centres and from indices into `size_logits` and `height_logits`."""
    width, depth = size // LONGEST + 1, size % LONGEST + 1
    x, y = x - width // 2, y - depth // 2
    return x, y, heights // GRID[2], x + width, y + depth, heights % GRID[2] + 1


class Planner(nn.Module):
    """Weights whose names start with `kind` have a row for each kind."""

    tops: Tensor  # [256]: the highest layer of each of `height_logits`

    def __init__(self, kind_count: int, width: int) -> None:
        super().__init__()
        self.facts = KindFacts(kind_count)
        walls, sizes = (FAR,) * 4, (LONGEST + 1,) * 2
        self.room = Lookups((*walls, 2 * max(OPENING_BITS), 2, GRID[2] + 1), width)

        def rows(count: int, length: int, std: float) -> nn.Parameter:
            return nn.Parameter(torch.empty(count, length).normal_(std=std))

        self.kind_stamps = rows(kind_count, 2 * width, 0.5)
        self.room_stamps = rows(1 + len(OPENING_BITS), 2 * width, 0.5)  # the room's own box, and its openings
        self.box = Lookups((*sizes, *(NEAR,) * 4, GRID[2], GRID[2] + 1), 2 * width)
        self.box_mixing = nn.Linear(2 * width, 2 * width)
        self.offsets = Lookups((2 * FAR + 1,) * 2, width)
        self.profile = nn.Linear(width, width)
        self.profiles = nn.ModuleList(nn.Linear(width, width) for _ in "xy")
        self.reading = nn.ModuleList(nn.Linear(width, width) for _ in range(2))
        self.kind_places, self.kind_odds = rows(kind_count, width, 0.02), rows(kind_count, 1, 0.0)

        self.kind_shapes, self.size_walls = rows(kind_count, width, 0.5), Lookups(walls, width)
        self.sizing = nn.ModuleList(nn.Linear(width, width) for _ in range(2))
        self.size_head, self.kind_sizes = nn.Linear(width, LONGEST**2), rows(kind_count, LONGEST**2, 0.0)
        self.height_inputs = Lookups((*sizes, GRID[2] + 1), width)
        self.height_head, self.kind_heights = (
            nn.Linear(width, GRID[2] ** 2),
            rows(kind_count, GRID[2] ** 2, 0.0),
        )
        at = torch.arange(GRID[2])  # a box that would end below its start fits under no ceiling
        self.register_buffer("tops", torch.where(at[:, None] > at, inf, at).flatten(), persistent=False)

    def empty(self, plans: Tensor, layers: Tensor) -> RoomMap:
        """Floor plans [B, X, Y] and ceilings [B], with nothing but their openings."""
        inside = (plans & INSIDE).bool()
        walls, bits = wall_distances(inside), plans.long()
        known = (bits > INSIDE).any((1, 2), keepdim=True)
        others = torch.stack(torch.broadcast_tensors(bits, known, layers.view(-1, 1, 1)), -1)
        layout = RoomMap(self.room(torch.cat([walls, others], -1)), walls, inside, layers)

        marks = plans.cpu().numpy()[:, None] & np.array([INSIDE, *OPENING_BITS], np.uint8)[:, None, None]
        patches = ndimage.find_objects(ndimage.label(marks.reshape(-1, *plans.shape[1:]), IN_PLAN)[0])
        table = [
            (*divmod(at.start, marks.shape[1]), x.start, y.start, 0, x.stop, y.stop, 0)
            for at, x, y in patches
        ]
        found = torch.tensor(table, device=plans.device).view(-1, 8)
        along_x, along_y = self.profiles_of(layout, found[:, 0], self.room_stamps[found[:, 1]], found[:, 2:])
        slots = torch.arange(len(found), device=plans.device) - torch.searchsorted(
            *(found[:, 0].contiguous(),) * 2
        )
        padded = [
            along.new_zeros(len(plans), int(slots.max()) + 1, *along.shape[1:]).index_put(
                (found[:, 0], slots), along
            )
            for along in (along_x, along_y)
        ]
        return layout._replace(cells=layout.cells + torch.einsum("bnxc,bnyc->bxyc", *padded))

    def with_boxes(self, layout: RoomMap, kinds: Tensor, boxes: Tensor) -> RoomMap:
        """With one more box [B, 6] in each room."""
        rooms = torch.arange(len(kinds), device=kinds.device)
        along_x, along_y = self.profiles_of(layout, rooms, self.kind_stamps[kinds], boxes)
        return layout._replace(cells=torch.addcmul(layout.cells, along_x[:, :, None], along_y[:, None]))

    def profiles_of(
        self, layout: RoomMap, rooms: Tensor, stamps: Tensor, boxes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """[N, X, width] and [N, Y, width]. One network makes both, so X and Y share what it learns."""
        low, high, (nx, ny) = boxes[:, :2], boxes[:, 3:5], layout.inside.shape[1:]
        centre = (low + high) // 2
        walls = layout.walls[rooms, centre[:, 0], centre[:, 1]].view(-1, 2, 2)
        sizes, gaps = high - low, walls - torch.stack([centre - low, high - 1 - centre], -1)
        heights = boxes[:, None, 2::3].expand(-1, 2, -1)
        facts = torch.cat([sizes[..., None], sizes.flip(1)[..., None], gaps, gaps.flip(1), heights], -1)
        box = self.box(facts) + stamps[:, None]
        gain, shift = (box + self.box_mixing(box.relu()))[:, :, None].chunk(2, -1)
        at = torch.arange(max(nx, ny), device=boxes.device)
        offsets = self.offsets(torch.stack([at - low[..., None], at - high[..., None]], -1) + FAR)
        hidden = torch.addcmul(shift, offsets, 1 + gain).relu()
        hidden = hidden + self.profile(hidden).relu()
        return self.profiles[0](hidden[:, 0, :nx]), self.profiles[1](hidden[:, 1, :ny])

    def read(self, cells: Tensor) -> tuple[Tensor, Tensor]:
        """`RoomMap.cells` [..., width] to features, and the log odds [..., K] of each kind's next centre."""
        features = cells.relu()
        for layer in self.reading:
            features = layer(features).relu_()
        logits = functional.linear(features, self.kind_places, 4 * self.kind_odds[:, 0] - 7)
        return features, logits.clamp(-MOST_LOGIT, MOST_LOGIT)

    def size_logits(self, features: Tensor, walls: Tensor, kinds: Tensor) -> tuple[Tensor, Tensor]:
        """For N centres: log probabilities [N, 256] of each size along X and Y, and features for heights."""
        hidden = (self.sizing[0](features) + self.kind_shapes[kinds] + self.size_walls(walls)).relu()
        hidden = hidden + self.sizing[1](hidden).relu()
        return (self.size_head(hidden) + 8 * self.kind_sizes[kinds]).log_softmax(1), hidden

    def height_logits(self, hidden: Tensor, kinds: Tensor, sizes: Tensor, layers: Tensor) -> Tensor:
        """Log probabilities [N, 256] of each lowest and highest layer under ceilings [N]."""
        inputs = torch.stack([sizes // LONGEST, sizes % LONGEST, layers], 1)
        logits = self.height_head((hidden + self.height_inputs(inputs)).relu()) + 8 * self.kind_heights[kinds]
        return logits.masked_fill(self.tops >= layers[:, None], -1e4).log_softmax(1)
