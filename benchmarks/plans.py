"""Real scans and Sweet Home 3D files: what opens, how it looks, and what can be furnished.

Also the guess of a room's type, and the way of 52 real flats through a .sh3d and back.
"""

import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.room_sets import SHARED, home_records
from engine.catalogue.catalogue import Catalogue
from engine.design import HomeRequest
from engine.designer import Designer
from engine.errors import InputError
from engine.export.formats import export
from engine.geometry.gaps import gap_of, leaves_of
from engine.home import Home, scenes_of
from engine.plans import Plan, open_plan
from engine.plans.guessing import guessed_types
from engine.room import Opening, Room
from engine.scene import Scene
from engine.scene_file import scene_from_dict
from engine.scene_file.homes import home_from_dict
from engine.search.lived_in import LEFT
from engine.tables.room_types import room_types

JAR = Path("/usr/share/sweethome3d/sweethome3d.jar")  # of Debian's sweethome3d
COLOURS = {"door": "red", "window": "blue", "passage": "green"}

app = typer.Typer()


def real_files(folder: Path) -> Iterator[Path]:
    """The samples, and Sweet Home 3D's example homes, which are packed into `folder`."""
    yield from sorted(p for p in (SHARED / "samples/plans").glob("*/*") if p.suffix in (".json", ".sh3d"))
    if JAR.exists():
        with zipfile.ZipFile(JAR) as jar:
            for name in sorted(n for n in jar.namelist() if "/examples/" in n and n.endswith(".xml")):
                with zipfile.ZipFile(path := folder / f"{Path(name).stem}.sh3d", "w") as archive:
                    archive.writestr("Home.xml", jar.read(name))
                yield path


def draw(axes: Axes, plan: Plan) -> None:
    for name, scene in scenes_of(plan.subject).items():
        room, inside = scene.room, scene.room.polygon.point_on_surface()
        axes.fill(*room.polygon.exterior.xy, facecolor="#f6e8c866", edgecolor="black", linewidth=0.6)
        axes.text(
            inside.x, inside.y, f"{name}\n{room.type}{'?' * (name in plan.guessed)} {room.height}", size=7
        )
        for opening in room.openings or ():
            axes.plot(*zip(opening.start, opening.end, strict=True), color=COLOURS[opening.kind], linewidth=2)
            for leaf in leaves_of(room, opening):
                if leaf.side > 0 or len(scenes_of(plan.subject)) == 1:
                    axes.plot(*leaf.sweep.exterior.xy, color="red", linewidth=0.5)
        for piece in scene.pieces:
            colour, (x, y, _) = "purple" if piece.fixed else "teal", piece.position
            axes.plot(*piece.polygon.exterior.xy, color=colour, linewidth=0.5)
            axes.plot(*zip(*piece.corners[:2], strict=True), color=colour, linewidth=1.5)
            axes.text(x, y, piece.kind or piece.label, size=5, color=colour, ha="center")


def differences(before: Scene | Home, after: Scene | Home, within: float = 0.01) -> list[str]:
    """How a reopened export departs from what was exported, by more than so many metres."""
    old, new = scenes_of(before), scenes_of(after)
    if list(old) != list(new):
        return [f"rooms {list(old)} became {list(new)}"]
    found = []
    for name, scene in old.items():
        a, b = scene.room, new[name].room
        if (a.type, a.height) != (b.type, b.height) or a.polygon.hausdorff_distance(b.polygon) > within:
            found.append(f"{name}: type, height or outline")
        for word, first, second in (("lost", a, b), ("gained", b, a)):
            found += [
                f"{name}: {word} {each}"
                for each in first.openings or ()
                if not any(
                    _is_same_opening(first, each, second, other, 5 * within)
                    for other in second.openings or ()
                )
            ]
        pieces = {piece.name: piece for piece in new[name].pieces}
        for piece in scene.pieces:
            other = pieces.pop(piece.name, None)
            facts = (piece.label, piece.kind, piece.model, piece.locked, piece.fixed, piece.owned)
            if not (
                other
                and facts == (other.label, other.kind, other.model, other.locked, other.fixed, other.owned)
                and np.allclose((piece.bottom, piece.top), (other.bottom, other.top), 0, within)
                and np.allclose(piece.corners, other.corners, 0, within)
            ):
                found.append(f"{name}: {piece} became {other}")
        found += [f"{name}: gained {each}" for each in pieces]
    return found


def _is_same_opening(room: Room, opening: Opening, other_room: Room, other: Opening, within: float) -> bool:
    def measures(room: Room, opening: Opening) -> list[float]:
        sill = gap_of(room, opening).sill
        hinges = [leaf.hinge for leaf in leaves_of(room, opening)]
        return [*sill.start, *sill.end, opening.bottom, min(opening.top, room.height), *hinges]

    a, b = measures(room, opening), measures(other_room, other)
    return (opening.kind, opening.swing, len(a)) == (other.kind, other.swing, len(b)) and np.allclose(
        a, b, 0, within
    )


@app.command()
def files(
    sheets: Annotated[Path | None, typer.Option(help="A folder for a picture of each level.")] = None,
    furnish: Annotated[bool, typer.Option(help="Furnish each level around what it holds.")] = False,
    seed: int = 0,
) -> None:
    """Open every level of every real file."""
    designer, tally = Designer(device="cpu") if furnish else None, Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        for path in real_files(Path(folder)):
            try:
                levels = open_plan(path).levels or (None,)
            except InputError as error:
                print(error)
                continue
            for level in levels:
                start, plan = time.process_time(), open_plan(path, level)
                scenes, title = scenes_of(plan.subject), f"{path.stem} {level or ''}".strip()
                pieces = sum(len(scene.pieces) for scene in scenes.values())
                print(f"{title}: {len(scenes)} rooms, {pieces} pieces, {time.process_time() - start:.2f} s")
                if sheets:
                    sheets.mkdir(parents=True, exist_ok=True)
                    figure = Figure(figsize=(12, 10), layout="tight")
                    draw(figure.add_subplot(aspect="equal", title=title), plan)
                    figure.savefig(sheets / f"{title}.png")
                if designer:
                    home = Home({name or "room": scene for name, scene in scenes.items()})
                    design = designer.design_home(HomeRequest(home, seed))
                    moved = sum(not any(LEFT in n for n in d.notes) for d in design.designs.values())
                    tally.update(
                        anew=moved, as_they_stood=len(design.designs) - moved, failed=len(design.problems)
                    )
                    for name, problem in design.problems.items():
                        print(f"  {name}: {problem}")
    if designer:
        print(f"Rooms whose type has a model: {dict(tally)}")


@app.command()
def guesses() -> None:
    """Hide the names and types of real rooms. The types that have no model count as one."""
    flats = [home_from_dict(line).rooms for line in home_records("flats")]
    homes: dict[str, dict[str, Scene]] = {}
    for line in home_records("furnished_rooms"):
        homes.setdefault(line["source"].rpartition("/")[0], {})[line["source"]] = scene_from_dict(line)
    bare = [{name: replace(scene, pieces=()) for name, scene in flat.items()} for flat in flats]
    sets: dict[str, Sequence[Mapping[str, Scene]]]
    sets = {"flats, with fixtures": flats, "flats, empty": bare, "furnished rooms": list(homes.values())}
    for title, group in sets.items():
        pairs = Counter[tuple[str, ...]]()
        for scenes in group:
            hidden = {name: replace(s, room=replace(s.room, type="")) for name, s in scenes.items()}
            for name, guess in guessed_types(hidden).items():
                pairs[
                    tuple(t if t in room_types() else "other" for t in (scenes[name].room.type, guess))
                ] += 1
        right = sum(count for (truth, guess), count in pairs.items() if truth == guess)
        print(f"{title}: {right} of {pairs.total()}")
        print("  " + ", ".join(f"{a} as {b} {n}" for (a, b), n in pairs.most_common() if a != b))


@app.command()
def round_trip(
    edited: Annotated[bool, typer.Option(help="Read walls and doors, as after an edit of the plan.")] = False,
) -> None:
    """Export each flat as .sh3d, and open it again."""
    flats, same = list(map(home_from_dict, home_records("flats"))), 0
    with tempfile.TemporaryDirectory() as folder:
        for number, flat in enumerate(flats, 1):
            export(path := Path(folder) / "flat.sh3d", flat, Catalogue())
            if edited:
                with zipfile.ZipFile(path) as archive:
                    text = archive.read("Home.xml").replace(b'.plan" value="', b'.plan" value="0')
                with zipfile.ZipFile(path, "w") as archive:
                    archive.writestr("Home.xml", text)
            found = differences(flat, open_plan(path).subject)
            same += not found
            for line in found:
                print(number, line)
    print(f"{same} of {len(flats)} flats open again as they were")


if __name__ == "__main__":
    app()
