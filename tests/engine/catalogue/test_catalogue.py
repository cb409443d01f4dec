from dataclasses import dataclass

import numpy as np
import pytest

from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.catalogue.styles import finish, style_names, style_title
from engine.scene import Piece
from engine.tables.reading import read_table


@dataclass
class Shop:
    entries: tuple[Entry, ...]
    name = "shop"

    unoffered = ()

    def shapes(self, entries):
        return np.zeros((len(entries), 16, 16, 16), bool)

    def parts(self, entry, size, style):
        return (entry.id, size, style)


def model(name, label, kind, mount="floor"):
    return Entry(f"shop/{name}", label, kind, name, name, (1.0, 1.0, 1.0), mount)


def piece_of(entry):
    return Piece("piece", entry.label, entry.id, (0, 0, 0), entry.size)


def test_a_library_replaces_only_the_kinds_that_it_has():
    catalogue = Catalogue([Shop((model("throne", "chair", "armchair"), model("harp", "harp", "harp")))])
    chairs = catalogue.entries("chair")
    assert [entry.id for entry in chairs if entry.kind == "armchair"] == ["shop/throne"]
    assert {entry.kind for entry in chairs} == {"armchair", "dining", "desk", "stool"}
    assert catalogue.entries("bed") == Catalogue().entries("bed")
    assert "harp" in catalogue.labels
    assert catalogue.entries("piano") == ()


def test_a_model_of_no_finer_kind_replaces_all_but_other_mounts_and_fitted_pieces():
    catalogue = Catalogue([Shop((model("torch", "lamp", "lamp"), model("box", "cabinet", "cabinet")))])
    assert {entry.kind for entry in catalogue.entries("lamp")} == {
        "lamp",
        "table",
        "ceiling",
        "pendant",
        "wall",
    }
    kinds = {entry.kind for entry in catalogue.entries("cabinet")}
    assert {"kitchen_base", "kitchen_corner", "filler"} <= kinds
    assert "chest" not in kinds


def test_replaced_models_still_open():
    bed = Catalogue().entries("bed")[0]
    catalogue = Catalogue([Shop((model("cot", "bed", "bed"),))])
    assert bed not in catalogue.entries("bed")
    assert catalogue.parts(piece_of(bed), None) == Catalogue().parts(piece_of(bed), None)


def test_each_entry_is_served_by_its_own_library():
    cot = model("cot", "bed", "bed")
    catalogue = Catalogue([Shop((cot,))])
    sofa = catalogue.entries("sofa")[0]
    assert catalogue.shapes([sofa, cot, sofa]).any(axis=(1, 2, 3)).tolist() == [True, False, True]
    assert catalogue.parts(piece_of(cot), "loft") == ("shop/cot", cot.size, "loft")


@pytest.mark.parametrize("missing", ["gone/bed", "builtin/hammock-200", "builtin/", "", "builtin/bed\n"])
def test_a_box_stands_in_for_an_unknown_model(missing):
    assert Catalogue().entry(missing) is None
    (box,) = Catalogue().parts(Piece("bed_1", "bed", missing, (0, 0, 0), (1.6, 2.0, 0.2)), None)
    assert np.ptp(box.vertices, axis=0) == pytest.approx((1.6, 2.0, 0.2))


@pytest.mark.parametrize(
    ("model_id", "design", "width"),
    [
        ("builtin/bed-panel-160", "bed-panel", 1.55),
        ("builtin/desk-141x60x75", "desk", 1.4),
        ("builtin/chair-spindle", "chair-spindle", 0.44),
    ],
)
def test_a_size_that_is_not_offered_finds_its_design(model_id, design, width):
    entry = Catalogue().entry(model_id)
    assert (entry.design, entry.size[0]) == (design, width)


def test_styles_change_materials_and_never_geometry():
    piece = piece_of(Catalogue().entries("bed")[0])
    dressed = [Catalogue().parts(piece, style) for style in style_names()]
    assert len({tuple(part.material.colour for part in parts) for parts in dressed}) == len(dressed) >= 5
    for parts in dressed:
        assert all(np.array_equal(a.vertices, b.vertices) for a, b in zip(parts, dressed[0], strict=True))


@pytest.mark.parametrize("style", style_names())
def test_a_style_gives_every_finish_and_no_other(style):
    table = read_table("styles")
    assert style_title(style)
    assert set(table["styles"][style]) <= {"title", "palette", *table["finishes"]}
    for name, row in table["finishes"].items():
        assert name in table["styles"][style] or {"colour", "art"} & set(row), f"{name} has no colour"
        texture = finish(style, name).material.texture
        assert texture is None or (texture.mode == "RGB" and max(texture.size) <= 512)


def test_no_style_and_an_unknown_one_mean_the_first():
    assert finish(None, "wood") is finish("brutalist", "wood") is finish(style_names()[0], "wood")


def test_twins_share_their_parts():
    piece = piece_of(builtin_library().entries[0])
    assert Catalogue().parts(piece, None) is Catalogue().parts(piece, None)
