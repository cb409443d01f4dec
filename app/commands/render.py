"""`roomsmith render`: frames of scenes for a data set."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.commands.arguments import check_folder, refuse_equal_stems
from app.commands.library import open_libraries
from engine.errors import InputError, RoomsmithError
from engine.io.command_line import progress_bar, report, say, usable_cores
from engine.io.files import real_path

if TYPE_CHECKING:
    from engine.catalogue.catalogue import Catalogue
    from engine.home import Home
    from engine.scene import Scene

PIXELS_A_PROCESS = 30 * 320 * 240  # fewer do not repay its start
MESHING = 2 * 320 * 240  # a scene takes as long as so many pixels
MOST_DEFAULT_PROCESSES = 16
PIXELS_AT_ONCE = 2**24  # in all processes; each takes about 200 bytes

Libraries = Annotated[
    list[Path] | None, typer.Option(metavar="PATH", help="Furniture, besides the added libraries.")
]


def render_command(
    paths: Annotated[list[Path], typer.Argument(metavar="SCENE.json ...", help="Scenes or homes.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Gets a folder for each. Frames that it has are kept.")
    ],
    cameras: Annotated[int, typer.Option(metavar="N", help="Frames of each room.")] = 4,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "320x240",
    fov: Annotated[float, typer.Option(metavar="DEGREES", help="Across the image.")] = 90.0,
    eye_height: Annotated[
        str, typer.Option(metavar="METRES", help="A range, or one height, such as 0.4 for a robot.")
    ] = "1.35-1.7",
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the cameras.")] = 0,
    color: Annotated[bool, typer.Option(help="Without it, only depth, masks and poses.")] = True,
    library: Libraries = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes. Default: one a core.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Delete frames in DIR that have other settings.")
    ] = False,
) -> None:
    """Render colour, depth and masks from places where one could stand, with no display."""
    from engine.rendering.data_set import FrameSettings, write_frames

    settings = FrameSettings(cameras, parse_pixels(size), fov, _heights(eye_height), seed, color)
    refuse_equal_stems(paths)
    check_folder(out)
    paths, codes = list({real_path(path): path for path in paths}.values()), [0]
    open_catalogue = partial(catalogue_with, tuple(library or ()))
    catalogue = open_catalogue()

    def subjects() -> Iterator[tuple[str, Scene | Home]]:
        for path in paths:
            try:
                yield path.stem, read_subject(path, catalogue)
            except RoomsmithError as error:
                codes.append(report(error))

    pixels = settings.size[0] * settings.size[1]
    worthwhile = len(paths) * (MESHING + cameras * pixels) // PIXELS_A_PROCESS
    processes = jobs or min(usable_cores(), MOST_DEFAULT_PROCESSES, worthwhile, PIXELS_AT_ONCE // pixels)
    with progress_bar() as bar:
        task = bar.add_task("Rendering", total=len(paths))
        count = write_frames(
            subjects(),
            out,
            settings,
            catalogue=catalogue,
            processes=processes,
            open_catalogue=open_catalogue,
            force=force,
            progress=lambda count: bar.update(task, completed=count.scenes),
        )
    if count.written or count.kept:
        kept = f", and kept {count.kept} that it had" if count.kept else ""
        say(f"Wrote {count.written} {'frame' if count.written == 1 else 'frames'} to {out}{kept}")
    raise typer.Exit(max(codes))


def catalogue_with(libraries: tuple[Path, ...]) -> Catalogue:
    """The added libraries, and these."""
    from engine.catalogue.catalogue import Catalogue

    return Catalogue(open_libraries(libraries))


def read_subject(path: Path, catalogue: Catalogue) -> Scene | Home:
    """With its notes printed."""
    from engine.home import scenes_of
    from engine.plans import open_plan
    from engine.scene_file.listed_props import just_as_listed

    with just_as_listed():
        plan = open_plan(path)
    if not scenes_of(plan.subject):
        raise InputError(f"{path}: It has no rooms.")
    models = {piece.model for scene in scenes_of(plan.subject).values() for piece in scene.pieces}
    missing = ", ".join(sorted(model for model in models if model and not catalogue.entry(model)))
    for note in (*plan.notes, *[f"Boxes stand in for models that no library has: {missing}"] * bool(missing)):
        say(f"roomsmith: {path}: {note}", err=True)
    return plan.subject


def parse_pixels(text: str) -> tuple[int, int]:
    """A width and a height."""
    if not (match := re.fullmatch(r"\s*(-?\d{1,9})\s*[xX×*,]\s*(-?\d{1,9})\s*", text)):
        raise InputError(f"--size takes a width and a height in whole pixels, such as 320x240, not {text!r}.")
    return int(match[1]), int(match[2])


def _heights(text: str) -> tuple[float, float]:
    low, _, high = text.replace(",", ".").partition("-")
    try:
        return float(low), float(high or low)
    except ValueError:
        raise InputError(f"--eye-height takes metres, such as 0.4 or 1.35-1.7, not {text!r}.") from None
