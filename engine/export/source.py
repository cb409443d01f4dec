"""What the writer of every format is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PIL.Image import Image

from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.export.common import one_line
from engine.export.simulation.world import World, world_of
from engine.geometry.mesh import Node
from engine.home import Home, scenes_of
from engine.scene import Scene
from engine.voxels.volume import Volume


@dataclass(frozen=True)
class Exported:
    """The fields that have defaults are the options of `export`."""

    name: str  # of the main file
    scene: Scene | Home
    catalogue: Catalogue
    volume: Volume | Mapping[str, Volume] | None = None  # a home's are by room
    pins: Sequence[Scene | None] | Mapping[str, Sequence[Scene | None]] = ()  # for JSON; a home's are by room
    walls: bool = True
    ceiling: bool = False
    imperial: bool = False  # plans and lists in feet and inches
    paper: str | None = None  # of a PDF: "A4" or "Letter"; by default, the one that goes with the unit
    render: Callable[[Scene | Home, Catalogue], Image] | None = None  # the engine cannot draw a picture

    def required_volume(self) -> Volume | Mapping[str, Volume]:
        """Raises InputError if there is none."""
        if not self.volume:
            raise InputError(f"Cannot export {self.name}: this scene has no semantic volume.")
        return self.volume

    def nodes(self, *, physical: bool = False) -> tuple[Node, ...]:
        """The meshes of the rooms and their furniture: metres, Z up."""
        return assemble(self.scene, self.catalogue, walls=self.walls, ceiling=self.ceiling, physical=physical)

    def world(self) -> World:
        """The same with joints, colliders, lights and the walkable floor."""
        return world_of(self.nodes(physical=True), self.scene, self.catalogue)

    def credits(self) -> list[str]:
        """One line for each model whose licence asks for one. Built-in furniture needs none."""
        scenes = scenes_of(self.scene).values()
        entries = (self.catalogue.entry(each.model) for s in scenes for each in (*s.pieces, *s.props))
        credits = {entry.credit for entry in entries if entry and entry.credit}
        # CC BY asks that changes be mentioned, and placement stretches models.
        return sorted(one_line(f'"{c.title}" by {c.creator}, resized. Licence: {c.licence}') for c in credits)
