"""Read COLLADA. pycollada reads the geometries and transforms.

Its reader of whole documents unpacks zips of any size, follows instances without limit, and drops a mesh
whose texture is amiss.
"""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from math import sqrt
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np
from collada import Collada, DaeError, geometry, polylist, primitive, scene
from defusedxml import DefusedXmlException, ElementTree
from PIL.Image import Image

from engine.errors import InputError
from engine.libraries import limits
from engine.libraries.readers.source_mesh import (
    PLAIN,
    Floats,
    Mask,
    SourceMaterial,
    SourceMesh,
    Wrap,
    share,
    triangulated,
)
from engine.libraries.storage import Companions

_TO_Y_UP = {"Z_UP": [[1, 0, 0], [0, 0, 1], [0, -1, 0]], "X_UP": [[0, -1, 0], [1, 0, 0], [0, 0, 1]]}
_WRAPS: dict[str, Wrap] = {"CLAMP": "clamp", "BORDER": "clamp", "MIRROR": "mirror"}
_MESH_PARTS = ("source", "vertices", "triangles", "tristrips", "trifans", "polylist", "polygons")


def read_collada(path: str, companions: Companions) -> list[SourceMesh]:
    """In metres with Y up, like glTF, whichever unit and axis the file declares."""
    try:
        return list(_Document(path, companions).surfaces())
    except DefusedXmlException as error:
        raise InputError("It defines XML entities, which are not read.") from error
    except DaeError as error:
        raise InputError(f"Its geometry is damaged: {error.msg:.100}.") from error


class _Document:
    def __init__(self, path: str, companions: Companions) -> None:
        self._path, self._companions = path, companions
        self._by_id: dict[tuple[str, str], Element] = {}
        events = ElementTree.iterparse(io.BytesIO(companions.storage.read(path)), ("start",))
        for count, (_, element) in enumerate(events):
            if count >= limits.XML_ELEMENTS:
                raise InputError(f"It has more than the limit of {limits.XML_ELEMENTS:,} XML elements.")
            element.tag = element.tag.rpartition("}")[2]  # each version has its own namespace
            self._by_id[element.tag, element.get("id", "")] = element
        self._root: Element = events.root
        self._reader = Collada()
        self._reader.tag = str

    def surfaces(self) -> Iterator[SourceMesh]:
        primitives_of, material_of = cache(self._primitives), cache(self._material)
        triangles = groups = 0
        for instance, mesh, matrix in self._instances():
            bindings = {each.get("symbol"): each for each in instance.iter("instance_material")}
            for faces in primitives_of(mesh):
                limits.check_groups(groups := groups + 1)
                binding = bindings.get(faces.material, Element("", target=faces.material or ""))
                for surface in _surfaces(faces, binding, *material_of(binding.get("target"))):
                    limits.check_triangles(triangles := triangles + len(surface.corners))
                    yield surface.transformed(matrix[:3, :3], matrix[:3, 3])

    def _named(self, tag: str, reference: str | None) -> Element:
        name = (reference or "").strip().removeprefix("#")
        found = self._by_id.get((tag, name), self._by_id.get((tag, unquote(name))))
        if found is None:
            raise InputError(f"It names the {tag} {name[:60]!r}, which it does not hold.")
        return found

    def _instances(self) -> Iterator[tuple[Element, Element, Floats]]:
        """Each use of a geometry, that geometry, and its place."""
        top, unit = np.eye(4), self._root.find("asset/unit")
        top[:3, :3] = _TO_Y_UP.get(self._root.findtext("asset/up_axis", "").strip(), np.eye(3))
        top[:3] *= 1 if unit is None else float(unit.get("meter", "1").replace(",", "."))
        shown = self._root.iterfind("scene/instance_visual_scene")
        waiting, visits = [(self._named("visual_scene", each.get("url")), top) for each in shown], 0
        while waiting:
            node, matrix = waiting.pop()
            # Even a chain of transforms, or a node that holds itself, comes to an end.
            limits.check_groups((visits := visits + len(node)) // 10)
            for child in node:
                if child.tag in ("matrix", "translate", "rotate", "scale"):
                    matrix = matrix @ scene.loadNode(self._reader, child, {}).matrix
            waiting += [(child, matrix) for child in node.iterfind("node")]
            waiting += [(self._named("node", n.get("url")), matrix) for n in node.iterfind("instance_node")]
            for child in node.iterfind("instance_geometry"):
                yield child, self._named("geometry", child.get("url")), matrix
            for child in node.iterfind("instance_controller"):  # a skin or a morph, at rest
                for rig in self._named("controller", child.get("url")).findall("*[@source]")[:1]:
                    rest = np.array(rig.findtext("bind_shape_matrix", "").split() or np.eye(4), float)
                    yield child, self._named("geometry", rig.get("source")), matrix @ rest.reshape(4, 4)

    def _primitives(self, element: Element) -> list[primitive.Primitive]:
        if (mesh := element.find("mesh")) is None:
            return []
        if mesh.find("polygons/ph") is not None:
            raise InputError("It has faces with holes: save it with its faces triangulated.")
        mesh[:] = [part for part in mesh if part.tag in _MESH_PARTS and part.get("count") != "0"]
        # Refuse early what is far too long even at ten indices a corner.
        indices = "".join(each.text or "" for each in mesh.iter("p"))
        limits.check_triangles(sum(map(indices.count, " \n\t")) // 30)
        limits.check_groups(len(mesh.findall("*/input")) // 4)
        return [faces for faces in geometry.Geometry.load(self._reader, {}, element).primitives if len(faces)]

    def _material(self, reference: str | None) -> tuple[SourceMaterial, str | None]:
        """Also the name that its texture gives to its coordinates."""
        if not reference:
            return PLAIN, None
        try:
            row = self._named("material", reference)
            effect = self._named("effect", row.findall("instance_effect")[0].get("url"))
            return self._effect(row.get("name", "material")[:100], effect)
        except (InputError, LookupError, ValueError):
            self._companions.notes.append(f"Material {reference!r:.60} is damaged.")
            return PLAIN, None

    def _effect(self, name: str, effect: Element) -> tuple[SourceMaterial, str | None]:
        def numbers(key: str, *default: float) -> list[float]:
            text = effect.findtext(f".//{key}/color") or effect.findtext(f".//{key}/float") or ""
            values = [float(word) for word in text.replace(",", ".").split()]
            return [*values, *default[len(values) :]][: len(default)]

        red, green, blue = map(share, numbers("diffuse", *PLAIN.colour))
        glow = [share(value) for value in numbers("emission", 0, 0, 0)]
        gloss = sqrt(share(numbers("shininess", 0)[0] / 200)) if any(numbers("specular", 0, 0, 0)) else 0.1
        material = SourceMaterial(
            name, (red, green, blue), max(1 - gloss, 0.25), emissive=(glow[0], glow[1], glow[2])
        )
        for transparent in effect.findall(".//transparent")[:1]:
            mode, colour = transparent.get("opaque", "A_ONE"), numbers("transparent", 1, 1, 1, 1)
            amount = (colour[3] if mode[0] == "A" else sum(colour[:3]) / 3) * numbers("transparency", 1)[0]
            # Exporters disagree on which end is clear, and none means to hide a face.
            material = replace(material, opacity=share(amount if "ONE" in mode else 1 - amount) or 1.0)
        usage, clear = effect.find(".//diffuse/texture"), effect.find(".//transparent/texture")
        texture, wrap = self._texture(effect, usage)
        if texture:
            material = replace(material, colour=(1.0, 1.0, 1.0), texture=texture, wrap=wrap)
        if alpha := self._texture(effect, clear)[0] or texture:
            material = replace(material, mask=Mask(alpha, "A" if alpha is texture else "A or L"))
        return material, None if usage is None else usage.get("texcoord")

    def _texture(self, effect: Element, usage: Element | None) -> tuple[Image | None, tuple[Wrap, Wrap]]:
        """A texture names a sampler, that a surface, and that an image. Exporters leave out steps."""
        if usage is None:
            return None, PLAIN.wrap
        parameters = {each.get("sid"): each for each in effect.iter("newparam")}
        name = usage.get("texture")
        sampler = parameters.get(name, usage)
        name = sampler.findtext(".//source", name)
        name = parameters.get(name, usage).findtext(".//init_from", name)
        name = next((each.get("url") for each in sampler.iter("instance_image")), name)
        across, up = (_WRAPS.get(sampler.findtext(f".//wrap_{axis}", "").strip(), "repeat") for axis in "st")
        try:
            image = self._named("image", name)
        except InputError as error:
            self._companions.notes.append(str(error))
            return None, PLAIN.wrap
        file = unquote(image.findtext("init_from/ref") or image.findtext("init_from", ""))
        return self._companions.image(self._companions.find(file, self._path)), (across, up)


def _surfaces(
    faces: primitive.Primitive, binding: Element, material: SourceMaterial, uv_name: str | None
) -> list[SourceMesh]:
    index, vertex = faces.index, faces.sources["VERTEX"][0][0]
    if index.min() < 0:
        raise InputError("A face names a vertex that does not exist.")
    if isinstance(faces, polylist.Polylist):
        limits.check_triangles(max(len(index) // 3, int((faces.vcounts.astype(int) - 2).clip(0).sum())))
        corners = np.column_stack([index[:, vertex], np.arange(len(index))])
        polygons = (
            corners[faces.polystarts[faces.vcounts == count, None] + np.arange(count)]
            for count in np.unique(faces.vcounts[faces.vcounts > 2])
        )
        chosen = [triangulated(each, faces.vertex.astype(float))[..., 1] for each in polygons]
        index = index[np.concatenate([np.empty((0, 3), int), *chosen])]
    limits.check_triangles(len(index))

    def values(semantic: str, number: str | None = None) -> Floats | None:
        inputs = sorted(faces.sources.get(semantic, ()), key=lambda each: each[3] != number and bool(number))
        return next((source.data[index[..., offset]].astype(float) for offset, *_, source in inputs), None)

    sets = {each.get("semantic"): each.get("input_set") for each in binding.iter("bind_vertex_input")}
    points = faces.vertex[index[..., vertex]].astype(float)
    surface = SourceMesh(points, material, values("NORMAL"), values("TEXCOORD", sets.get(uv_name)))
    colours = values("COLOR") if material is PLAIN and len(points) else None
    return [surface] if colours is None else surface.painted(colours[..., :3].mean(1))
