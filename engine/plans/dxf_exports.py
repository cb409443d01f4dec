"""Our own DXF export, opened again: the file that it carries, with the furniture where it now stands."""

from math import atan2, degrees, dist, hypot
from typing import Any

import shapely
from ezdxf.document import Drawing

from engine.home import Home
from engine.io.dxf_record import mark_of, stored_record
from engine.plans.dxf_marks import parsing
from engine.plans.dxf_units import UNITS
from engine.scene import Scene, free_name
from engine.scene_file import scene_from_dict
from engine.scene_file.homes import home_from_dict, is_home


def exported_subject(drawing: Drawing) -> Scene | Home | None:
    """None unless the drawing is ours, with the building as it was. Raises InputError."""
    with parsing():
        if (data := stored_record(drawing)) is None:
            return None
        _follow_blocks(data["rooms"] if is_home(data) else [data], drawing)
    return home_from_dict(data) if is_home(data) else scene_from_dict(data)


def _follow_blocks(scenes: list[dict[str, Any]], drawing: Drawing) -> None:
    """Pieces may have been moved, turned, stretched, copied or erased in a CAD program."""
    metres = UNITS[drawing.units][1]
    floors = [shapely.Polygon(scene["room"]["outline"]) for scene in scenes]
    originals, names = [scene["objects"] for scene in scenes], [set[str]() for _ in scenes]
    for scene in scenes:
        scene["objects"] = []
    inserts: list[Any] = [each for each in drawing.modelspace().query("INSERT") if mark_of(each)]  # type: ignore[arg-type]
    for insert in sorted(inserts, key=mark_of):
        room, number = mark_of(insert)
        piece, matrix = dict(originals[room][number]), insert.matrix44()
        at, across, back = matrix.origin * metres, matrix.ux, matrix.uy
        if dist((at.x, at.y), piece["position"][:2]) > 1e-4:
            piece["position"] = [round(at.x, 4), round(at.y, 4), piece["position"][2]]
            room = int(shapely.distance(floors, shapely.Point(at.x, at.y)).argmin())
        if abs(((yaw := degrees(atan2(-back.x, back.y))) - piece["yaw"] + 180) % 360 - 180) > 1e-4:
            piece["yaw"] = round(yaw % 360, 4)
        scales = [round(hypot(axis.x, axis.y), 6) for axis in (across, back)]
        piece["size"] = [side * scale for side, scale in zip(piece["size"], [*scales, 1], strict=True)]
        if "footprint" in piece:
            hand = 1 if across.cross(back).z > 0 else -1
            piece["footprint"] = [[x * scales[0] * hand, y * scales[1]] for x, y in piece["footprint"]]
        if piece["name"] in names[room]:
            piece["name"] = free_name(
                piece["label"], names[room] | {each["name"] for each in originals[room]}
            )
        names[room].add(piece["name"])
        scenes[room]["objects"].append(piece)
