"""How a class or kind of furniture behaves: the keys of a `rule` table in `resources/classes/`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Literal

from engine.tables.reading import KindName, Label, Name

Mount = Literal["floor", "surface", "wall", "ceiling"]
Range = tuple[float, float]
Labels = tuple[Label, ...]


@dataclass(frozen=True)
class Rule:
    """Lengths are in metres, and costs in voxels of Chamfer distance."""

    # What makes a room sound
    length: Range = (0.0, inf)  # least and most of the longer side of its plan
    height: Range = (0.0, inf)
    top: Range = (0.0, inf)  # where its top may be
    has_front: bool = False  # so it must not face a wall
    used: bool = False  # so a person must be able to walk up to it
    standing_room: float = 0.0  # floor before its middle that must be free, as before a toilet
    in_the_way: bool = True  # a person cannot brush past it
    nests_in: Labels = ()  # it may enter their boxes
    tucks_under: Labels = ()  # it may enter their boxes a little, where they are of worktop height
    hangs_up_to: float = 0.0  # the tallest one that may hang on a wall
    hangs_within: float = 0.04  # how far from that wall
    hangs_from_ceiling: bool = False
    at_window: bool = False  # it belongs at a window, and may cover it
    building: bool = False  # part of the building: a planner furnishes around it, and never adds one

    # Relations
    backs_onto_wall: bool = False
    beside: Labels = ()  # it stands next to one of these
    watched_from: Labels = ()  # it faces one of these
    needs: Labels = ()  # one of these stands in front of it
    sits_at: Labels = ()  # it faces the one of these that it stands close to
    above: Labels = ()  # it hangs over one of these

    # From a blob to a piece
    order: int = 50  # lower is placed first
    speck: float = 0.0  # cubic metres; a smaller blob is a speck, as is one under half the smallest model
    mounts: tuple[Mount, ...] = ("floor", "surface")
    # How a blob is cut: "tiers" is by height first, and "oversize" only what no model covers.
    split: Literal["rectangles", "tiers", "rows", "oversize", "never"] = "rectangles"
    niche_for: Labels = ()  # a blob that holds one of these stays whole
    tie_margin: float = 0.2  # the cost within which a blob cannot tell two designs apart
    askew: float = 2.0  # the cost of standing at 45 degrees to the walls
    turns: Literal[4, 8] = 4  # rotations that retrieval tries
    wall: Literal["always", "often", "never"] = "often"  # whether it backs onto one
    twins: bool = False  # several in a room are of one model
    varies: bool = False  # or no two are of one design
    matches: str = ""  # pieces that share this word are of one design
    centres_on: Labels = ()  # it lines up with one of these if it nearly does
    looks_at: Labels = ()  # where its shape leaves the facing open, it turns to one of these
    stands_on: Labels = ("table", "desk", "cabinet", "night_stand", "shelves")
    best_on: tuple[Name, ...] = ()  # where one that a person adds is put, best first
    snap: float = 0.15  # a smaller gap to a neighbour or corner is closed
    gap: float = 0.02  # what is left of it
    corner: float = 0.0  # a smaller gap to the end of its wall is closed too
    wall_to_wall: bool = False  # it is stretched to fill a recess that it nearly does
    clearance: float = 0.0  # floor that it likes to have in front
    aisle: float = 0.0  # floor in front with which it is used in comfort
    elbow: float = 0.0  # space that it likes to have between it and a neighbour
    margin: float = 0.0  # and all round it, if it stands free: clear of others' aisles too
    spans: float = 0.0  # share of the width of what is under it that it likes to have
    stub: float = 0.0  # a shorter one looks like a stub
    headroom: float = 0.0  # space above it that stays empty
    hung_at: Range = (0.3, inf)  # where its bottom may be on a wall
    in_run: bool = False  # part of a kitchen run: keeps its depth and height, and leaves no gaps
    seats: tuple[KindName, ...] = ()  # kinds of chair that are drawn up to it, best first
    fills: bool = False  # takes up whatever length of its run is free
    narrowest: float = 0.55  # when made to measure
    company: Labels = ()  # it is made to have one of these near it
    alone: float = 0.0  # the cost of having none of those near; for a chair, of being at no table
    likes_a_window: bool = False  # an added window goes above it if it can
    built_in: bool = False  # mostly hidden among units, so its largest blob counts however small
    sole: bool = False  # a kept one stands for every blob of its class
    sinks_in: float = 0.0  # how far it may press into what it leans on

    # Flaws. Besides classes and kinds, these may name the room's "door", "window", "wall" and "middle".
    door_reach: float = 0.0  # how far its doors or drawers open: nothing may stand there
    warms: float = 0.0  # nothing tall may stand this near before it
    slept_in: bool = False  # one gets in at its side
    faces: tuple[Name, ...] = ()  # one of these is in view ahead of it
    gathers: tuple[Name, ...] = ()  # of these seats, one is turned to it
    apart: tuple[tuple[tuple[Name, ...], float, float], ...] = ()  # from these, by how far, at what cost
    near: Mapping[Name, float] = field(default_factory=dict, compare=False)  # this near to one of these
