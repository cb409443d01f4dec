"""A photograph of what a camera of the window sees, with the same walls cut away. It needs no VTK."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PIL import Image

from app.render.cutaway import cut_away
from app.render.dolls_house import cut_open
from app.render.lowering import shown_parts
from app.render.views import RenderCamera, vertical_fov
from engine.building.assembly import assemble
from engine.camera import Camera
from engine.catalogue.catalogue import Catalogue
from engine.geometry.mesh import Node
from engine.home import Home
from engine.photograph.photograph import SIZE, photograph
from engine.scene import Scene


def camera_of(view: RenderCamera, size: tuple[int, int]) -> Camera:
    """The same view, for a picture of that width and height."""
    return Camera.looking_at(view.position, view.focus, vertical_fov(view.fov, size[1] / size[0]))


def photograph_from(
    subject: Scene | Home,
    catalogue: Catalogue,
    camera: Camera,
    *,
    size: tuple[int, int] = SIZE,
    nodes: Sequence[Node] | None = None,
    **options: Any,
) -> Image.Image:
    """From inside or outside. `nodes` are uncut, such as the stage's; `options` are those of `photograph`."""
    nodes = assemble(subject, catalogue, ceiling=True) if nodes is None else nodes
    pose = camera.position, tuple(camera.pose[:3, 2].tolist())
    cut = (
        cut_open(nodes, subject, *pose) if isinstance(subject, Home) else cut_away(nodes, subject.room, *pose)
    )
    shown = [replace(node, parts=parts) for node in nodes if (parts := shown_parts(node, cut))]
    return photograph(subject, catalogue, camera=camera, size=size, nodes=shown, **options)
