"""From a scene to the meshes that are drawn and exported."""

from dataclasses import replace

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.decor import decor_nodes, feature_wall, wall_index
from engine.catalogue.shell import ceiling_node, floor_node, wall_nodes
from engine.mesh import Node, placement
from engine.scene import Piece, Scene


def assemble(
    scene: Scene, catalogue: Catalogue, *, walls: bool = True, ceiling: bool = False, decor: bool = True
) -> tuple[Node, ...]:
    """Pieces under their own names, then the shell, then decor. What has not changed keeps its `Part`s."""
    room, style = scene.room, scene.style
    nodes = [_piece_node(scene, piece, catalogue) for piece in scene.pieces]
    nodes.append(floor_node(room, style))
    if walls:
        nodes += wall_nodes(room, style, feature_wall(scene) if decor else None)
    if ceiling:
        nodes.append(ceiling_node(room, style))
    if decor:
        pieces = tuple(_with_kind(piece, catalogue) for piece in scene.pieces)
        nodes += decor_nodes(replace(scene, pieces=pieces), walls=walls)
    return tuple(nodes)


def _with_kind(piece: Piece, catalogue: Catalogue) -> Piece:
    """Scene files need not state kinds. A stand-in box gets no props."""
    entry = catalogue.entry(piece.model)
    return replace(piece, kind=entry.kind) if entry else replace(piece, model="")


def _piece_node(scene: Scene, piece: Piece, catalogue: Catalogue) -> Node:
    entry = catalogue.entry(piece.model)
    mount = entry.mount if entry else None
    return Node(
        piece.name,
        "piece",
        catalogue.parts(piece, scene.style),
        placement(piece.position, piece.yaw),
        wall=wall_index(scene.room, piece) if mount == "wall" else None,
        overhead=mount == "ceiling",
    )
