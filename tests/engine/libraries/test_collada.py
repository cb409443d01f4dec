"""COLLADA as its specification has it, and as exporters write it."""

import io
import zipfile

import numpy as np
import pytest

from engine.errors import InputError
from engine.libraries.readers.collada import read_collada
from engine.libraries.readers.source_mesh import face_normals
from engine.libraries.storage import Companions, Folder
from tests.damage import cases, damaged_bytes
from tests.made_up_models import InMemory, assert_sound_or_refused, chair, obj_text, parts_in, png, write_tree
from tests.outside_tools import run

INPUTS = (
    '<input semantic="VERTEX" source="#v" offset="0"/><input semantic="TEXCOORD" source="#uv" offset="0"/>'
)
USE = """<instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_geometry>"""
TEXTURE = '<diffuse><texture texture="sampler" texcoord="UV"/></diffuse>'
SAMPLER = """<newparam sid="surface"><surface type="2D"><init_from>i</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>"""


def source(name, axes, numbers):
    parameters = "".join(f'<param name="{axis}" type="float"/>' for axis in axes)
    accessor = f"<technique_common><accessor>{parameters}</accessor></technique_common>"
    return f'<source id="{name}"><float_array>{numbers}</float_array>{accessor}</source>'


def document(
    faces=f'<polylist material="s">{INPUTS}<vcount>6</vcount><p>0 1 2 3 4 5</p></polylist>',
    node=USE,
    look=TEXTURE,
    sampler=SAMPLER,
    image="my%20wood.png",
    more="",
):
    """One L-shaped face, 2 by 2 with an area of 3."""
    return f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">{more}
<library_images><image id="i"><init_from>{image}</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON>{sampler}<technique><phong>{look}</phong></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>{source("p", "XYZ", "2 1 0 1 1 0 1 2 0 0 2 0 0 0 0 2 0 0")}
{source("uv", "ST", "2 1 1 1 1 2 0 2 0 0 2 0")}{source("c", "RGB", "1 0 0 " * 6)}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>{faces}</mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s"><node id="n">{node}</node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>""".encode()


def files_of(data):
    return {"a.dae": data, "my wood.png": png("red")}


def read(data):
    companions = Companions(InMemory(files_of(data)))
    return read_collada("a.dae", companions), companions.notes


def span(surfaces):
    corners = np.concatenate([surface.corners for surface in surfaces])
    return pytest.approx([*corners.min((0, 1)), *corners.max((0, 1))], abs=1e-5)


@pytest.mark.parametrize(
    ("tag", "content"),
    [
        ("polylist", "<vcount>6</vcount><p>0 1 2 3 4 5</p>"),
        ("polylist", "<vcount>3 2 4 3</vcount><p>0 1 5 0 1 1 2 3 4 1 4 5</p>"),
        ("polygons", "<p>0 1 4 5</p><p>1 2 3 4</p>"),
        ("triangles", "<p>4 5 0 4 0 1 4 1 2 4 2 3</p>"),
        ("trifans", "<p>4 5 0 1 2 3</p>"),
        ("tristrips", "<p>5 0 4 1</p><p>1 2 4 3</p>"),
    ],
)
def test_every_way_to_store_a_concave_face(tag, content):
    lines = f"<linestrips>{INPUTS}<p>0 1</p></linestrips><lines>{INPUTS}<p>0 1</p></lines>"
    (surface,), _ = read(document(f'{lines}<{tag} material="s">{INPUTS}{content}</{tag}>'))
    areas = face_normals(surface.corners)[:, 2] / 2
    assert areas.min() > 0 and areas.sum() == pytest.approx(3)
    assert surface.uv == pytest.approx(surface.corners[..., :2])


def test_the_unit_and_the_up_axis_are_the_files_own():
    asset = '<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>'
    assert span(read(document(more=asset, node=f"<translate>0 0 4</translate>{USE}"))[0]) == [
        0,
        2,
        -1,
        1,
        2,
        0,
    ]


def test_components_are_placed_by_each_node_that_uses_them():
    library = f'<library_nodes><node id="leg"><scale>2 1 1</scale>{USE}</node></library_nodes>'
    use = '<node><translate>10 0 0</translate><rotate>0 0 1 90</rotate><instance_node url="#leg"/></node>'
    surfaces, _ = read(document(more=library, node=f'<instance_light url="#gone"/>{use}{USE}'))
    assert [span([surface]) for surface in surfaces] == [[0, 0, 0, 2, 2, 0], [8, 0, 0, 10, 4, 0]]


def test_a_skinned_mesh_is_read_at_rest():
    skin = '<skin source="#g"><bind_shape_matrix>1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix></skin>'
    library = f'<library_controllers><controller id="c">{skin}</controller></library_controllers>'
    assert span(read(document(more=library, node='<instance_controller url="#c"/>'))[0]) == [5, 0, 0, 7, 2, 0]


@pytest.mark.parametrize(
    "way",
    [
        {},
        {"sampler": "", "look": TEXTURE.replace("sampler", "i"), "image": "file://C:\\maps\\my wood.png"},
        {
            "sampler": '<newparam sid="sampler"><sampler2D><instance_image url="#i"/></sampler2D></newparam>',
            "image": "<ref>my%20wood.png</ref>",
        },
    ],
    ids=["1.4", "FBX exporter", "1.5"],
)
def test_every_way_to_name_a_texture(way):
    (part,) = parts_in(files_of(document(**way)))
    assert (part.material.colour, part.material.texture.getpixel((0, 0))) == ((1, 1, 1), (255, 0, 0))


def test_wrap_modes():
    sampler = SAMPLER.replace("</source>", "</source><wrap_s>MIRROR</wrap_s><wrap_t>CLAMP</wrap_t>")
    assert read(document(sampler=sampler))[0][0].material.wrap == ("mirror", "clamp")


def test_vertex_colours_paint_faces_that_have_no_material():
    faces = f'<triangles>{INPUTS}<input semantic="COLOR" source="#c" offset="0"/><p>4 5 0</p></triangles>'
    assert read(document(faces))[0][0].material.colour == (1, 0, 0)


@pytest.mark.parametrize(
    ("mode", "colour", "amount", "opacity"),
    [
        ("A_ONE", "0 0 0 0.5", 0.5, 0.25),
        ("RGB_ZERO", "0.75 0.75 0.75 1", 1, 0.25),
        ("RGB_ZERO", "1 1 1 1", 0, 1),
        ("A_ONE", "1 1 1 1", 0, 1),  # as Google Earth's exporters had it
    ],
)
def test_transparency(mode, colour, amount, opacity):
    look = f'<transparent opaque="{mode}"><color>{colour}</color></transparent>'
    look += f"<transparency><float>{amount}</float></transparency>"
    assert read(document(look=look))[0][0].material.opacity == opacity


@pytest.mark.parametrize(
    "way", [{"image": "gone.png"}, {"sampler": ""}, {"look": "<diffuse><color>red</color></diffuse>"}]
)
def test_a_damaged_look_is_named_and_costs_no_face(way):
    (surface,), notes = read(document(**way))
    assert (len(surface.corners), surface.material.texture, len(notes)) == (4, None, 1)


def test_a_texture_outside_the_library_is_not_read(tmp_path):
    write_tree(tmp_path, {"mine/a.dae": document(image="../t.png"), "t.png": png("red")})
    companions = Companions(Folder(tmp_path / "mine"))
    assert read_collada("a.dae", companions)[0].material.texture is None
    assert "outside the library" in companions.notes[0]


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.dae", data)
    return file.getvalue()


REFUSED = {
    "XML entities": b'<!DOCTYPE COLLADA [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + document(image="&b;"),
    "not a readable DAE": zipped(document()),
    "limit of 5,000": document(node='<instance_node url="#n"/>' * 2),
    "names the geometry 'other.dae#g'": document(node='<instance_geometry url="other.dae#g"/>'),
    "geometry is damaged": document(f"<triangles>{INPUTS}<p>0 1 6</p></triangles>"),
    "does not exist": document(f"<triangles>{INPUTS}<p>0 1 -1</p></triangles>"),
    "limit of 500,000": document(f"<polylist>{INPUTS}<vcount>2000000000</vcount><p>0 1 2</p></polylist>"),
    "faces with holes": document(f"<polygons>{INPUTS}<ph><p>3 4 5</p><h>0 1 2</h></ph></polygons>"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refusal_names_its_cause(reason):
    with pytest.raises(InputError, match=reason):
        parts_in(files_of(REFUSED[reason]))


def test_the_number_of_elements_is_limited(monkeypatch):
    monkeypatch.setattr("engine.libraries.limits.XML_ELEMENTS", 20)
    with pytest.raises(InputError, match="20 XML elements"):
        read(document())


def test_any_damage_gives_a_reason_or_a_sound_mesh():
    for rng in cases(150):
        assert_sound_or_refused(files_of(damaged_bytes(document(), rng)))


def test_a_chair_that_assimp_wrote_is_the_chair_that_it_read(tmp_path):
    files = {"a.obj": obj_text(chair(), material="m").encode(), "model.mtl": b"newmtl m\nmap_Kd t.png"}
    write_tree(tmp_path, files := files | {"t.png": png("red")})
    run("assimp", "export", tmp_path / "a.obj", tmp_path / "a.dae")
    (ours,), (theirs,) = parts_in(files), parts_in({"a.dae": (tmp_path / "a.dae").read_bytes()} | files)
    rows = [set(map(tuple, np.c_[part.vertices, part.uv].round(4).tolist())) for part in (ours, theirs)]
    assert rows[0] == rows[1] and theirs.material.texture == ours.material.texture


def test_a_real_night_stand_has_its_size(shared):
    folder = Folder(shared / "samples/furniture/aws-dae")
    (surface,) = read_collada("aws_NightStand_01_visual.DAE", Companions(folder))
    assert np.ptp(surface.corners, axis=(0, 1)) == pytest.approx((0.725, 0.682, 0.469), abs=0.001)
