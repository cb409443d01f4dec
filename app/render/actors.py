"""VTK actors that draw parts with the stage's own shader."""

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkImageData, vtkPolyData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkTexture

from app.render.shaders import BLEND, CUT_OUT
from engine.geometry.mesh import Part

SPARE_PIXELS = 6_000_000  # of the textures that are kept for the next design


def polygons(
    vertices: NDArray[np.float32], faces: NDArray[np.integer], normals: NDArray[np.float32]
) -> vtkPolyData:
    mesh, points, cells = vtkPolyData(), vtkPoints(), vtkCellArray()
    points.SetData(numpy_to_vtk(vertices, deep=True))
    cells.SetData(faces.shape[1], numpy_to_vtkIdTypeArray(faces.astype(np.int64).ravel(), deep=True))
    mesh.SetPoints(points)
    mesh.SetPolys(cells)
    mesh.GetPointData().SetNormals(numpy_to_vtk(normals, deep=True))
    return mesh


def set_pixels(texture: vtkTexture, pixels: NDArray[np.uint8]) -> None:
    """`pixels` is [rows, columns, channels], bottom row first."""
    image = vtkImageData()
    image.SetDimensions(pixels.shape[1], pixels.shape[0], 1)
    image.GetPointData().SetScalars(numpy_to_vtk(pixels.reshape(-1, pixels.shape[2]), deep=True))
    texture.SetInputData(image)
    texture.SetColorModeToDirectScalars()
    texture.InterpolateOn()


class Albedos:
    """One texture for each image, however many materials tint it. The least recently used are let go."""

    def __init__(self) -> None:
        # Not weak: an image may die on any thread, and a texture must be freed on the one that draws.
        self._made: dict[int, tuple[Image, vtkTexture]] = {}

    def of(self, image: Image) -> vtkTexture:
        texture = self._made.pop(id(image))[1] if id(image) in self._made else _albedo(image)
        self._made[id(image)] = image, texture  # held, so that no other image takes its id
        while sum(each.width * each.height for each, _ in list(self._made.values())[:-1]) > SPARE_PIXELS:
            del self._made[next(iter(self._made))]
        return texture


def _albedo(image: Image) -> vtkTexture:
    texture = vtkTexture()
    set_pixels(texture, np.asarray(image.convert("RGBA" if image.mode == "RGBA" else "RGB"))[::-1])
    texture.MipmapOn()
    # VTK asks for 4 by default. Mesa's software filter then loops for minutes over one sliver of a triangle.
    texture.SetMaximumAnisotropicFiltering(1)
    return texture


def part_actor(part: Part, shader: str, textures: dict[str, vtkTexture], *, shaded: bool) -> vtkActor:
    """The caller sets the uniforms that describe the room and the camera before it is drawn."""
    material, mapper, actor = part.material, vtkPolyDataMapper(), vtkActor()
    mesh = polygons(part.vertices, part.faces, part.normals)
    if part.uv is not None:
        mesh.GetPointData().SetTCoords(numpy_to_vtk(part.uv, deep=True))
    mapper.SetInputData(mesh)
    mapper.SetStatic(True)
    actor.SetMapper(mapper)
    if "albedo" in textures and material.texture and material.texture.mode == "RGBA":
        shader = (BLEND if material.cutoff is None else CUT_OUT) + shader
        actor.SetForceTranslucent(material.cutoff is None)
    set_opacity(actor, material.opacity)

    surface = actor.GetProperty()
    surface.SetColor(*material.colour)
    surface.SetBackfaceCulling(not material.two_sided)
    for name, texture in textures.items():
        surface.SetTexture(name, texture)

    program = actor.GetShaderProperty()
    program.AddFragmentShaderReplacement("//VTK::Light::Impl", True, shader, False)
    program.AddFragmentShaderReplacement("//VTK::TCoord::Impl", True, "", False)
    # Under multisampling, a normal read outside its thin triangle would sparkle along eased edges.
    normal = "vec3 normalVCVSOutput;"
    program.AddVertexShaderReplacement(f"out {normal}", False, f"centroid out {normal}", False)
    program.AddFragmentShaderReplacement(f"in {normal}", False, f"centroid in {normal}", False)
    uniforms = program.GetFragmentCustomUniforms()
    uniforms.SetUniformf("roughness", material.roughness)
    uniforms.SetUniformf("metallic", material.metallic)
    uniforms.SetUniformf("cutoff", material.cutoff or 0.0)
    uniforms.SetUniform3f("glow", material.emissive)
    set_shaded(actor, shaded)
    return actor


def set_shaded(actor: vtkActor, shaded: bool) -> None:
    actor.GetShaderProperty().GetFragmentCustomUniforms().SetUniformf("shaded", float(shaded))


def set_opacity(actor: vtkActor, opacity: float) -> None:
    # The shade texture's fourth channel is not alpha.
    actor.SetForceOpaque(opacity == 1 and not actor.GetForceTranslucent())
    actor.GetProperty().SetOpacity(opacity)


def shader_matrix(matrix: NDArray[np.float64]) -> vtkMatrix4x4:
    """Transposed, since OpenGL reads a matrix by columns."""
    result = vtkMatrix4x4()
    result.DeepCopy(matrix.T.ravel().tolist())
    return result
