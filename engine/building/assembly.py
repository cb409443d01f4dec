"""From a scene to the meshes that are drawn and exported."""

from dataclasses import replace

from engine.building.columns import column_parts, is_masonry
from engine.building.decor import decor_nodes, feature_walls, wall_index
from engine.building.prop_meshes import prop_parts
from engine.building.room_finishes import floor_finish, wall_finishes
from engine.building.shell import ceiling_node, floor_node, wall_nodes
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.main_surface import with_look
from engine.geometry.mesh import Node, Part, placement
from engine.home import Home, scenes_of
from engine.props import props_of
from engine.scene import Piece, Prop, Scene

FLAT = 0.25  # a stand-in box no deeper than this, and off the floor, hangs on its wall, as a radiator does


def assemble(
    subject: Scene | Home,
    catalogue: Catalogue,
    *,
    walls: bool = True,
    ceiling: bool = False,
    decor: bool = True,
    physical: bool = False,
) -> tuple[Node, ...]:
    """Room by room: pieces under their own names, then the shell, then decor.

    In a home, names are `<room>_<name>`. What has not changed keeps its `Part`s.
    """
    return tuple(
        replace(node, name=f"{name}_{node.name}", room=name) if name else node
        for name, scene in scenes_of(subject).items()
        for node in _room_nodes(scene, catalogue, walls, ceiling, decor)
    )


def _room_nodes(
    scene: Scene, catalogue: Catalogue, walls: bool, ceiling: bool, decor: bool
) -> tuple[Node, ...]:
    room, style = scene.room, scene.style
    nodes = [_piece_node(scene, piece, catalogue) for piece in scene.pieces]
    nodes.append(floor_node(room, style, floor_finish(scene)))
    if walls:
        nodes += wall_nodes(room, style, wall_finishes(scene, feature_walls(scene) if decor else ()))
    if ceiling:
        nodes.append(ceiling_node(room, style))
    if decor:
        nodes += (_prop_node(scene, prop, catalogue) for prop in props_of(scene))
        pieces = tuple(_with_kind(piece, catalogue) for piece in scene.pieces)
        nodes += decor_nodes(replace(scene, pieces=pieces), walls=walls)
    return tuple(nodes)


def parts_of(piece: Piece, scene: Scene, catalogue: Catalogue) -> tuple[Part, ...]:
    """A piece's mesh in its own frame."""
    if isinstance(piece, Prop):
        return with_look(prop_parts(piece, scene.style, catalogue), piece.look)
    if is_masonry(piece):
        return column_parts(piece, scene)
    return with_look(catalogue.parts(piece, scene.style, scene.room.type), piece.look)


def _with_kind(piece: Piece, catalogue: Catalogue) -> Piece:
    """Scene files need not state kinds. A stand-in box gets no ornaments."""
    entry = catalogue.entry(piece.model)
    return replace(piece, kind=entry.kind) if entry else replace(piece, model="")


def _prop_node(scene: Scene, prop: Prop, catalogue: Catalogue) -> Node:
    parts, matrix = parts_of(prop, scene, catalogue), placement(prop.position, prop.yaw)
    return Node(f"decor_{prop.name}", "decor", parts, matrix, host=prop.name, label=prop.label)


def _piece_node(scene: Scene, piece: Piece, catalogue: Catalogue) -> Node:
    entry = catalogue.entry(piece.model)
    hangs = not piece.on_floor and piece.size[1] <= FLAT
    mount = entry.mount if entry else "wall" if hangs else None
    return Node(
        piece.name,
        "piece",
        parts_of(piece, scene, catalogue),
        placement(piece.position, piece.yaw),
        wall=wall_index(scene.room, piece) if mount == "wall" else None,
        overhead=mount == "ceiling",
        extras={"fixed": True} if piece.fixed else None,
        label=piece.label,
    )
