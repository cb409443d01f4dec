"""VTK actors that draw parts with the stage's own shader."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkImageData, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkTexture

from engine.mesh import Material, Part

# Colours are squared and rooted in place of the sRGB curve, which is slow without a graphics card.
_LIGHT = """
  vec3 base = diffuseColor ALBEDO;
  base *= base;
  vec3 n = mat3(viewToAxes) * normalVCVSOutput;
  vec3 eye = mat3(viewToAxes) * normalize(-vertexVC.xyz);
  vec3 at = clamp((viewToAxes * vertexVC).xyz * cellsAMetre + n * 0.6, vec3(0.5), cells - 0.5);
  float layer = floor(at.z - 0.5);
  vec2 below = vec2(at.x * 0.5 / cells.x, (at.y / cells.y + layer) / cells.z);
  vec2 above = below + vec2(0.0, 1.0 / cells.z);
  float rise = at.z - 0.5 - layer;
  vec4 sides = mix(texture(shade, below), texture(shade, above), rise);
  vec4 sky = mix(texture(shade, below + vec2(0.5, 0.0)), texture(shade, above + vec2(0.5, 0.0)), rise);
  sides = mix(vec4(1.0), sides, shaded);
  sky = mix(vec4(1.0, 1.0, 0.0, 0.3), sky, shaded);

  vec3 toward = max(n, 0.0), away = max(-n, 0.0);
  toward *= toward;
  away *= away;
  float open = toward.x * sides.x + away.x * sides.y + toward.y * sides.z + away.y * sides.w
    + toward.z * sky.x + away.z * 0.2 * (sides.x + sides.y + sides.z + sides.w);
  float facing = max(dot(n, eye), 0.0);
  float sunlit = dot(n, sun);
  vec3 bounce = vec3(0.2, 0.182, 0.16);
  vec3 light = bounce
    + open * (vec3(0.4, 0.41, 0.43) + 0.14 * facing + 0.06 * sunlit + sky.w * vec3(0.14, 0.15, 0.17))
    + max(sunlit, 0.0) * sky.y * vec3(0.34, 0.315, 0.27)
    + sky.z * vec3(0.55, 0.36, 0.15);

  vec3 mirrored = reflect(-eye, n);
  float gloss = (1.0 - roughness) * (1.0 - roughness);
  float glint = max(dot(mirrored, sun), 0.0);
  glint *= glint;
  glint *= glint;
  float graze = (1.0 - facing) * (1.0 - facing);
  float streak = 0.5 + 0.5 * sin(5.0 * (mirrored.x + mirrored.y) + 2.0 * mirrored.z);
  vec3 lit = base * light * mix(1.0, 0.72 + 0.4 * streak + 0.2 * mirrored.z, metallic)
    + gloss * open * (0.14 * glint * glint * sky.y + 0.16 * graze * graze)
    + glow * glow * (0.55 + 0.45 * facing);
  // Roll off highlights, so that white things keep their form.
  vec3 over = max(lit - 0.78, 0.0);
  lit += over * (1.0 / (1.0 + 3.6 * over) - 1.0);
  gl_FragData[0] = vec4(mix(sqrt(lit), tint.rgb, tint.a * (0.7 + 0.9 * graze)), opacity);
"""
_MESHES: WeakKeyDictionary[Part, vtkPolyData] = WeakKeyDictionary()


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


def albedo_of(material: Material) -> vtkTexture | None:
    if material.texture is None:
        return None
    texture = vtkTexture()
    set_pixels(texture, np.asarray(material.texture.convert("RGB"))[::-1])
    texture.MipmapOn()
    return texture


def part_actor(part: Part, shade: vtkTexture, albedo: vtkTexture | None, *, shaded: bool) -> vtkActor:
    """The caller sets the uniforms viewToAxes, cells, cellsAMetre and sun before it is drawn."""
    material, mapper, actor = part.material, vtkPolyDataMapper(), vtkActor()
    if part not in _MESHES:
        _MESHES[part] = polygons(part.vertices, part.faces, part.normals)
        if part.uv is not None:
            _MESHES[part].GetPointData().SetTCoords(numpy_to_vtk(part.uv, deep=True))
    mapper.SetInputData(_MESHES[part])
    mapper.SetStatic(True)
    actor.SetMapper(mapper)
    actor.SetForceOpaque(material.opacity == 1)  # the shade texture's fourth channel is not alpha

    surface = actor.GetProperty()
    surface.SetColor(*material.colour)
    surface.SetOpacity(material.opacity)
    surface.SetBackfaceCulling(not material.two_sided)
    surface.SetTexture("shade", shade)
    textured = albedo is not None and part.uv is not None
    if textured:
        surface.SetTexture("albedo", albedo)

    shader = actor.GetShaderProperty()
    light = _LIGHT.replace("ALBEDO", "* texture(albedo, tcoordVCVSOutput).rgb" if textured else "")
    shader.AddFragmentShaderReplacement("//VTK::Light::Impl", True, light, False)
    shader.AddFragmentShaderReplacement("//VTK::TCoord::Impl", True, "", False)
    uniforms = shader.GetFragmentCustomUniforms()
    uniforms.SetUniformf("roughness", material.roughness)
    uniforms.SetUniformf("metallic", material.metallic)
    uniforms.SetUniformf("shaded", float(shaded))
    uniforms.SetUniform3f("glow", material.emissive)
    uniforms.SetUniform4f("tint", (0, 0, 0, 0))
    return actor
