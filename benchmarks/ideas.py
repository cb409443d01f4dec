"""Whether the designer has many ideas and does as it is told, judged by ../shared/check_scenes.py.

python -m benchmarks.ideas [--type bedroom] [--model FILE] [--part locks] [--rooms 8] [--sheet OUT.png]
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice, pairwise, product
from pathlib import Path
from statistics import mean, median
from typing import Annotated

import numpy as np
import shapely
import typer

from benchmarks.plan_sheet import plan_sheet
from benchmarks.room_sets import flat_scenes, human_made_scenes, spread, usual_room
from benchmarks.tally import Tally, share
from engine.designer import Design, Designer, Request
from engine.errors import RoomsmithError
from engine.geometry.footprints import bearing
from engine.room import Room
from engine.rules.alike import are_alike, count_different
from engine.rules.faults import find_oddities
from engine.rules.relations import check_relations, is_at_table, is_watched_from
from engine.rules.spacing import AHEAD
from engine.rules.supports import with_supports
from engine.scene import Piece, Scene
from engine.tables.room_types import room_types
from engine.wishes import Wish
from trainer.synth.rooms import sample_room

PARTS = ("seeds", "blends", "locks", "wishes", "owned")
SEEDS, BLEND_STEPS, SHEET_ROOMS = 10, 24, 8
LOCKED = {
    "bedroom": ("desk", "television", "bed"),
    "living_room": ("dining_table", "television", "sofa"),
    "kitchen": ("dining_table", "sink"),
    "bathroom": ("toilet",),
    "dining_room": ("dining_table",),
    "office": ("desk",),
    "studio": ("bed", "sofa"),
}
SYNTHETIC_TRIES = 30  # rooms drawn for each one that is wanted, as only some hold the piece
ROOMY = 1.3  # times the sides of the type's usual room
OWNED_BEDS = ((0.97, 2.06, 0.8), (1.47, 2.09, 0.95), (1.68, 2.13, 1.1))
OWNED_WARDROBES = ((1.17, 0.55, 1.9), (1.5, 0.58, 2.01), (0.8, 0.5, 1.8), (2.0, 0.6, 2.16))

Designs = Mapping[str, Sequence[Design | None]]  # by room, then seed; None where there is no sound one


def accepts(designer: Designer, room: Room) -> bool:
    try:
        designer.check(Request(room))
    except RoomsmithError:
        return False
    return True


def report_seeds(tally: Tally, designs: Designs) -> None:
    by_room = [[design.scene for design in row if design] for row in designs.values()]
    scenes, counts = [scene for row in by_room for scene in row], list(map(count_different, by_room))
    lit = sum(any(piece.names & {"ceiling_lamp", "pendant_lamp"} for piece in s.pieces) for s in scenes)
    print(f"  different designs in {SEEDS} seeds: {mean(counts):.1f} ({min(counts)} to {max(counts)})")
    print(f"    sound {share(len(scenes), SEEDS * len(designs))}; ceiling light {share(lit, len(scenes))}")
    pieces = mean([len(scene.pieces) for scene in scenes] or [0])
    print(f"    {pieces:.1f} pieces a room; median {median(tally.seconds):.2f} s")


def floor_changed(a: Scene, b: Scene) -> float:
    """Of the floor that either covers with each class, the share that the other does not."""
    changed = total = 0.0
    for label in {piece.label for piece in (*a.pieces, *b.pieces)}:
        one, other = (
            shapely.union_all([p.polygon for p in scene.pieces if p.label == label and p.on_floor])
            for scene in (a, b)
        )
        changed, total = changed + (one ^ other).area, total + (one | other).area
    return changed / total if total else 0.0


def report_blends(tally: Tally, designs: Designs) -> None:
    """In each room, from the first design to the first that is different."""
    sound, jumps = 0, []
    for row in designs.values():
        pairs = combinations(filter(None, row), 2)
        if not (pins := next(((a, b) for a, b in pairs if not are_alike(a.scene, b.scene)), None)):
            continue
        steps = [pins[0]]
        for weight in np.linspace(0, 1, BLEND_STEPS + 1)[1:].tolist():
            steps.append(tally.designer.blend(pins, (1 - weight, weight), previous=steps[-1]))
        sound += sum(not tally.judge(step.scene) for step in steps[1:])
        jumps.append(sum(floor_changed(a.scene, b.scene) > 0.5 for a, b in pairwise(steps)))
    print(f"  {len(jumps)} blends of {BLEND_STEPS} steps: sound {share(sound, BLEND_STEPS * len(jumps))}")
    if jumps:
        print(
            f"    steps that change over half of the covered floor: {mean(jumps):.1f}, at most {max(jumps)}"
        )


def lock_requests(designer: Designer, scenes: Iterable[Scene], name: str) -> Iterator[Request]:
    """Each scene's room with one such piece, and what it stands on, unless they are amiss by themselves."""
    for seed, scene in enumerate(scenes):
        chosen = [piece for piece in scene.pieces if name in piece.names][:1]
        locked = tuple(replace(piece, locked=True) for piece in with_supports(chosen, scene))
        alone = Scene(scene.room, (*locked, *(p for p in scene.pieces if p.fixed)))
        if chosen and accepts(designer, scene.room) and not find_oddities(Scene(scene.room, locked)):
            relations = check_relations(alone)
            if all(relation.holds for relation in relations if relation.kind == "backs onto a wall"):
                yield Request(scene.room, seed, keep=tuple(dict.fromkeys(alone.pieces)))


def is_furnished_around(scene: Scene, keep: Sequence[Piece]) -> bool:
    """The locks are in place, and every relation holds.

    So do two that the engine's leave open: a locked table has a chair, and a locked screen is before a seat.
    """
    chairs = [piece for piece in scene.pieces if piece.label == "chair"]
    seats = [piece for piece in scene.pieces if piece.label in ("sofa", "bed")]
    holds = [relation.holds for relation in check_relations(scene)]
    for piece in keep:
        holds.append(piece in scene.pieces)
        if "dining_table" in piece.names:
            holds.append(any(is_at_table(chair, piece) for chair in chairs))
        if piece.label == "television":
            holds.append(
                any(is_watched_from(piece, s) and bearing(s, piece.position) <= AHEAD for s in seats)
            )
    return all(holds)


def report_locks(tally: Tally, room_type: str, count: int) -> None:
    human_made = list(human_made_scenes(room_type))
    for name in LOCKED.get(room_type, ()):
        rng, results = np.random.default_rng(14), []
        synthetic = (sample_room(room_type, rng) for _ in range(SYNTHETIC_TRIES * count))
        for source, scenes in (("human-made", human_made), ("synthetic", synthetic)):
            requests = list(islice(lock_requests(tally.designer, scenes, name), count))
            designs = [(tally.sound(f"{source} {name}", request), request.keep) for request in requests]
            good = sum(is_furnished_around(design.scene, keep) for design, keep in designs if design)
            results.append(f"{share(good, len(requests))} of {source} rooms")
        print(f"  locked {name}: every relation holds in {', '.join(results)}")


def report_wishes(tally: Tally, room_type: str) -> None:
    """One seed for each. To rule out what the type cannot do without is not a wish that can be met."""
    row, names = tally.designer.room_type(room_type), tally.designer.wish_names(room_type)
    room = Room.rectangle(
        room_type, *(min(round(ROOMY * side, 1), row.sides[1]) for side in row.default_size)
    )

    def is_met(wish: Wish) -> bool:
        design = tally.sound(str(wish), Request(room, 0, (wish,)))
        return design is not None and not wish.miss(wish.count(design.scene.pieces))

    forbidden = [Wish.forbid(name) for name in names if name not in row.essential]
    for title, wishes in (("must have", [Wish(name) for name in names]), ("must not have", forbidden)):
        unmet = [wish.name for wish in wishes if not is_met(wish)]
        met = share(len(wishes) - len(unmet), len(wishes))
        print(f"  {title}: met {met}; not met: {', '.join(unmet) or 'none'}")


def report_owned(tally: Tally, rooms: Mapping[str, Room]) -> None:
    held, sizes = 0, list(product(OWNED_BEDS, OWNED_WARDROBES))
    for seed, (name, room) in enumerate(rooms.items()):
        bed, wardrobe = sizes[5 * seed % len(sizes)]
        owned = (
            Piece("my_bed", "bed", "", (0, 0, 0), bed, owned=True),
            Piece("my_wardrobe", "cabinet", "", (0, 0, 0), wardrobe, kind="wardrobe", owned=True),
        )
        if design := tally.sound(f"{name} owned", Request(room, seed, keep=owned)):
            found = {(piece.name, piece.size) for piece in design.scene.pieces}
            held += all((piece.name, piece.size) in found for piece in owned)
    print(f"  an owned bed and wardrobe, at their sizes, in a sound room: {share(held, len(rooms))}")


def write_sheet(path: Path, rooms: Mapping[str, Room], designs: Designs) -> None:
    rows = {}
    for name, room in spread(rooms, SHEET_ROOMS).items():
        scenes = [design.scene if design else None for design in designs[name]]
        different = count_different(filter(None, scenes))
        rows[f"{name}, {room.polygon.area:.0f} sq m: {different} different"] = room, scenes
    plan_sheet(rows).save(path)


def main(
    types: Annotated[list[str] | None, typer.Option("--type")] = None,
    model: Path | None = None,
    parts: Annotated[list[str] | None, typer.Option("--part", help=", ".join(PARTS))] = None,
    rooms: Annotated[int, typer.Option(min=1, help="The most rooms of each set.")] = SHEET_ROOMS,
    sheet: Annotated[Path | None, typer.Option(help="Draw one type's seeds, and measure only them.")] = None,
    verbose: Annotated[bool, typer.Option(help="Print every failure.")] = False,
) -> None:
    designer = Designer(models=[model] if model else [])
    chosen, names = (
        set(parts or (PARTS[:1] if sheet else PARTS)),
        types or designer.added_types or room_types(),
    )
    if unknown := chosen - set(PARTS):
        raise typer.BadParameter(f"There is no part {min(unknown)!r}: choose from {', '.join(PARTS)}.")
    if sheet and len(names) > 1:
        raise typer.BadParameter("A sheet shows one type of room: name it with --type.")
    for room_type in names:
        tally, real = (
            Tally(designer, verbose),
            {name: scene.room for name, scene in flat_scenes(room_type).items()},
        )
        accepted = {name: room for name, room in real.items() if accepts(designer, room)}
        flats = spread(accepted, rooms)
        print(f"{room_type}: {len(flats)} of the {len(accepted)} real rooms that it accepts, of {len(real)}")
        designer.raw(usual_room(room_type), 0)  # load the model
        if flats and (sheet or chosen & {"seeds", "blends"}):
            designs = {
                name: [tally.sound(name, Request(room, seed)) for seed in range(SEEDS)]
                for name, room in flats.items()
            }
            report_seeds(tally, designs)
            if sheet:
                write_sheet(sheet, flats, designs)
            if "blends" in chosen:
                report_blends(tally, designs)
        if "locks" in chosen:
            report_locks(tally, room_type, rooms)
        if "wishes" in chosen:
            report_wishes(tally, room_type)
        if "owned" in chosen and room_type == "bedroom":
            report_owned(tally, flats)


if __name__ == "__main__":
    typer.run(main)
