"""Furniture packs as they are downloaded: classes from names, and one scale for all."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.catalogue import Catalogue
from engine.errors import InputError
from engine.libraries.kinds import known_kinds
from engine.libraries.listing import Model, rotation_for
from engine.libraries.registry import open_library
from engine.libraries.report import brief
from engine.libraries.sizing import pack_scales, read_size
from tests.made_up_models import assert_is_the_chair, block, chair, chair_gltf, glb, obj_text, write_tree

CASES = Path(__file__).parents[2] / "cases" / "libraries"
# At life size.
KIT = {
    "bedDouble": ("double", (1.7, 2.15, 0.9)),
    "table": ("dining", (1.6, 0.9, 0.75)),
    "chairCushion": ("dining", (0.45, 0.5, 0.9)),
    "kitchenCabinet": ("kitchen_base", (0.8, 0.6, 0.9)),
    "lampRoundFloor": ("floor", (0.35, 0.35, 1.65)),
}


def kit(scale, folder=""):
    return {f"{folder}{name}.obj": obj_text(block(*size), scale=scale) for name, (_, size) in KIT.items()}


def by_name(library):
    return {Path(entry.id).stem: entry for entry in library.entries}


def assert_is_the_kit(entries):
    assert sorted(Path(entry.id).stem for entry in entries) == sorted(KIT)
    for entry in entries:
        kind, size = KIT[Path(entry.id).stem]
        assert (entry.kind, entry.size) == (kind, pytest.approx(size, rel=0.04))


def test_names_outrank_sizes_in_a_pack_at_half_scale():
    found = by_name(open_library(CASES / "pack-scale/lib"))
    assert {name: (entry.kind, entry.mount) for name, entry in found.items()} == {
        "kitchenCabinet": ("kitchen_base", "floor"),
        "lampFloor": ("floor", "floor"),
        "lamp_table": ("table", "surface"),
        "table": ("dining", "floor"),
    }
    assert found["kitchenCabinet"].size[1:] == pytest.approx((0.6, 0.9), abs=0.03)
    assert found["table"].size == pytest.approx((1.6, 0.9, 0.73), abs=0.05)
    assert 1.6 < found["lampFloor"].size[2] < 1.8 and 0.25 < found["lamp_table"].size[0] < 0.5


def test_gltf_is_in_metres():
    library = open_library(CASES / "gltf-read-as-feet/lib")
    (swing,) = library.entries
    assert (list(library.scales), library.resized) == ([1.0], {swing.id})
    assert (swing.kind, swing.size) == (
        "armchair",
        pytest.approx((0.885, 0.72, 1.3), abs=0.01),
    )  # the tallest


@pytest.mark.parametrize("layout", ["flat", "nested"])
def test_a_pack_as_downloaded(layout):
    (entry,) = open_library(CASES / "pack-as-downloaded" / layout).entries
    assert (entry.label, entry.kind, entry.size) == ("chair", "dining", (0.46, 0.5, 0.88))


@pytest.mark.parametrize(
    ("pack", "scale", "kinds"),
    [
        ("kenney", 2, "double desk kitchen_base stove floor table ceiling wall dining"),
        ("kaykit", 0.7, "dining floor table dining"),
        ("polyhaven", 1, "dining"),
        ("aws-dae", 1, "night_stand"),
    ],
)
def test_real_packs(shared, pack, scale, kinds):
    library = open_library(shared / "samples/furniture" / pack)
    assert [entry.kind for entry in library.entries] == kinds.split()
    assert list(library.scales) == [pytest.approx(scale, rel=0.05)]
    among_others = {e.id: e.size for e in open_library(shared / "samples/furniture").entries}
    assert all(among_others[f"furniture/{entry.id}"] == entry.size for entry in library.entries)


@pytest.mark.parametrize("scale", [0.013, 0.5, 1, 1.45, 5, 100])
def test_a_pack_at_any_scale_comes_to_life_size(library_of, scale):
    assert_is_the_kit(library_of(kit(scale)).entries)


def test_models_in_a_folder_each_share_a_scale(library_of):
    files = {f"{number}/{name}": text for number, (name, text) in enumerate(kit(0.5).items())}
    assert_is_the_kit(library_of(files).entries)


def test_two_packs_in_one_library_have_a_scale_each(library_of):
    entries = library_of(kit(0.5, "small/") | kit(1.5, "large/Assets/")).entries
    for pack in ("small", "large"):
        assert_is_the_kit([entry for entry in entries if f"/{pack}/" in entry.id])


def test_a_model_in_another_unit_than_its_pack_keeps_its_size(library_of):
    library = library_of(kit(1) | {"chair_oak.obj": obj_text(chair(), scale=1000)})
    assert_is_the_chair(library, by_name(library)["chair_oak"])
    assert not library.resized


@pytest.mark.parametrize(("manifest", "factor"), [({"scale": 2}, 1), ({"scale": 2, "unit": "cm"}, 100)])
def test_the_manifest_states_a_scale(library_of, manifest, factor):
    table = {"table.obj": obj_text(block(0.8, 0.45, 0.37), scale=factor)}
    assert library_of(table).entries[0].kind == "coffee"
    (entry,) = library_of(table | {"library.json": json.dumps(manifest)}).entries
    assert (entry.kind, entry.size) == ("dining", (1.6, 0.9, 0.74))


@pytest.mark.parametrize(
    ("path", "size", "kind"),
    [
        ("lamp/wall.obj", (0.3, 0.3, 0.4), "wall"),
        ("Models/Kitchen/cabinet_01.obj", (0.6, 0.6, 0.9), "kitchen_base"),
        ("Pack/Wardrobes/pax/model.obj", (1.5, 0.6, 2.1), "wardrobe"),
        ("Sofa set/coffee_table.obj", (1.6, 0.9, 0.55), "coffee"),
        ("sinks/a.obj", (0.55, 0.42, 0.95), "basin"),
        ("sinks/a.obj", (0.8, 0.6, 1.1), "sink"),
        ("cabinets/a.obj", (0.8, 0.3, 1.0), "chest"),
        ("cabinets/shoe.obj", (0.8, 0.3, 1.0), "shoe_cabinet"),
        ("Pack/Bathroom/cabinet_01.obj", (0.4, 0.33, 1.7), "bath_cabinet"),
        ("toilets/a.obj", (0.38, 0.65, 0.8), "toilet"),
        ("sofa_cushion.obj", (0.5, 0.15, 0.45), "pillow"),
    ],
)
def test_folders_and_names_together(library_of, path, size, kind):
    (entry,) = library_of({path: obj_text(block(*size))}).entries
    assert (entry.kind, entry.size) == (kind, size)


def test_one_download_is_named_by_its_folder(tmp_path):
    assert_is_the_chair(open_library(write_tree(tmp_path / "oak_chair", {"scene.glb": glb(*chair_gltf())})))


def test_a_library_whose_names_say_nothing_still_opens(library_of):
    library = library_of({"Models/a.obj": obj_text(chair())})
    assert (library.entries, [entry.id for entry in library.unoffered]) == ([], ["mine/Models/a.obj"])


def test_a_zip_needs_no_unpacking(tmp_path):
    write_tree(tmp_path / "tree", kit(0.5, "Kit/Models/") | {"__MACOSX/Kit/._table.obj": ""})
    library = open_library(shutil.make_archive(tmp_path / "Kit 2.0", "zip", tmp_path / "tree"))
    assert (library.name, library.skipped) == ("kit-2-0", [])
    assert_is_the_kit(library.entries)


@pytest.fixture
def mixed(library_of):
    files = {
        "Kit/GLTF format/chairOak.glb": glb(*chair_gltf()),
        "Kit/OBJ format/chairOak.obj": obj_text(chair(), scale=10),
        "Kit/fbx(unity)/chairOak.fbx": "",
        "Kit/fbx(unity)/sofa.fbx": "",
        "Kit/OBJ format/cactus.obj": obj_text(block(0.3, 0.3, 0.6)),
        "Kit/OBJ format/televisionAntenna.obj": obj_text(block(1, 0.2, 0.6)),
        "Kit/OBJ format/stove.obj": obj_text(block(0.6, 0.5, 0.04)),
    }
    return library_of(files)


def test_formats_count_once_and_what_is_left_out_is_named(mixed):
    assert [entry.id for entry in mixed.entries] == ["mine/Kit/GLTF format/chairOak.glb"]
    assert mixed.copies == ["Kit/OBJ format/chairOak.obj"]
    assert [Path(name).stem for name in mixed.unclassified] == ["cactus", "televisionAntenna"]
    assert [Path(problem.model).name for problem in mixed.skipped] == ["sofa.fbx", "stove.obj"]
    for fact in ("Models: 1 (chair 1)", "Scale: in m", "counted once: 1", "not used: 2", "suits no stove"):
        assert fact in brief(mixed)


def test_a_model_that_is_not_offered_can_still_be_drawn_for_a_saved_scene(mixed):
    names = ("cactus", "chairOak", "stove", "televisionAntenna")
    assert [entry.id for entry in mixed.unoffered] == [f"mine/Kit/OBJ format/{name}.obj" for name in names]
    catalogue = Catalogue([mixed])
    for entry in mixed.unoffered:
        assert catalogue.entry(entry.id) == entry and entry not in catalogue.entries(entry.label)
    (part,) = mixed.parts(mixed.unoffered[1], (0.46, 0.5, 0.9), None)
    assert (len(part.faces), np.ptp(part.vertices, axis=0)) == (36, pytest.approx((0.46, 0.5, 0.9)))


@pytest.mark.parametrize(("first", "kept"), [(b"broken", ["obj"]), (glb(*chair_gltf()), ["glb", "obj"])])
def test_a_namesake_is_used_if_the_first_is_broken_or_another_model(library_of, first, kept):
    library = library_of({"chair.glb": first, "chair.obj": obj_text(block(0.8, 0.8, 0.8))})
    assert [entry.id[-3:] for entry in library.entries] == kept


@given(
    st.lists(st.tuples(st.sampled_from(list(known_kinds().values())), *[st.floats(0.05, 5)] * 3), max_size=6)
)
def test_whatever_is_kept_is_of_its_named_kind_in_range_and_not_misshapen(rows):
    turn = rotation_for("+y", "+z")
    boxed = [
        (Model("", "", "", (kind,), turn, units=(1.0,), rescale=True, pack=""), box) for kind, *box in rows
    ]
    for (model, extent), scale in zip(boxed, pack_scales(boxed), strict=True):
        try:
            reading = read_size(model, extent, scale)
        except InputError as error:
            assert "suits no" in str(error)
            continue
        changes = np.divide(reading.size, extent)
        assert reading.kind is model.kinds[0] and reading.kind.holds(reading.size)
        assert changes.max() / changes.min() < 1.6
