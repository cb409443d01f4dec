"""Kitchens: single-wall, galley, L or U runs, an island or a table where there is space.

They all work from the same hand, as the rooms of the other types are made to.
"""

from dataclasses import dataclass

from engine.geometry.footprints import boxes_meet, grown
from engine.room import Wall
from engine.scene import Piece
from trainer.synth import fittings
from trainer.synth.builder import RoomBuilder, at_wall, beside, way_round

DEPTH, WORKTOP = 0.6, 0.9
AISLE = 0.9
UPPER_BOTTOM, UPPER_TOP = 1.45, 2.15


@dataclass(frozen=True)
class Run:
    wall: Wall
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


def furnish_kitchen(builder: RoomBuilder) -> bool:
    runs = choose_runs(builder)
    if not runs or not place_appliances(builder, runs):
        return False
    for run in runs:
        fill(builder, run, "kitchen_base", DEPTH, 0, WORKTOP)
    if not any(piece.label == "cabinet" for piece in builder.pieces):
        return False
    fittings.hang_curtains(builder, 0.4, to_floor=False)
    main = next(run for run in runs if run.wall == builder.main_wall)
    for run in sorted(runs, key=lambda run: run != main):
        if builder.chance(0.95 if run == main else 0.6):
            fill(builder, run, "kitchen_wall", 0.36, UPPER_BOTTOM, UPPER_TOP)
    for run in runs:
        middle, size = (run.start + run.end) / 2, (run.length, DEPTH, WORKTOP)
        builder.keep_free(way_round(at_wall(run.wall, middle, "cabinet", "", size), front=AISLE - 0.2))
    if builder.area > 13 and builder.chance(0.4):
        place_island(builder, main)
    if builder.chance(0.9):
        any(
            fittings.place_dining_set(builder, seats, (0.0, 90.0), pitch=0.7, pendant=0.7) for seats in (2, 1)
        )
    if builder.chance((builder.area - 12) / 25):
        fittings.place_low_cabinet(builder, "sideboard", (1.0, 1.6), (0.5, 1))
    if builder.chance(0.5):
        fittings.hang_picture(builder, (0.3, 1))
    if builder.chance(0.75):
        fittings.hang_ceiling_lamp(builder)
    return True


def choose_runs(builder: RoomBuilder) -> list[Run]:
    """In working order, counter-clockwise. Side runs start where the main one fills the corner."""
    rng, wall = builder.rng, builder.main_wall

    def longest(wall: Wall) -> Run:
        spans = builder.spans(wall, DEPTH, 0, WORKTOP)
        return Run(wall, *max(spans, key=lambda span: span[1] - span[0], default=(0.0, 0.0)))

    main, reach = longest(wall), rng.uniform(2.0, 3.2)
    before, after, across = [], [], []
    for run in map(longest, builder.walls):
        if run.wall.start == wall.end and main.end == wall.length and run.start == 0 and run.length >= 1.3:
            after = [Run(run.wall, DEPTH, min(run.end, reach))]
        elif run.wall.end == wall.start and main.start == 0 and run.end == run.wall.length:
            before = [Run(run.wall, max(run.start, run.end - reach), run.end - DEPTH)] * (run.length >= 1.5)
        elif run.wall.inward[1] < -0.9 and 2 * DEPTH + AISLE <= run.wall.start[1] <= 3.1:
            across = [run] * (run.length >= 1.3)
    if main.length > 4.6:  # a very long wall is not all units
        keep, before = rng.uniform(3.6, 4.6), []
        main = Run(wall, main.end - keep, main.end)
    layouts = [
        ([main], 2.5 * (main.length > 2.7)),
        ([main, *across], 3 * len(across)),
        ([main, *after], 6 * len(after)),
        ([*before, main, *after], 2.5 * len(before) * len(after) * (main.length > 2.2)),
    ]
    if main.length < 1.2 or not any(weight for _, weight in layouts):
        return []
    return rng.choices([runs for runs, _ in layouts], [weight for _, weight in layouts])[0]


def place_appliances(builder: RoomBuilder, runs: list[Run]) -> bool:
    """The working order: refrigerator, sink (under a window if there is one), worktop, stove."""
    rng = builder.rng

    def usable(run: Run, width: float) -> tuple[float, float]:
        """Where a unit's centre can be without standing in a blind corner."""
        blind = DEPTH * (run.wall == builder.main_wall)
        start = run.start + blind * any(other.wall.end == run.wall.start for other in runs)
        end = run.end - blind * any(other.wall.start == run.wall.end for other in runs)
        return start + width / 2, end - width / 2

    def places(width: float) -> list[tuple[int, float]]:
        """(run, distance along its wall), the ones with worktop on both sides first."""
        found = []
        for margin in (0.3, 0.0):
            ranges = [(index, *usable(run, width + 2 * margin)) for index, run in enumerate(runs)]
            some = [(index, rng.uniform(low, high)) for index, low, high in ranges * 4 if low <= high]
            found += rng.sample(some, len(some))
        return found

    size = (rng.choice([0.62, 0.62, 0.8]), 0.65, rng.uniform(1.78, 1.95))
    first, last = usable(runs[0], size[0])
    refrigerator = at_wall(runs[0].wall, first, "refrigerator", "refrigerator", size)
    if first > last or not builder.add(refrigerator):
        return False

    size = (rng.choice([0.6, 0.8, 0.8]), DEPTH, WORKTOP)
    under_windows = [
        (index, along)
        for index, run in enumerate(runs)
        for window in builder.room.windows
        for along, out in [run.wall.locate(Wall(window.start, window.end).point(0.6))]
        if abs(out) < 0.01 and usable(run, size[0])[0] <= along <= usable(run, size[0])[1]
    ]
    sinks, stoves = under_windows + places(size[0]), sorted(places(0.6), key=lambda place: -place[0])
    for apart in (0.35, 0.0):
        for index, along in sinks:
            sink = at_wall(runs[index].wall, along, "sink", "sink", size)
            if runs[index].wall != builder.main_wall or boxes_meet(sink, grown(refrigerator, sides=apart)):
                continue
            for run, at in (place for place in stoves if place > (index, along + size[0] / 2 + 0.3 + apart)):
                stove = at_wall(runs[run].wall, at, "stove", "stove", (0.6, DEPTH, WORKTOP))
                hood = at_wall(runs[run].wall, at, "hood", "hood", (0.6, 0.48, 0.6), 1.6)
                if builder.add(sink, stove, hood):
                    return True
    return False


def fill(builder: RoomBuilder, run: Run, kind: str, depth: float, bottom: float, top: float) -> None:
    """Units along whatever is still free of a run, and into the corner where it meets another."""
    start = 0 if run.start == DEPTH else run.start
    end = run.wall.length if run.end == run.wall.length - DEPTH else run.end
    for low, high in list(builder.spans(run.wall, depth, bottom, top)):
        low, high = max(low, start), min(high, end)
        if high - low >= 0.3 or (high - low > 0.05 and not bottom):
            size = (high - low, depth, top - bottom)
            builder.add(at_wall(run.wall, (low + high) / 2, "cabinet", kind, size, bottom))


def place_island(builder: RoomBuilder, run: Run) -> None:
    size = (builder.rng.uniform(1.4, 2.0), 0.85, WORKTOP)
    position = (*run.wall.point((run.start + run.end) / 2, DEPTH + 1.05 + size[1] / 2), 0.0)
    island = Piece("cabinet", "cabinet", "synthetic/kitchen_island", position, size, kind="kitchen_island")
    stools = [
        beside(island, (x, size[1] / 2 + 0.22, 0), "chair", "stool", (0.4, 0.4, 0.66)) for x in (-0.4, 0.4)
    ]
    free = [way_round(island, front=0.8, sides=0.7, back=1.0)]
    if builder.add(island, *(stools if builder.chance(0.6) else []), free=free) and builder.chance(0.7):
        fittings.hang_ceiling_lamp(builder, position[:2])
