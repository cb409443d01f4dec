"""The table of export formats. Writers import late, so that menus and --help read it at no cost."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from engine.errors import InputError
from engine.io.files import write_together

if TYPE_CHECKING:
    from engine.catalogue.catalogue import Catalogue
    from engine.export.source import Exported
    from engine.home import Home
    from engine.scene import Scene

PAPERS = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4)}  # millimetres


class Format(NamedTuple):
    """`walls` and `ceiling` apply to a model, and its credits are written beside it."""

    title: str
    content: Literal["model", "plan", "printout", "list", "scene", "volume", "picture"]
    write: Callable[
        [Exported], bytes | dict[str, bytes]
    ]  # one file, or several by relative path, itself last
    use: str
    name: str = ""  # for --format, where that is not its suffix


def _glb(source: Exported) -> bytes:
    from engine.export.glb import encode_glb

    world = source.world()
    return encode_glb([body.node for body in world.bodies], credits=source.credits(), world=world)


def _mjcf(source: Exported) -> dict[str, bytes]:
    from engine.export.simulation.mjcf import encode_mjcf

    return encode_mjcf(source.name, source.world(), credits=source.credits())


def _usd(source: Exported) -> dict[str, bytes]:
    from engine.export.simulation.usd import encode_usd

    return encode_usd(source.name, source.world(), credits=source.credits())


def _map(source: Exported) -> dict[str, bytes]:
    from engine.export.simulation.ros_map import encode_ros_map

    return encode_ros_map(source.name, replace(source, walls=True).world().navigation)


def _obj(source: Exported) -> dict[str, bytes]:
    from engine.export.obj import encode_obj

    return encode_obj(source.name, source.nodes(), credits=source.credits())


def _sh3d(source: Exported) -> bytes:
    from engine.export.sweet_home import encode_sh3d

    return encode_sh3d(source.scene, source.catalogue, source.nodes(), source.credits())


def _svg(source: Exported) -> bytes:
    from engine.export.plan import encode_plan

    return encode_plan(source.scene, source.catalogue, imperial=source.imperial)


def _dxf(source: Exported) -> bytes:
    from engine.export.dxf import encode_dxf
    from engine.home import Home

    subject = source.scene  # a picture that was traced is not for others' eyes
    record = _text(Home(subject.rooms) if isinstance(subject, Home) else subject)
    return encode_dxf(subject, source.catalogue, record, imperial=source.imperial)


def _pdf(source: Exported) -> bytes:
    from engine.export.pdf import encode_pdf
    from engine.export.plan_titles import title_of
    from engine.export.printout import lay_out

    scene, paper = source.scene, paper_size(source.paper, source.imperial)
    picture = source.render(scene, source.catalogue) if source.render else None
    return encode_pdf(lay_out(scene, source.catalogue, paper, source.imperial, picture), title_of(scene))


def _csv(source: Exported) -> bytes:
    from engine.export.furniture_list import encode_csv

    return encode_csv(source.scene, source.imperial)


def _json(source: Exported) -> bytes:
    return _text(source.scene, source.pins).encode()


def _text(subject: Scene | Home, pins: Any = ()) -> str:
    from engine.home import Home
    from engine.scene_file import scene_to_text
    from engine.scene_file.homes import home_to_text

    return home_to_text(subject, pins or None) if isinstance(subject, Home) else scene_to_text(subject, pins)


def _npz(source: Exported) -> bytes:
    from engine.export.volume_files import encode_npz

    return encode_npz(source.required_volume())


def _ply(source: Exported) -> bytes:
    from engine.export.volume_files import encode_ply

    return encode_ply(source.required_volume())


def _png(source: Exported) -> bytes:
    from engine.io.images import encode_png

    if not source.render:
        raise InputError(f"Cannot export {source.name}: pass render=app.render.picture.render_scene.")
    return encode_png(source.render(source.scene, source.catalogue))


FORMATS = {
    ".glb": Format("glTF binary", "model", _glb, "One file for Blender, Unity, Unreal, Godot and the web."),
    ".obj": Format(
        "Wavefront OBJ",
        "model",
        _obj,
        "For almost any 3D tool. Materials and textures are written beside it.",
    ),
    ".sh3d": Format("Sweet Home 3D", "model", _sh3d, "Go on with the design in Sweet Home 3D."),
    ".xml": Format("MuJoCo MJCF", "model", _mjcf, "With physics. Textures are written beside it.", "mjcf"),
    ".usdz": Format("OpenUSD package", "model", _usd, "One file with physics, for Isaac Sim and the like."),
    ".usdc": Format("OpenUSD, binary", "model", _usd, "With physics. Textures are written beside it."),
    ".usda": Format("OpenUSD, text", "model", _usd, "With physics. Textures are written beside it."),
    ".yaml": Format("Navigation map", "plan", _map, "An occupancy grid for ROS, with a spawn point.", "map"),
    ".svg": Format("Dimensioned plan", "plan", _svg, "A drawing to print or edit."),
    ".dxf": Format("CAD drawing", "plan", _dxf, "The plan on layers, for AutoCAD, LibreCAD and the like."),
    ".pdf": Format(
        "Pages to print", "printout", _pdf, "The plan to scale, the furniture list and a picture."
    ),
    ".csv": Format("Furniture list", "list", _csv, "Names, sizes and counts, for a spreadsheet."),
    ".json": Format("Roomsmith scene", "scene", _json, "Opens in Roomsmith exactly as it is now."),
    ".npz": Format(
        "Semantic volume, arrays", "volume", _npz, "Class probabilities for every voxel, for NumPy."
    ),
    ".ply": Format(
        "Semantic volume, coloured mesh", "volume", _ply, "The voxels as a mesh, coloured by class."
    ),
    ".png": Format("Picture", "picture", _png, "The furnished room, as the 3D view sees it."),
}


def usual_paper(imperial: bool) -> str:
    """The one of `PAPERS` that goes with the unit."""
    return "Letter" if imperial else "A4"


def paper_size(name: str | None, imperial: bool) -> tuple[float, float]:
    """Millimetres of one of `PAPERS`, in any letter case, or of the usual one. Raises InputError."""
    if size := PAPERS.get((name or usual_paper(imperial)).capitalize()):
        return size
    raise InputError(f"There is no paper {name!r}: choose {' or '.join(PAPERS)}.")


def format_of(path: Path) -> Format:
    """By its suffix, in any letter case. Raises InputError."""
    if found := FORMATS.get(path.suffix.lower()):
        return found
    raise InputError(f"Cannot export {path}: the name must end in one of {', '.join(FORMATS)}.")


def export(path: Path | str, scene: Scene | Home, catalogue: Catalogue, **options: Any) -> list[Path]:
    """Write `path` and its companions (materials, textures, credits), and return them, `path` first.

    `Exported` lists the options.
    """
    write_together(files := encode(Path(path), scene, catalogue, **options))
    return list(reversed(files))


def encode(path: Path, scene: Scene | Home, catalogue: Catalogue, **options: Any) -> dict[Path, bytes]:
    """What `export` would write, `path` last. Equal scenes give equal bytes."""
    from engine.export.source import Exported

    kind, source = format_of(path), Exported(path.name, scene, catalogue, **options)
    files = {}
    if kind.content == "model" and (credits := source.credits()):
        files[f"{path.stem}.credits.txt"] = "".join(f"{line}\n" for line in credits).encode()
    written = kind.write(source)
    files |= written if isinstance(written, dict) else {path.name: written}
    return {path.parent / name: data for name, data in files.items()}
