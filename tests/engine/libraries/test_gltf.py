"""What the glTF 2.0 specification allows, and exporters write."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from tests.damage import cases, damaged_tree
from tests.made_up_models import assert_sound_or_refused, glb, parts_in, png
from tests.outside_tools import khronos_findings

SQUARE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], "<f4")
TYPES = {"uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}


class Drawing:
    """A square in two triangles, to which a test adds what it is about."""

    def __init__(self):
        self.data, self.primitive = b"", {"attributes": {}}
        self.root = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}]}
        self.root |= {"nodes": [{"mesh": 0}], "meshes": [{"primitives": [self.primitive]}]}
        self.set("POSITION", SQUARE, min=[0, 0, 0], max=[1, 1, 0])
        self.primitive["indices"] = self.accessor(np.uint8([[0], [1], [2], [0], [2], [3]]))

    def add(self, table, **row):
        self.root.setdefault(table, []).append(row)
        return len(self.root[table]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data), **more)
        self.data += data + bytes(-len(data) % 4)
        self.root["buffers"] = [{"byteLength": len(self.data)}]
        return index

    def accessor(self, values, **more):
        count, width = values.shape
        row = {"componentType": TYPES[values.dtype.name], "type": f"VEC{width}" if width > 1 else "SCALAR"}
        return self.add(
            "accessors", **{"bufferView": self.view(values.tobytes()), "count": count} | row | more
        )

    def set(self, name, values, **more):
        self.primitive["attributes"][name] = self.accessor(values, **more)

    def paint(self, image=None, usage=None, **material):
        self.add("images", bufferView=self.view(image or png("red")), mimeType="image/png")
        surface = {"baseColorTexture": {"index": self.add("textures", source=0), **(usage or {})}}
        self.primitive["material"] = self.add("materials", pbrMetallicRoughness=surface, **material)
        self.set("TEXCOORD_0", SQUARE[:, :2])

    def part(self):
        (part,) = parts_in({"a.glb": glb(self.root, self.data)}, (1, 1, 0.005))
        return part


def assert_is_the_square(part):
    a, b, c = part.vertices[part.faces.T]
    assert np.cross(b - a, c - a)[:, 2] == pytest.approx([1, 1])
    assert {(x, y) for x, y, _ in part.vertices.tolist()} == {
        (x - 0.5, y - 0.5) for x, y, _ in SQUARE.tolist()
    }


def uv_at(part, x, y):
    """As glTF counts, from the image's top."""
    u, v = part.uv[np.abs(part.vertices[:, :2] + 0.5 - (x, y)).sum(1).argmin()]
    return pytest.approx((u, 1 - v), abs=1e-6)


def strip():
    drawing = Drawing()
    drawing.primitive |= {"mode": 5, "indices": drawing.accessor(np.uint8([[0], [1], [3], [2]]))}
    return drawing


def fan():
    drawing = Drawing()
    del drawing.primitive["indices"]
    drawing.primitive["mode"] = 6
    return drawing


def sparse():
    drawing = Drawing()
    accessor, rows = drawing.root["accessors"][0], {"bufferView": drawing.view(bytes([1, 2, 3]))}
    values = {"bufferView": drawing.view(SQUARE[1:].tobytes())}
    accessor["sparse"] = {"count": 3, "indices": rows | {"componentType": 5121}, "values": values}
    del accessor["bufferView"]
    return drawing


def quantised_and_interleaved():
    drawing = Drawing()
    rows = np.column_stack([np.full((4, 2), 9), SQUARE * 32767, np.zeros(4)]).astype("<i2")
    view = drawing.view(rows.tobytes(), byteStride=12)
    drawing.root["accessors"][0] |= {"bufferView": view, "byteOffset": 4, "componentType": 5122}
    drawing.root["accessors"][0] |= {"normalized": True, "max": [32767, 32767, 0]}
    drawing.root |= dict.fromkeys(("extensionsUsed", "extensionsRequired"), ("KHR_mesh_quantization",))
    return drawing


def under_a_camera():
    drawing = Drawing()
    drawing.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1})
    drawing.root["nodes"] = [{"camera": 0, "children": [1], "translation": [1, 2, 3]}, {"mesh": 0}]
    return drawing


def transformed():
    """The extension's own example: the image's lower left quarter, turned."""
    drawing, transform = Drawing(), {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.5]}
    drawing.paint(usage={"texCoord": 1, "extensions": {"KHR_texture_transform": transform}})
    drawing.set("TEXCOORD_0", 0 * SQUARE[:, :2])
    drawing.set("TEXCOORD_1", (65535 * SQUARE[:, :2]).astype("<u2"), normalized=True)
    drawing.root["extensionsUsed"] = ["KHR_texture_transform"]
    return drawing


def coloured():
    drawing = Drawing()
    drawing.set("COLOR_0", np.tile(np.uint16([14_100, 65535, 0, 65535]), (4, 1)), normalized=True)
    return drawing


WAYS = strip, fan, sparse, quantised_and_interleaved, under_a_camera, transformed, coloured


def test_khronos_takes_these_files_for_gltf(tmp_path):
    for way in WAYS:
        (tmp_path / f"{way.__name__}.glb").write_bytes(glb(way().root, way().data))
    assert khronos_findings(*tmp_path.iterdir()) == [[]] * len(WAYS)


@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_store_a_square(way):
    assert_is_the_square(way().part())


def test_a_transformed_second_set_of_normalised_texture_coordinates():
    part = transformed().part()
    assert [uv_at(part, 0, 0), uv_at(part, 1, 0), uv_at(part, 0, 1)] == [(0, 1), (0, 0.5), (0.5, 1)]


def test_sixteen_bit_vertex_colours_as_blender_writes_them():
    assert coloured().part().material.colour == pytest.approx((0.5, 1, 0), abs=0.01)


@pytest.mark.parametrize(("alpha", "mode"), [("OPAQUE", "RGB"), ("MASK", "RGBA")])
def test_only_a_material_that_asks_for_holes_has_them(alpha, mode):
    drawing = Drawing()
    Image.new("RGBA", (2, 2), (9, 9, 9, 0)).save(image := io.BytesIO(), "PNG")
    drawing.paint(image.getvalue(), alphaMode=alpha)
    assert drawing.part().material.texture.mode == mode


def test_specular_glossiness_keeps_its_texture():
    drawing = Drawing()
    drawing.paint()
    older = {"diffuseTexture": {"index": 0}, "diffuseFactor": [0, 1, 1, 1]}
    drawing.root["materials"] = [{"extensions": {"KHR_materials_pbrSpecularGlossiness": older}}]
    material = drawing.part().material
    assert (material.colour, material.metallic, material.texture.size) == ((0, 1, 1), 0, (8, 8))


def test_a_damaged_material_costs_only_the_look():
    drawing = Drawing()
    drawing.paint(usage={"index": -1})
    assert drawing.part().material.texture is None


def test_any_damage_gives_a_reason_or_a_sound_mesh():
    drawings = [way() for way in WAYS]
    for rng in cases(400):
        drawing = rng.choice(drawings)
        uri = "data:;base64," + base64.b64encode(drawing.data).decode()
        root = damaged_tree(json.loads(json.dumps(drawing.root | {"buffers": [{"uri": uri}]})), rng)
        assert_sound_or_refused({"a.gltf": json.dumps(root).encode()})
