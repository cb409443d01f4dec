"""From a scene or a home to the meshes that are drawn and exported."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import shapely

from engine.building.colliders import prisms, shell_colliders
from engine.building.columns import column_parts, column_plan, is_masonry
from engine.building.decor import feature_walls, splashback_nodes, wall_index
from engine.building.prop_meshes import prop_parts
from engine.building.room_finishes import floor_finish, wall_finishes
from engine.building.shell import ceiling_node, floor_node, wall_nodes
from engine.building.structure import Structure, structure_of, structures_of
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.main_surface import with_look
from engine.geometry.mesh import Collider, Node, Part, placement
from engine.home import Home
from engine.props import is_small, prop_colliders, prop_mass, props_of
from engine.scene import Piece, Prop, Scene, free_name
from engine.tables.household import is_outdoors

FLAT = 0.25  # a stand-in box no deeper than this, and off the floor, hangs on its wall, as a radiator does

# The rooms of the last few homes, whatever their size. A window asks for a view and thumbnails in turn.
_RECENT: deque[dict[Hashable, tuple[Node, ...]]] = deque(maxlen=4)


class _Options(NamedTuple):
    walls: bool
    ceiling: bool
    decor: bool
    physical: bool
    open_doors: bool


def assemble(
    subject: Scene | Home,
    catalogue: Catalogue,
    *,
    walls: bool = True,
    ceiling: bool = False,
    decor: bool = True,
    physical: bool = False,
    open_doors: bool = False,
) -> tuple[Node, ...]:
    """Room by room: pieces under their own names, then the shell, then decor.

    In a home, names are `<room>_<name>`, with a number if that is taken. What has not changed keeps its
    `Part`s, and a home's room that has not changed keeps its `Node`s. With `physical`, pieces are hollow
    and jointed, and nodes have colliders. With `open_doors`, doors between rooms are drawn standing open.
    """
    options = _Options(walls, ceiling, decor, physical, open_doors and not physical)
    if isinstance(subject, Scene):
        return tuple(_room_nodes(subject, None, catalogue, options))
    rooms, recent = {}, tuple(_RECENT)
    for name, share in structures_of(subject).items():
        key: Hashable = (name, scene := subject.rooms[name], share, catalogue, options)
        rooms[key] = next(filter(None, (each.get(key) for each in recent)), ()) or tuple(
            replace(node, name=f"{name}_{node.name}", room=name)
            for node in _room_nodes(scene, share, catalogue, options)
        )
    _RECENT.append(rooms)
    return tuple(_named_apart([*chain(*rooms.values())]))


def _named_apart(nodes: list[Node]) -> Iterator[Node]:
    """`a` with `b_c` would clash with `a_b` with `c`. Pieces keep their names before the shell does."""
    holders: dict[str, Node] = {}
    for node in sorted(nodes, key=lambda node: node.role != "piece"):
        holders.setdefault(node.name, node)
    for node in nodes:
        if holders[node.name] is node:
            yield node
        else:
            holders[name := free_name(node.name, holders)] = node
            yield replace(node, name=name)


def _room_nodes(scene: Scene, share: Structure | None, catalogue: Catalogue, options: _Options) -> list[Node]:
    nodes = [_piece_node(scene, piece, catalogue, options.physical) for piece in scene.pieces]
    nodes += _shell_nodes(scene, share, options)
    if options.decor:
        nodes += (_prop_node(scene, prop, catalogue, options.physical) for prop in props_of(scene))
    if options.decor and options.walls:
        pieces = tuple(_with_kind(piece, catalogue) for piece in scene.pieces)
        nodes += splashback_nodes(replace(scene, pieces=pieces))
    return nodes


def _shell_nodes(scene: Scene, share: Structure | None, options: _Options) -> Iterable[Node]:
    room, style = scene.room, scene.style
    nodes = [floor_node(room, style, floor_finish(scene), share)]
    if options.walls:
        nodes += wall_nodes(
            room, style, wall_finishes(scene, feature_walls(scene) if options.decor else ()), share
        )
    if options.ceiling and not (share and is_outdoors(room.type)):
        nodes.append(ceiling_node(room, style, share))
    if options.physical:
        return (replace(node, colliders=shell_colliders(node, share or structure_of(room))) for node in nodes)
    inner = {each.name for each in share.fittings if each.is_shared} if share and options.open_doors else ()
    return (
        replace(node, parts=tuple(map(_opened, node.parts))) if node.name in inner else node for node in nodes
    )


def _opened(part: Part) -> Part:
    if not part.joint:
        return part
    pose = part.joint.pose(1).astype(np.float32)
    vertices, normals = part.vertices @ pose[:3, :3].T + pose[:3, 3], part.normals @ pose[:3, :3].T
    return replace(part, vertices=vertices, normals=normals, joint=None)


def parts_of(piece: Piece, scene: Scene, catalogue: Catalogue, *, opening: bool = False) -> tuple[Part, ...]:
    """A piece's mesh in its own frame. With `opening` it is hollow, and has its joints."""
    if isinstance(piece, Prop):
        return with_look(prop_parts(piece, scene.style, catalogue), piece.look)
    if is_masonry(piece):
        return column_parts(piece, scene)
    return with_look(catalogue.parts(piece, scene.style, scene.room.type, opening=opening), piece.look)


def _with_kind(piece: Piece, catalogue: Catalogue) -> Piece:
    """Scene files need not state kinds."""
    entry = catalogue.entry(piece.model)
    return replace(piece, kind=entry.kind) if entry else piece


def _prop_node(scene: Scene, prop: Prop, catalogue: Catalogue, physical: bool) -> Node:
    parts, matrix = parts_of(prop, scene, catalogue), placement(prop.position, prop.yaw)
    host = prop.host if prop.host and is_small(prop) else prop.name
    node = Node(f"decor_{prop.name}", "decor", parts, matrix, host=host, label=prop.label)
    return replace(node, colliders=prop_colliders(prop), mass=prop_mass(prop)) if physical else node


def _piece_node(scene: Scene, piece: Piece, catalogue: Catalogue, physical: bool) -> Node:
    entry = catalogue.entry(piece.model)
    hangs = not piece.on_floor and piece.size[1] <= FLAT
    mount = entry.mount if entry else "wall" if hangs else None
    return Node(
        piece.name,
        "piece",
        parts_of(piece, scene, catalogue, opening=physical),
        placement(piece.position, piece.yaw),
        wall=wall_index(scene.room, piece) if mount == "wall" else None,
        overhead=mount == "ceiling",
        extras={"fixed": True} if piece.fixed else None,
        label=piece.label,
        colliders=_colliders(piece, scene, catalogue) if physical else (),
    )


def _colliders(piece: Piece, scene: Scene, catalogue: Catalogue) -> tuple[Collider, ...]:
    if is_masonry(piece):
        return tuple(prisms(shapely.Polygon(column_plan(piece)), (0.0, piece.size[2])))
    return catalogue.colliders(piece, scene.room.type)
