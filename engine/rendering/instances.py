"""What the numbers in class and instance masks stand for."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.catalogue.catalogue import Catalogue
from engine.geometry.mesh import Node
from engine.home import Home, scenes_of
from engine.props import props_of
from engine.props.sorts import SORTS
from engine.scene import Prop, Scene
from engine.tables.classes import furniture_classes

SHELL = ("wall", "floor", "ceiling", "door", "window")


@dataclass(frozen=True)
class MaskInstance:
    """A piece, a prop or a part of the shell. Names are those of the scene file, so only unique in a room."""

    name: str
    label: str
    role: str  # "piece", "prop" or "shell"
    room: str | None = None  # in a home
    kind: str | None = None
    host: str | None = None  # of a prop


def instances_of(nodes: Sequence[Node], subject: Scene | Home, catalogue: Catalogue) -> list[MaskInstance]:
    """One for each node, in order."""
    things = {
        room: {thing.name: thing for thing in (*props_of(scene), *scene.pieces)}
        for room, scene in scenes_of(subject).items()
    }
    instances = []
    for node in nodes:
        name, room = node.own_name, node.room or None
        own = name.removeprefix("decor_") if node.role == "decor" else name
        if thing := things[node.room].get(own) if node.label else None:
            entry = catalogue.entry(thing.model)
            role, host = ("prop", thing.host) if isinstance(thing, Prop) else ("piece", None)
            kind = thing.kind or (entry.kind if entry else None)
            instances.append(MaskInstance(thing.name, thing.label, role, room, kind, host))
        else:
            instances.append(MaskInstance(name, node.role if node.role in SHELL else "wall", "shell", room))
    return instances


def class_names(subject: Scene | Home, known: Sequence[str] = ()) -> tuple[str, ...]:
    """Class i is at i - 1: those `known`, the shell, the built-in classes, then any others that it has."""
    scenes = scenes_of(subject).values()
    labels = {thing.label for scene in scenes for thing in (*scene.pieces, *scene.props)}
    small = sorted({sort.label or name for name, sort in SORTS.items()})
    return tuple(
        dict.fromkeys((*known, *SHELL, *sorted(furniture_classes()), "rug", *small, *sorted(labels)))
    )
