"""The user's colours and materials: what they cover, and that they last."""

import json
import zipfile
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from PIL import Image

from engine.building.assembly import assemble, parts_of
from engine.building.room_finishes import wall_looks
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.looks import choices_for, material_finish
from engine.catalogue.main_surface import with_look
from engine.designer import Designer, Request
from engine.editing.following import followed
from engine.editing.handiwork import refurnished
from engine.editing.looks import with_floor_look, with_piece_look, with_wall_look
from engine.errors import InputError
from engine.export.formats import encode
from engine.props import floor_props
from engine.room import Room
from engine.scene import Look, Piece, Scene
from engine.scene_file import scene_from_dict, scene_from_text, scene_to_dict, scene_to_text
from engine.tables.classes import furniture_classes

CATALOGUE = Catalogue()
RED, BLUE, GREEN = Look("#ff0000"), Look("#0000ff"), Look("#00ff00", "plaster")
ROOM = Room.rectangle("bedroom", 5, 4)


def piece(model):
    entry = CATALOGUE.entry(f"builtin/{model}")
    return Piece(entry.label, entry.label, entry.id, (2.5, 2.9, 0), entry.size)


BED = piece("bed-panel-155")
SCENE = with_piece_look(Scene(ROOM, (BED,)), {"bed", "rug"}, RED)
SCENE = with_wall_look(with_wall_look(SCENE, None, BLUE), (5, 2), GREEN)
SCENE = with_floor_look(SCENE, Look(None, "parquet"))


def covered(piece, look):
    before, after = (parts_of(replace(piece, look=each), SCENE, CATALOGUE) for each in (None, look))
    return {old.material.name for old, new in zip(before, after, strict=True) if new is not old}


def test_a_look_covers_the_main_surface_that_suits_it():
    assert covered(BED, RED) == covered(BED, Look(None, "linen")) == {"duvet"}
    assert covered(BED, Look(None, "walnut")) == {"wood"}
    assert covered(piece("kitchen-base-180"), RED) == {"kitchen"}
    assert not any(name.startswith("art") for name in covered(piece("picture-90"), RED))


def test_a_library_model_loses_its_own_hue_and_keeps_its_holes():
    (box,) = CATALOGUE.parts(replace(BED, model="gone/bed"), None)
    print_ = Image.new("RGBA", (2, 1), (200, 0, 0, 255))
    print_.putpixel((1, 0), (120, 0, 0, 0))
    model = (replace(box, material=replace(box.material, texture=print_), uv=box.vertices[:, :2]),)
    (blue,) = with_look(model, BLUE)
    light, dark = np.asarray(blue.material.texture)[0].tolist()
    assert blue.material.colour == (0, 0, 1) and light[0] == light[2] > dark[0] > 200 and dark[3] == 0
    (oak,) = with_look((box,), Look(None, "oak"))
    assert np.array_equal(oak.vertices[oak.faces], box.vertices[box.faces])
    assert np.ptp(oak.uv[:, 0]) == pytest.approx(2.1 / material_finish("oak").repeat)


def test_every_choice_on_offer_exists():
    for subject in ("wall", "floor", "rug", *furniture_classes()):
        colours, materials = choices_for(subject)
        assert len(colours) == 8 and all(material_finish(name) for name in materials)


def test_one_wall_wins_over_all_and_follows_an_edit_of_the_room():
    assert wall_looks(SCENE) == (BLUE, GREEN, BLUE, BLUE)
    assert wall_looks(with_wall_look(SCENE, (0, 1), None)) == (BLUE, GREEN, BLUE, Look())
    assert wall_looks(with_wall_look(SCENE, None, None)) == (None,) * 4
    assert wall_looks(followed(SCENE, Room.rectangle("bedroom", 12, 4))) == wall_looks(SCENE)
    notched = followed(SCENE, replace(ROOM, outline=((1, 1), (1, 0), (5, 0), (5, 4), (0, 4), (0, 1))))
    assert wall_looks(notched) == (BLUE, BLUE, GREEN, BLUE, BLUE, BLUE)


@pytest.mark.parametrize("style", [None, "loft"])
def test_looks_win_over_the_style(style):
    nodes = assemble(replace(SCENE, style=style), CATALOGUE)
    colours = {node.name: {part.material.colour for part in node.parts} for node in nodes}
    assert (1, 0, 0) in colours["bed"] & colours["decor_rug"]
    assert (0, 0, 1) in colours["wall_1"] & colours["wall_3"] and (0, 1, 0) in colours["wall_2"]
    assert colours["floor"] == {material_finish("parquet").material.colour}


def test_looks_are_saved_and_bad_ones_are_refused():
    scene = with_wall_look(SCENE, (0, 1), None)
    assert scene_from_text(scene_to_text(scene)) == scene

    def floor(**look):
        return scene_from_dict(scene_to_dict(SCENE) | {"looks": {"floor": look}}).looks.floor

    assert floor(colour="Navy", material="Oak") == Look("#000080", "oak")
    for look, words in (
        ({"colour": "blu"}, "'blu'"),
        ({"material": "gold"}, "oak"),
        ({"color": "red"}, "'colour'"),
    ):
        with pytest.raises(InputError, match=words):
            floor(**look)


def test_every_export_with_colours_has_them(tmp_path):
    def exported(name):
        return {path.name: data for path, data in encode(tmp_path / name, SCENE, CATALOGUE).items()}

    glb = exported("a.glb")["a.glb"]
    materials = json.loads(glb[20 : 20 + int.from_bytes(glb[12:16], "little")])["materials"]
    factors = {tuple(each["pbrMetallicRoughness"]["baseColorFactor"][:3]) for each in materials}
    assert factors >= {(1, 0, 0), (0, 1, 0), (0, 0, 1)}
    files = exported("a.obj")
    assert b"Kd 0.0000 0.0000 1.0000" in files["a.mtl"] and any(n.startswith("duvet_ff0000") for n in files)
    (path := tmp_path / "a.sh3d").write_bytes(exported("a.sh3d")["a.sh3d"])
    with zipfile.ZipFile(path) as archive:
        home = fromstring(archive.read("Home.xml"))
        assert any("duvet_ff0000" in name for name in archive.namelist())
    sides = [wall.get("leftSideColor") for wall in home.iter("wall")]
    assert sides == ["FF0000FF", "FF00FF00", "FF0000FF", "FF0000FF"]
    floor = home.find("room/texture")
    assert floor.get("name").startswith("parquet") and floor.get("width") == "320"


def test_looks_outlast_other_layouts_and_only_lambda_keeps_a_rug_away():
    designer = Designer(device="cpu")
    design = designer.design(Request(Room.rectangle("bedroom", 4.4, 4), 1))
    names = {piece.name for piece in design.scene.pieces}
    scene = with_floor_look(with_piece_look(design.scene, names, RED), BLUE)
    scene = replace(scene, automatic_props=())
    again = refurnished(designer, designer.edited(design, scene), 20, ()).scene
    moved = designer.rearrange(scene, 1).scene
    for after in (again, moved):
        assert {piece.look for piece in after.pieces} == {RED} and after.looks.floor == BLUE
    assert floor_props(again) == () and moved.automatic_props == design.scene.automatic_props
    bare = designer.edited(design, scene)
    other = designer.design(Request(design.scene.room, 2).holding(design))
    for fresh in (designer.turn(bare, 0, mirror=True), designer.blend([bare, other], [0.8, 0.2])):
        assert (fresh.scene.automatic_props, fresh.scene.looks.floor) == (moved.automatic_props, BLUE)
