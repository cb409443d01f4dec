"""`roomsmith generate`: its options, and the requests that they stand for."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.commands.arguments import Level, number, read_input, refuse_equal_stems, retyped, words_of
from app.commands.export import FORMAT_NAMES, suffixes
from engine.errors import InputError, RoomsmithError
from engine.io.command_line import report

if TYPE_CHECKING:
    from engine.design import HomeRequest, Request
    from engine.designer import Designer
    from engine.home import Home
    from engine.scene import Scene

# Written out, so that --help need not read the tables.
TYPES = "bedroom (the default), living_room, kitchen, bathroom, dining_room, office, hall, studio"


def _option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **more)


def generate_command(
    out: Annotated[Path, _option("DIR", "The folder to write to.")],
    rooms: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="Rooms, scenes or homes (.json), RoomPlan scans (.json), .sh3d or .dxf plans.",
        ),
    ] = None,
    room_type: Annotated[
        str | None,
        _option("TYPE", f"{TYPES}, or that of a --model. For a home: ROOM=TYPE,...", "--type"),
    ] = None,
    size: Annotated[
        str | None, _option("WxD", "A rectangle instead of a file: 4.2x3.6, 13ft9 x 12ft.")
    ] = None,
    height: Annotated[
        str | None, _option("H", "Floor to ceiling, in the plan's unit; 2.7 m unless a file says otherwise.")
    ] = None,
    seed: Annotated[int, _option("N", "The first seed.", min=0)] = 0,
    count: Annotated[int, _option("N", "Scenes for each room.", min=1)] = 1,
    collision_weight: Annotated[
        float, _option("X", "Weight of collisions against shape in retrieval.", "--lambda", parser=number)
    ] = 1.0,
    formats: Annotated[
        list[str] | None,
        _option("LIST", f"Of {', '.join(FORMAT_NAMES)}. Default: json.", "--format"),
    ] = None,
    walls: Annotated[bool, typer.Option(help="Walls, doors and windows in 3D formats.")] = True,
    ceiling: Annotated[bool, typer.Option(help="The ceiling in 3D formats.")] = False,
    clutter: Annotated[
        float | None, _option("0..1", "How many props: from none to a lived-in room.", parser=number)
    ] = None,
    level: Level = None,
    paper: Annotated[str, _option("NAME", "A4 or Letter, for PDF.")] = "A4",
    require: Annotated[list[str] | None, _option("LIST", "What must be there: desk,chair:4.")] = None,
    forbid: Annotated[
        list[str] | None, _option("LIST", "What must not: television. chair:3 allows two.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        _option(
            "LIST", "Pieces of the scene file that stay: names, labels, all or none. Default: locked ones."
        ),
    ] = None,
    rearrange: Annotated[
        bool, typer.Option("--rearrange", help="Exactly the file's pieces, in new places. Kept ones stay.")
    ] = False,
    like: Annotated[Path | None, _option("SCENE.json", "Make variations of this design.")] = None,
    strength: Annotated[float, _option("X", "How far they stray, from 0 to 1.", parser=number)] = 0.35,
    view: Annotated[Path | None, _option("VIEW.json", "Agree with this depth-and-label view.")] = None,
    style: Annotated[str | None, _option("NAME", "Materials and colours. Default: the seed picks.")] = None,
    retrieval: Annotated[str, _option("METHOD", "Match models by 'shape' or by 'box'.")] = "shape",
    model: Annotated[list[Path] | None, _option("FILE", "A trained model, used for its room type.")] = None,
    library: Annotated[list[Path] | None, _option("PATH", "Furniture, besides the added libraries.")] = None,
    device: Annotated[str, _option("NAME", "auto, cpu, cuda or cuda:N.")] = "auto",
    jobs: Annotated[int | None, _option("N", "Processes. Default: up to 4 for big batches.", min=1)] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that hold something else.")] = False,
) -> None:
    """Furnish rooms and write them to files, with no display."""
    from app.batches import SeedBatch
    from app.commands import batch
    from engine.export.formats import paper_size
    from engine.home import Home, changed, scenes_of
    from engine.io.lengths import parse_ceiling
    from engine.tables.reading import plain_name
    from engine.view import read_view
    from engine.wishes import parse_wishes

    if rooms and size:
        raise InputError("Give either room files or --size, not both.")
    if rearrange and not (rooms or like):
        raise InputError("--rearrange needs a scene file with the pieces to arrange.")
    endings = suffixes(words_of(formats) or ["json"])
    paper_size(paper, False)  # refused before any room is designed
    wishes = parse_wishes(",".join(require or ()), ",".join(forbid or ()))
    original = read_input(like).subject if like else None
    if isinstance(original, Home):
        raise InputError(f"{like}: --like varies one room, and this is a home.")
    if original and not original.recipe:
        raise InputError(f"{like}: It holds no recipe, so there is no latent to vary.")
    if like and not rooms and not size:
        rooms = [like]
    refuse_equal_stems(rooms or [])
    options: dict[str, Any] = {
        "wishes": wishes,
        "rearrange": rearrange,
        "collision_weight": collision_weight,
        "method": retrieval.strip().lower(),
        "style": style and plain_name(style),
    } | ({} if clutter is None else {"clutter": clutter})
    of_a_room = {"like": original and original.recipe, "strength": strength, "view": view and read_view(view)}

    setup = batch.Setup(device, tuple(model or ()), tuple(library or ()))
    designer = setup.designer()
    batches, code = {}, 0
    paths: list[Path | None] = [*rooms] if rooms else [None]
    for path in paths:
        subject = None  # a file's own errors already name it
        try:
            plan = read_input(path, level) if path else None
            subject = str(path) if path else None
            given = plan.subject if plan else _empty_rectangle(designer, room_type, size, bool(model))
            given = retyped(given, room_type)
            if height is not None:
                is_own = plan and not (plan.imported or isinstance(given, Home))
                unit = _plan_unit(path if is_own else None, size)
                given = changed(given, partial(_with_height, height=parse_ceiling(height, unit)))
            request = _request(
                designer, given, words_of(keep), options | {"seed": seed + count - 1}, of_a_room
            )
            # A model file names its own type, which must not lead out of the folder.
            name = (
                path.stem
                if path
                else re.sub(
                    r'[\x00-\x1f/\\:*?"<>|]', "_", designer.room_type(scenes_of(given)[""].room.type).name
                )
            )
            batches[name] = SeedBatch(request, out, name, endings, paper, walls, ceiling)
        except RoomsmithError as error:
            code = max(code, report(error, subject))
    if batches:
        seeds = range(seed, seed + count)
        code = max(code, batch.generate(list(batches.values()), seeds, force, setup, designer, jobs))
    raise typer.Exit(code)


def _request(
    designer: Designer,
    given: Scene | Home,
    keep: list[str],
    options: dict[str, Any],
    of_a_room: dict[str, Any],
) -> Request | HomeRequest:
    """Checked, so that it is refused before any room is designed."""
    from app.commands.pieces_kept import pieces_kept
    from engine.design import HomeRequest, Request
    from engine.home import Home, scenes_of
    from engine.search.request_check import check_home_request

    kept = pieces_kept(scenes_of(given), keep, options["rearrange"])
    if not isinstance(given, Home):
        designer.check(request := Request(given.room, keep=kept[""], **options, **of_a_room))
        return request
    if of_a_room["like"] or of_a_room["view"]:
        raise InputError("--like and --view are for one room, and this is a home.")
    rooms = {
        name: replace(scene, pieces=kept[name], recipe=None, volume=None)
        for name, scene in given.rooms.items()
    }
    check_home_request(whole := HomeRequest(replace(given, rooms=rooms, underlay=None), **options))
    return whole


def _with_height(scene: Scene, height: float) -> Scene:
    return replace(scene, room=scene.room.with_height(height))


def _empty_rectangle(designer: Designer, room_type: str | None, size: str | None, own_model: bool) -> Scene:
    from engine.io.lengths import parse_size
    from engine.room import Room
    from engine.scene import Scene

    kind = designer.room_type(room_type or (designer.added_types[-1] if own_model else "bedroom"))
    width, depth = parse_size(size) if size is not None else kind.default_size
    return Scene(Room.rectangle(kind.name, width, depth, kind.default_height), ())


def _plan_unit(path: Path | None, size: str | None) -> str:
    from engine.io.json_input import read_json
    from engine.io.lengths import unit_of_size
    from engine.scene_file.keys import plan_unit, tidied

    return plan_unit(tidied(read_json(path))) if path else unit_of_size(size or "")
