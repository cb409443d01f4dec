"""`roomsmith export`: scene files in other formats."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.commands.arguments import (
    Level,
    check_folder,
    number,
    read_input,
    refuse_equal_stems,
    retyped,
    words_of,
)
from app.commands.library import open_libraries
from engine.errors import InputError, RoomsmithError
from engine.export.formats import FORMATS, encode, format_of
from engine.io.command_line import report, say
from engine.io.files import write_together

if TYPE_CHECKING:
    from PIL.Image import Image

    from engine.catalogue.catalogue import Catalogue
    from engine.designer import Designer
    from engine.home import Home
    from engine.scene import Scene
    from engine.voxels.volume import Volume

FORMAT_NAMES = {kind.name or suffix[1:]: suffix for suffix, kind in FORMATS.items()}
_NAMED = ", ".join(FORMATS)
_MANY = "For many scenes, use: export SCENE.json ... --format glb --out DIR"


def export_command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="SCENE.json OUT ...",
            help=f"A scene, home or plan, then files ending in {_NAMED}. With --out, any number of scenes.",
        ),
    ],
    formats: Annotated[
        list[str] | None, typer.Option("--format", metavar="LIST", help="With --out: such as glb,png.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write <scene's name>.<format> here.")
    ] = None,
    walls: Annotated[bool, typer.Option(help="Walls, doors and windows in 3D formats.")] = True,
    ceiling: Annotated[bool, typer.Option(help="The ceiling in 3D formats.")] = False,
    imperial: Annotated[
        bool, typer.Option("--imperial", help="Feet and inches in SVG, PDF and CSV.")
    ] = False,
    paper: Annotated[
        str | None, typer.Option(metavar="NAME", help="A4 or Letter, for PDF. Default: Letter if --imperial.")
    ] = None,
    library: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Furniture, besides the added libraries.")
    ] = None,
    model: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="The model that drew the scene, for NPZ and PLY."),
    ] = None,
    clutter: Annotated[
        float | None,
        typer.Option(metavar="0..1", help="How many props. Default: as in the file.", parser=number),
    ] = None,
    room_type: Annotated[
        str | None,
        typer.Option("--type", metavar="TYPE", help="In place of a guess; ROOM=TYPE,... for a home."),
    ] = None,
    level: Level = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a JSON file that holds something else.")
    ] = False,
) -> None:
    """Write scenes in other formats."""
    from engine.catalogue.catalogue import Catalogue
    from engine.home import scenes_of

    if clutter is not None and not 0 <= clutter <= 1:
        raise InputError(f"The clutter must be from 0 to 1, not {clutter:g}.")
    plan = _many(paths, words_of(formats), out) if formats or out else _one(paths[0], paths[1:])
    catalogue = Catalogue(open_libraries(library or ()))
    designer = cache(lambda: _designer(model or []))
    options = {"walls": walls, "ceiling": ceiling, "imperial": imperial, "paper": paper}
    code = 0
    for source, outputs in plan.items():
        subject = None  # a file's own errors already name it
        try:
            opened = read_input(source, level)
            subject, pins = str(source), opened.pins
            scene = _with_clutter(retyped(opened.subject, room_type), clutter)
            models = {piece.model for each in scenes_of(scene).values() for piece in each.pieces}
            if missing := sorted(model for model in models if model and not catalogue.entry(model)):
                say(
                    f"Boxes stand in for models that no library has (see --library): {', '.join(missing)}",
                    err=True,
                )
            needs_volume = any(format_of(path).content == "volume" for path in outputs)
            volume = _volume(scene, designer) if needs_volume else None
            files: dict[Path, bytes] = {}
            for path in outputs:
                files |= encode(path, scene, catalogue, volume=volume, pins=pins, render=render, **options)
            _write(files, outputs, force)
        except RoomsmithError as error:
            code = max(code, report(error, subject if out else None))
    raise typer.Exit(code)


def _one(source: Path, outputs: list[Path]) -> dict[Path, list[Path]]:
    if not outputs:
        raise InputError(f"Name a file to write, such as {source.stem}.glb. {_MANY}")
    for path in outputs:
        format_of(path)
    # As `export *.json all.glb` gives: not even --force means that.
    if sum(path.suffix.lower() == ".json" and path.exists() for path in outputs) > 1:
        raise InputError(f"This would replace several JSON files with {source}. {_MANY}")
    return {source: outputs}


def _many(sources: list[Path], formats: list[str], out: Path | None) -> dict[Path, list[Path]]:
    if not (formats and out):
        raise InputError(f"--format and --out go together. {_MANY}")
    refuse_equal_stems(sources)
    check_folder(out)
    return {source: [out / f"{source.stem}{suffix}" for suffix in suffixes(formats)] for source in sources}


def suffixes(formats: Iterable[str]) -> tuple[str, ...]:
    names = (name.lower().lstrip(".") for name in formats)
    asked = tuple(dict.fromkeys(FORMAT_NAMES.get(name, f".{name}") for name in names))
    for suffix in asked:
        if suffix not in FORMATS:
            raise InputError(f"There is no format '{suffix[1:]}': choose from {', '.join(FORMAT_NAMES)}.")
    return asked


def _write(files: dict[Path, bytes], outputs: list[Path], force: bool) -> None:
    """Other formats can be made again from a scene, so only JSON is guarded."""
    for path, data in files.items():
        if not force and path.suffix.lower() == ".json" and path.is_file() and path.read_bytes() != data:
            raise InputError(f"{path} already holds something else: add --force to replace it. {_MANY}")
    write_together(files)
    for path in files:
        if path.parent in {output.parent for output in outputs}:  # textures are too many to list
            say(f"Wrote {path}")


def _with_clutter(subject: Scene | Home, clutter: float | None) -> Scene | Home:
    from engine.home import changed

    return subject if clutter is None else changed(subject, lambda scene: replace(scene, clutter=clutter))


def render(scene: Scene | Home, catalogue: Catalogue) -> Image:
    """Only a picture waits for VTK to load."""
    from app.render.picture import render_scene

    return render_scene(scene, catalogue)


def _designer(models: list[Path]) -> Designer:
    from engine.designer import Designer

    return Designer(device="cpu", models=models)


def _volume(scene: Scene | Home, designer: Callable[[], Designer]) -> Volume | dict[str, Volume]:
    from engine.home import Home

    if isinstance(scene, Home):
        return {name: _room_volume(each, designer) for name, each in scene.rooms.items() if each.recipe}
    return _room_volume(scene, designer)


def _room_volume(scene: Scene, designer: Callable[[], Designer]) -> Volume:
    if scene.recipe is None:
        raise InputError("The scene holds no recipe, so its semantic volume cannot be drawn again.")
    if volume := designer().reopen(scene).volume:
        return volume
    raise InputError("The model that drew this scene's volume is not here: give it with --model.")
