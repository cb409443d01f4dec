"""A CAD drawing of a plan, as architects make them or as we export it."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist
from pathlib import Path

import numpy as np
import shapely
from shapely import Geometry, Polygon

from engine.errors import InputError
from engine.io.dxf_record import has_record
from engine.io.files import read_at_most
from engine.plans.dxf_exports import exported_subject
from engine.plans.dxf_furniture import furniture_of
from engine.plans.dxf_marks import MAX_BYTES, ROLES, Array, Marks, load, marks_of
from engine.plans.dxf_openings import hinged_doors, outside_swings, panes, swings_of
from engine.plans.dxf_texts import Phrases
from engine.plans.dxf_units import unit_of
from engine.plans.dxf_walls import across, enclosed, sealed, solid_walls, with_niches
from engine.plans.plan import Plan, chosen_level
from engine.plans.rooms import plan_of
from engine.plans.survey import Floor, LooseOpening, Survey, WallLine
from engine.plans.tracing import masonry, room_outlines

_FAR = 1000.0  # metres from the origin; a plan in a map's coordinates is moved to it
_SMALLEST_PLAN = 4.5  # a smaller block is a thing, whose lines are no walls


@np.errstate(divide="ignore", invalid="ignore")  # GEOS sets these flags for harmless mitres
def read(path: Path, level: str | None) -> Plan:
    """Plans that lie side by side are its levels. Raises InputError."""
    drawing = load(read_at_most(path, MAX_BYTES))
    if subject := exported_subject(drawing):
        chosen_level({"": 1}, level)
        return Plan(subject, notes=subject.notes, imported=True)
    marks, notes = _in_metres(marks_of(drawing), drawing.header.get("$INSUNITS", 0))
    if has_record(drawing):
        notes.append("The building was changed after it was exported, so only what is drawn was read.")
    phrases = Phrases(marks.texts)
    walls, floors, openings = _traced(marks, phrases, notes)
    levels = phrases.levels(floors)
    level = chosen_level({name: len(own) for name, own in levels.items()}, level)
    area = shapely.union_all(levels[level])
    shapely.prepare(area)
    things = list(furniture_of(marks.blocks, area, walls))
    labels = list(map(phrases.labels, levels[level]))
    survey = Survey(
        floors=tuple(
            Floor(floor, own[0].text if len(own) == 1 else "")
            for floor, own in zip(levels[level], labels, strict=True)
        ),
        openings=tuple(each for each in openings if area.intersects(across(each))),
        pieces=tuple(thing for thing in things if not isinstance(thing, str)),
        labels=tuple(label for own in labels for label in own),
        left_out=tuple(thing for thing in things if isinstance(thing, str)),
        notes=tuple(notes),
    )
    return plan_of(survey, list(levels), level)


def _in_metres(marks: Marks, stated: int) -> tuple[Marks, list[str]]:
    if not len(marks.lines):
        raise InputError("Its model space has no lines, on any layer that is on. 3D solids are not read.")
    metres, note = unit_of(marks, stated)
    notes, middle = [note] if note else [], np.median(marks.lines, axis=(0, 1)) * metres
    if np.abs(middle).max() > _FAR:
        notes.append(f"The plan was moved by {-middle[0]:,.0f} m and {-middle[1]:,.0f} m, to the origin.")
    return marks.moved(
        np.vstack([np.eye(2) * metres, -middle.round() * (np.abs(middle).max() > _FAR)])
    ), notes


def _traced(
    marks: Marks, phrases: Phrases, notes: list[str]
) -> tuple[Geometry, list[Polygon], list[LooseOpening]]:
    """The walls, the floors and the openings of every level."""
    arcs, lines = swings_of(marks), marks.lines_of("wall", "column")
    outlines = _outlines(marks.lines_of("room"))
    if is_unsorted := not len(marks.lines_of("wall")) and not outlines:
        lines = marks.lines[(marks.line_roles == ROLES.index("other")) & (marks.line_blocks > _SMALLEST_PLAN)]
        notes.append("No layer is named for walls, so every line outside the small blocks was taken for one.")
    if is_unsorted or len(marks.arcs_of("wall")):  # doors are drawn among the walls
        lines = outside_swings(lines, swings_of(marks, named=False), 0.004)
    solid, is_single = solid_walls(lines)
    if is_single:
        notes.append("Its walls are single lines. They were taken as the middles of walls 10 cm thick.")
    bounds = solid or shapely.union_all([Polygon(), *(floor.exterior for floor in outlines)])
    glazing = shapely.multilinestrings(outside_swings(marks.lines_of("window", "opening"), arcs))
    symbols = hinged_doors(arcs, bounds, glazing, marks.lines_of("door", "opening", "other"))
    symbols += panes(outside_swings(marks.lines_of("door"), arcs), "door", symbols)
    glass = _within(lines, solid) if is_unsorted else marks.lines_of("window", "opening")
    symbols += panes(outside_swings(glass, arcs), "window", symbols)
    walls, openings = sealed(solid, symbols)
    railings = masonry([WallLine(tuple(a), tuple(b)) for a, b in marks.lines_of("railing").tolist()])
    floors = enclosed(walls | railings)
    if sum(each.area for each in outlines) > 0.6 * sum(each.area for each in floors):
        return bounds, [floor for outline in outlines for floor in _between(outline, walls)], openings
    # A space with neither an opening nor a name is a shaft, or a box of the title block.
    ways = shapely.STRtree([across(each) for each in openings])
    named = shapely.MultiPoint([label.at for floor in floors for label in phrases.labels(floor)])
    if is_unsorted and named.is_empty and (is_single or not any(each.hinge for each in openings)):
        raise InputError(
            "It seems to be no floor plan: no layer is named for walls, and no room has a name or a door."
        )
    rooms = [floor for floor in floors if len(ways.query(floor, "intersects")) or floor.intersects(named)]
    if not (floors := with_niches(rooms, openings, named) if openings else floors):
        raise InputError("Its walls enclose no room. Doors and windows need arcs, or layers named for them.")
    # A gap that lies within a room led to a niche.
    inside = shapely.STRtree(floors)
    openings = [
        each
        for each in openings
        if each.kind != "passage" or not len(inside.query(across(each).centroid, "within"))
    ]
    if is_unsorted or len(marks.lines_of("opening")):
        openings = _with_sliding_doors(floors, openings)
    return solid, floors, openings


def _with_sliding_doors(floors: Sequence[Polygon], openings: list[LooseOpening]) -> list[LooseOpening]:
    """With no layer to tell, a window between rooms is a door if it slides or is the only way in."""
    ways, rooms = shapely.STRtree([across(each) for each in openings]), shapely.STRtree(floors)
    for floor in floors:
        own = ways.query(floor, "intersects").tolist()
        inner = [index for index in own if len(rooms.query(ways.geometries[index], "intersects")) > 1]
        doors = [index for index in inner if openings[index].swing == "slide"]
        if inner and not doors and all(openings[index].kind == "window" for index in own):
            doors = [max(inner, key=lambda index: dist(openings[index].start, openings[index].end))]
        for index in doors:
            openings[index] = replace(openings[index], kind="door", swing="slide")
    return openings


def _between(outline: Polygon, walls: Geometry) -> list[Polygon]:
    """Some offices outline a room along the middles of its walls."""
    is_centred = (outline.exterior & walls.buffer(-0.02)).length > outline.length / 2
    return room_outlines(outline - walls) if is_centred else [outline]


def _outlines(lines: Array) -> list[Polygon]:
    """The rooms that a layer of rooms outlines. A line round them all leaves a face with holes."""
    masonry([WallLine(tuple(a), tuple(b)) for a, b in lines.tolist()])  # refuses a scribble
    faces = shapely.get_parts(
        shapely.polygonize([shapely.union_all(shapely.linestrings(lines), grid_size=1e-4)])
    )
    faces = [face for face in faces if face.area > 0.7 * Polygon(face.exterior).area]
    return [floor for face in faces for floor in room_outlines(shapely.set_precision(face, 0))]


def _within(lines: Array, solid: Geometry) -> Array:
    """With no layers to go by, glass is a line that runs along the inside of a wall."""
    core = solid.buffer(-0.02, join_style="mitre")
    shapely.prepare(core)
    inner = lines + 0.1 * (lines[:, ::-1] - lines)
    is_long = np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1) > 0.55
    return lines[is_long & shapely.contains(core, shapely.linestrings(inner))]
