"""Kitchens: single-wall, galley, L or U runs, an island or a table where there is space."""

from dataclasses import dataclass

from engine.room import Wall
from engine.scene import Piece
from trainer.synth import fittings
from trainer.synth.draft import Draft, at_wall, beside, way_round

DEPTH, WORKTOP = 0.6, 0.9
AISLE = 0.9
UPPER_BOTTOM, UPPER_TOP = 1.45, 2.15


@dataclass(frozen=True)
class Run:
    wall: Wall
    start: float
    end: float


def furnish_kitchen(draft: Draft) -> bool:
    runs = choose_runs(draft)
    if not runs or not place_appliances(draft, runs):
        return False
    for run in runs:
        fill(draft, run, "kitchen_base", DEPTH, 0, WORKTOP)
    if not any(piece.label == "cabinet" for piece in draft.pieces):
        return False
    fittings.hang_curtains(draft, 0.4, to_floor=False)
    for index, run in enumerate(runs):
        if draft.chance(0.6 if index else 0.95):
            fill(draft, run, "kitchen_wall", 0.36, UPPER_BOTTOM, UPPER_TOP)
    for run in runs:
        middle, size = (run.start + run.end) / 2, (run.end - run.start, DEPTH, WORKTOP)
        draft.keep_free(way_round(at_wall(run.wall, middle, "cabinet", "", size), front=AISLE - 0.2))
    if draft.area > 13 and draft.chance(0.4):
        place_island(draft, runs[0])
    if draft.chance(0.9):
        any(fittings.place_dining_set(draft, seats, pitch=0.7, pendant=0.7) for seats in (2, 1))
    if draft.chance((draft.area - 12) / 25):
        fittings.place_low_cabinet(draft, "sideboard", (1.0, 1.6))
    if draft.chance(0.5):
        fittings.hang_picture(draft)
    if draft.chance(0.75):
        fittings.hang_ceiling_lamp(draft)
    return True


def choose_runs(draft: Draft) -> list[Run]:
    """The main run first. Side runs start where the main one fills the corner."""
    rng, main = draft.rng, draft.main_wall

    def longest(wall: Wall) -> Run:
        spans = draft.spans(wall, DEPTH, 0, WORKTOP)
        return Run(wall, *max(spans, key=lambda span: span[1] - span[0], default=(0.0, 0.0)))

    first = longest(main)
    if first.end - first.start < 1.2:
        return []
    reach = rng.uniform(2.0, 3.2)
    sides = []
    for wall in draft.walls:
        run = longest(wall)
        if wall.start == main.end and first.end == main.length and run.start == 0:
            sides.append(Run(wall, DEPTH, min(run.end, reach)))
        if wall.end == main.start and first.start == 0 and run.end == wall.length:
            sides.append(Run(wall, max(run.start, wall.length - reach), wall.length - DEPTH))
    sides = [run for run in sides if run.end - run.start >= 0.7]
    rng.shuffle(sides)
    across = [
        longest(wall)
        for wall in draft.walls
        if wall.inward[1] < -0.9 and 2 * DEPTH + AISLE <= wall.start[1] <= 3.1
    ]
    across = [run for run in across if run.end - run.start >= 1.3]
    length = first.end - first.start
    layouts: list[tuple[list[Run], float]] = [([], 2.5 * (length > 2.7)), (across[:1], 3 * bool(across))]
    layouts += [(sides[:1], 5 * bool(sides)), (sides, 3 * (len(sides) == 2 and 2.2 < length < 4.6))]
    if not any(weight for _, weight in layouts):
        return []
    others = rng.choices([runs for runs, _ in layouts], [weight for _, weight in layouts])[0]
    if length > 4.6:  # a very long wall is not all units
        keep = rng.uniform(3.6, 4.6)
        at_start = others[0].wall.end == main.start if others else draft.chance(0.5)
        first = (
            Run(main, first.start, first.start + keep) if at_start else Run(main, first.end - keep, first.end)
        )
    return [first, *others]


def place_appliances(draft: Draft, runs: list[Run]) -> bool:
    """The refrigerator ends a run, the sink prefers a window, and worktop parts it from the stove."""
    rng = draft.rng

    def usable(run: Run, width: float) -> tuple[float, float]:
        """Where a unit's centre can be without standing in a blind corner."""
        blind_start = any(other.wall.end == run.wall.start for other in runs) and run is runs[0]
        blind_end = any(other.wall.start == run.wall.end for other in runs) and run is runs[0]
        return run.start + DEPTH * blind_start + width / 2, run.end - DEPTH * blind_end - width / 2

    size = (rng.choice([0.62, 0.62, 0.8]), 0.65, rng.uniform(1.78, 1.95))
    ends = []
    for run in runs:
        for along, edge, corner in zip(usable(run, size[0]), (run.start, run.end), (0, 1), strict=True):
            touching = run.wall.end if corner else run.wall.start
            joined = any(touching in (o.wall.start, o.wall.end) for o in runs if o is not run)
            if not joined and abs(along - edge) < size[0] and run.end - run.start >= size[0]:
                ends.append(at_wall(run.wall, along, "refrigerator", "refrigerator", size))
    if not any(map(draft.add, rng.sample(ends, len(ends)))):
        return False

    def places(width: float, margin: float) -> list[tuple[Wall, float]]:
        found = []
        for run in runs:
            low, high = usable(run, width)
            if high - low >= 2 * margin:
                found += [(run.wall, rng.uniform(low + margin, high - margin)) for _ in range(3)]
        return rng.sample(found, len(found))

    width = rng.choice([0.6, 0.8, 0.8])
    under_windows = [
        (run.wall, along)
        for run in runs
        for window in draft.room.windows
        for along, out in [run.wall.locate(Wall(window.start, window.end).point(0.6))]
        if abs(out) < 0.01 and usable(run, width)[0] <= along <= usable(run, width)[1]
    ]
    for apart, margin in ((0.35, 0.3), (0.0, 0.0)):
        for wall, along in places(0.6, margin):
            stove = at_wall(wall, along, "stove", "stove", (0.6, DEPTH, WORKTOP))
            hood = at_wall(wall, along, "hood", "hood", (0.6, 0.48, 0.6), 1.6)
            if draft.add(stove, hood, apart=apart):
                sinks = under_windows + places(width, 0.3) + places(width, 0) + places(width, 0)
                size = (width, DEPTH, WORKTOP)
                return any(
                    draft.add(at_wall(*place, "sink", "sink", size), apart=gap)
                    for gap in (0.35, 0)
                    for place in sinks
                )
    return False


def fill(draft: Draft, run: Run, kind: str, depth: float, bottom: float, top: float) -> None:
    """Units along whatever is still free of a run, and into the corner where it meets another."""
    start = 0 if run.start == DEPTH else run.start
    end = run.wall.length if run.end == run.wall.length - DEPTH else run.end
    for low, high in list(draft.spans(run.wall, depth, bottom, top)):
        low, high = max(low, start), min(high, end)
        if high - low >= 0.3 or (high - low > 0.05 and not bottom):
            size = (high - low, depth, top - bottom)
            draft.add(at_wall(run.wall, (low + high) / 2, "cabinet", kind, size, bottom))


def place_island(draft: Draft, run: Run) -> None:
    size = (draft.rng.uniform(1.4, 2.0), 0.85, WORKTOP)
    position = (*run.wall.point((run.start + run.end) / 2, DEPTH + 1.05 + size[1] / 2), 0.0)
    island = Piece("cabinet", "cabinet", "synthetic/kitchen_island", position, size, kind="kitchen_island")
    stools = [
        beside(island, (x, size[1] / 2 + 0.22, 0), "chair", "stool", (0.4, 0.4, 0.66)) for x in (-0.4, 0.4)
    ]
    free = [way_round(island, front=0.8, sides=0.7, back=1.0)]
    if draft.add(island, *(stools if draft.chance(0.6) else []), free=free) and draft.chance(0.7):
        fittings.hang_ceiling_lamp(draft, position[:2])
