"""The measures that other generators report, and acceptance. docs/training.md defines them."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import shapely

from engine.design import Design
from engine.rules.relations import check_relations
from engine.scene import Scene

CONTACT = 0.002  # metres; pieces that merely touch do not collide
BODY = 0.3
OVERHEAD = 1.5


def colliding_pieces(scene: Scene) -> int:
    """A chair that is tucked under its desk counts, as it does in the published figures."""
    colliding = set()
    for a, b in combinations(scene.pieces, 2):
        rise = min(a.top, b.top) - max(a.bottom, b.bottom)
        if rise > CONTACT and a.polygon.buffer(-CONTACT).intersects(b.polygon):
            colliding |= {a.name, b.name}
    return len(colliding)


def pieces_out_of_bounds(scene: Scene) -> int:
    floor = scene.room.polygon.buffer(CONTACT)
    return sum(not floor.contains(piece.polygon) for piece in scene.pieces)


def walkable_and_reachable(scene: Scene) -> tuple[float, float]:
    """The share of the free floor in its largest part, and of the pieces that a walker can touch."""
    low = [piece.polygon for piece in scene.pieces if (piece.bottom + piece.top) / 2 <= OVERHEAD]
    parts = shapely.get_parts(scene.room.polygon.difference(shapely.union_all(low)).buffer(-BODY / 2))
    areas = shapely.area(parts)
    if not low or not areas.any():
        return float(areas.any()), float(areas.any())
    touched = [shapely.dwithin(part, low, BODY / 2 + 0.02).mean() for part in parts]
    return float(areas.max() / areas.sum()), float(np.average(touched, weights=areas))


def label_counts(scenes: Sequence[Scene]) -> Counter[str]:
    return Counter(piece.label for scene in scenes for piece in scene.pieces)


def class_divergence(real: Counter[str], generated: Counter[str]) -> float:
    """KL(real ‖ generated) of two `label_counts`, in nats."""
    p = np.array([real[label] for label in real]) / max(1, real.total())
    q = np.array([generated[label] for label in real]) / max(1, generated.total())
    return float((p * np.log((p + 1e-6) / (q + 1e-6))).sum())


def is_acceptable(design: Design) -> bool:
    """No faults, every relation holds, and at most one instance (specks aside) was dropped."""
    assert design.furnishing is not None
    related = all(relation.holds for relation in check_relations(design.scene))
    return not design.faults and related and len(design.furnishing.dropped) <= 1


def scene_measures(scenes: Sequence[Scene]) -> dict[str, float]:
    """By name, over one or more scenes."""
    pieces = max(1, label_counts(scenes).total())
    walkable, reachable = np.mean([walkable_and_reachable(scene) for scene in scenes], 0)
    relations = [relation.holds for scene in scenes for relation in check_relations(scene)]
    inventories = {tuple(sorted(piece.label for piece in scene.pieces)) for scene in scenes[:100]}
    return {
        "pieces a room": pieces / len(scenes),
        "colliding pieces": sum(map(colliding_pieces, scenes)) / pieces,
        "pieces out of bounds": sum(map(pieces_out_of_bounds, scenes)) / pieces,
        "walkable": float(walkable),
        "reachable": float(reachable),
        "relations that hold": sum(relations) / len(relations) if relations else 1.0,
        "inventories in the first 100": len(inventories),
    }
