"""Draws rooms and volumes on a plotter, on screen or off. It never renders or handles input itself."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakMethod

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkActor, vtkLight, vtkPolyDataMapper, vtkTexture

from app.render.actors import (
    Albedos,
    part_actor,
    polygons,
    set_opacity,
    set_pixels,
    set_shaded,
    shader_matrix,
)
from app.render.cutaway import Cut, cut_away
from app.render.hung_voxels import NO_WALL, walls_of_voxels
from app.render.shade import ON_FLOOR, Shade, bake
from app.render.shaders import OUTDOORS, surface_shader
from app.render.sketch_edges import SketchEdges
from app.render.views import RenderCamera
from app.render.voxel_mesh import voxel_faces
from engine.geometry.mesh import Colour, Material, Node, Part
from engine.room import Room
from engine.voxels.volume import Volume

if TYPE_CHECKING:
    from pyvista import BasePlotter

BACKGROUND = ((0.9, 0.905, 0.915), (0.975, 0.975, 0.98))
SAMPLES = 4
TINT = 0.28
FADED = 0.22  # the opacity of a piece that would hide the room
VOXEL = Material("voxel", (1.0, 1.0, 1.0))
PROUD = np.float32(0.002)  # metres; a ghost in the very plane of a piece's face would flicker


@dataclass
class _Shown:
    """A node and its VTK actors."""

    node: Node
    actors: list[vtkActor]
    matrix: vtkMatrix4x4
    faded: bool = False
    lighting: object = None  # what its uniforms were last set from


@dataclass
class _Voxels:
    """The arguments of `show_voxels`, and what was last worked out from them."""

    volume: Volume
    mask: NDArray[np.bool_]
    rgb: NDArray[np.uint8]
    opacity: float
    room: Room | None = None
    walls: NDArray[np.intp] | int = NO_WALL
    shown: NDArray[np.bool_] | None = None


class Baked(NamedTuple):
    """Shadows, and the number of the job that made them."""

    job: int
    shade: Shade


class Stage:
    def __init__(self, plotter: "BasePlotter", *, bakes: bool = True, fades: bool = True) -> None:
        """Takes over the renderer that is current. Unless it `bakes`, its owner runs `shade_job`."""
        self.renderer, self._bakes, self._fades = plotter.renderer, bakes, fades
        self._room: Room | None = None
        self._shown: dict[str, _Shown] = {}
        self._highlights: dict[str, tuple[frozenset[str], tuple[float, ...]]] = {}
        self._albedos = Albedos()
        self._shade: Shade | None = None
        self._light = {"shade": vtkTexture(), "detail": vtkTexture()}
        for texture in self._light.values():
            texture.SetWrap(vtkTexture.ClampToEdge)
        self._casters: set[str] | None = None  # whose shadows were last asked for; None if any has moved
        self._last_job = self._shown_job = 0
        self._needed_job = 1  # no frame is drawn with the shadows of an earlier one
        self._shadowless: Collection[str] = ()
        self._voxels = self._voxel_actor()
        self._volume: _Voxels | None = None
        self.sketch = SketchEdges(self.renderer)
        self._solid_voxels: list[Node] = []  # a ghosted volume throws no shadow
        self.renderer.SetUseOIT(False)  # it would cost the anti-aliasing
        self.set_background(*BACKGROUND)
        self.set_quality(fine=True)
        prepare = WeakMethod(self._prepare)  # VTK holds observers for good
        self.renderer.AddObserver("StartEvent", lambda *_: (method := prepare()) and method())

    def show(self, nodes: Iterable[Node], room: Room, shadowless: Collection[str] = ()) -> None:
        """Replace what is shown. Nodes whose parts are already on stage only move.

        The pieces named in `shadowless` throw no shadow, nor do their props.
        """
        spare, self._shown, self._shadowless = self._shown, {}, shadowless
        changed = room != self._room
        for node in nodes:
            same = node.name in spare and spare[node.name].node.parts == node.parts
            alike = (name for name, shown in spare.items() if shown.node.parts == node.parts)
            fit = node.name if same else next(alike, None)
            shown = self._add(node) if fit is None else spare.pop(fit)
            changed |= fit is None or not np.array_equal(shown.node.matrix, node.matrix)
            shown.node = node
            shown.matrix.DeepCopy(node.matrix.ravel().tolist())
            self._shown[node.name] = shown
        for shown in spare.values():
            for actor in shown.actors:
                self._remove(actor)
        self._room = room
        if changed or spare:
            self._casters = None

    def highlight(self, group: str, names: Collection[str], colour: Colour, strength: float = TINT) -> None:
        """Tint these nodes, even if cut away, in place of the group's last. Groups made earlier win."""
        self._highlights[group] = frozenset(names), (*colour, strength)

    def show_voxels(
        self, volume: Volume, mask: NDArray[np.bool_], rgb: NDArray[np.uint8], opacity: float = 1.0
    ) -> None:
        """In the room on show. `mask` is [X, Y, Z] and `rgb` [X, Y, Z, 3]."""
        self._volume = _Voxels(volume, mask, rgb, opacity)
        self._cut_voxels()

    def hide_voxels(self) -> None:
        self._volume = None
        self._voxels.VisibilityOff()
        self._shade_voxels([])

    def shown_voxels(self) -> NDArray[np.bool_] | None:
        """The mask of `show_voxels`, without what hangs on walls that are cut away."""
        self._cut_voxels()
        return self._volume.shown if self._volume else None

    def _cut_voxels(self) -> None:
        if not (voxels := self._volume) or self._room is None:
            return
        if voxels.room != self._room:
            voxels.room, voxels.walls = self._room, walls_of_voxels(voxels.volume, self._room)
        gone = [wall for name in self.cut().hidden if (wall := self._shown[name].node.wall) is not None]
        mask = voxels.mask & ~np.isin(voxels.walls, gone)
        if voxels.shown is not None and np.array_equal(mask, voxels.shown):
            return
        voxels.shown, opacity = mask, voxels.opacity
        corners, normals, colours = voxel_faces(voxels.volume.frame, mask, voxels.rgb)
        quads = np.arange(len(corners), dtype=np.int32).reshape(-1, 4)
        faces = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        solid = Node("voxels", "piece", (Part(corners, faces, normals, VOXEL),), np.eye(4))
        self._shade_voxels([solid] if opacity == 1 else [])
        mesh = polygons(corners if opacity == 1 else corners + PROUD * normals, faces, normals)
        mesh.GetPointData().SetScalars(numpy_to_vtk(colours, deep=True))
        self._voxels.GetMapper().SetInputDataObject(mesh)
        self._voxels.GetProperty().SetOpacity(opacity)
        self._voxels.SetVisibility(len(corners) > 0)

    def set_background(self, bottom: Colour, top: Colour | None = None) -> None:
        self.renderer.SetBackground(*bottom)
        self.renderer.SetBackground2(*(top or bottom))
        self.renderer.SetGradientBackground(top is not None)

    def set_quality(self, *, fine: bool) -> None:
        """Anti-aliasing, for the whole window. Turn it off while the user drags."""
        self.renderer.GetRenderWindow().SetMultiSamples(SAMPLES if fine else 0)

    def look(self, view: RenderCamera) -> None:
        camera = self.renderer.GetActiveCamera()
        camera.SetPosition(*view.position)
        camera.SetFocalPoint(*view.focus)
        camera.SetViewUp(*view.up)
        camera.SetViewAngle(view.fov)
        self.renderer.camera_set = True  # or pyvista frames the scene itself

    def cut(self) -> Cut:
        """What is cut away from where the camera is now. A highlighted piece is never hidden."""
        if self._room is None:
            return Cut()
        camera, nodes = self.renderer.GetActiveCamera(), [shown.node for shown in self._shown.values()]
        hidden, faded = cut_away(nodes, self._room, camera.GetPosition(), camera.GetDirectionOfProjection())
        faded = faded if self._fades else frozenset()
        return Cut(hidden.difference(*(names for names, _ in self._highlights.values())), faded)

    def shade_job(self) -> Callable[[], Baked] | None:
        """If the shadows are out of date, work for any thread, whose result goes to `set_shade`."""
        self._cut_voxels()
        solid = {
            name
            for name, shown in self._shown.items()
            if shown.node.role in ("piece", "decor") and (shown.node.host or name) not in self._shadowless
        }
        if self._room is None or (casters := solid.difference(*self.cut())) == self._casters:
            return None
        self._casters = casters
        nodes = [shown.node for name, shown in self._shown.items() if name in casters]
        self._last_job += 1
        job, work = self._last_job, partial(bake, self._room, nodes + self._solid_voxels, self._shade)
        return lambda: Baked(job, work())

    def expire_shade(self) -> None:
        """If anything has moved, no further frame shows the shadows from before."""
        if self._casters is None:
            self._needed_job = self._last_job + 1

    @property
    def lacks_shade(self) -> bool:
        """Whether a frame that is drawn now must first bake its own shadows."""
        return self._shown_job < self._needed_job

    def set_shade(self, baked: Baked) -> None:
        """One that has been overtaken is ignored."""
        if baked.job < self._shown_job:
            return
        self._shown_job, shade = baked
        self._shade, (layers, rows) = shade, shade.light.shape[:2]
        set_pixels(self._light["shade"], shade.light.reshape(layers * rows, -1, 4))
        set_pixels(self._light["detail"], shade.detail)

    def _shade_voxels(self, nodes: list[Node]) -> None:
        if nodes or self._solid_voxels:
            self._solid_voxels, self._casters = nodes, None

    def _add(self, node: Node) -> _Shown:
        shown = _Shown(node, [], vtkMatrix4x4())
        for part in node.parts:
            shown.actors.append(self._actor(node, part))
            shown.actors[-1].SetUserMatrix(shown.matrix)
            self.renderer.AddViewProp(shown.actors[-1])
        return shown

    def _actor(self, node: Node, part: Part) -> vtkActor:
        material, textures = part.material, dict(self._light)
        if node.role in ("window", "door") and material.opacity < 1:
            return part_actor(
                replace(part, material=replace(material, opacity=1)), OUTDOORS, {}, shaded=False
            )
        if material.texture is not None and part.uv is not None:
            textures["albedo"] = self._albedos.of(material.texture)
        flat = node.role in ("floor", "decor") and node.matrix[2, 3] + part.vertices[:, 2].max() < ON_FLOOR
        shader = surface_shader(textured="albedo" in textures, on_floor=bool(flat))
        return part_actor(part, shader, textures, shaded=node.role != "window" and material.name != "section")

    def _remove(self, actor: vtkActor) -> None:
        # Removing an actor unloads its textures, which others still use.
        actor.GetProperty().RemoveAllTextures()
        self.renderer.RemoveViewProp(actor)

    def _fade(self, shown: _Shown, faded: bool) -> None:
        if faded != shown.faded:
            shown.faded = faded
            for actor, part in zip(shown.actors, shown.node.parts, strict=True):
                set_opacity(actor, part.material.opacity * (FADED if faded else 1))
                set_shaded(actor, not faded)  # in the shade of its wall it would look like smoke

    def _voxel_actor(self) -> vtkActor:
        actor, light = vtkActor(), vtkLight()
        actor.SetMapper(vtkPolyDataMapper())
        actor.GetMapper().SetColorModeToDirectScalars()
        actor.GetProperty().BackfaceCullingOn()
        actor.GetProperty().SetAmbient(0.72)
        actor.GetProperty().SetDiffuse(0.34)
        actor.VisibilityOff()
        light.SetLightTypeToCameraLight()
        light.SetPosition(-0.45, 1.0, 0.8)
        self.renderer.RemoveAllLights()
        self.renderer.AddLight(light)
        self.renderer.AddViewProp(actor)
        return actor

    def _prepare(self) -> None:
        """Runs before each frame."""
        self._cut_voxels()
        if self.lacks_shade:
            self._casters = None  # even if they are on their way: the window system will not wait
        if (self._bakes or self.lacks_shade) and (work := self.shade_job()):
            self.set_shade(work())
        if not self._shade:
            return
        grid, (hidden, faded) = self._shade.grid, self.cut()
        view = np.reshape(self.renderer.GetActiveCamera().GetViewTransformMatrix().GetData(), (4, 4))
        view_to_axes = shader_matrix(grid.to_axes @ np.linalg.inv(view))
        axes_to_panes, sun = shader_matrix(grid.to_panes @ np.linalg.inv(grid.to_axes)), grid.sun.tolist()
        tints = {name: tint for names, tint in reversed(self._highlights.values()) for name in names}
        for name, shown in self._shown.items():
            own = name.removeprefix("decor_") if name == f"decor_{shown.node.host}" else name  # a prop's
            tint = tints.get(own, (0.0, 0.0, 0.0, 0.0))
            self._fade(shown, name in faded and (shown.node.host or name) not in tints)
            if shown.lighting == (lighting := (grid, view.tobytes(), tint, name in hidden)):
                continue
            shown.lighting = lighting
            for actor in shown.actors:
                actor.SetVisibility(name not in hidden)
                uniforms = actor.GetShaderProperty().GetFragmentCustomUniforms()
                uniforms.SetUniformMatrix("viewToAxes", view_to_axes)
                uniforms.SetUniformMatrix("axesToPanes", axes_to_panes)
                uniforms.SetUniform3f("cells", grid.outside.shape[::-1])
                uniforms.SetUniformf("cellsAMetre", 1 / grid.cell)
                uniforms.SetUniform3f("sun", sun)
                uniforms.SetUniform4f("tint", tint)
        self.renderer.ResetCameraClippingRange()
