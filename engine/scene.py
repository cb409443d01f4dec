"""A furnished room: what scene files hold."""

from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from math import cos, radians, sin
from typing import Literal

from shapely import Polygon, polygons

from engine.room import TOUCH, Opening, Point2, Point3, Room
from engine.tables.classes import kind_name, rule_for
from engine.tables.reading import plain_name
from engine.tables.rule import Rule
from engine.voxels.volume import PackedVolume, Sketch
from engine.wishes import Wish

RetrievalMethod = Literal["shape", "box"]
AUTOMATIC_PROPS = ("rug", "plant")
DEFAULT_CLUTTER = 0.3


@dataclass(frozen=True)
class Look:
    """The user's choice for a surface, in place of the style's."""

    colour: str | None = None  # "#rrggbb"; None is the material's own
    material: str | None = None  # of `resources/looks.toml`; None keeps the surface's pattern and sheen


@dataclass(frozen=True)
class WallLook:
    """The look of the straight run of wall that is nearest to a point."""

    at: Point2
    look: Look


@dataclass(frozen=True)
class RoomLooks:
    """What the user chose for the room itself. It outlasts the design."""

    floor: Look | None = None
    walls: Look | None = None
    single_walls: tuple[WallLook, ...] = ()  # these win over `walls`
    rug: Look | None = None  # for those that are laid automatically


@dataclass(frozen=True)
class Piece:
    """`position` is the centre of its box's base; at `yaw` 0 (degrees) its front faces -Y."""

    name: str
    label: str
    model: str
    position: Point3
    size: Point3
    yaw: float = 0.0
    footprint: tuple[Point2, ...] | None = None  # about `position`, before `yaw`; None for a rectangle
    kind: str | None = None  # finer than the label, such as "wardrobe"
    locked: bool = False  # the user wants it just there
    fixed: bool = False  # part of the building, such as a radiator
    owned: bool = False  # the user's own: every design holds it at this size, wherever it fits best
    generated: str | None = field(default=None, compare=False)  # a checksum, if nobody had edited it
    look: Look | None = None  # of its main surface

    @property
    def stays(self) -> bool:
        """Whether it is a fact to furnish around: it never moves, and is never itself at fault."""
        return self.locked or self.fixed

    @property
    def seeks_place(self) -> bool:
        """Whether every design holds it, but chooses where."""
        return self.owned and not self.stays

    @property
    def rule(self) -> Rule:
        return rule_for(self.label, self.kind)

    @property
    def names(self) -> set[str]:
        """The wishes that it counts towards. A desk chair is a `chair` and a `desk_chair`, but no `desk`."""
        return {plain_name(self.label), kind_name(self.label, self.kind)}

    @property
    def bottom(self) -> float:
        return self.position[2]

    @property
    def top(self) -> float:
        return self.position[2] + self.size[2]

    @property
    def on_floor(self) -> bool:
        return self.position[2] <= TOUCH

    @property
    def front(self) -> Point2:
        """The unit vector that it faces along."""
        return sin(radians(self.yaw)), -cos(radians(self.yaw))

    def to_room(self, x: float, y: float) -> Point2:
        """A point of the piece's own plan, in room coordinates."""
        c, s = cos(radians(self.yaw)), sin(radians(self.yaw))
        return self.position[0] + x * c - y * s, self.position[1] + x * s + y * c

    @cached_property
    def corners(self) -> tuple[Point2, ...]:
        """Its plan in room coordinates."""
        x, y = self.size[0] / 2, self.size[1] / 2
        return tuple(self.to_room(*at) for at in self.footprint or ((-x, -y), (x, -y), (x, y), (-x, y)))

    @cached_property
    def polygon(self) -> Polygon:
        return polygons(self.corners)  # quicker than Polygon()


@dataclass(frozen=True)
class Prop(Piece):
    """A rug, a plant or a small thing. It is edited as a piece is, but no design is made around it."""

    host: str | None = None  # the name of the piece that it lies on, or was laid for
    finish: str | None = None  # of a small thing's main surface, such as "ceramic"; the style colours it
    inside: str | None = None  # if it is shut away: "cupboard", or the joint of the drawer that it lies in


def free_name(label: str, taken: Container[str]) -> str:
    """The first of "chair_1", "chair_2" and so on that is not taken."""
    return next(name for number in count(1) if (name := f"{label}_{number}") not in taken)


@dataclass(frozen=True)
class Draw:
    """One pass of the generator, and its share of a volume."""

    latent: tuple[float, ...]
    orientation: int
    openings: tuple[Opening, ...] | None = None
    weight: float = 1.0
    model: str | None = None  # identity of its layout model, if that is not the recipe's
    sketch: Sketch | None = None  # in the room's grid; None until the planner has made it


@dataclass(frozen=True)
class Recipe:
    """What it takes to draw a scene's volume again."""

    model: str  # identity of the layout model
    latent: tuple[float, ...]
    orientation: int  # one of the eight turns and mirrors
    seed: int | None = None
    collision_weight: float = 1.0  # the paper's λ
    method: RetrievalMethod = "shape"
    openings: tuple[Opening, ...] | None = None  # those that the generator was shown; None for "unknown"
    faded_in: tuple[Draw, ...] = ()  # further volumes of a cross-fade
    wishes: tuple[Wish, ...] = ()  # their upper limits hold at every λ
    sketch: Sketch | None = None  # kept, as it also depends on the locks and the view of its request
    rearranged: bool = False  # its scene holds the pieces of its request, and no others

    @property
    def draws(self) -> tuple[Draw, ...]:
        """Every pass, the recipe's own first. The weights add up to 1."""
        rest = 1 - sum(draw.weight for draw in self.faded_in)
        return Draw(self.latent, self.orientation, self.openings, rest, sketch=self.sketch), *self.faded_in


@dataclass(frozen=True)
class Scene:
    """A room and its pieces, with the recipe of a generated one."""

    room: Room
    pieces: tuple[Piece, ...]
    style: str | None = None  # None is the first style
    recipe: Recipe | None = None
    volume: PackedVolume | None = field(default=None, compare=False, repr=False)  # for when its model is gone
    notes: tuple[str, ...] = field(default=(), compare=False)  # on the file that it was read from
    props: tuple[Prop, ...] = ()  # those that the user placed; `engine.props.props_of` gives all
    automatic_props: tuple[str, ...] = AUTOMATIC_PROPS  # labels that are still laid around the pieces
    looks: RoomLooks = RoomLooks()
    clutter: float = DEFAULT_CLUTTER  # how many props are laid: from 0, none, to 1, a lived-in room
    removed_props: tuple[str, ...] = ()  # the names of automatic small things that the user deleted
