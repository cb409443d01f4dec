"""What the glTF 2.0 specification allows, and exporters write."""

import base64
import io
import json

import DracoPy
import meshopt
import numpy as np
import pytest
from PIL import Image

from engine.errors import InputError
from tests.damage import cases, damaged_bytes, damaged_tree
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


def draco(**options):
    drawing = Drawing()
    drawing.paint()
    faces, uv = [[0, 1, 2], [0, 2, 3]], SQUARE[:, :2].astype(float)
    data = DracoPy.encode(SQUARE, np.array(faces), tex_coord=uv, **options)
    ids = {each["num_components"]: each["unique_id"] for each in DracoPy.decode(data).attributes}
    packed = {"bufferView": drawing.view(data), "attributes": {"POSITION": ids[3], "TEXCOORD_0": ids[2]}}
    drawing.primitive["extensions"] = {"KHR_draco_mesh_compression": packed}
    for accessor in drawing.root["accessors"]:
        del accessor["bufferView"]
    drawing.root |= dict.fromkeys(("extensionsUsed", "extensionsRequired"), ("KHR_draco_mesh_compression",))
    return drawing


def meshopt_filtered(name="EXT_meshopt_compression", **claims):
    drawing = Drawing()
    drawing.data = bytes(48) + drawing.data[48:]  # only the compressed copy holds the square
    drawing.root["accessors"][0]["max"] = [0, 0, 0]
    data = meshopt.encode_gltf_buffer(meshopt.encode_filter_exp(SQUARE, 12), "ATTRIBUTES")
    packed = drawing.root["bufferViews"][drawing.view(data)] | {"byteStride": 12, "count": 4}
    packed |= {"mode": "ATTRIBUTES", "filter": "EXPONENTIAL"} | claims
    drawing.root["bufferViews"][0]["extensions"] = {name: packed}
    drawing.root |= dict.fromkeys(("extensionsUsed", "extensionsRequired"), (name,))
    return drawing


def instanced(count=1, **columns):
    drawing, columns = Drawing(), columns or {"TRANSLATION": np.ones((count, 3))}
    accessors = {name: drawing.accessor(np.float32(values)) for name, values in columns.items()}
    drawing.root["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": accessors}}
    drawing.root |= dict.fromkeys(("extensionsUsed", "extensionsRequired"), ("EXT_mesh_gpu_instancing",))
    return drawing


WAYS = strip, fan, sparse, quantised_and_interleaved, under_a_camera, transformed, coloured
WAYS += draco, meshopt_filtered, instanced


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


@pytest.mark.parametrize("options", [{}, {"preserve_order": True}, {"create_metadata": True}])
def test_draco_keeps_each_corner_with_its_texture_coordinates(options):
    part = draco(**options).part()
    assert [uv_at(part, 1, 0), uv_at(part, 0, 1)] == [(1, 0), (0, 1)]


@pytest.mark.parametrize("options", [{}, {"preserve_order": True}, {"create_metadata": True}])
def test_draco_is_refused_by_its_header_before_it_is_decoded(options, monkeypatch):
    drawing = draco(**options)
    monkeypatch.delattr(DracoPy, "decode")
    monkeypatch.setattr("engine.libraries.limits.TRIANGLES", 1)
    with pytest.raises(InputError, match="limit of 1 triangles"):
        drawing.part()


def test_the_ratified_name_of_meshopt():
    assert_is_the_square(meshopt_filtered("KHR_meshopt_compression").part())


@pytest.mark.parametrize(
    ("drawing", "reason"), [(meshopt_filtered(count=2**31), "unpacked data"), (instanced(5001), "5,000")]
)
def test_a_small_file_cannot_claim_a_huge_mesh(drawing, reason):
    with pytest.raises(InputError, match=reason):
        drawing.part()


def test_instances_are_scaled_turned_and_moved_within_their_node():
    quarter = (0, 0, 0.5**0.5, 0.5**0.5)
    drawing = instanced(
        TRANSLATION=[(0, 0, 0), (4, 0, 0)], ROTATION=[(0, 0, 0, 1), quarter], SCALE=[(1, 1, 1), (2, 1, 1)]
    )
    drawing.root["nodes"][0]["scale"] = [2, 1, 1]
    corners = ((drawing.part().vertices[:, :2] + 0.5) * (4, 2)).round(4).tolist()
    assert set(map(tuple, corners)) == {(0, 0), (1, 0), (1, 1), (0, 1), (3, 0), (4, 0), (4, 2), (3, 2)}


@pytest.mark.parametrize(
    "change",
    [
        {"textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]},
        {"textures": [{"source": 7}]},
        {"images": [{"uri": "data:image/png;base64,A"}]},
        {"images": [{"uri": "../beyond.png"}]},
    ],
)
def test_a_texture_that_cannot_be_read_costs_only_the_texture(change, library_of):
    drawing = Drawing()
    drawing.paint(b"\xabKTX 20\xbb")
    drawing.root["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0, 1, 0, 1]
    drawing.root |= change | {"extensionsRequired": ["KHR_texture_basisu"]}
    material = drawing.part().material
    assert (material.colour, material.texture) == ((0, 1, 0), None)
    assert library_of({"thing/a.glb": glb(drawing.root, drawing.data)}).warnings


def painted_with(pixels, **material):
    drawing = Drawing()
    Image.fromarray(np.uint8(pixels)).save(image := io.BytesIO(), "PNG")
    drawing.paint(image.getvalue(), **material)
    return drawing


def test_a_mask_keeps_its_cutoff_and_its_factor():
    drawing = painted_with([[(9, 9, 9, 200)]], alphaMode="MASK", alphaCutoff=0.2)
    drawing.root["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [1, 1, 1, 0.5]
    material = drawing.part().material
    assert (material.cutoff, material.opacity, material.texture.getpixel((0, 0))[3]) == (0.2, 1, 100)


def test_an_opaque_material_keeps_the_colour_under_its_alpha(monkeypatch):
    monkeypatch.setattr("engine.libraries.limits.SHOWN_IMAGE_SIDE", 2)
    assert painted_with([[(9, 99, 9, 0)] * 4]).part().material.texture.getpixel((0, 0)) == (9, 99, 9)


def test_only_the_faces_that_a_transmission_map_marks_are_glass():
    glass = {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}
    drawing = painted_with(255 * np.tri(32), extensions={"KHR_materials_transmission": glass})
    drawing.root["materials"][0]["pbrMetallicRoughness"] = {"metallicFactor": 0}
    clear, solid = parts_in({"a.glb": glb(drawing.root, drawing.data)})
    assert (clear.material.cutoff, solid.material.cutoff, solid.material.opacity) == (None, 0.5, 1)
    assert clear.vertices[:, 0].mean() < 0 < solid.vertices[:, 0].mean()


@pytest.mark.parametrize(
    ("wrap_s", "wrap_t", "across", "down"),
    [(33071, 10497, "00011111", "01010101"), (33648, 33071, "10011001", "00011111")],
)
def test_each_axis_repeats_clamps_or_mirrors(wrap_s, wrap_t, across, down):
    drawing = painted_with([[(0, 0, 0), (1, 0, 0)], [(0, 1, 0), (1, 1, 0)]])
    drawing.set("TEXCOORD_0", SQUARE[:, :2] * 4 - 1)
    drawing.root["textures"][0]["sampler"] = drawing.add("samplers", wrapS=wrap_s, wrapT=wrap_t)
    part = drawing.part()
    start, end = (part.uv[pick(part.vertices[:, :2].sum(1))] for pick in (np.argmin, np.argmax))
    places = (start + (end - start) * (np.arange(8)[:, None] + 0.5) / 8) * (1, -1) % 1
    seen = [
        part.material.texture.getpixel(tuple(at)) for at in (places * part.material.texture.size).astype(int)
    ]
    assert ["".join(str(pixel[channel]) for pixel in seen) for channel in (0, 1)] == [across, down]


def test_damaged_compressed_data_gives_a_reason_or_a_sound_mesh():
    drawings = draco(), draco(preserve_order=True), draco(create_metadata=True), meshopt_filtered()
    for rng in cases(200):
        drawing = rng.choice(drawings)
        start = drawing.root["bufferViews"][-1]["byteOffset"]
        data = drawing.data[:start] + damaged_bytes(drawing.data[start:], rng)
        assert_sound_or_refused({"a.glb": glb(drawing.root, data)})


def test_any_damage_gives_a_reason_or_a_sound_mesh():
    drawings = [way() for way in WAYS]
    for rng in cases(400):
        drawing = rng.choice(drawings)
        uri = "data:;base64," + base64.b64encode(drawing.data).decode()
        root = damaged_tree(json.loads(json.dumps(drawing.root | {"buffers": [{"uri": uri}]})), rng)
        assert_sound_or_refused({"a.gltf": json.dumps(root).encode()})
