"""A home as four offices might draw it, with nothing of ours in the file, and how a reading compares."""

import io
import json
import random
from dataclasses import dataclass
from itertools import pairwise
from math import atan2, degrees, dist, radians, tan
from pathlib import Path

import ezdxf
import numpy as np
import shapely
from shapely import LineString, Point, Polygon

from engine.export.plan_openings import strip
from engine.geometry.gaps import gap_of, leaves_of
from engine.geometry.home_walls import home_walls
from engine.geometry.walls import band, is_wall_less
from engine.home import scenes_of
from engine.scene_file.homes import home_from_dict

TYPES = ("bedroom", "bathroom", "hall", "balcony", "kitchen", "living_room", "storeroom", "studio")
FIXTURES = ("toilet", "bathtub", "sink", "shower")


@dataclass(frozen=True)
class Office:
    """`layers` are those of walls, doors, windows, railings, fixtures, names and notes."""

    metres: float  # in a unit
    header: int
    outer: float
    layers: tuple[str, ...]
    rooms: tuple[str, ...]  # as TYPES
    fixtures: tuple[str, ...]  # as FIXTURES
    version: str = "R2010"
    walls: str = "sloppy"  # lines that miss by millimetres; "hatched" polylines; or lines "without jambs"
    doors: str = "arcs"  # or "blocks", mirrored and stretched; or "bulges", seen from below
    outlines: str | None = None  # the layer of the rooms' outlines
    nested: bool = False  # the plan is a block in a block
    binary: bool = False


_ENGLISH = ("BEDROOM", "BATH", "HALL", "DECK", "KITCHEN", "LIVING ROOM", "STORAGE", "STUDIO")
_AIA = ("A-WALL", "A-OPENING", "A-OPENING", "A-FLOR-HRAL", "A-FLOR-PFIX", "A-ANNO-TEXT", "A-ANNO-DIMS")
OFFICES = {
    "american": Office(
        0.0254, 4, 0.16, tuple(f"xref-House-08$0${name}" for name in _AIA), _ENGLISH,
        ("Toilet - top", "Bathtub 5ft", "Sink-oval", "Shower36"), "R2004",
    ),
    "german": Office(
        1.0, 0, 0.365, ("Rohbau - Wände", "Türen", "Fenster", "Geländer", "Sanitär", "Raumstempel", "Maße"),
        ("Schlafen", "Bad", "Flur", "Balkon", "Küche", "Wohnen", "Abstellraum", "Einzimmerwohnung"),
        ("WC", "Badewanne", "Waschbecken", "Dusche"),
        "R2000", "hatched", "blocks", "Räume", nested=True, binary=True,
    ),
    "french": Office(
        0.01, 6, 0.3, ("01_MURS", "PORTES", "FENETRES", "GARDE-CORPS", "SANITAIRES", "TEXTES", "COTATION"),
        ("Chambre", "SDB", "Entrée", "Balcon", "Cuisine", "Séjour", "Cellier", "Studio"),
        ("WC", "Baignoire", "Lavabo", "Douche"), "R2018", "without jambs", "bulges",
    ),
    "one layer": Office(0.001, 0, 0.25, ("0",) * 7, _ENGLISH, ("TOILET", "BATHTUB", "SINK", "SHOWER")),
}  # fmt: skip


def drawing_of(homes, office):
    """The bytes of a DXF file with the homes side by side, 40 m apart, each over its title."""
    doc = ezdxf.new(office.version, units=office.header)
    space = doc.modelspace()
    for layer in {*office.layers, office.outlines or "0"} - {"0"}:
        doc.layers.add(layer)
    for number, (title, home) in enumerate(homes.items()):
        shift = np.array([40.0 * number, 0])
        if office.nested:  # mirrored twice
            _Pen(doc, doc.blocks.new(f"plan{number}"), office, shift).home(home)
            doc.blocks.new(f"xref{number}").add_blockref(
                f"plan{number}", (0, 0), {"xscale": -1, "rotation": 30}
            )
            space.add_blockref(f"xref{number}", (0, 0), {"xscale": -1, "rotation": 30})
        else:
            _Pen(doc, space, office, shift).home(home)
        _Pen(doc, space, office, shift).sheet(title, home)
    doc.write(file := io.BytesIO() if office.binary else io.StringIO(), "bin" if office.binary else "asc")
    return file.getvalue() if office.binary else doc.encode(file.getvalue())


class _Pen:
    def __init__(self, doc, space, office, shift):
        self.doc, self.space, self.office, self.shift, self.random = (
            doc,
            space,
            office,
            shift,
            random.Random(1),
        )
        kinds = ("wall", "door", "window", "railing", "fixture", "name", "note")
        self.on = {kind: {"layer": layer} for kind, layer in zip(kinds, office.layers, strict=True)}

    def at(self, points):
        return ((np.array(points) + self.shift) / self.office.metres).tolist()

    def lines(self, points, kind):
        for ends in pairwise(self.at(points)):
            self.space.add_line(*ends, self.on[kind])

    def insert(self, name, at, along, scales, kind):
        x, y = (scale / self.office.metres for scale in scales)
        facts = {"rotation": degrees(atan2(along[1], along[0])), "xscale": x, "yscale": y}
        self.space.add_blockref(name, self.at(at), facts | self.on[kind])

    def block(self, name):
        """A new one to draw in, or one that is thrown away."""
        return ezdxf.layouts.VirtualLayout() if name in self.doc.blocks else self.doc.blocks.new(name)

    def home(self, home):
        walls, holes = home_walls(home, self.office.outer), []
        for name, opening, thickness in walls.openings:
            room = home.rooms[name].room
            if not is_wall_less(room, opening):
                holes.append(band(room, gap_of(room, opening), 0.02, -thickness - 0.02).buffer(0))
                self.opening(room, opening, thickness)
        cut = shapely.union_all([Polygon(), *holes])
        self.walls((walls.solid - cut).simplify(0.001), cut.buffer(0.002))
        for ring in shapely.get_rings(shapely.get_parts(walls.parapets)):
            self.lines(ring.coords, "railing")
        for scene in home.rooms.values():
            self.room(scene)

    def walls(self, solid, holes):
        for part in shapely.get_parts(solid):
            rings = [list(ring.coords) for ring in shapely.get_rings(part)]
            if self.office.walls == "hatched":
                hatch = self.space.add_hatch(dxfattribs=self.on["wall"])
                for ring in rings:
                    self.space.add_lwpolyline(self.at(ring[:-1]), close=True, dxfattribs=self.on["wall"])
                    hatch.paths.add_polyline_path(self.at(ring[:-1]))
                continue
            for a, b in (np.array(ends) for ring in rings for ends in pairwise(ring)):
                if self.office.walls == "sloppy":
                    over = [(b - a) / dist(a, b) * self.random.uniform(-0.004, 0.004) for _ in "ab"]
                    self.lines([a + over[0], b + over[1]], "wall")
                elif not holes.contains(LineString([a, b])):
                    self.lines([a, b], "wall")

    def opening(self, room, opening, thickness):
        sill = gap_of(room, opening).sill
        if opening.kind == "window" and self.office.doors == "blocks":
            block = self.block("F1")
            block.add_lwpolyline([(0, 0.3), (1, 0.3), (1, 0.7), (0, 0.7)], close=True)
            self.insert("F1", sill.start, sill.direction, (sill.length, -max(thickness, 0.05)), "window")
        elif opening.kind == "window":
            for share in (0, 0.5, 1):
                self.lines([sill.point(x, -share * thickness) for x in (0, sill.length)], "window")
        for number, leaf in enumerate(leaves_of(room, opening)):
            if not leaf.side:
                out, past = -thickness / 2 + 0.04 * number, np.sign(leaf.latch - leaf.hinge) * 0.03
                self.lines(
                    strip(sill, leaf.hinge, leaf.latch + past, out - 0.03, out).exterior.coords, "door"
                )
                continue
            out = 0 if leaf.side > 0 else -thickness
            hinge, (shut, *_, wide) = sill.point(leaf.hinge, out), leaf.arc(out)
            hand = 1 if shapely.LinearRing([hinge, shut, wide]).is_ccw else -1
            if self.office.doors == "blocks":
                block = self.block("T1")
                block.add_arc((0, 0), 1, 0, 90)
                block.add_lwpolyline([(0, 0), (0, 1), (0.04, 1), (0.04, 0)], close=True)
                self.insert("T1", hinge, np.subtract(shut, hinge), (leaf.width, hand * leaf.width), "door")
            elif self.office.doors == "bulges":
                bulges = (0, hand * tan(radians(90 / 4)), 0)
                points = [(-x, y, b) for (x, y), b in zip(self.at([hinge, wide, shut]), bulges, strict=True)]
                self.space.add_lwpolyline(
                    points, "xyb", dxfattribs=self.on["door"] | {"extrusion": (0, 0, -1)}
                )
            else:
                angles = [degrees(atan2(y - hinge[1], x - hinge[0])) for x, y in (shut, wide)[::hand]]
                radius = leaf.width / self.office.metres
                self.space.add_arc(self.at(hinge), radius, *angles, dxfattribs=self.on["door"])
                self.lines([hinge, wide], "door")

    def room(self, scene):
        room, office, height = scene.room, self.office, 0.12 / self.office.metres
        if office.outlines:
            self.space.add_lwpolyline(
                self.at(room.outline), close=True, dxfattribs={"layer": office.outlines}
            )
        name = office.rooms[TYPES.index(room.type)]
        x, y = shapely.maximum_inscribed_circle(room.polygon, 0.02).coords[0]
        if office.walls == "sloppy":
            text = self.space.add_mtext(
                rf"{{\fArial|b1;\L{name}}}\P12'-6\" x 10'".replace('\\"', '"'), self.on["name"]
            )
            text.set_location(self.at((x, y)), attachment_point=5).dxf.char_height = height
        else:
            for words, at in (
                (name, (x - 0.045 * len(name), y)),
                (f"{room.polygon.area:.1f} m²", (x - 0.3, y - 0.2)),
            ):
                self.space.add_text(words, height=height, dxfattribs=self.on["name"]).set_placement(
                    self.at(at)
                )
        for piece in (piece for piece in scene.pieces if piece.label in FIXTURES):
            block = self.block(name := office.fixtures[FIXTURES.index(piece.label)])
            block.add_lwpolyline([(0, 0), (1, 0), (1, 1), (0, 1)], close=True)
            block.add_circle((0.5, 0.5), 0.3)
            # Its back is at the bottom of the block, unlike ours.
            corner = piece.to_room(piece.size[0] / 2, piece.size[1] / 2)
            self.insert(name, corner, (piece.front[1], -piece.front[0]), piece.size[:2], "fixture")

    def sheet(self, title, home):
        """A border, a title block and a dimension."""
        left, bottom, right, top = home_walls(home, self.office.outer).footprint.buffer(3).bounds
        self.lines(shapely.box(left, bottom, right, top).exterior.coords, "note")
        self.lines(shapely.box(right - 4, bottom, right, bottom + 1.2).exterior.coords, "note")
        for words, up, size in ((title, 0.7, 0.25), ("Check all sizes in the kitchen on site", 0.2, 0.1)):
            text = self.space.add_text(words, height=size / self.office.metres, dxfattribs=self.on["note"])
            text.set_placement(self.at((right - 3.8, bottom + up)))
        base, *ends = self.at([(left + 3, top - 1), (left + 3, top - 2), (right - 3, top - 2)])
        self.space.add_linear_dim(base, *ends, dimstyle="Standard", dxfattribs=self.on["note"]).render()


def _spaces(rooms):
    """Rooms that are open to each other are one space: a drawing does not say where they part."""
    links = [
        LineString([way.start, way.end]).buffer(0.2, cap_style="flat") for r in rooms for way in r.passages
    ]
    return shapely.get_parts(shapely.union_all([*(room.polygon.buffer(-0.002) for room in rooms), *links]))


def _is_like(a, b):
    return (a & b).area > 0.85 * (a | b).area


def _same_shapes(ours, theirs):
    return len(ours) == len(theirs) and all(any(_is_like(a, b) for b in theirs) for a in ours)


def _twin(opening, others):
    middle = Point(opening.sill.point(opening.width / 2))
    near = (each for each in others if middle.distance(Point(each.sill.point(each.width / 2))) < 0.2)
    return next((each for each in near if abs(each.width - opening.width) < 0.2), None)


def _hinge(door):
    return Point(door.sill.point(door.width * {"start": 0, "both": 0.5, "end": 1}[door.hinge]))


def comparison(home, subject):
    """For each sort of thing, how many are right, and of how many."""
    ours, theirs = ([scene.room for scene in scenes_of(each).values()] for each in (home, subject))
    pairs = [(a, b) for a in ours for b in theirs if _is_like(a.polygon, b.polygon)]
    counts = {
        "rooms": (len(pairs), len(ours)),
        "types": (sum(a.type == b.type for a, b in pairs), len(pairs)),
    }
    for kind in ("doors", "windows"):
        given, found = ([each for room in rooms for each in getattr(room, kind)] for rooms in (ours, theirs))
        counts[kind] = sum(_twin(each, found) is not None for each in given), len(given)
        counts[f"false {kind}"] = sum(_twin(each, given) is None for each in found), len(found)
    hung = [
        (d, twin) for a, b in pairs for d in a.doors if d.swing != "slide" and (twin := _twin(d, b.doors))
    ]
    counts["swings"] = (
        sum(a.swing == b.swing and _hinge(a).dwithin(_hinge(b), 0.2) for a, b in hung),
        len(hung),
    )
    given, found = ([p for s in scenes_of(each).values() for p in s.pieces] for each in (home, subject))
    fixtures = [piece for piece in given if piece.label in FIXTURES]
    placed = [any(p.label == q.label and _is_like(p.polygon, q.polygon) for q in found) for p in fixtures]
    counts["fixtures"] = sum(placed), len(fixtures)
    doors = counts["doors"][0] == counts["doors"][1] and not counts["false doors"][0]
    return counts | {
        "flats: spaces and doors": (int(doors and _same_shapes(_spaces(ours), _spaces(theirs))), 1),
        "flats: rooms and doors": (int(doors and len(pairs) == len(ours) == len(theirs)), 1),
    }


def small_flat():
    """The built-in two-bedroom flat, with a few pieces and a double door."""
    data = json.loads((Path(__file__).parents[1] / "resources/homes/2-two-bedroom.json").read_text())
    rooms = {room["name"]: room for room in data["rooms"]}
    for name in ("living_room", "balcony"):
        door, window = rooms[name]["room"]["openings"][-2:]
        door |= {"start": [7.2, door["start"][1]], "end": [8.7, door["end"][1]], "hinge": "both"}
        window["start"][0] = 8.9
    for name, label, position, size, yaw in (
        ("bathroom", "bathtub", [1.15, 0.35, 0], [1.7, 0.7, 0.6], 180),
        ("bathroom", "toilet", [0.3, 2.6, 0], [0.4, 0.6, 0.8], 90),
        ("bedroom_1", "bed", [1.0, 5.6, 0], [1.6, 2.0, 0.9], 90),
    ):
        piece = {"name": f"{label}_1", "label": label, "position": position, "size": size, "yaw": yaw}
        rooms[name].setdefault("objects", []).append(piece | {"fixed": label != "bed"})
    return home_from_dict(data)
