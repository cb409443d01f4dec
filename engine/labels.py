"""How each class of furniture behaves: `resources/labels.toml`, which explains every field."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from engine.catalogue.entry import Mount
from engine.scene import Piece
from engine.tables import read_table

Range = tuple[float, float]
Labels = tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    length: Range
    height: Range
    top: Range
    has_front: bool
    used: bool
    in_the_way: bool
    nests_in: Labels
    tucks_under: Labels
    hangs_up_to: float
    hangs_within: float
    hangs_from_ceiling: bool
    at_window: bool
    backs_onto_wall: bool
    beside: Labels
    watched_from: Labels
    needs: Labels
    sits_at: Labels
    above: Labels
    order: int
    speck: float
    mounts: tuple[Mount, ...]
    split: Literal["never", "oversize", "rectangles", "tiers", "rows"]
    niche_for: Labels
    taste: float
    askew: float
    turns: int
    wall: Literal["always", "often", "never"]
    twins: bool
    matches: str
    centres_on: Labels
    looks_at: Labels
    stands_on: Labels
    snap: float
    gap: float
    clearance: float
    aisle: float
    elbow: float
    berth: float
    corner: float
    spans: float
    stub: float
    varies: bool
    company: Labels
    headroom: float
    hung_at: Range
    in_run: bool
    fills: bool
    seats: Labels
    narrowest: float
    alone: float
    likes_a_window: bool
    built_in: bool
    sole: bool
    sinks_in: float


@dataclass(frozen=True)
class RunKinds:
    """The kinds that a kitchen run is made of."""

    unit: str
    corner: str
    filler: str


@dataclass(frozen=True)
class RoomRule:
    without: frozenset[str]
    shuns: Mapping[str, float]
    most: Mapping[str, int]
    run: RunKinds | None


@lru_cache(maxsize=1024)
def rule_for(label: str, kind: str | None = None) -> Rule:
    table = read_table("labels")
    row = table["default"] | table["labels"].get(label, {}) | table["kinds"].get(label, {}).get(kind, {})
    frozen: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in row.items()}
    return Rule(**frozen)


def rule_of(piece: Piece) -> Rule:
    return rule_for(piece.label, piece.kind)


@lru_cache(maxsize=64)
def room_rule(room_type: str) -> RoomRule:
    rooms = read_table("labels")["rooms"]
    row = rooms.get(room_type, rooms["default"])
    run = RunKinds(**row["run"]) if "run" in row else None
    return RoomRule(frozenset(row["without"]), row.get("shuns", {}), row.get("most", {}), run)
