import json
from pathlib import Path

import numpy as np
import pytest
from shapely import Point, Polygon

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Credit
from engine.errors import InputError
from engine.libraries.kinds import known_kinds
from engine.libraries.names import kinds_named
from engine.libraries.registry import open_library
from engine.tables.classes import rule_for
from tests.made_up_models import (
    assert_is_the_chair,
    block,
    boxes,
    chair,
    obj_text,
    only_parts,
    png,
    write_sh3f,
    write_tree,
)

DEBIAN = Path("/usr/share/sweethome3d/furniture")
NORMALISED = 1 / np.linalg.norm((0.46, 0.5, 0.9))


@pytest.mark.parametrize(
    ("name", "category", "kinds"),
    [
        ("Table lamp", "", "table"),
        ("Bedside table", "Bedroom", "night_stand"),
        ("Chair with cushion", "", "dining armchair"),
        ("Sofa 2 seats", "", "straight corner"),
        ("TVStand_02 officeChair", "", "desk"),
        ("Drawers cabinet", "Kitchen", "kitchen_base kitchen_wall kitchen_tall"),
        ("Chair", "Office", "desk"),
        ("Sink cabinet", "Kitchen", "sink"),
        ("King-size Bed", "", "double"),
        ("Bed Frame", "", "single double"),
        ("lampRoundTable", "", "table"),
        ("lampSquareCeiling", "", "ceiling"),
        ("Bedside table lamp", "", "table"),
        ("Chandelier lamp", "", "pendant"),
        ("chairModernFrameCushion", "", "dining armchair"),
        ("chair_stool_wood", "", "stool"),
        ("couch_pillows", "", "straight corner"),
        ("tableCoffeeGlass", "", "coffee"),
        ("COFFEETABLES-02", "", "coffee"),
        ("cabinetBedDrawerTable", "", "night_stand"),
        ("cabinetTelevisionDoors", "", "tv_stand"),
        ("TVStand", "", "tv_stand"),
        ("kitchenCabinetUpperLow", "", "kitchen_wall"),
        ("Upper kitchen cabinet", "", "kitchen_wall"),
        ("aws_NightStand_01_visual", "", "night_stand"),
        ("pictureframe_large_A", "", "picture"),
        ("Cooker hood", "", "hood"),
        *(
            (name, "", "")
            for name in ("Screen", "Pool table", "Table fan", "Bed End Stool", "Tablet", "Baby bed")
        ),
        ("Chair", "Exterior", ""),
        ("Toilets unit", "Bathroom", "toilet"),
        ("Shower stall", "Bathroom", "shower"),
        ("showerRound", "", "shower"),
        ("Corner bathtub", "Bathroom", "bathtub"),
        ("Washbasin", "Bathroom", "basin vanity"),
        ("bathroomSinkSquare", "", "basin"),
        ("Sink", "Kitchen", "sink"),
        ("bathroomMirror", "", "wall_mirror tall_mirror"),
        ("Cupboard", "Bathrooms", "bath_cabinet"),
        ("Radiator", "Bathroom", "towel_rail"),
        ("washerDryerStacked", "", "washing_machine"),
        ("Dishwasher", "Kitchen", "dishwasher"),
        ("Shoe Cabinet", "", "shoe_cabinet"),
        ("Wine Cabinet", "", "display_cabinet"),
        ("Wardrobe with mirror", "", "wardrobe"),
        ("Mirror wardrobe", "", "wardrobe"),
        ("Vanity table", "Bedroom", "desk"),
        *(
            (name, "Bathroom", "")
            for name in ("Stool", "Toilet brush", "toiletPaper", "Shower curtain", "Bath mat", "Basin tap")
        ),
    ],
)
def test_names(name, category, kinds):
    assert [kind.kind for kind in kinds_named(name, category)] == kinds.split()


@pytest.mark.parametrize("kind", known_kinds().values(), ids=list(known_kinds()))
def test_every_admitted_size_is_sound_in_a_room(kind):
    (width, depth, height), rule = kind.ranges, rule_for(kind.label, kind.kind)
    assert all(least <= typical <= most for least, typical, most in kind.ranges)
    assert rule.length[0] <= max(width[0], depth[0]) and max(width[2], depth[2]) <= rule.length[1]
    assert rule.height[0] <= height[0] and height[2] <= rule.height[1]


@pytest.mark.parametrize(
    ("model", "front", "image"),
    [("model.obj", "+x", "./images/t.png"), ("models/model_normalized.obj", "-z", "../images/t.png")],
    ids=["v1", "v2"],
)
def test_shapenet(library_of, model, front, image):
    vertices, quads = chair()
    files = {
        f"03001627/1a2b/{model}": obj_text(
            (vertices - vertices.mean(0), quads), "+y", front, NORMALISED, "m"
        ),
        f"03001627/1a2b/{Path(model).parent.as_posix()}/model.mtl": f"newmtl m\nmap_Kd {image}",
        "03001627/1a2b/images/t.png": png("blue"),
        "02691156/plane/model.obj": "not read",
    }
    library = library_of(files)
    assert (library.layout, library.skipped) == ("ShapeNetCore", [])
    assert_is_the_chair(library, tolerance=0.02)
    assert only_parts(library)[0].material.texture.getpixel((0, 0)) == (0, 0, 255)
    assert "ShapeNet" in library.entries[0].credit.licence


def test_shapenet_tables_get_a_kind_and_a_size_from_their_proportions(library_of):
    sizes = {"coffee": (1.1, 0.6, 0.4), "desk": (1.3, 0.62, 0.75), "dining": (1.4, 0.95, 0.75)}
    files = {f"04379243/{n}/model.obj": obj_text(block(*s), "+y", "+x", 0.3) for n, s in sizes.items()}
    for entry in library_of(files).entries:
        assert entry.id.endswith(entry.kind)
        assert entry.size == pytest.approx(sizes[entry.kind], rel=0.1)


@pytest.mark.parametrize(
    ("info", "opened"),
    [("", ""), ("", "3D-FUTURE-model"), ("3D-FUTURE-model/", ""), ("3D-FUTURE-model/", "3D-FUTURE-model")],
)
def test_3d_future(tmp_path, info, opened):
    categories = {
        "a": "Dining Chair",
        "b": "armchair",
        "c": None,
        "d": "Footstool / Sofastool / Bed End Stool / Stool",
    }
    rows = [
        {"model_id": name, "super-category": "Sofa", "category": text} for name, text in categories.items()
    ]
    files = {
        f"{info}model_info.json": json.dumps([*rows, {"model_id": "gone", "category": "Desk"}]),
        "3D-FUTURE-model/a/raw_model.obj": obj_text(chair(), material="m"),
        "3D-FUTURE-model/a/model.mtl": "newmtl m\nmap_Kd ./texture.png",
        "3D-FUTURE-model/a/texture.png": png("blue"),
        "3D-FUTURE-model/b/raw_model.obj": obj_text(block(80, 82, 85)),
    }
    library = open_library(write_tree(tmp_path / "future", files) / opened)
    assert_is_the_chair(library)
    assert library.parts(library.entries[0], (1, 1, 1), None)[0].material.texture
    assert (library.entries[1].kind, library.entries[1].size) == ("armchair", (0.8, 0.82, 0.85))
    assert (library.unclassified, [problem.model for problem in library.skipped]) == (["c", "d"], ["gone"])


def test_a_bed_frame_of_3d_future_is_a_bed(library_of):
    info = json.dumps([{"model_id": "a", "category": "Bed Frame"}])
    (entry,) = library_of(
        {"model_info.json": info, "a/raw_model.obj": obj_text(block(1.7, 2.1, 0.9))}
    ).entries
    assert (entry.label, entry.kind, entry.size) == ("bed", "double", (1.7, 2.1, 0.9))


def test_sweet_home_3d(tmp_path):
    piece = {"name": "Chaise é\\u20ac chair", "id": "Me#oak", "category": "Office", "model": "/m/a.obj"}
    piece |= {
        "width": 46,
        "depth": 50,
        "height": 90.0,
        "creator": "Zoë",
        "modelRotation": "1 0 0 0 0 1 0 -1 0",
    }
    vertices, quads = chair()
    pieces = [
        piece | {"ignored": "true"},
        piece,
        piece | {"id": "door", "doorOrWindow": "true"},
        piece | {"name": "Odd chair", "width": "wide"},
        piece | {"id": "lost", "model": "/../b.obj"},
    ]
    files = {
        "m/a.obj": obj_text((vertices * (3, 70, 11) + 5, quads), "+z", "-y"),
        "LICENSE.TXT": "See http://creativecommons.org/licenses/by/3.0/\r\n",
    }
    library = open_library(write_sh3f(tmp_path / "My Things.SH3F", pieces, files, "license=CC BY"))
    assert [entry.id for entry in library.entries] == ["my-things/oak"]
    assert_is_the_chair(library)
    licence = "CC BY, http://creativecommons.org/licenses/by/3.0/"
    assert library.entries[0].credit == Credit("Chaise é€ chair", "Zoë", licence)
    assert [problem.model for problem in library.skipped] == ["Odd chair", "lost"]


def test_the_debian_libraries():
    paths = sorted(DEBIAN.glob("*.sh3f"))
    if not paths:
        pytest.skip("needs Debian's sweethome3d-furniture, which is not part of the project")
    libraries = [open_library(path) for path in paths]
    assert sum(len(each.entries) + len(each.skipped) + len(each.unclassified) for each in libraries) == 820
    assert all("suits no" in problem.reason for each in libraries for problem in each.skipped)
    catalogue = Catalogue(libraries)
    entries = [entry for each in libraries for entry in each.entries]
    assert len(entries) > 170 and all("creativecommons.org" in entry.credit.licence for entry in entries)
    seats = [e for e in entries if e.label == "sofa" or (e.label == "chair" and e.kind != "stool")]
    upper = catalogue.shapes(seats)[..., 12:]
    assert (upper[:, :, 8:].sum((1, 2, 3)) > upper[:, :, :8].sum((1, 2, 3))).mean() > 0.97  # backs at +Y
    assert {entry.id.split("/")[0] for entry in catalogue.entries("pillow")} == {"builtin"}
    assert {"toilet", "bathtub", "shower", "basin", "towel_rail", "washing_machine"} <= {
        e.kind for e in entries
    }
    cisterns = catalogue.shapes([entry for entry in entries if entry.label == "toilet"])[..., 12:]
    assert not cisterns[:, :, :8].any()


def test_folders_name_the_class_and_sizes_the_kind(library_of):
    files = {
        "Night Stands/a.obj": block(0.45, 0.4, 0.5),
        "Wardrobes/ikea/a.obj": block(1.5, 0.6, 2.1),
        "cabinet/low.obj": block(1.6, 0.4, 0.45),
        "lamp/a.obj": block(0.4, 0.4, 1.6),
        "lamp/Pendant_01.obj": block(0.3, 0.3, 0.5),
        "Floor plant/a.obj": block(0.4, 0.4, 1.2),
        "__MACOSX/lamp/._a.obj": block(1, 1, 1),
    }
    library = library_of({name: obj_text(mesh) for name, mesh in files.items()})
    assert {(e.label, e.kind, e.mount, e.surface) for e in library.entries} == {
        ("night_stand", "night_stand", "floor", 1.0),
        ("cabinet", "wardrobe", "floor", None),
        ("cabinet", "tv_stand", "floor", 1.0),
        ("lamp", "floor", "floor", None),
        ("lamp", "pendant", "ceiling", None),
        ("floor_plant", "floor_plant", "floor", None),
    }
    assert not library.skipped


def test_a_library_may_be_one_class_and_a_manifest_may_name_the_class(tmp_path):
    files = {"a.obj": obj_text(chair()), "oak/b.obj": obj_text(chair()), "c.obj": obj_text(chair())}
    files["library.json"] = json.dumps({"models": {"c.obj": {"label": "High chair"}}})
    library = open_library(write_tree(tmp_path / "Chairs", files))
    labels = {entry.id: entry.label for entry in library.entries}
    assert labels == {"chairs/a.obj": "chair", "chairs/oak/b.obj": "chair", "chairs/c.obj": "high_chair"}


def test_the_manifest_applies_from_the_library_down_to_one_model(library_of):
    manifest = {
        "Name": "Atelier",
        "creator": "Ana",
        "License": "CC BY 4.0",
        "up": "Z",
        "models": {
            "Chair": {"front": "+X", "unit": "CM"},
            "chair\\b.obj": {"front": "-y", "size": ["46 cm", "0,5", 0.9], "kind": "Dining", "title": "B"},
            "chair/gone.obj": {},
        },
    }
    files = {
        "library.json": json.dumps(manifest).encode("utf-8-sig"),
        "chair/a.obj": obj_text(chair(), "+z", "+x", 100),
        "chair/b.obj": obj_text(chair(), "+z", "-y", 7),
    }
    library = library_of(files)
    assert [entry.id for entry in library.entries] == ["atelier/chair/a.obj", "atelier/chair/b.obj"]
    for entry in library.entries:
        assert_is_the_chair(library, entry)
    assert library.entries[1].credit == Credit("B", "Ana", "CC BY 4.0")
    assert [problem.model for problem in library.skipped] == ["chair/gone.obj"]


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ('{"frnt": "+z"}', "library.json: 'frnt'"),
        ('{"up": "north"}', "'up'"),
        ('{"up": "y", "front": "-y"}', "must be different axes"),
        ('{"scale": 0}', "'scale'"),
        ('{"scale": "half"}', "'scale'"),
        ('{"size": [1, 0, 1]}', r"'size\[1\]'"),
        ('{"kind": "throne"}', "one of: dining, desk, armchair, stool"),
        ('{"name": "Builtin"}', "built-in furniture"),
        ("{,}", "line 1"),
    ],
)
def test_a_bad_manifest_names_its_fault(library_of, manifest, message):
    with pytest.raises(InputError, match=message):
        library_of({"library.json": manifest, "chair/a.obj": obj_text(chair())})


def test_a_model_on_its_side_is_skipped_with_a_hint(library_of):
    (problem,) = library_of({"bed/a.obj": obj_text(block(1.6, 2.1, 0.5), "+z", "-y")}).skipped
    assert "on its side" in problem.reason


@pytest.mark.parametrize("hand", [1, -1])
def test_a_corner_sofa_has_an_l_footprint_and_a_seat(library_of, hand):
    vertices, quads = boxes(
        (-1.3, 0, 0, 1.3, 0.9, 0.4), (0.4, -0.9, 0, 1.3, 0, 0.4), (-1.3, 0.7, 0.4, 1.3, 0.9, 0.8)
    )
    (entry,) = library_of({"sofa/a.obj": obj_text((vertices * (hand, 1, 1), quads))}).entries
    footprint = Polygon(entry.footprint)
    assert (entry.kind, entry.surface) == ("corner", 0.5)
    assert all(footprint.distance(Point(x * hand, y)) < 1e-6 for x, y, _ in vertices)
    assert footprint.area < 1.12 * (2.6 * 0.9 + 0.9 * 0.9)


def test_a_lamp_is_retrieved_by_its_box(library_of):
    stem_and_shade = boxes((-0.02, -0.02, 0, 0.02, 0.02, 1.3), (-0.2, -0.2, 1.3, 0.2, 0.2, 1.6))
    library = library_of({"lamp/a.obj": obj_text(stem_and_shade)})
    assert library.shapes(library.entries).all()


def test_a_kitchen_unit_repeats_to_fill_a_run(library_of):
    library = library_of({"kitchen units/a.obj": obj_text(block(0.6, 0.6, 0.9))})
    (entry,) = library.entries
    (part,) = library.parts(entry, (1.95, 0.6, 0.9), None)
    assert entry.made_to_measure and len(part.faces) == 3 * 12
    assert np.unique(part.vertices[:, 0].round(3)) == pytest.approx([-0.975, -0.325, 0.325, 0.975])
    assert library.parts(entry, (1.95, 0.6, 0.9), None)[0] is part
