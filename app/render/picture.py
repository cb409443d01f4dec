"""Pictures of rooms, with no display. Not for a process that has a Qt viewport open."""

import atexit
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pyvista
from PIL import Image, ImageDraw, ImageFont
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkUnsignedCharArray

from app.render.stage import Stage
from app.render.views import RenderCamera, framing, orbit_view
from app.render.voxel_mesh import palette
from engine.building.assembly import assemble
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.main_surface import with_look
from engine.errors import RoomsmithError
from engine.geometry.mesh import Node
from engine.home import Home
from engine.io.images import tile
from engine.room import Opening, Point3, Room
from engine.scene import Piece, Scene
from engine.voxels.volume import EMPTY, Volume

if TYPE_CHECKING:
    from engine.projection import Camera

SIZE = (1280, 960)
OVERSAMPLE = 1.5  # keeps door gaps and cords unbroken
LARGE = 2000  # pixels; a larger picture does not need it


@cache
def offscreen_stage() -> Stage:
    """One for the process: opening a context and compiling shaders costs more than a picture."""
    with pyvista.vtk_verbosity("off"):  # VTK warns of each kind of context that it tries in vain
        plotter = pyvista.Plotter(off_screen=True, lighting="none")
        if not plotter.renderer.GetRenderWindow().SupportsOpenGL():
            raise RoomsmithError("Pictures need OpenGL 3.2. With no display, install Mesa's EGL library.")
    atexit.register(plotter.close)
    return Stage(plotter, fades=False)  # in a still, a see-through wardrobe looks like a fault


def render_nodes(
    nodes: Iterable[Node],
    room: Room | Home,
    view: RenderCamera,
    size: tuple[int, int],
    volume: Volume | None = None,
) -> Image.Image:
    stage = offscreen_stage()
    window = stage.renderer.GetRenderWindow()
    stage.show(nodes, room)
    if volume is None:
        stage.hide_voxels()
    else:
        stage.show_voxels(volume, volume.labels != EMPTY, palette(volume.classes)[volume.labels])
    stage.look(view)
    width, height = (round(side * OVERSAMPLE) for side in size) if max(size) <= LARGE else size
    window.SetSize(width, height)
    window.Render()
    pixels = vtkUnsignedCharArray()
    window.GetPixelData(0, 0, width - 1, height - 1, 1, pixels, 0)
    picture = Image.fromarray(vtk_to_numpy(pixels).reshape(height, width, 3)[::-1])
    return picture.resize(size, Image.Resampling.LANCZOS)


def render_scene(
    scene: Scene | Home,
    catalogue: Catalogue,
    *,
    size: tuple[int, int] = SIZE,
    camera: "Camera | tuple[Point3, Point3, float] | RenderCamera | None" = None,
) -> Image.Image:
    """From a `Camera`, or the arguments of `Camera.looking_at`; by default, the best view from outside.

    From outside, a home is a doll's house. The doors between its rooms stand open.
    """
    if isinstance(camera, tuple | list):
        from engine.projection import Camera  # brings in torch

        camera = Camera.looking_at(*camera)
    aspect = size[0] / size[1]
    camera = camera or orbit_view(scene, aspect)
    view = camera if isinstance(camera, RenderCamera) else RenderCamera.of(camera, aspect)
    nodes = assemble(scene, catalogue, ceiling=True, open_doors=True)
    return render_nodes(nodes, scene if isinstance(scene, Home) else scene.room, view, size)


def render_volume(
    volume: Volume, scene: Scene, catalogue: Catalogue, *, size: tuple[int, int] = SIZE
) -> Image.Image:
    """The volume in the scene's empty room, seen as `render_scene` sees the scene."""
    shell = assemble(Scene(scene.room, (), scene.style, looks=scene.looks), catalogue)
    return render_nodes(shell, scene.room, orbit_view(scene, size[0] / size[1]), size, volume)


def render_piece(
    piece: Piece, catalogue: Catalogue, style: str | None = None, *, size: tuple[int, int] = (256, 256)
) -> Image.Image:
    """One piece alone, from its front right."""
    width, depth, height = piece.size
    x, y = width / 2 + 0.5, depth / 2 + 0.5
    window = Opening("window", (-x, -y), (x, -y), 0, 0)  # it sets the side that the light comes from
    room = Room("backdrop", ((x, y), (-x, y), (-x, -y), (x, -y)), height + 0.5, (window,))
    node = Node(piece.name, "piece", with_look(catalogue.parts(piece, style), piece.look), np.eye(4))
    points = np.concatenate([part.vertices for part in node.parts])
    return render_nodes([node], room, framing(points, size[0] / size[1], -62, 22, fill=0.78), size)


def contact_sheet(pictures: Sequence[tuple[str, Image.Image]], columns: int) -> Image.Image:
    """Captioned pictures of one size, in rows."""
    captioned = []
    for caption, picture in pictures:
        captioned.append(copy := picture.copy())
        font = ImageFont.load_default(max(11, copy.width // 32))
        ImageDraw.Draw(copy).text((6, copy.height - 5), caption, "#44464a", font, anchor="ld")
    return tile(captioned, columns)
