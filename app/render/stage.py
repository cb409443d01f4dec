"""Draws rooms, homes and volumes on a plotter, on screen or off. It never renders or handles input itself."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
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
    set_shaded,
    shader_matrix,
)
from app.render.cutaway import Cut, cut_away
from app.render.dolls_house import cut_open
from app.render.hung_voxels import NO_WALL, walls_of_voxels
from app.render.lowering import shown_parts
from app.render.merging import Member, Merger
from app.render.room_light import RoomLight
from app.render.shade import ON_FLOOR, Shade, bake
from app.render.shade_grid import Glazing, Grid, glazing_of
from app.render.shaders import OUTDOORS, surface_shader
from app.render.sketch_edges import SketchEdges
from app.render.views import RenderCamera
from app.render.voxel_mesh import voxel_faces
from engine.geometry.mesh import Colour, Material, Node, Part
from engine.home import Home
from engine.room import Room
from engine.voxels.volume import Volume

if TYPE_CHECKING:
    from pyvista import BasePlotter

BACKGROUND = ((0.9, 0.905, 0.915), (0.975, 0.975, 0.98))
SKY = ((0.97, 0.98, 0.97), (0.72, 0.85, 0.97))
SAMPLES = 4
SOFTWARE = re.compile(r"renderer string:.*(llvmpipe|softpipe|swiftshader|software|basic render)", re.I)
TINT = 0.28
FADED = 0.22  # the opacity of a piece that would hide the room
PALE = (0.93, 0.93, 0.94, 0.6)  # the tint of the rooms that are not in focus
LIKE = {"decor": "piece", "door": "wall"}  # roles that are drawn alike, and so can be merged
UNSHADED = ("section", "facade")  # finishes that lie outside every room's grid
VOXEL = Material("voxel", (1.0, 1.0, 1.0))
PROUD = np.float32(0.002)  # metres; a ghost in the very plane of a piece's face would flicker


@dataclass
class _Shown:
    """A node, which may stand for many, and its VTK actors."""

    node: Node
    light: RoomLight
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
    """Shadows for some rooms, each with the number of the job that made them."""

    shades: list[tuple[RoomLight, int, Shade]]


class Stage:
    def __init__(self, plotter: "BasePlotter", *, bakes: bool = True, fades: bool = True) -> None:
        """Takes over the renderer that is current. Unless it `bakes`, its owner runs `shade_job`."""
        self.renderer, self._bakes, self._fades = plotter.renderer, bakes, fades
        self._place: Room | Home | None = None
        self._focus: str | None = None
        self.has_graphics_card: bool | None = None  # the first frame tells
        self._nodes: dict[str, Node] = {}
        self._shown: dict[str, _Shown] = {}
        self._arranged: object = None  # what `_shown` was last made from
        self._highlights: dict[str, tuple[frozenset[str], tuple[float, ...]]] = {}
        self._albedos = Albedos()
        # A home's are kept while a single room is shown, for the way back.
        self._lights: dict[str, RoomLight] = {}
        self._mergers = {"room": Merger(), "home": Merger()}
        self._shadowless: Collection[str] = ()
        self._moving: Mapping[str, str] = {}
        self._voxels = self._voxel_actor()
        self._volume: _Voxels | None = None
        self.sketch = SketchEdges(self.renderer)
        self._solid_voxels: list[Node] = []  # a ghosted volume throws no shadow
        self.renderer.SetUseOIT(False)  # it would cost the anti-aliasing
        self.set_background(*BACKGROUND)
        self.set_quality(fine=True)
        prepare = WeakMethod(self._prepare)  # VTK holds observers for good
        self.renderer.AddObserver("StartEvent", lambda *_: (method := prepare()) and method())

    def show(
        self,
        nodes: Iterable[Node],
        place: Room | Home,
        shadowless: Collection[str] = (),
        *,
        focus: str | None = None,
        moving: Mapping[str, str] | None = None,
    ) -> None:
        """Replace what is shown. Nodes whose parts are already on stage only move.

        The pieces named in `shadowless` throw no shadow, nor do their props. In a home, the rooms are pale
        beside the one in `focus`. `moving` names nodes that are never merged, such as open doors, each with
        the node whose tint it takes.
        """
        self._nodes, self._arranged = {node.name: node for node in nodes}, None
        self._place, self._shadowless, self._focus = place, shadowless, focus
        self._moving = moving or {}
        by_room = defaultdict(list)
        for node in self._nodes.values():
            by_room[node.room].append(node)
        glazing: Mapping[str, Glazing] = {}
        if isinstance(place, Home):
            glazing = glazing_of(place.plan)
            self._lights = {name: light for name, light in self._lights.items() if name in ("", *glazing)}
        for name, room in self._rooms.items():
            self._lights[name] = self._lights.get(name) or RoomLight(room)
            self._lights[name].hold(room, glazing.get(name), by_room[name])
        if not isinstance(place, Home):  # a home's actors depend on the camera
            self._arrange(Cut(), self._tints())

    @property
    def _rooms(self) -> dict[str, Room]:
        return (
            dict(self._place.plan)
            if isinstance(self._place, Home)
            else {"": self._place}
            if self._place
            else {}
        )

    @property
    def _lit(self) -> dict[str, RoomLight]:
        return {name: self._lights[name] for name in self._rooms}

    def _tints(self) -> dict[str, tuple[float, ...]]:
        """By the names of nodes. A prop's node also answers to the prop's name."""
        tints = {name: tint for names, tint in reversed(self._highlights.values()) for name in names}
        tints |= {name: tints[body] for name, body in self._moving.items() if body in tints}
        return {f"decor_{name}": tint for name, tint in tints.items()} | tints

    def _arrange(self, cut: Cut, tints: Collection[str]) -> None:
        """Merge what lies on each piece, or in a home the like things of each room, but nothing tinted."""
        is_home = isinstance(self._place, Home)
        cut, apart = cut if is_home else Cut(), self._nodes.keys() & {*tints, *self._moving}
        if self._arranged == (cut, apart):
            return
        self._arranged, groups = (cut, apart), defaultdict[Hashable, list[Member]](list)
        for name, node in self._nodes.items():
            if parts := shown_parts(node, cut):
                groups[name if name in apart else _group_of(node)].append((node, parts))
        spare, self._shown = self._shown, {}
        for node in self._mergers["home" if is_home else "room"].merge(groups):
            light = self._lights[node.room]
            names = chain([node.name] if node.name in spare else [], spare)
            fit = next(
                (n for n in names if spare[n].node.parts == node.parts and spare[n].light is light), None
            )
            shown = self._add(node, light) if fit is None else spare.pop(fit)
            shown.node = node
            shown.matrix.DeepCopy(node.matrix.ravel().tolist())
            self._shown[node.name] = shown
        for shown in spare.values():
            for actor in shown.actors:
                self._remove(actor)

    def highlight(self, group: str, names: Collection[str], colour: Colour, strength: float = TINT) -> None:
        """Tint these nodes, even if cut away, in place of the group's last. Groups made earlier win."""
        self._highlights[group] = frozenset(names), (*colour, strength)

    def show_voxels(
        self, volume: Volume, mask: NDArray[np.bool_], rgb: NDArray[np.uint8], opacity: float = 1.0
    ) -> None:
        """In the room on show, or in focus. `mask` is [X, Y, Z] and `rgb` [X, Y, Z, 3]."""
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
        if not (voxels := self._volume) or not (room := self._rooms.get(self._focus or "")):
            return
        if voxels.room != room:
            voxels.room, voxels.walls = room, walls_of_voxels(voxels.volume, room)
        cut = self.cut()
        nodes = (self._nodes[name] for name in cut.hidden | cut.lowered)
        gone = [node.wall for node in nodes if node.wall is not None and node.room == (self._focus or "")]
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
        """From within a home, which may look out over a balcony, there is sky in its place."""
        self._background = bottom, top
        self._paint_background(bottom, top)

    def _paint_background(self, bottom: Colour, top: Colour | None) -> None:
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
        if self._place is None:
            return Cut()
        camera, nodes = self.renderer.GetActiveCamera(), tuple(self._nodes.values())
        pose = camera.GetPosition(), camera.GetDirectionOfProjection()
        cut = (
            cut_open(nodes, self._place, *pose)
            if isinstance(self._place, Home)
            else cut_away(nodes, self._place, *pose)
        )
        hidden = cut.hidden.difference(*(names for names, _ in self._highlights.values()))
        return Cut(hidden, cut.faded if self._fades else frozenset(), cut.lowered)

    def shade_job(self) -> Callable[[], Baked] | None:
        """If any room's shadows are out of date, work for any thread, whose result goes to `set_shade`."""
        self._cut_voxels()
        gone, works = frozenset().union(*self.cut()), []
        for name, light in self._lit.items():
            nodes = [
                node
                for node in light.nodes
                if node.role in ("piece", "decor")
                and node.name not in gone
                and (node.host or node.name) not in self._shadowless
            ]
            if (casters := {node.name for node in nodes}) != light.casters:
                light.casters, light.last_job = casters, light.last_job + 1
                nodes += self._solid_voxels if name == (self._focus or "") else []
                works.append(
                    (light, light.last_job, partial(bake, light.room, nodes, light.shade, light.glazing))
                )
        return (lambda: Baked([(light, job, work()) for light, job, work in works])) if works else None

    def expire_shade(self) -> None:
        """Where anything has moved, no further frame shows the shadows from before."""
        for light in self._lit.values():
            if light.casters is None:
                light.needed_job = light.last_job + 1

    @property
    def lacks_shade(self) -> bool:
        """Whether a frame that is drawn now must first bake its own shadows."""
        return any(light.lacks_shade for light in self._lit.values())

    def set_shade(self, baked: Baked) -> None:
        """What has been overtaken is ignored."""
        for light, job, shade in baked.shades:
            light.set_shade(job, shade)

    def _shade_voxels(self, nodes: list[Node]) -> None:
        if (nodes or self._solid_voxels) and (light := self._lights.get(self._focus or "")):
            light.casters = None
        self._solid_voxels = nodes

    def _add(self, node: Node, light: RoomLight) -> _Shown:
        shown = _Shown(node, light, [], vtkMatrix4x4())
        for part in node.parts:
            shown.actors.append(self._actor(node, part, dict(light.textures)))
            shown.actors[-1].SetUserMatrix(shown.matrix)
            self.renderer.AddViewProp(shown.actors[-1])
        return shown

    def _actor(self, node: Node, part: Part, textures: dict[str, vtkTexture]) -> vtkActor:
        material = part.material
        if node.role in ("window", "door", "wall") and material.name == "glass":
            return part_actor(
                replace(part, material=replace(material, opacity=1)), OUTDOORS, {}, shaded=False
            )
        if material.texture is not None and part.uv is not None:
            textures["albedo"] = self._albedos.of(material.texture)
        may_lie = node.role in ("floor", "decor") or (node.room and node.role == "piece")  # rugs are merged
        flat = may_lie and node.matrix[2, 3] + part.vertices[:, 2].max() < ON_FLOOR
        shader = surface_shader(textured="albedo" in textures, on_floor=bool(flat))
        return part_actor(
            part, shader, textures, shaded=node.role != "window" and material.name not in UNSHADED
        )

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
        if self.has_graphics_card is None:
            self.has_graphics_card = not SOFTWARE.search(self.renderer.GetRenderWindow().ReportCapabilities())
        self._cut_voxels()
        for light in self._lit.values():
            if light.lacks_shade:
                light.casters = None  # even if they are on their way: the window system will not wait
        if (self._bakes or self.lacks_shade) and (work := self.shade_job()):
            self.set_shade(work())
        cut, tints = self.cut(), self._tints()
        self._arrange(cut, tints)
        is_within = isinstance(self._place, Home) and self._nodes and not any(cut)
        self._paint_background(*(SKY if is_within else self._background))
        view = np.reshape(self.renderer.GetActiveCamera().GetViewTransformMatrix().GetData(), (4, 4))
        shared = {light: _uniforms(light.shade.grid, view) for light in self._lit.values() if light.shade}
        for name, shown in self._shown.items():
            assert shown.light.shade
            grid, (view_to_axes, axes_to_panes) = shown.light.shade.grid, shared[shown.light]
            tint = tints.get(
                name, PALE if self._focus not in (None, shown.node.room) else (0.0, 0.0, 0.0, 0.0)
            )
            self._fade(shown, name in cut.faded and (shown.node.host or name) not in tints)
            if shown.lighting == (lighting := (grid, view.tobytes(), tint, name in cut.hidden)):
                continue
            shown.lighting = lighting
            for actor in shown.actors:
                actor.SetVisibility(name not in cut.hidden)
                uniforms = actor.GetShaderProperty().GetFragmentCustomUniforms()
                uniforms.SetUniformMatrix("viewToAxes", view_to_axes)
                uniforms.SetUniformMatrix("axesToPanes", axes_to_panes)
                uniforms.SetUniform3f("cells", grid.outside.shape[::-1])
                uniforms.SetUniformf("cellsAMetre", 1 / grid.cell)
                uniforms.SetUniform3f("sun", grid.sun.tolist())
                uniforms.SetUniform4f("tint", tint)
        self.renderer.ResetCameraClippingRange()


def _uniforms(grid: Grid, view: NDArray[np.float64]) -> tuple[vtkMatrix4x4, vtkMatrix4x4]:
    """From the camera's frame to the grid's axes, and from those to its panes."""
    to_axes, to_panes = grid.to_axes @ np.linalg.inv(view), grid.to_panes @ np.linalg.inv(grid.to_axes)
    return shader_matrix(to_axes), shader_matrix(to_panes)


def _group_of(node: Node) -> Hashable:
    if node.room:  # what is on a wall changes as the camera goes round
        return node.room, LIKE.get(node.role, node.role), node.wall is None
    return (node.host,) if node.role == "decor" and node.host else node.name
