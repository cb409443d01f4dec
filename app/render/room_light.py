"""One room's shadows on the stage: their textures, and whether they are still true."""

from collections.abc import Sequence

import numpy as np
from vtkmodules.vtkRenderingCore import vtkTexture

from app.render.actors import set_pixels
from app.render.shade import Shade
from app.render.shade_grid import Glazing
from engine.geometry.mesh import Node
from engine.room import Room


class RoomLight:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.glazing: Glazing | None = None
        self.nodes: Sequence[Node] = ()
        self.shade: Shade | None = None
        self.textures = {"shade": vtkTexture(), "detail": vtkTexture()}
        for texture in self.textures.values():
            texture.SetWrap(vtkTexture.ClampToEdge)
        self.casters: set[str] | None = None  # whose shadows were last asked for; None if any has moved
        self.last_job = self.shown_job = 0
        self.needed_job = 1  # no frame is drawn with the shadows of an earlier one

    def hold(self, room: Room, glazing: Glazing | None, nodes: Sequence[Node]) -> None:
        """What the room now is, and has in it."""
        is_same = len(nodes) == len(self.nodes) and all(
            a is b or (a.parts == b.parts and np.array_equal(a.matrix, b.matrix))
            for a, b in zip(nodes, self.nodes, strict=True)
        )
        if not is_same or (room, glazing) != (self.room, self.glazing):
            self.casters = None
        self.room, self.glazing, self.nodes = room, glazing, nodes

    @property
    def lacks_shade(self) -> bool:
        return self.shown_job < self.needed_job

    def set_shade(self, job: int, shade: Shade) -> None:
        """One that has been overtaken is ignored."""
        if job >= self.shown_job:
            self.shown_job, self.shade, (layers, rows) = job, shade, shade.light.shape[:2]
            set_pixels(self.textures["shade"], shade.light.reshape(layers * rows, -1, 4))
            set_pixels(self.textures["detail"], shade.detail)
