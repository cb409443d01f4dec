"""Write a scene in the format that a file's suffix names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.io.files import write_together

if TYPE_CHECKING:
    from engine.catalogue.catalogue import Catalogue
    from engine.scene import Scene
    from engine.voxels.volume import Volume


@dataclass(frozen=True)
class Format:
    suffix: str
    title: str
    needs_volume: bool = False
    has_shell: bool = False  # `walls` and `ceiling` apply


FORMATS = {
    row.suffix: row
    for row in (
        Format(".glb", "glTF binary", has_shell=True),
        Format(".obj", "Wavefront OBJ", has_shell=True),
        Format(".sh3d", "Sweet Home 3D", has_shell=True),
        Format(".svg", "Dimensioned plan"),
        Format(".json", "Roomsmith scene"),
        Format(".npz", "Semantic volume, arrays", needs_volume=True),
        Format(".ply", "Semantic volume, coloured mesh", needs_volume=True),
    )
}


def format_of(path: Path) -> Format:
    if found := FORMATS.get(path.suffix.lower()):
        return found
    raise InputError(f"Cannot export {path.name}: the name must end in one of {', '.join(FORMATS)}.")


def export(
    path: Path | str,
    scene: Scene,
    catalogue: Catalogue,
    *,
    volume: Volume | None = None,
    pins: Sequence[Scene | None] = (),
    walls: bool = True,
    ceiling: bool = False,
    imperial: bool = False,
) -> list[Path]:
    """Write `path` and its companions (materials, textures, credits). Returns them, `path` first.

    `pins` go into a scene file. `imperial` writes a plan's dimensions in feet and inches.
    """
    files = encode(
        Path(path),
        scene,
        catalogue,
        volume=volume,
        pins=pins,
        walls=walls,
        ceiling=ceiling,
        imperial=imperial,
    )
    write_together(files)
    return list(reversed(files))


def encode(
    path: Path,
    scene: Scene,
    catalogue: Catalogue,
    *,
    volume: Volume | None = None,
    pins: Sequence[Scene | None] = (),
    walls: bool = True,
    ceiling: bool = False,
    imperial: bool = False,
) -> dict[Path, bytes]:
    """What `export` would write, `path` last. Equal scenes give equal bytes."""
    # Imported here so that menus and --help can read FORMATS at no cost.
    from engine.building.assembly import assemble
    from engine.export import credits, glb, obj, volume_files
    from engine.scene_file import scene_to_text

    kind = format_of(path)
    if kind.needs_volume:
        if volume is None:
            raise InputError(f"Cannot export {path.name}: this scene has no semantic volume.")
        return {
            path: volume_files.encode_npz(volume)
            if kind.suffix == ".npz"
            else volume_files.encode_ply(volume)
        }
    if kind.suffix == ".json":
        return {path: scene_to_text(scene, pins).encode()}
    if kind.suffix == ".svg":
        from engine.export.plan import encode_plan  # brings in scipy

        return {path: encode_plan(scene, catalogue, imperial=imperial)}
    nodes = assemble(scene, catalogue, walls=walls, ceiling=ceiling)
    lines = credits.credit_lines(scene, catalogue)
    files = {f"{path.stem}.credits.txt": "".join(f"{line}\n" for line in lines).encode()} if lines else {}
    if kind.suffix == ".glb":
        files[path.name] = glb.encode_glb(nodes, credits=lines)
    elif kind.suffix == ".obj":
        files |= obj.encode_obj(path.name, nodes, credits=lines)
    else:
        from engine.export.sweet_home import encode_sh3d

        files[path.name] = encode_sh3d(scene, catalogue, nodes, lines)
    return {path.parent / name: data for name, data in files.items()}
