"""OpenUSD, in its standard schemas: UsdGeom, UsdShade, UsdLux, UsdPhysics and UsdSemantics."""

import io
import struct
import tempfile
import zipfile
from collections.abc import Sequence
from math import degrees, pi, radians, tan
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.export.common import ascii_word, companion_stem, encode_image, has_holes, linear, one_line
from engine.export.simulation.lights import WARM
from engine.export.simulation.links import GRAVITY, Link, link_vertices
from engine.export.simulation.textures import TextureFiles
from engine.export.simulation.world import RigidBody, World, numbered, view_matrix
from engine.geometry.mesh import Collider, Material, Part, placement
from engine.io.extras import needing

with needing("sim"):
    from pxr import Gf, Sdf, Usd, UsdGeom, UsdLux, UsdPhysics, UsdSemantics, UsdShade, Vt

ROOT = "/World"
BULB = 0.03  # metres of radius
SKY = 300.0  # nits
APERTURE = 0.36  # in tenths of a unit, as USD has it: 36 mm
CREEP = 0.01  # metres or degrees a second at which a joint's drive gives its whole friction
ALIGNMENT = 64  # bytes, of each file in a package
_TYPES = Sdf.ValueTypeNames


def encode_usd(file_name: str, world: World, *, credits: Sequence[str] = ()) -> dict[str, bytes]:
    """By its suffix: a `.usdz` package, or textures by relative path and then a `.usda` or `.usdc` file."""
    suffix = Path(file_name).suffix.lower()
    folder = "textures" if suffix == ".usdz" else f"{companion_stem(file_name, suffix)}_assets"
    textures = TextureFiles(folder, encode_image)
    stage = _Stage(world, textures)
    for body in world.bodies:
        stage.add_body(body)
    stage.add_lights_and_cameras(world)
    layer = stage.usd.GetRootLayer()
    layer.customLayerData = {"creator": "Roomsmith"} | ({"copyright": "\n".join(credits)} if credits else {})
    if suffix == ".usda":
        return textures.files | {file_name: layer.ExportToString().encode()}
    with tempfile.TemporaryDirectory() as scratch:  # USD writes its binary format only to a file
        layer.Export(str(path := Path(scratch, "scene.usdc")))
        data = path.read_bytes()
    if suffix == ".usdc":
        return textures.files | {file_name: data}
    return {file_name: _package({path.name: data} | textures.files)}


def _package(files: dict[str, bytes]) -> bytes:
    """USD's own packer would stamp each file with the time."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as package:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            padding = -(buffer.tell() + 30 + len(name) + 4) % ALIGNMENT  # after the header, in an extra field
            entry.extra, entry.create_system = struct.pack("<HH", 0x1986, padding) + bytes(padding), 0
            package.writestr(entry, data)
    return buffer.getvalue()


def _identifier(text: str) -> str:
    word = "".join(c if f"_{c}".isidentifier() else "_" for c in text)
    return word if word.isidentifier() else f"_{word}"


def _place(schema: Any, matrix: NDArray[np.float64]) -> None:
    schema.AddTranslateOp().Set(Gf.Vec3d(*matrix[:3, 3].round(9).tolist()))
    schema.AddOrientOp().Set(_rotation(matrix[:3, :3]))


def _rotation(matrix: NDArray[np.float64]) -> Any:
    """USD's matrices take row vectors."""
    return Gf.Quatf(Gf.Matrix3d(matrix.T.tolist()).ExtractRotation().GetQuat())


def _bind(prim: Any, material: Any, purpose: str = "") -> None:
    UsdShade.MaterialBindingAPI.Apply(prim).Bind(material, materialPurpose=purpose)


def _triangles(mesh: Any, points: NDArray[Any], faces: NDArray[Any]) -> None:
    mesh.CreatePointsAttr(Vt.Vec3fArray.FromNumpy(points.astype(np.float32)))
    mesh.CreateExtentAttr([points.min(0).tolist(), points.max(0).tolist()])
    mesh.CreateFaceVertexCountsAttr(Vt.IntArray.FromNumpy(np.full(len(faces), 3, np.int32)))
    mesh.CreateFaceVertexIndicesAttr(Vt.IntArray.FromNumpy(faces.ravel().astype(np.int32)))
    mesh.CreateSubdivisionSchemeAttr("none")


def _hull_faces(points: NDArray[np.float64]) -> NDArray[np.int32]:
    from scipy.spatial import ConvexHull  # slow to import

    hull = ConvexHull(points, qhull_options="QJ")
    a, b, c = points[hull.simplices.T]
    is_outward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(1, keepdims=True) > 0
    return np.where(is_outward, hull.simplices, hull.simplices[:, ::-1])


class _Stage:
    """Twins refer to the same meshes, which lie in a class that is not itself drawn."""

    def __init__(self, world: World, textures: TextureFiles) -> None:
        self.usd = Usd.Stage.CreateInMemory()
        UsdGeom.SetStageUpAxis(self.usd, "Z")
        UsdGeom.SetStageMetersPerUnit(self.usd, 1)
        UsdPhysics.SetStageKilogramsPerUnit(self.usd, 1)
        root = UsdGeom.Xform.Define(self.usd, ROOT).GetPrim()
        self.usd.SetDefaultPrim(root)
        Usd.ModelAPI(root).SetKind("assembly")
        for name in ("Bodies", "Materials", "Lights", "Cameras"):
            UsdGeom.Scope.Define(self.usd, f"{ROOT}/{name}")
        Usd.ModelAPI(self.usd.GetPrimAtPath(f"{ROOT}/Bodies")).SetKind("group")
        self.usd.CreateClassPrim("/Meshes")
        physics = UsdPhysics.Scene.Define(self.usd, f"{ROOT}/Physics")
        physics.CreateGravityDirectionAttr((0, 0, -1))
        physics.CreateGravityMagnitudeAttr(GRAVITY)
        self._names, self._textures = world.names(_identifier), textures
        self._taken: set[str] = set()
        self._stored: dict[object, Any] = {}

    def _path(self, parent: object, word: str) -> str:
        return numbered(f"{parent}/{_identifier(word)}", self._taken)

    def add_body(self, body: RigidBody) -> None:
        xform = UsdGeom.Xform.Define(self.usd, f"{ROOT}/Bodies/{self._names[body.node]}")
        _place(xform, body.node.matrix)
        prim = xform.GetPrim()
        Usd.ModelAPI(prim).SetKind("component")
        if prim.GetName() != body.name:
            prim.SetDisplayName(one_line(body.name))
        for key, text in body.facts.items():
            if key in ("label", "kind", "role", "room"):
                labels = UsdSemantics.LabelsAPI.Apply(prim, "class" if key == "label" else key)
                labels.CreateLabelsAttr([one_line(text)])
            elif key == "inside":
                prim.CreateAttribute("roomsmith:inside", _TYPES.String).Set(one_line(text))
        if body.host:
            prim.CreateRelationship("roomsmith:host").AddTarget(f"{ROOT}/Bodies/{self._names[body.host]}")
        _bind(prim, self._friction(body.friction), "physics")
        self._fill(prim, body.links[0], bool(body.node.mass))
        for link in body.links[1:]:
            assert link.joint
            child = UsdGeom.Xform.Define(self.usd, self._path(prim.GetPath(), link.joint.name))
            _place(child, placement(link.joint.origin, 0))
            self._fill(child.GetPrim(), link, bool(link.colliders))
            if link.colliders:
                self._joint(prim.GetPath(), child.GetPath(), link)

    def add_lights_and_cameras(self, world: World) -> None:
        UsdLux.DomeLight.Define(self.usd, self._path(f"{ROOT}/Lights", "sky")).CreateIntensityAttr(SKY)
        for light in world.lights:
            owner = self._names[light.lamp] if light.lamp else f"{light.room}_ceiling".lstrip("_")
            sphere = UsdLux.SphereLight.Define(self.usd, self._path(f"{ROOT}/Lights", f"{owner}_light"))
            _place(sphere, placement(light.position, 0))
            sphere.CreateRadiusAttr(BULB)
            sphere.CreateColorAttr(WARM)
            sphere.CreateIntensityAttr(round(light.lumens / (2 * pi * BULB) ** 2))  # nits
        for name, camera in world.cameras.items():
            lens = UsdGeom.Camera.Define(self.usd, f"{ROOT}/Cameras/{name}")
            _place(lens, view_matrix(camera))
            lens.CreateHorizontalApertureAttr(APERTURE * 4 / 3)
            lens.CreateVerticalApertureAttr(APERTURE)
            lens.CreateFocalLengthAttr(APERTURE / 2 / tan(radians(camera.fov / 2)))
            lens.CreateClippingRangeAttr((0.05, 1000))
        spawn = placement((*world.navigation.spawn, 0), world.navigation.yaw)
        _place(UsdGeom.Xform.Define(self.usd, f"{ROOT}/spawn"), spawn)

    def _fill(self, prim: Any, link: Link, moves: bool) -> None:
        if moves:
            UsdPhysics.RigidBodyAPI.Apply(prim)
        if link.colliders:
            mass, centre, tensor = link.inertia
            moments, axes = np.linalg.eigh(tensor.round(13))
            api = UsdPhysics.MassAPI.Apply(prim)
            api.CreateMassAttr(mass)
            api.CreateCenterOfMassAttr(Gf.Vec3f(*centre.tolist()))
            api.CreateDiagonalInertiaAttr(Gf.Vec3f(*moments.tolist()))
            api.CreatePrincipalAxesAttr(_rotation(axes * np.linalg.det(axes)))
        for part in link.parts:
            mesh = UsdGeom.Mesh.Define(self.usd, self._path(prim.GetPath(), f"{part.material.name}_mesh"))
            mesh.GetPrim().GetReferences().AddInternalReference(self._mesh(part))
            _bind(mesh.GetPrim(), self._material(part))
        for number, collider in enumerate(link.colliders, 1):
            self._collider(f"{prim.GetPath()}/collider_{number}", collider)

    def _collider(self, path: str, collider: Collider) -> None:
        if collider.points is not None:
            shape = UsdGeom.Mesh.Define(self.usd, path)
            _triangles(shape, collider.points, _hull_faces(collider.points))
            UsdPhysics.MeshCollisionAPI.Apply(shape.GetPrim()).CreateApproximationAttr("convexHull")
        elif collider.shape == "cylinder":
            shape = UsdGeom.Cylinder.Define(self.usd, path)
            shape.CreateRadiusAttr(collider.half[0])
            shape.CreateHeightAttr(2 * collider.half[2])
            shape.CreateExtentAttr([[-each for each in collider.half], collider.half])
        else:
            shape = UsdGeom.Cube.Define(self.usd, path)  # two units wide
        _place(shape, collider.matrix)
        if collider.shape == "box":
            shape.AddScaleOp().Set(Gf.Vec3f(*collider.half))
        shape.CreatePurposeAttr("guide")
        UsdPhysics.CollisionAPI.Apply(shape.GetPrim())

    def _joint(self, parent: Any, child: Any, link: Link) -> None:
        """UsdPhysics has no dry friction, but a drive to standstill with a limited force acts as such."""
        assert link.joint
        is_hinge = link.joint.kind == "hinge"
        schema = UsdPhysics.RevoluteJoint if is_hinge else UsdPhysics.PrismaticJoint
        joint = schema.Define(self.usd, self._path(parent, f"{link.joint.name}_joint"))
        joint.CreateBody0Rel().AddTarget(parent)
        joint.CreateBody1Rel().AddTarget(child)
        joint.CreateLocalPos0Attr(Gf.Vec3f(*link.joint.origin))
        turn = Gf.Quatf(Gf.Rotation(Gf.Vec3d(1, 0, 0), Gf.Vec3d(*link.joint.axis)).GetQuat())
        joint.CreateLocalRot0Attr(turn)
        joint.CreateLocalRot1Attr(turn)
        joint.CreateAxisAttr("X")
        joint.CreateLowerLimitAttr(0)
        joint.CreateUpperLimitAttr(degrees(link.joint.limit) if is_hinge else link.joint.limit)
        friction = float(link.resistance()[0])
        drive = UsdPhysics.DriveAPI.Apply(joint.GetPrim(), "angular" if is_hinge else "linear")
        drive.CreateMaxForceAttr(friction)
        drive.CreateDampingAttr(friction / CREEP)

    def _mesh(self, part: Part) -> Any:
        if part not in self._stored:
            mesh = UsdGeom.Mesh.Define(self.usd, self._path("/Meshes", ascii_word(part.material.name)))
            _triangles(mesh, link_vertices(part), part.faces)
            mesh.CreateNormalsAttr(Vt.Vec3fArray.FromNumpy(part.normals))
            mesh.CreateDisplayColorAttr([linear(part.material.colour)])
            if part.material.two_sided:
                mesh.CreateDoubleSidedAttr(True)
            if part.uv is not None:
                st = UsdGeom.PrimvarsAPI(mesh).CreatePrimvar("st", _TYPES.TexCoord2fArray, "vertex")
                st.Set(Vt.Vec2fArray.FromNumpy(part.uv))
            self._stored[part] = mesh.GetPath()
        return self._stored[part]

    def _friction(self, friction: float) -> Any:
        if friction not in self._stored:
            material = UsdShade.Material.Define(self.usd, self._path(f"{ROOT}/Materials", "friction"))
            api = UsdPhysics.MaterialAPI.Apply(material.GetPrim())
            api.CreateStaticFrictionAttr(friction)
            api.CreateDynamicFrictionAttr(friction)
            self._stored[friction] = material
        return self._stored[friction]

    def _material(self, part: Part) -> Any:
        own, is_textured = part.material, part.uv is not None and part.material.texture is not None
        if (own, is_textured) not in self._stored:
            material = UsdShade.Material.Define(self.usd, self._path(f"{ROOT}/Materials", own.name))
            surface = self._shader(material, "UsdPreviewSurface")
            material.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", _TYPES.Token))
            for name, colour in (("diffuseColor", own.colour), ("emissiveColor", own.emissive)):
                surface.CreateInput(name, _TYPES.Color3f).Set(Gf.Vec3f(*linear(colour)))
            for name in ("roughness", "metallic", "opacity"):
                surface.CreateInput(name, _TYPES.Float).Set(getattr(own, name))
            if is_textured:
                self._texture(material, surface, own)
            self._stored[own, is_textured] = material
        return self._stored[own, is_textured]

    def _texture(self, material: Any, surface: Any, own: Material) -> None:
        assert own.texture
        reader = self._shader(material, "UsdPrimvarReader_float2")
        reader.CreateInput("varname", _TYPES.String).Set("st")
        image = self._shader(material, "UsdUVTexture")
        image.CreateInput("file", _TYPES.Asset).Set(f"./{self._textures.path_of(own.texture)}")
        image.CreateInput("st", _TYPES.Float2).ConnectToSource(reader.CreateOutput("result", _TYPES.Float2))
        image.CreateInput("scale", _TYPES.Float4).Set(Gf.Vec4f(*linear(own.colour), own.opacity))
        for name, token in (("wrapS", "repeat"), ("wrapT", "repeat"), ("sourceColorSpace", "sRGB")):
            image.CreateInput(name, _TYPES.Token).Set(token)
        surface.GetInput("diffuseColor").ConnectToSource(image.CreateOutput("rgb", _TYPES.Float3))
        if has_holes(own.texture):
            surface.GetInput("opacity").ConnectToSource(image.CreateOutput("a", _TYPES.Float))
            surface.CreateInput("opacityThreshold", _TYPES.Float).Set(own.cutoff or 0.0)

    def _shader(self, material: Any, kind: str) -> Any:
        shader = UsdShade.Shader.Define(self.usd, material.GetPath().AppendChild(kind))
        shader.CreateIdAttr(kind)
        return shader
