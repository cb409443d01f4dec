"""How well volumes become furniture: python -m benchmarks.furnishing [--rooms 500] [--only recovery ...]"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from math import dist
from statistics import median

import numpy as np
from numpy.typing import NDArray

from benchmarks.known_furniture import is_recovered, meshes_intersect, rasterise, turn_between
from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.design import Design, NoDesignError, Request
from engine.designer import Designer
from engine.geometry.footprints import boxes_meet
from engine.geometry.mesh import Part
from engine.placement.furnish import furnish
from engine.retrieval.retrieve import retrieve
from engine.room import Point3, Room
from engine.rules.relations import check_relations
from engine.rules.supports import may_nest
from engine.scene import Piece, Scene
from engine.tables.classes import rule_for
from engine.tables.room_types import room_types
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise


def synthetic(room_type: str, count: int) -> Iterator[Scene]:
    rng = np.random.default_rng(2024)
    return (sample_room(room_type, rng) for _ in range(count))


def furnished(scene: Scene, catalogue: Catalogue) -> tuple[Piece, ...]:
    row = room_types()[scene.room.type]
    volume = voxelise(scene, classes=row.kinds).merged(row.classes)
    return furnish(retrieve(volume, catalogue), scene.room, catalogue).pieces


def recovery(room_type: str, count: int) -> str:
    """Synthetic rooms, voxelised and furnished: pieces that come back with their label and facing."""
    catalogue, found = Catalogue(), []
    for scene in synthetic(room_type, count):
        pieces = furnished(scene, catalogue)
        found += [is_recovered(piece, pieces) for piece in scene.pieces if not piece.fixed]
    return f"{np.mean(found):.1%} of {len(found)} pieces"


def shape_and_box(room_type: str, count: int) -> str:
    """Catalogue models, rasterised where they stand; equation 3 alone must find them again."""
    catalogue, right, total = Catalogue(), Counter[tuple[str, str]](), Counter[str]()
    for scene in synthetic(room_type, count):
        known = replace(scene, pieces=furnished(scene, catalogue))
        volume = rasterise(known, catalogue)
        for method in ("shape", "box"):
            matches = retrieve(volume, catalogue, method=method).matches
            for piece in known.pieces:
                entry = catalogue.entry(piece.model)
                middle = (*piece.position[:2], (piece.bottom + piece.top) / 2)
                alike = (match for match in matches if match.instance.label == piece.label)
                near = [match for match in alike if dist(match.instance.centre, middle) < 0.5]
                if entry is None or entry.made_to_measure:
                    continue
                has_front = piece.rule.has_front or bool(piece.rule.sits_at)
                total.update(["model", "design", *["facing"] * has_front] if method == "shape" else [])
                for match in near[:1]:
                    best, turn = match.best()
                    right[method, "model"] += best.id == entry.id
                    right[method, "design"] += best.design == entry.design
                    right[method, "facing"] += (
                        has_front and turn_between(turn + volume.frame.angle, piece.yaw) < 23
                    )
    return "; ".join(
        f"right {what}: shape {right['shape', what] / n:.0%}, box {right['box', what] / n:.0%}"
        for what, n in total.items()
    )


def _rooms(room_type: str, count: int) -> Iterator[tuple[int, Room]]:
    """Outlines over the whole range; every second one comes with its door and windows."""
    for seed, scene in enumerate(synthetic(room_type, count)):
        yield seed, scene.room if seed % 2 else replace(scene.room, openings=None)


def _placement(designs: Sequence[Design], catalogue: Catalogue) -> str:
    instances = dropped = nested = crossing = 0
    shifts, agreed = [], []
    for design in designs:
        retrieval, furnishing = design.retrieval, design.furnishing
        assert retrieval and furnishing
        instances, dropped = instances + len(retrieval.matches), dropped + len(furnishing.dropped)
        for index, instance in enumerate(retrieval.instances):
            if own := [p for p in furnishing.pieces if furnishing.instance_of[p.name] == index]:
                centre = np.average([p.position[:2] for p in own], 0, [p.polygon.area for p in own])
                shifts.append(dist(centre, instance.centre[:2]) / retrieval.frame.stride)
        for piece in furnishing.pieces:
            best, _ = retrieval.matches[furnishing.instance_of[piece.name]].best()
            agreed.append((best.id == piece.model, best.kind == piece.kind))
        for guest, host in permutations(furnishing.pieces, 2):
            # A pillow is meant to press into its sofa.
            if boxes_meet(guest, host) and may_nest(guest, host) and not rule_for(guest.label).sinks_in:
                nested, crossing = nested + 1, crossing + meshes_intersect(guest, host, catalogue)
    model, kind = np.mean(agreed, 0)
    return (
        f"equation 3 alone picks {model:.0%} of the models and {kind:.0%} of the kinds, "
        f"{1 - dropped / instances:.1%} of {instances} instances furnished, "
        f"median shift {median(shifts):.2f} voxels, "
        f"{crossing} of {nested} nested pairs intersect as meshes"
    )


def raw(room_type: str, count: int) -> str:
    """One latent a room, with no choosing."""
    designer = Designer(device="cpu")
    designs = [designer.raw(room, seed) for seed, room in _rooms(room_type, count)]
    acceptable = [
        not d.faults and all(r.holds for r in check_relations(d.scene)) and len(d.furnishing.dropped) <= 1
        for d in designs
        if d.furnishing
    ]
    return f"{np.mean(acceptable):.1%} acceptable; {_placement(designs, designer.catalogue)}"


def ranked(room_type: str, count: int) -> str:
    """What users get."""
    designer, designs = Designer(device="cpu"), []
    for seed, room in _rooms(room_type, count):
        try:
            designs.append(designer.design(Request(room, seed)))
        except NoDesignError:
            continue
    return f"{sum(not d.faults for d in designs)} of {count} sound; {_placement(designs, designer.catalogue)}"


def weight(room_type: str, count: int) -> str:
    """How many pieces get another model than at λ = 0."""
    designer, changed, rooms, total = Designer(device="cpu"), Counter[int](), Counter[int](), 0
    for seed, room in _rooms(room_type, count):
        design = designer.refurnish(designer.raw(room, seed), 0.0)
        models = {piece.name: piece.model for piece in design.scene.pieces}
        total += len(models)
        for value in (1, 5, 10):
            others = sum(
                models.get(p.name) != p.model for p in designer.refurnish(design, value).scene.pieces
            )
            changed[value], rooms[value] = changed[value] + others, rooms[value] + bool(others)
    return "; ".join(
        f"λ = {v}: {changed[v] / total:.0%} of pieces, in {rooms[v] / count:.0%} of rooms" for v in rooms
    )


class VariedLibrary:
    """`count` models: the built-in shapes at random sizes, so that few are alike."""

    name = "varied"

    def __init__(self, count: int) -> None:
        rng = np.random.default_rng(0)
        sources = [e for e in builtin_library().entries if not e.made_to_measure]
        self._source = {f"varied/{index}": sources[index % len(sources)] for index in range(count)}
        self.entries = []
        for name, source in self._source.items():
            size = tuple((source.size * rng.uniform(0.8, 1.2, 3)).tolist())
            self.entries.append(replace(source, id=name, design=name, footprint=None, size=size))

    unoffered = ()

    def shapes(self, entries: Sequence[Entry]) -> NDArray[np.bool_]:
        return builtin_library().shapes([self._source[entry.id] for entry in entries])

    def parts(self, entry: Entry, size: Point3, style: str | None) -> tuple[Part, ...]:
        return builtin_library().parts(self._source[entry.id], size, style)


def scaling(room_type: str, count: int) -> str:
    """The time to retrieve for a volume from 1,000 models and from 10,000."""
    volumes, times = [voxelise(scene) for scene in synthetic(room_type, min(count, 50))], []
    for models in (1000, 10000):
        catalogue = Catalogue([VariedLibrary(models)])
        for _ in range(2):  # the first round voxelises the library
            start = time.process_time()
            for volume in volumes:
                retrieve(volume, catalogue)
            times.append(time.process_time() - start)
    _, small, first, large = times
    return (
        f"{1000 * small / len(volumes):.1f} ms with 1,000 models, {large / small:.1f}x that with 10,000, "
        f"which take {first - large:.1f} s to voxelise once"
    )


def main() -> None:
    measures = {m.__name__: m for m in (recovery, shape_and_box, raw, ranked, weight, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=100)
    parser.add_argument("--types", nargs="+", choices=list(room_types()), default=list(room_types()))
    parser.add_argument("--only", nargs="+", choices=list(measures), default=list(measures))
    arguments = parser.parse_args()
    for name in arguments.only:
        for room_type in arguments.types:
            print(f"{name}, {room_type}: {measures[name](room_type, arguments.rooms)}", flush=True)


if __name__ == "__main__":
    main()
