"""The types of room: one file each in `resources/room_types/`. Lengths are in metres."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from engine.errors import InputError
from engine.tables.classes import furniture_classes, known_names, label_and_kind, rule_for
from engine.tables.reading import KindName, Label, Name, build, plain_name, read_folder
from engine.tables.rule import Labels, Range

DEFAULT_HEIGHT = 2.7


@dataclass(frozen=True)
class RunKinds:
    """The kinds that a kitchen run is made of."""

    unit: KindName
    corner: KindName
    filler: KindName


@dataclass(frozen=True)
class PlacementRules:
    without: tuple[KindName, ...] = ("kitchen_corner", "filler")  # never picked for a blob
    shuns: Mapping[KindName, float] = field(default_factory=dict)  # the cost, in voxels, unless wished for
    most: Mapping[Label, int] = field(default_factory=dict)  # beyond this many, smaller blobs are dropped
    run: RunKinds | None = None  # what its worktops are joined up with
    window_width: float = 1.5  # of one that is added on a bare wall
    window_over: float = 0.0  # square metres; a smaller room that came without openings is given no window


@dataclass(frozen=True)
class Wanted:
    """In a room of more than `over` square metres, a sketch holds one of these if it fits."""

    any: tuple[Name, ...]
    over: float = 0.0
    cost: float = 2.0  # of having none


@dataclass(frozen=True)
class Aims:
    """What the search likes. It chooses among the generator's rooms, and places nothing."""

    pieces: Range | None = None  # a room feels complete with pieces[0] + pieces[1] x its floor area
    covered: Range | None = None  # and with so many square metres under furniture, likewise
    missed: Mapping[Label, Mapping[Name, float]] = field(default_factory=dict)  # the cost of having none
    roomy: float = 1.0  # square metres; in a smaller room those costs are lower, as is that of a stub
    lights: tuple[Name, ...] = ("ceiling_lamp", "pendant_lamp")  # every sketch has one of these
    light_every: float | None = None  # and one for each such length of the room, or part of it
    wanted: tuple[Wanted, ...] = ()
    way: float = 0.65  # the width that is left between any two ways in
    is_corridor: bool = False  # and before every piece
    rare_places: bool = True  # main pieces also take unlikely places, for variety's sake
    beds_in_corners: bool = False  # a double bed may have a side at a wall, as the floor has other uses
    usual: Mapping[Name, int] = field(default_factory=dict)  # a piece beyond this many is one too many
    one_more_per: Mapping[Name, float] = field(default_factory=dict)  # but one more for each such area


@dataclass(frozen=True)
class ImportRules:
    """Imported rooms are turned so that the `main` classes back onto y = 0."""

    main: Labels = ()
    has_back: bool = False  # their highest edge is their back; else the wall that most of them touch is
    merges: Mapping[Label, tuple[str, ...]] = field(default_factory=dict)  # besides the classes' own


@dataclass(frozen=True)
class SyntheticRooms:
    rules: str  # the module of `trainer.synth` whose `furnish` furnishes them
    sills: Range
    narrow: Range | None = None  # widths of narrow rooms, which may lie below the type's `sides`
    narrow_share: float = 0.0  # of rooms, like all that follow
    open_plan: float = 0.0
    windows: float = 0.94
    further_doors: tuple[float, ...] = ()  # the share of rooms with each, besides those that a size brings
    radiators: float = 0.0
    fireplaces: float = 0.0
    columns: float = 0.0


@dataclass(frozen=True)
class RoomType:
    """The keys of a file in `resources/room_types/`. Lengths are in metres."""

    name: str
    title: str
    stride: float  # of a voxel
    sides: Range  # of the rooms that its model learned from
    heights: Range
    default_size: tuple[float, float]
    classes: Labels
    words: tuple[str, ...] = ()  # what people and data sets also call it
    essential: Labels = ()  # without these a room is not sound
    kinds: tuple[
        Name, ...
    ] = ()  # that its model tells apart and its synthetic views name, with whole classes
    main: tuple[Name, ...] = ()  # designs differ by where these stand, and consecutive seeds spread them
    unplanned: tuple[Name, ...] = ()  # left out of the sketch, for the generator to draw
    main_piece: str = "its furniture"
    least_floor: tuple[float, float] | None = None  # the clear rectangle that the main piece needs, in use
    any_shape: bool = True  # its model has a planner, so it also furnishes narrower and longer rooms
    doors_open_out_under: float = 0.0  # square metres, where a door is not told which way to swing
    order: int = 100  # in lists
    floor: str = "floor"  # a material of styles.toml
    wall: str = "wall"  # likewise
    house_plant: bool = False
    placement: PlacementRules = field(default_factory=PlacementRules, compare=False)
    aims: Aims = field(default_factory=Aims, compare=False)
    imports: ImportRules = field(default_factory=ImportRules, compare=False)
    synthetic: SyntheticRooms | None = None

    @property
    def leading(self) -> tuple[Name, ...]:
        """The `main` pieces but those that follow another, as a stove does the sink."""
        return tuple(name for name in self.main if not rule_for(*label_and_kind(name)).near)

    @property
    def default_height(self) -> float:
        """Higher than usual for a model that knows only high ceilings."""
        return max(DEFAULT_HEIGHT, round(self.heights[0], 2))


_OWN_TYPE = RoomType("", "", 0.2, (0.0, 0.0), (0.0, 0.0), (4.0, 4.0), ())


@cache
def room_types() -> dict[str, RoomType]:
    """By name. Raises InputError, with the file and the key, for a table that is wrong."""
    names, found = known_names(), []
    for name, row in read_folder("room_types").items():
        place = f"resources/room_types/{name}.toml:"
        room_type = build(RoomType, {"name": name} | row, place, names)
        without = *room_type.placement.without, *_kinds_of_other_rooms(name)
        found.append(replace(room_type, placement=replace(room_type.placement, without=without)))
        if unlisted := set(room_type.essential) - set(room_type.classes):
            raise InputError(f"{place} {min(unlisted)!r} is essential, but not one of its classes.")
    return {room_type.name: room_type for room_type in sorted(found, key=lambda each: each.order)}


def _kinds_of_other_rooms(room_type: str) -> list[str]:
    kinds = (each for known in furniture_classes().values() for each in known.kinds.items())
    return [name for name, kind in kinds if kind.rooms is not None and room_type not in kind.rooms]


def name_meant(text: str) -> str:
    """The type that people mean: `bathroom` for "WC". Any other name is only spelt plainly."""
    name = plain_name(text)
    return next((each.name for each in room_types().values() if name in each.words), name)


def room_type_for(name: str) -> RoomType:
    """A user's own type, which has a model but no table, gets the defaults."""
    return room_types().get(name, _OWN_TYPE)
