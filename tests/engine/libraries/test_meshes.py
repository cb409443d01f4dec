import base64
import io
import json
import re

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.damage import cases, damaged_bytes
from tests.made_up_models import (
    assert_is_the_chair,
    assert_sound_or_refused,
    block,
    chair,
    glb,
    gltf,
    in_axes,
    obj_text,
    only_parts,
    parts_in,
    png,
    signed_volume,
    triangles,
)


def parts_of(text, size=(1, 1, 1)):
    return parts_in({"a.obj": text.encode()}, size)


def chair_mesh(up="+y", front="+z", **more):
    vertices, quads = chair()
    return trimesh.Trimesh(in_axes(vertices, up, front), triangles(quads), process=False, **more)


@pytest.mark.parametrize("scale", [1, 100, 1000, 1 / 0.0254])
def test_metres_centimetres_millimetres_and_inches_give_the_real_size(library_of, scale):
    assert_is_the_chair(library_of({"chair/a.obj": obj_text(chair(), scale=scale)}))


@pytest.mark.parametrize(
    ("suffix", "axes"), [("glb", ("+y", "+z")), ("ply", ("+y", "+z")), ("stl", ("+z", "-y"))]
)
def test_other_formats_have_their_usual_axes(library_of, suffix, axes):
    assert_is_the_chair(library_of({f"chair/a.{suffix.upper()}": chair_mesh(*axes).export(file_type=suffix)}))


def test_nested_rotated_and_mirrored_nodes(library_of):
    half = np.sqrt(0.5)
    nodes = [
        {"children": [1], "rotation": [0, half, 0, half], "translation": [5, 1, 2]},
        {"children": [2], "rotation": [half, 0, 0, half], "scale": [2, 2, 2]},
        {"mesh": 0, "scale": [-1, 1, 1], "translation": [0, 3, 0]},
    ]
    about_y, about_x = (
        np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
        np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]),
    )
    vertices, quads = chair()
    stored = in_axes(vertices) @ np.linalg.inv(about_y @ about_x @ np.diag([-2, 2, 2])).T
    assert_is_the_chair(library_of({"chair/a.glb": glb(*gltf(nodes, stored, triangles(quads)[:, ::-1]))}))


def test_gltf_reads_its_buffer_by_an_escaped_name_or_inline(library_of):
    document, data = gltf([{"mesh": 0}], in_axes(chair()[0]), triangles(chair()[1]))
    inline = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    files = {"chair/my data.bin": data}
    for name, uri in (("a", "my%20data.bin"), ("b", inline)):
        files[f"chair/{name}.gltf"] = json.dumps(
            document | {"buffers": [{"byteLength": len(data), "uri": uri}]}
        )
    library = library_of(files)
    assert len(library.entries) == 2
    for entry in library.entries:
        assert_is_the_chair(library, entry)


def test_glb_keeps_its_texture_and_its_linear_colour_becomes_srgb(library_of):
    material = trimesh.visual.material.PBRMaterial(
        baseColorFactor=[0.214, 1.0, 0.0, 1.0],
        baseColorTexture=Image.open(io.BytesIO(png("red"))),
        metallicFactor=0.25,
    )
    mesh = chair_mesh(visual=trimesh.visual.TextureVisuals(np.tile([0.25, 0.75], (24, 1)), material))
    (part,) = only_parts(library_of({"chair/a.glb": mesh.export(file_type="glb")}))
    assert part.material.colour == pytest.approx((0.5, 1, 0), abs=0.01)
    assert (part.material.metallic, part.material.texture.getpixel((0, 0))) == (0.25, (255, 0, 0))
    assert part.uv[0] == pytest.approx((0.25, 0.75))


def test_vertex_colours_become_materials(library_of):
    colours = np.repeat([(255, 0, 0), (0, 0, 255), (0, 0, 255)], 8, axis=0).astype(np.uint8)
    parts = only_parts(library_of({"chair/a.ply": chair_mesh(vertex_colors=colours).export(file_type="ply")}))
    assert {part.material.colour: len(part.faces) for part in parts} == {(1, 0, 0): 12, (0, 0, 1): 24}


@given(st.lists(st.booleans(), min_size=18, max_size=18))
def test_mixed_winding_comes_out_right_side_out(reverse):
    vertices, quads = chair()
    quads[reverse] = quads[reverse, ::-1]
    parts = parts_of(obj_text((vertices, quads), "+z", "-y"), (0.46, 0.5, 0.9))
    assert signed_volume(parts) == pytest.approx(0.11313, abs=1e-4)


def test_faces_with_normals_and_no_texture_coordinates(library_of):
    vertices, quads = chair()
    normals = in_axes(np.array([(-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)]))
    lines = [f"v {x} {y} {z}" for x, y, z in in_axes(vertices)] + [f"vn {x} {y} {z}" for x, y, z in normals]
    for n, quad in enumerate(quads + 1):  # every third face is wound against its normal
        lines.append("f " + " ".join(f"{v}//{n % 6 + 1}" for v in (quad if n % 3 else quad[::-1])))
    assert_is_the_chair(library_of({"chair/a.obj": "\n".join(lines)}))


def test_relative_indices_count_back_from_their_own_line(library_of):
    vertices, quads = chair()
    lines = []
    for quad in quads:
        lines += [*(f"v {x} {y} {z}" for x, y, z in in_axes(vertices)[quad]), "f -4 -3 -2 -1"]
    assert_is_the_chair(library_of({"chair/a.obj": "\n".join(lines)}))


def test_obj_as_windows_programs_write_it(library_of):
    text = obj_text(chair(), material="dark oak").replace("model.mtl", "My Chair.MTL")
    text = "\ufeff" + text.replace("v ", "v\t").replace("\nf ", " # a comment\nf \\\n  ", 1).replace(
        "\n", "\r\n"
    )
    mtl = "\ufeffnewmtl dark oak\r\n\tKd 0.2 0.2 0.2\r\n\tmap_Kd -s 1 1 1 -bm 0.5 Maps\\Chêne 2.PNG\r\n"
    library = library_of(
        {"chair/a.obj": text, "chair/my chair.mtl": mtl, "chair/maps/chêne 2.png": png("red")}
    )
    assert_is_the_chair(library)
    (part,) = only_parts(library)
    assert (part.material.colour, part.material.texture.getpixel((0, 0))) == ((1, 1, 1), (255, 0, 0))


def test_a_concave_face_is_not_filled_in():
    corners = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)]
    (part,) = parts_of("".join(f"v {x} {y} 0\n" for x, y in corners) + "f 1 2 3 4 5 6", (2, 2, 0.01))
    a, b, c = part.vertices[part.faces.T]
    assert np.abs(np.cross(b - a, c - a)[:, 2]).sum() / 2 == pytest.approx(3)
    assert (part.normals[:, 2] > 0.99).all()


def test_curves_are_smooth_and_edges_sharp_without_normals():
    mesh = trimesh.creation.cylinder(0.5, 1, sections=24)
    (part,) = parts_of(mesh.export(file_type="obj", include_normals=False))
    side = np.abs(part.normals[:, 2]) < 0.5
    np.testing.assert_allclose(part.normals[side, :2], part.vertices[side, :2] * 2, atol=0.05)
    np.testing.assert_allclose(np.abs(part.normals[~side, 2]), 1, atol=1e-5)


def test_back_to_back_faces_stay_and_are_drawn_from_one_side():
    vertices, quads = block(1, 1, 1)
    (single,), (double,) = (parts_of(obj_text((vertices, q))) for q in (quads, np.r_[quads, quads[:, ::-1]]))
    assert single.material.two_sided and not double.material.two_sided
    assert len(double.faces) == 24 and signed_volume([double]) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("mtl", "expected"),
    [
        (
            "Kd 0.1 0.2 0.3",
            {"colour": (0.1, 0.2, 0.3), "roughness": 0.7, "opacity": 1, "metallic": 0},
        ),  # no Ns
        ("Kd 0.5\nNs 250\nd 0.4", {"colour": (0.5, 0.5, 0.5), "roughness": 0.5, "opacity": 0.4}),
        ("Kd 7 -1 .5\nKs 0 0 0\nNs 900\nTr 0.25", {"colour": (1, 0, 0.5), "roughness": 0.9, "opacity": 0.75}),
    ],
)
def test_materials(library_of, mtl, expected):
    files = {"chair/a.obj": obj_text(chair(), material="m"), "chair/model.mtl": f"newmtl m\n{mtl}"}
    (part,) = only_parts(library_of(files))
    for name, value in expected.items():
        assert getattr(part.material, name) == pytest.approx(value)


@pytest.mark.parametrize(("image", "warning"), [(None, "is missing"), (b"no image", "not a readable image")])
def test_a_lost_texture_is_named_and_leaves_the_colour(library_of, image, warning):
    files = {
        "chair/a.obj": obj_text(chair(), material="m"),
        "chair/model.mtl": "newmtl m\nKd 0 1 0\nmap_Kd t.png",
    }
    library = library_of(files | ({"chair/t.png": image} if image else {}))
    (part,) = only_parts(library)
    assert (part.material.colour, part.material.texture) == ((0, 1, 0), None)
    assert warning in str(library.warnings[0])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("b.obj", "", "no triangles"),
        ("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9", "vertex that does not exist"),
        ("b.obj", "v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3", "not finite"),
        ("b.obj", "v 0,5 0 0", "Cannot read the line 'v 0,5 0 0'"),
        pytest.param("b.obj", "f" + " 1" * 200_000, "200,000 characters", id="long line"),
        pytest.param("b.obj", "\n" * 5_000_001, "5,000,000 lines", id="many lines"),
        pytest.param("b.obj", "".join(f"usemtl {n}\nf 1 2 3\n" for n in range(5001)), "5,000", id="groups"),
        ("b.glb", "version https://git-lfs", "not a readable GLB"),
        (
            "b.ply",
            "ply\nformat ascii 1.0\nelement face 9000000000\nend_header\n",
            "limit of 500,000 triangles",
        ),
        ("b.gltf", '{"nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}', "do not form a tree"),
        ("b.gltf", '{"extensionsRequired": ["ACME_voxels"]}', "extension ACME_voxels"),
        ("b.fbx", "", "save it as GLB or OBJ"),
    ],
)
def test_a_broken_model_is_skipped_and_named(library_of, name, content, reason):
    library = library_of({"chair/a.obj": obj_text(chair()), f"chair/{name}": content})
    assert [entry.id for entry in library.entries] == ["mine/chair/a.obj"]
    (problem,) = library.skipped
    assert problem.model == f"chair/{name}" and reason in problem.reason


def test_a_comment_that_ends_in_a_folder_does_not_swallow_the_next_line(library_of):
    assert_is_the_chair(library_of({"chair/a.obj": "# From C:\\models\\\n" + obj_text(chair())}))


def test_a_normal_that_is_no_number_is_made_again(library_of):
    text = re.sub(r"(?m)^f.*", lambda face: re.sub(r"\d+", r"\g<0>//1", face[0]), obj_text(chair()))
    assert_is_the_chair(library_of({"chair/a.obj": "vn -1.#IND00 -1.#IND00 -1.#IND00\n" + text}))


@pytest.mark.parametrize("colour", ["1 0.2 0", "255 51 0", "1 0.2 0 1"])
def test_obj_vertex_colours(colour):
    (part,) = parts_of(f"v 0 0 0 {colour}\nv 1 0 0 {colour}\nv 0 1 0 {colour}\nf 1 2 3")
    assert part.material.colour == (1, 0.2, 0)


def test_a_texture_is_scaled_and_moved_as_its_options_say():
    mtl = b"newmtl m\nmap_Kd -o 0.5 -0.25 0 -clamp off -s 3 t.png"
    (part,) = parts_in({"a.obj": SAMPLES["a.obj"], "model.mtl": mtl, "t.png": png("red")})
    assert (part.uv.min(0).tolist(), part.uv.max(0).tolist()) == ([0.5, -0.25], [3.5, 0.75])


@pytest.mark.parametrize(("mtl", "opacity"), [("Tr 1", 1), ("d 0.4\nTr 1", 0.4), ("d 0", 0)])
def test_only_d_can_hide_a_part(mtl, opacity):
    text = SAMPLES["a.obj"] + b"usemtl other\nf 1 2 3"
    assert parts_in({"a.obj": text, "model.mtl": f"newmtl m\n{mtl}".encode()})[0].material.opacity == opacity


def test_nothing_hides_a_whole_model():
    assert parts_in({"a.obj": SAMPLES["a.obj"], "model.mtl": b"newmtl m\nd 0"})[0].material.opacity == 1


@pytest.mark.parametrize("mask", [[[0, 255]], [[(255, 0), (0, 255)]]], ids=["grey", "alpha"])
@pytest.mark.parametrize(("more", "colour"), [("", (255, 255, 255)), ("d 0\nmap_Kd t.png", (255, 0, 0))])
def test_map_d_cuts_holes(mask, more, colour):
    files = {"a.obj": SAMPLES["a.obj"], "model.mtl": f"newmtl m\nmap_d holes.png\n{more}".encode()}
    files |= {"t.png": png("red", (2, 1)), "holes.png": picture(Image.fromarray(np.uint8(mask)), "PNG")}
    (part,) = parts_in(files)
    assert np.asarray(part.material.texture).tolist() == [[[*colour, 0], [*colour, 255]]]
    assert (part.material.cutoff, part.material.opacity) == (0.5, 1)


@pytest.mark.parametrize(("clamp", "repeats"), [("on", False), ("off", True)])
def test_a_clamped_map_does_not_repeat(clamp, repeats):
    mtl = f"newmtl m\nmap_Kd -clamp {clamp} -s 3 3 t.png".encode()
    (part,) = parts_in({"a.obj": SAMPLES["a.obj"], **COMPANIONS, "model.mtl": mtl})
    assert (part.uv.max() > 1) == repeats


def test_a_sixteen_bit_texture_keeps_its_shade():
    grey = picture(Image.fromarray(np.full((4, 4), 0x8000, np.uint16)), "PNG")
    (part,) = parts_in({"a.obj": SAMPLES["a.obj"], **COMPANIONS, "t.png": grey})
    assert part.material.texture.getpixel((0, 0)) == (128, 128, 128)


def test_a_ply_finds_the_texture_that_it_names():
    header = "ply\nformat ascii 1.0\ncomment TextureFile t.png\nelement vertex 3\n"
    header += "".join(f"property float {name}\n" for name in "xyzst")
    header += "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    text = header + "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n"
    (part,) = parts_in({"a.ply": text.encode(), "t.png": png("red")})
    assert part.material.texture.getpixel((0, 0)) == (255, 0, 0)
    assert part.uv == pytest.approx(part.vertices[:, :2] + 0.5)


def picture(image, file_format):
    image.save(file := io.BytesIO(), file_format)
    return file.getvalue()


SAMPLES = {
    "a.obj": obj_text(chair(), material="m").encode(),
    "a.glb": chair_mesh().export(file_type="glb", include_normals=True),
    "a.ply": chair_mesh(vertex_colors=(9, 9, 9)).export(file_type="ply"),
    "text.ply": chair_mesh().export(file_type="ply", encoding="ascii"),
    "a.stl": chair_mesh().export(file_type="stl"),
    "text.stl": chair_mesh().export(file_type="stl_ascii").encode(),
}
COMPANIONS = {"model.mtl": b"newmtl m\nKd 1 0 0\nNs 10\nd 1\nmap_Kd -s 1 1 t.png\n", "t.png": png("red")}


@pytest.mark.parametrize("name", [*SAMPLES, "model.mtl"])
def test_damaged_files_give_a_reason_or_a_sound_mesh(name):
    files = ({name: SAMPLES[name]} if name in SAMPLES else {"a.obj": SAMPLES["a.obj"]}) | COMPANIONS
    for rng in cases(50):
        assert_sound_or_refused(files | {name: damaged_bytes(files[name], rng)})


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "TGA"])
def test_a_damaged_texture_never_costs_the_model(file_format):
    whole = picture(Image.new("RGB", (8, 8), "red"), file_format)
    for rng in cases(10):
        assert parts_in({"a.obj": SAMPLES["a.obj"], **COMPANIONS, "t.png": damaged_bytes(whole, rng)})
