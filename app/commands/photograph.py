"""`roomsmith photograph`: one path-traced picture."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from app.commands.render import Libraries, catalogue_with, parse_pixels, read_subject
from app.photograph_files import check_suffix, write_photograph
from engine.errors import InputError
from engine.io.command_line import progress_bar, say

FOV = 80.0


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


def photograph_command(
    path: Annotated[Path, typer.Argument(metavar="SCENE.json", help="A scene or a home.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A .jpg or .png file.")],
    room: Annotated[str | None, _option("NAME", "Of a home. Default: the most furnished.")] = None,
    outside: Annotated[bool, typer.Option("--outside", help="From above, with walls cut away.")] = False,
    position: Annotated[str | None, _option("X,Y,Z", "Where the camera stands, in metres.", "--from")] = None,
    focus: Annotated[str | None, _option("X,Y,Z", "What it looks at.", "--towards")] = None,
    fov: Annotated[float | None, _option("DEGREES", "Across the picture.")] = None,
    size: Annotated[str, _option("WxH", "In pixels.")] = "1280x800",
    quality: Annotated[str, _option("NAME", "draft, good, best, or a number of samples a pixel.")] = "good",
    exposure: Annotated[float, _option("STOPS", "Brighter or darker than the automatic one.")] = 0.0,
    library: Libraries = None,
) -> None:
    """Take a path-traced picture, with no display. Needs the 'photograph' extra."""
    from app.render.photographs import camera_of, photograph_from
    from app.render.views import orbit_view
    from engine.camera import Camera
    from engine.photograph.photograph import QUALITIES, check_installed, photograph
    from engine.rendering.frames import check_fov, check_image_size

    check_suffix(out)
    if bool(position) != bool(focus):
        raise InputError("--from and --towards go together.")
    if (room is not None) + outside + bool(position) > 1 or (outside and fov is not None):
        raise InputError("Give only one of --room, --outside and --from. --outside has a lens of its own.")
    word = quality.strip().lower()
    if word not in QUALITIES and not (word.isdecimal() and len(word) < 10):
        raise InputError(f"There is no quality {quality!r}: choose {', '.join(QUALITIES)}, or a number.")
    check_image_size(pixels := parse_pixels(size))
    check_fov(FOV if fov is None else fov)
    camera = Camera.looking_at(_point(position), _point(focus), fov or FOV) if position and focus else None
    check_installed()
    subject = read_subject(path, catalogue := catalogue_with(tuple(library or ())))
    if outside:
        camera = camera_of(orbit_view(subject, pixels[0] / pixels[1]), pixels)
    _check_writable(out)

    with progress_bar() as bar:
        task = bar.add_task("Tracing", total=1)
        options: dict[str, Any] = {
            "size": pixels,
            "samples": QUALITIES.get(word) or int(word),
            "exposure": exposure,
            "progress": lambda share: bar.update(task, completed=share),
        }
        if camera:
            picture = photograph_from(subject, catalogue, camera, upright=not outside, **options)
        else:
            picture = photograph(subject, catalogue, room=room, fov=fov, **options)
    write_photograph(out, picture)
    say(f"Wrote {out}")


def _point(text: str) -> tuple[float, float, float]:
    try:
        x, y, z = map(float, text.split(","))
    except ValueError:
        raise InputError(f"A point is three numbers of metres, such as 0.5,0.5,1.3, not {text!r}.") from None
    return x, y, z


def _check_writable(out: Path) -> None:
    """Before minutes of tracing, not after."""
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if out.is_dir() or not folder.is_dir() or not os.access(out if out.exists() else folder, os.W_OK):
        raise InputError(f"{out} cannot be written.")
