"""The boxes of a sketch, drawn as edges."""

from itertools import product

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkTubeFilter
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer

from engine.tables.classes import label_and_kind, label_colour
from engine.voxels.volume import Frame, Sketch

RADIUS = 0.012  # tubes, since OpenGL's core profile promises no wide lines
DARKER = 0.62  # than its class's voxels, which an edge lies against
CORNERS = np.array(list(product((0, 1), repeat=3)))
EDGES = np.array([(a, b) for a in CORNERS for b in CORNERS if (b >= a).all() and (b - a).sum() == 1])


class SketchEdges:
    def __init__(self, renderer: vtkRenderer) -> None:
        self._tubes, mapper, self._actor = vtkTubeFilter(), vtkPolyDataMapper(), vtkActor()
        self._tubes.SetRadius(RADIUS)
        self._tubes.SetNumberOfSides(8)
        self._tubes.CappingOn()
        mapper.SetInputConnection(self._tubes.GetOutputPort())
        mapper.SetColorModeToDirectScalars()
        self._actor.SetMapper(mapper)
        self._actor.GetProperty().LightingOff()
        self.hide()
        renderer.AddViewProp(self._actor)

    def show(self, frame: Frame, sketch: Sketch) -> None:
        """In place of the last sketch, whose boxes count voxels of `frame`."""
        if not sketch:
            self.hide()
            return
        outward = 2 * EDGES - EDGES.sum(1, keepdims=True)
        overshoot = outward * RADIUS / np.array(frame.pitch)  # fills the corners
        ends = np.array([np.where(EDGES, box.high, box.low) + overshoot for box in sketch]).reshape(-1, 3)
        colours = np.array([label_colour(label_and_kind(box.name)[0]) for box in sketch]) * DARKER
        mesh, points, lines = vtkPolyData(), vtkPoints(), vtkCellArray()
        points.SetData(numpy_to_vtk(frame.to_room(ends), deep=True))
        lines.SetData(2, numpy_to_vtkIdTypeArray(np.arange(len(ends), dtype=np.int64), deep=True))
        mesh.SetPoints(points)
        mesh.SetLines(lines)
        mesh.GetCellData().SetScalars(numpy_to_vtk(colours.astype(np.uint8).repeat(len(EDGES), 0), deep=True))
        self._tubes.SetInputData(mesh)
        self._actor.VisibilityOn()

    def hide(self) -> None:
        self._actor.VisibilityOff()
