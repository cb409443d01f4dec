"""`roomsmith export`: a scene file in another format."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.commands.library import open_libraries
from engine.command_line import say
from engine.errors import InputError
from engine.export.formats import FORMATS, encode
from engine.files import write_together

if TYPE_CHECKING:
    from engine.catalogue.catalogue import Catalogue
    from engine.scene import Scene
    from engine.volume import Volume

_PICTURE = ".png"
SUFFIXES = (*FORMATS, _PICTURE)
_NAMED = ", ".join(SUFFIXES)


def export_command(
    scene_file: Annotated[Path, typer.Argument(metavar="SCENE.json", help="A scene or room file.")],
    outputs: Annotated[list[Path], typer.Argument(metavar="OUT ...", help=f"Files ending in {_NAMED}.")],
    walls: Annotated[bool, typer.Option(help="Walls, doors and windows in GLB, OBJ and SH3D.")] = True,
    ceiling: Annotated[bool, typer.Option(help="The ceiling in GLB, OBJ and SH3D.")] = False,
    imperial: Annotated[bool, typer.Option("--imperial", help="Feet and inches on the SVG plan.")] = False,
    library: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Furniture, besides the added libraries.")
    ] = None,
    model: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="The model that drew the scene, for NPZ and PLY."),
    ] = None,
) -> None:
    """Write a scene in the formats that the suffixes name."""
    from engine.catalogue.catalogue import Catalogue
    from engine.scene_file import read_scene

    for path in outputs:
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(f"Cannot export {path}: the name must end in one of {_NAMED}.")
    scene = read_scene(scene_file)
    catalogue = Catalogue(open_libraries(library or ()))
    if missing := sorted({piece.model for piece in scene.pieces if not catalogue.entry(piece.model)}):
        say(f"Boxes stand in for models that no library has (see --library): {', '.join(missing)}", err=True)
    kinds = [FORMATS.get(path.suffix.lower()) for path in outputs]
    volume = _volume(scene, model or []) if any(kind and kind.needs_volume for kind in kinds) else None

    files: dict[Path, bytes] = {}
    for path in outputs:
        files |= files_of(
            path, scene, catalogue, volume=volume, walls=walls, ceiling=ceiling, imperial=imperial
        )
    write_together(files)
    for path in files:
        if path.parent in {output.parent for output in outputs}:  # textures are too many to list
            say(f"Wrote {path}")


def files_of(path: Path, scene: Scene, catalogue: Catalogue, **options: Any) -> dict[Path, bytes]:
    """The engine's `encode`, and also a picture, which only the app can draw."""
    if path.suffix.lower() != _PICTURE:
        return encode(path, scene, catalogue, **options)
    from app.render.picture import render_scene
    from engine.images import encode_png

    return {path: encode_png(render_scene(scene, catalogue))}


def _volume(scene: Scene, models: list[Path]) -> Volume:
    if scene.recipe is None:
        raise InputError("The scene holds no recipe, so its semantic volume cannot be drawn again.")
    from engine.designer import Designer

    design = Designer(device="cpu", models=models).reopen(scene)
    if design.volume is None:
        raise InputError("The model that drew this scene's volume is not here: give it with --model.")
    return design.volume
