"""Corner marks around the selected piece, which leave its own colours to be seen."""

from vtkmodules.vtkFiltersCore import vtkTubeFilter
from vtkmodules.vtkFiltersSources import vtkOutlineCornerSource
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer

from engine.geometry.mesh import Colour
from engine.scene import Piece

GAP = 0.02
RADIUS = 0.008  # tubes, since OpenGL's core profile promises no wide lines


class Brackets:
    def __init__(self, renderer: vtkRenderer, colour: Colour) -> None:
        self._corners, tubes, mapper = vtkOutlineCornerSource(), vtkTubeFilter(), vtkPolyDataMapper()
        self._corners.SetCornerFactor(0.16)
        tubes.SetInputConnection(self._corners.GetOutputPort())
        tubes.SetRadius(RADIUS)
        tubes.SetNumberOfSides(6)
        mapper.SetInputConnection(tubes.GetOutputPort())
        self._actor = vtkActor()
        self._actor.SetMapper(mapper)
        self._actor.GetProperty().SetColor(*colour)
        self._actor.GetProperty().LightingOff()
        self._actor.VisibilityOff()
        renderer.AddViewProp(self._actor)

    def surround(self, piece: Piece | None) -> None:
        self._actor.SetVisibility(piece is not None)
        if piece:
            x, y = piece.size[0] / 2 + GAP, piece.size[1] / 2 + GAP
            self._corners.SetBounds(-x, x, -y, y, GAP, piece.size[2] + GAP)
            self._actor.SetPosition(*piece.position)
            self._actor.SetOrientation(0, 0, piece.yaw)
