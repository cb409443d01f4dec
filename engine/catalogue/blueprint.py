"""A design is drawn as a list of solids, which cost almost nothing until they are meshed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise, product
from math import ceil, cos, dist, inf, radians, sin
from typing import Any, Literal, NamedTuple

from engine.geometry.mesh import Joint
from engine.room import Point2, Point3
from engine.tables.rule import Mount

Span = tuple[float, float]  # either order
Block = tuple[float, float, float, float, float, float]  # low corner, high corner
SIDES = (-1, 1)
SHUT = inf  # an inset that closes a ring to its centre
# Half-widths of rectangles that together stand in for a unit circle.
_CIRCLE = ((1.0, 0.3), (0.87, 0.6), (0.6, 0.87), (0.3, 1.0))


class Solid(NamedTuple):
    """`form` is a key of `meshing.FORMS`; its mesh is tilted, turned, then moved to `centre`."""

    finish: str
    form: str
    arguments: tuple[Any, ...]
    centre: Point3 = (0.0, 0.0, 0.0)
    tilt: float = 0.0  # degrees; the top leans towards +Y
    turn: float = 0.0  # degrees counter-clockwise
    joint: Joint | None = None  # that it moves with
    collides: bool = True


class Shelf(NamedTuple):
    """A level rectangle in a piece where things may stand, with its spans low to high. Metres."""

    xs: Span
    ys: Span
    z: float
    headroom: float
    holds: str  # what belongs there, such as "books"
    enclosed: bool = False  # behind a door that hides it


class Ring(NamedTuple):
    """A level section through a rounded body: a rectangle, its spans low to high, with round corners."""

    xs: Span
    ys: Span
    r: float  # of the two front corners
    back_r: float
    oval: float = 1.0  # corners reach this many times as far along Y as along X
    z: float = 0.0

    def profile(self, *steps: Point2) -> list["Ring"]:
        """A copy for each (inset, z), with its corners in proportion."""
        x, y, w, d = sum(self.xs) / 2, sum(self.ys) / 2, self.xs[1] - self.xs[0], self.ys[1] - self.ys[0]
        rings = []
        for inset, z in steps:
            share = max(0.0, 1 - 2 * inset / min(w, d))
            xs, ys = (around(at, side - 2 * inset if share else 0) for at, side in ((x, w), (y, d)))
            rings.append(Ring(xs, ys, self.r * share, self.back_r * share, self.oval, z))
        return rings


class Sketch:
    """A box `w` by `d` by `h` to draw in: X runs -x..x, Y from the front -y to the back y, Z 0..h.

    With `opening`, a design draws its insides too, and its doors and drawers get joints.
    """

    def __init__(self, size: Point3, *, opening: bool = False, stores: str = "things") -> None:
        self.opening, self.stores = opening, stores
        self.w, self.d, self.h = size
        self.x, self.y = self.w / 2, self.d / 2
        self.xs: Span = (-self.x, self.x)
        self.ys: Span = (-self.y, self.y)
        self.solids: list[Solid] = []
        self.blocks: list[Block] = []  # upright boxes that cover the solids, for retrieval
        self.shelves: list[Shelf] = []
        self.joints: dict[Joint, list[Block]] = {}  # and the blocks that must not swing past each hinge

    @contextmanager
    def moving(
        self,
        noun: str,
        kind: Literal["hinge", "slide"],
        origin: Point3,
        axis: Point3,
        limit: float,
        *,
        confined: bool = False,
    ) -> Iterator[None]:
        """What is drawn within moves on a new `Joint`. A `confined` door stops before it passes its hinge."""
        solids, blocks = len(self.solids), len(self.blocks)
        yield
        if self.opening:
            number = 1 + sum(joint.name.startswith(noun) for joint in self.joints)
            joint = Joint(f"{noun}_{number}", kind, origin, axis, limit)
            self.solids[solids:] = [solid._replace(joint=joint) for solid in self.solids[solids:]]
            self.joints[joint] = self.blocks[blocks:] if confined else []

    @contextmanager
    def intangible(self) -> Iterator[None]:
        """What is drawn within gets no collider."""
        first = len(self.solids)
        yield
        self.solids[first:] = [solid._replace(collides=False) for solid in self.solids[first:]]

    def shelf(self, xs: Span, ys: Span, zs: Span, holds: str | None = None) -> None:
        """Note a space for props to stand in. One that names nothing that it `holds` is behind a door."""
        across, along = ((low + 0.006, high - 0.006) for low, high in (xs, ys))
        self.shelves.append(Shelf(across, along, zs[0], zs[1] - zs[0], holds or self.stores, holds is None))

    def box(
        self, finish: str, xs: Span, ys: Span, zs: Span, r: float = 0.004, *, tilt: float = 0, turn: float = 0
    ) -> None:
        """A board or block with edges eased by `r`."""
        self._fill(finish, "box", xs, ys, zs, (r,), tilt, turn)

    def soft(
        self, finish: str, xs: Span, ys: Span, zs: Span, r: float = 0.04, *, puff: float = 0, tilt: float = 0
    ) -> None:
        """Upholstery: corners of radius `r`, and two broad faces that swell by `puff`."""
        self._fill(finish, "cushion", xs, ys, zs, (r, puff), tilt)

    def slab(self, finish: str, xs: Span, ys: Span, zs: Span, r: float) -> None:
        """A level board whose plan has corners of radius `r`."""
        self._fill(finish, "slab", xs, ys, zs, (r,))

    def counter(self, finish: str, xs: Span, ys: Span, zs: Span) -> None:
        """A square-edged board whose pattern runs on into its neighbours', with no groove at the joint."""
        self._fill(finish, "counter", xs, ys, zs, ((sum(xs) / 2, sum(ys) / 2, sum(zs) / 2),))

    def taper(self, finish: str, xs: Span, ys: Span, zs: Span, top: Point2) -> None:
        """A block with an upright back, narrowing to the width and depth `top`."""
        self._fill(finish, "taper", xs, ys, zs, (top,))

    def cloth(self, finish: str, xs: Span, ys: Span, zs: Span, r: float) -> None:
        """A cover laid over a block. Layers share their creases, so they never cross."""
        self._fill(finish, "cloth", xs, ys, zs, (r, (sum(xs) / 2, sum(ys) / 2, sum(zs) / 2)))

    def pillow(self, finish: str, centre: Point3, size: Point3, *, tilt: float = 0, turn: float = 0) -> None:
        """Upright before `tilt`: `size` is width, thickness, height."""
        xs, ys, zs = (around(middle, side) for middle, side in zip(centre, size, strict=True))
        self._fill(finish, "pillow", xs, ys, zs, (), tilt, turn)

    def folds(self, finish: str, xs: Span, ys: Span, zs: Span, pitch: float, gather: float = 0) -> None:
        """Hanging cloth. A `gather` of -1 or 1 ties it back to that side."""
        self._fill(finish, "folds", xs, ys, zs, (pitch, gather))

    def print(self, finish: str, xs: Span, ys: Span, zs: Span) -> None:
        """A flat sheet, level or facing the front, that shows its texture once."""
        self._fill(finish, "sheet", xs, ys, zs, ())

    def leaf(self, finish: str, stalk: Point3, length: float, *, tilt: float, turn: float) -> None:
        self.solids.append(Solid(finish, "leaf", (length,), stalk, tilt, turn))

    def lathe(self, finish: str, at: Point2, profile: Sequence[Point2], squash: float = 1.0) -> None:
        """(radius, z) pairs, with the outside to the right as they go, spun about an upright axis."""
        self.solids.append(Solid(finish, "lathe", (tuple(profile), squash), (*at, 0.0)))
        for (r0, z0), (r1, z1) in pairwise(profile):
            r = max(r0, r1)
            for a, b in _CIRCLE if r > 0.12 else ((1.0, 1.0),):
                x, y = a * r, b * r * squash
                self.blocks.append((at[0] - x, at[1] - y, min(z0, z1), at[0] + x, at[1] + y, max(z0, z1)))

    def loft(self, finish: str, rings: Sequence[Ring]) -> None:
        """A skin over rings that go up the outside, and on down into any hollow."""
        self.solids.append(Solid(finish, "loft", (tuple(rings),)))
        for a, b in pairwise(rings):
            xs, ys = a.xs + b.xs, a.ys + b.ys
            self.blocks.append((min(xs), min(ys), min(a.z, b.z), max(xs), max(ys), max(a.z, b.z)))

    def shell(self, finish: str, rings: Sequence[Ring]) -> None:
        """A `loft` that faces the front: its rings span X and Z, and their `z` is a Y. It has no blocks."""
        self.solids.append(
            Solid(finish, "loft", (tuple(ring._replace(z=-ring.z) for ring in rings),), tilt=-90)
        )

    def plate(self, finish: str, xs: Span, ys: Span, zs: Span, r: float, top_r: float | None = None) -> None:
        """An upright board that faces the front, with corners of radius `r`, or `top_r` at its top."""
        (front, back), outline = ys, Ring(xs, zs, r, r if top_r is None else top_r)
        self.shell(finish, outline.profile((SHUT, back), (0, back), (0, front), (SHUT, front)))
        self.blocks.append((xs[0], ys[0], zs[0], xs[1], ys[1], zs[1]))

    def dial(self, finish: str, centre: Point3, profile: Sequence[Point2]) -> None:
        """A `lathe` that faces the front: (radius, metres in front of `centre`) pairs."""
        self.solids.append(Solid(finish, "lathe", (tuple(profile), 1.0), centre, tilt=-90))
        (x, y, z), (radii, outs) = centre, zip(*profile, strict=True)
        r = max(radii)
        self.blocks.append((x - r, y - max(outs), z - r, x + r, y - min(outs), z + r))

    def disc(self, finish: str, at: Point2, r: float, zs: Span, squash: float = 1.0) -> None:
        """An upright cylinder with eased rims."""
        low, high = zs
        e = min(0.005, (high - low) / 3, r / 3)
        profile = ((0, low), (r - e, low), (r, low + e), (r, high - e), (r - e, high), (0, high))
        self.lathe(finish, at, profile, squash)

    def ball(self, finish: str, centre: Point3, r: float, rise: float | None = None) -> None:
        """A sphere, or a spheroid that reaches `rise` above and below its centre."""
        steps = 6 if r < 0.05 else 12
        angles = [radians(step * 180 / steps) for step in range(steps + 1)]
        profile = [(r * sin(angle), centre[2] - (rise or r) * cos(angle)) for angle in angles]
        self.lathe(finish, centre[:2], profile)

    def rod(self, finish: str, start: Point3, end: Point3, r: float, end_r: float | None = None) -> None:
        self.tube(finish, (start, end), r, end_r)

    def tube(self, finish: str, path: Sequence[Point3], r: float, end_r: float | None = None) -> None:
        self.solids.append(Solid(finish, "tube", (tuple(path), r, end_r or r)))
        self._trace(path, r, 0.0)

    def band(self, finish: str, path: Sequence[Point3], thickness: float, drop: float) -> None:
        """A curved upright panel with round edges, reaching `drop` down from `path`."""
        self.solids.append(Solid(finish, "band", (tuple(path), thickness, drop)))
        self._trace([(x, y, z - thickness / 2) for x, y, z in path], thickness / 2, drop - thickness)

    def _trace(self, path: Sequence[Point3], r: float, drop: float) -> None:
        for start, end in pairwise(path):
            slant = sorted(abs(a - b) for a, b in zip(start, end, strict=True))[1]
            steps = max(1, min(8, ceil(min(slant, dist(start, end)) / 0.06)))
            (x, y, z), (u, v, w) = start, ((b - a) / steps for a, b in zip(start, end, strict=True))
            a, b, c = abs(u) / 2 + r, abs(v) / 2 + r, abs(w) / 2 + r
            for step in range(steps):
                i, j, k = x + u * (step + 0.5), y + v * (step + 0.5), z + w * (step + 0.5)
                self.blocks.append((i - a, j - b, k - c - drop, i + a, j + b, k + c))

    def _fill(
        self,
        finish: str,
        form: str,
        xs: Span,
        ys: Span,
        zs: Span,
        arguments: tuple[Any, ...],
        tilt: float = 0,
        turn: float = 0,
    ) -> None:
        x, y, z = (xs[0] + xs[1]) / 2, (ys[0] + ys[1]) / 2, (zs[0] + zs[1]) / 2
        a, b, c = abs(xs[1] - xs[0]) / 2, abs(ys[1] - ys[0]) / 2, abs(zs[1] - zs[0]) / 2
        self.solids.append(Solid(finish, form, ((a, b, c), *arguments), (x, y, z), tilt, turn))
        if tilt:
            lean, upright = abs(sin(radians(tilt))), abs(cos(radians(tilt)))
            b, c = max(b * upright, c * lean + b * upright / 2), max(b * lean, c * upright)
        self.blocks.append((x - a, y - b, z - c, x + a, y + b, z + c))


@dataclass(frozen=True)
class Blueprint:
    """One piece of furniture and the sizes that it comes in."""

    name: str
    title: str
    draw: Callable[[Sketch], None]
    sizes: tuple[Point3, ...]
    label: str
    kind: str
    mount: Mount = "floor"
    made_to_measure: bool = False
    coarse: bool = False  # a volume shows it as a plain block, so retrieval sees its whole box
    seen_as: Callable[[Point3], Sequence[Block]] | None = None  # or as these blocks, whatever its solids
    top: bool = False  # things can stand on its top
    ledge: float | None = None  # or at this height in metres: a seat, a mattress, a niche
    footprint: Callable[[Point3], tuple[Point2, ...]] | None = None
    finish: str | None = None  # see `Entry.finish`
    any_size: bool = False  # drawn anew at any width, depth and height, so never distorted
    offered: bool = True  # if not, it is only the look of a piece that names no model
    stores: str = "things"  # what belongs on the shelves behind its doors

    def sketch(self, size: Point3, *, opening: bool = False) -> Sketch:
        """Its solids at this width, depth and height, in metres."""
        self.draw(sketch := Sketch(size, opening=opening, stores=self.stores))
        return sketch


def sideways(s: Sketch, draw: Callable[[Sketch], None]) -> None:
    """What `draw` makes, turned a quarter counter-clockwise to fill the box."""
    draw(own := Sketch((s.d, s.w, s.h)))
    for solid in own.solids:
        x, y, z = solid.centre
        s.solids.append(solid._replace(centre=(-y, x, z), turn=solid.turn + 90))
    s.blocks += [(-v, x, z, -y, u, w) for x, y, z, u, v, w in own.blocks]


def sizes(widths: Iterable[float], depths: Iterable[float], heights: Iterable[float]) -> tuple[Point3, ...]:
    """Every combination, in metres."""
    return tuple(product(widths, depths, heights))


def rounds(diameters: Iterable[float], heights: Iterable[float]) -> tuple[Point3, ...]:
    """Every combination, for a piece that is as deep as it is wide."""
    return tuple((diameter, diameter, height) for diameter, height in product(diameters, heights))


def around(middle: float, length: float) -> Span:
    """The span of that length and middle."""
    return middle - length / 2, middle + length / 2


def divide(span: Span, count: int, gap: float = 0.0) -> list[Span]:
    """Equal parts of a span, each short of its share by `gap`."""
    step = (span[1] - span[0]) / count
    return [(span[0] + i * step + gap / 2, span[0] + (i + 1) * step - gap / 2) for i in range(count)]


def fit(length: float, module: float) -> int:
    """How many modules of about this length fill it."""
    return max(1, round(length / module))


def arc(
    centre: Point2, radii: Point2, angles: Span, z: float, dip: float = 0, steps: int = 10
) -> list[Point3]:
    """Points on a level ellipse, with both ends `dip` lower than the middle."""
    points = []
    for step in range(steps + 1):
        angle = radians(angles[0] + (angles[1] - angles[0]) * step / steps)
        height = z - dip * (2 * step / steps - 1) ** 2
        points.append((centre[0] + radii[0] * cos(angle), centre[1] + radii[1] * sin(angle), height))
    return points
