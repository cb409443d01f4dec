"""The small things that a room's pieces get, as props in the room's frame."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import dist
from typing import NamedTuple

from engine.geometry.footprints import distance_to_box, to_local
from engine.props.laying import HostFacts, arrangement_for, lay
from engine.props.recipes import Arrangement, Spot
from engine.props.sorts import SORTS
from engine.props.surfaces import TALLEST, blocks_about, shape_of, with_kind
from engine.room import Point3
from engine.scene import Piece, Prop, Scene

MOST_ON_A_PIECE = 300
MOST_IN_A_ROOM = 8000
AT_TABLE = 0.5  # metres from a chair's middle to the table
NEXT_TO = 0.1


class Automatic(NamedTuple):
    """A prop that was laid, and the one that it stands on."""

    prop: Prop
    under: Prop | None


def automatic_things(scene: Scene) -> Iterator[Automatic]:
    """Whatever the user has changed or removed. Each comes after the one that it stands on."""
    if not scene.clutter:
        return
    room = scene.room
    known = {p: frozenset(typed.names) for p in scene.pieces if (typed := with_kind(p, room.type))}
    tops = {p: top for p, names in known.items() if (top := arrangement_for("top", names, room.type))}
    dealt, seed = _dealt(tops, scene.pieces), scene.recipe.seed if scene.recipe else None
    twins = Counter[str]()
    for host, names in known.items():
        twins[model := host.model or host.label] += 1
        facts = HostFacts(
            shape_of(host),
            names,
            room.type,
            f"{seed} {model} {twins[model]}",  # not its name or place, which the user may change
            round(min(room.height - host.bottom, host.size[2] + TALLEST), 3),
            tuple(blocks_about(host, scene.pieces, room.type)),
            _chairs(host, scene.pieces) if host in tops and tops[host].seated else (),
            tuple(dealt[host]),
            min(MOST_ON_A_PIECE, MOST_IN_A_ROOM // len(known)),
        )
        yield from _on(host, facts, scene.clutter)


@lru_cache(maxsize=1024)
def _on(host: Piece, facts: HostFacts, clutter: float) -> tuple[Automatic, ...]:
    props: dict[str | None, Prop] = {}
    found = []
    for name, thing, under, inside in lay(facts, clutter):
        (x, y), label = host.to_room(*thing.at[:2]), SORTS[thing.sort].label
        props[name] = Prop(
            f"{host.name}_{name}",
            label or thing.sort,
            "",
            (round(x, 4), round(y, 4), round(host.bottom + thing.at[2], 4)),
            thing.size,
            round(float(host.yaw + thing.turn) % 360, 2),
            kind=label and thing.sort,
            host=host.name,
            finish=thing.finish,
            inside=inside,
        )
        found.append(Automatic(props[name], props.get(under)))
    return tuple(found)


def _chairs(table: Piece, pieces: Sequence[Piece]) -> tuple[Point3, ...]:
    near = (p for p in pieces if p.rule.sits_at and distance_to_box(table, p.position) < AT_TABLE)
    return tuple(
        (round(x + 1e-7, 3), round(y + 1e-7, 3), round(chair.yaw - table.yaw) % 360)
        for chair in near
        for x, y in [to_local(table, chair.position)]
    )


def _dealt(tops: dict[Piece, Arrangement], pieces: Sequence[Piece]) -> defaultdict[Piece, list[Spot]]:
    """The spots that are once in a room. Each goes to the host with the most width to spare."""
    dealt: defaultdict[Piece, list[Spot]] = defaultdict(list)
    for arrangement in {id(top): top for top in tops.values()}.values():
        hosts = [host for host in tops if tops[host] is arrangement]
        for spot in arrangement.shared:
            dealt[max(hosts, key=lambda host: host.size[0] / (len(dealt[host]) + 1))].append(spot)
        for name, spots in (arrangement.beside or {}).items():
            sides = [(h, side) for p in pieces if name in p.names for h in hosts if (side := _side(h, p))]
            sides.sort(key=lambda pair: -pair[0].size[0])
            for index, (group, across, back, start) in enumerate(spots if sides else ()):
                host, side = sides[index % len(sides)]
                dealt[host].append((group, across * side, back, start))
    return dealt


def _side(host: Piece, piece: Piece) -> int:
    """1 if the piece is next to the host on its right, -1 on its left, and else 0."""
    reach = (host.size[0] + piece.size[0]) / 2
    return next(
        (side for side in (-1, 1) if dist(host.to_room(side * reach, 0), piece.position[:2]) < NEXT_TO), 0
    )
