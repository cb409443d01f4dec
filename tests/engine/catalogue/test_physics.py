from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

from benchmarks.joints import corners_of, hits, piece_of, resized
from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.hulls import MOST_CORNERS, MOST_HULLS, part_colliders
from engine.catalogue.main_surface import with_look
from engine.geometry.mesh import Material, Part
from engine.scene import Look, Piece

CATALOGUE, LIBRARY = Catalogue(), builtin_library()
DESIGNS = {entry.design: entry for entry in (*LIBRARY.unoffered, *LIBRARY.entries)[::-1]}  # the smallest
OPENING_KINDS = {
    *("wardrobe", "closet", "chest", "sideboard", "tv_stand", "media_unit", "night_stand", "vanity"),
    *("kitchen_base", "kitchen_wall", "kitchen_tall", "kitchen_island", "sink", "stove", "dishwasher"),
    *("refrigerator", "washing_machine", "shoe_cabinet", "bath_cabinet", "filing_cabinet"),
    *("office_cabinet", "display_cabinet"),
}
OTHERS = {"desk", "desk-pedestal", "bed-storage", "bunk-painted"}
OPENING = [entry for entry in DESIGNS.values() if entry.kind in OPENING_KINDS or entry.design in OTHERS]


def piece(design, size=None):
    return replace(piece_of(DESIGNS[design]), size=size or DESIGNS[design].size)


def planes_of(colliders):
    return [ConvexHull(corners_of(collider)).equations for collider in colliders]


def is_solid(planes, points):
    return np.any([(points @ each[:, :3].T + each[:, 3]).max(-1) < 0 for each in planes], axis=0)


def landing(colliders, x, y, start):
    """The height at which a point that falls from `start` comes to rest, to half a millimetre."""
    heights = np.arange(start - 0.00025, 0, -0.0005)
    solid = is_solid(planes_of(colliders), np.c_[np.tile((x, y), (len(heights), 1)), heights])
    return heights[solid.argmax()] if solid.any() else 0


def part_of(*meshes):
    """With no vertex shared between triangles, as in an STL file."""
    vertices = np.concatenate([mesh.triangles for mesh in meshes]).reshape(-1, 3).astype(np.float32)
    return Part(vertices, np.arange(len(vertices)).reshape(-1, 3), vertices, Material("plain", (1, 1, 1)))


@pytest.mark.parametrize("entry", OPENING, ids=lambda entry: entry.design)
def test_doors_and_drawers_open_without_hitting_their_own_piece(entry):
    others = resized(entry, np.random.default_rng(OPENING.index(entry)))
    stretched, owned = next(others), next(others)
    sized = (piece_of(entry), stretched, owned)[OPENING.index(entry) % 3]
    joints, parts = CATALOGUE.joints(sized), CATALOGUE.parts(sized, None, opening=True)
    assert len({joint.name for joint in joints}) == len(joints) > 0
    assert all(joint.limit > (0.8 if joint.kind == "hinge" else 0.03) for joint in joints)
    assert {part.joint for part in parts} == set(CATALOGUE.masses(sized)) == {None, *joints}
    assert not any(part.joint for part in CATALOGUE.parts(sized, None))
    points = np.concatenate([part.vertices for part in parts])
    assert np.ptp(points, axis=0) == pytest.approx(sized.size, abs=0.002)
    assert hits(CATALOGUE, sized) == []


@pytest.mark.parametrize(
    ("design", "size"), [("fridge-twin", (0.66, 1.39, 1.46)), ("vanity-vessel", (0.4, 0.71, 0.8))]
)
def test_twin_doors_miss_each_other_at_the_worst_distortion(design, size):
    assert len(CATALOGUE.joints(piece(design, size))) == 2
    assert hits(CATALOGUE, piece(design, size)) == []


def test_a_mirror_as_deep_as_a_cabinet_is_one():
    for design in ("mirror", "mirror-round"):
        assert not CATALOGUE.joints(piece(design))
        assert len(CATALOGUE.joints(deep := piece(design, (0.6, 0.15, 0.7)))) == 1
        assert hits(CATALOGUE, deep) == []


def test_the_check_finds_a_door_that_opens_inwards():
    class Reversed(Catalogue):
        def parts(self, *arguments, **options):
            return self.reverse(super().parts(*arguments, **options))

        def colliders(self, piece):
            return self.reverse(super().colliders(piece))

        def reverse(self, items):
            return [
                replace(a, joint=a.joint and replace(a.joint, axis=(0, 0, -a.joint.axis[2]))) for a in items
            ]

    assert {hit.split(":")[0] for hit in hits(Reversed(), piece("wardrobe"))} == {"colliders", "meshes"}


def test_what_is_too_narrow_or_too_distorted_stays_shut():
    assert not CATALOGUE.joints(piece("kitchen-base", (0.12, 0.6, 0.9)))
    assert not CATALOGUE.joints(piece("fridge-twin", (0.4, 1.5, 1.8)))


def test_open_doors_stay_within_the_width_of_their_piece():
    for sized in map(piece, ("wardrobe", "kitchen-base", "fridge-french", "fridge-retro", "display")):
        for part in (part for part in CATALOGUE.parts(sized, None, opening=True) if part.joint):
            across = trimesh.transform_points(part.vertices, part.joint.pose(1))[:, 0]
            assert np.abs(across).max() < sized.size[0] / 2 + 0.001


def test_shelves_are_clear_and_have_a_collider_at_their_height():
    for sized in filter(CATALOGUE.shelves, map(piece_of, DESIGNS.values())):
        planes = planes_of(CATALOGUE.colliders(sized))
        for shelf in CATALOGUE.shelves(sized):
            plan = [(x, y) for x in np.linspace(*shelf.xs, 5) for y in np.linspace(*shelf.ys, 2)]
            levels = (shelf.z - 0.0005, shelf.z + 0.0005, shelf.z + shelf.headroom - 0.001)
            under, on, high = is_solid(planes, np.array([[(*at, z) for at in plan] for z in levels]))
            assert under.all(), (sized.model, shelf)
            assert not (on | high).any(), (sized.model, shelf)


def test_every_design_has_a_few_colliders_in_its_box_and_a_true_top():
    for entry in DESIGNS.values():
        sized = piece(entry.design, tuple((np.array(entry.size) * (1.1, 0.93, 1.04)).tolist()))
        colliders, (width, depth, height) = CATALOGUE.colliders(sized), sized.size
        points = np.concatenate([corners_of(collider) for collider in colliders])
        assert 0 < sum(collider.joint is None for collider in colliders) <= 48, entry.id
        assert (np.abs(points[:, :2]) < np.array([width, depth]) / 2 + 0.025).all(), entry.id
        assert all(
            np.linalg.det(each.matrix) == pytest.approx(1) and min(each.half) > 0 for each in colliders
        )
        if entry.mount == "floor":
            assert points[:, 2].min() == pytest.approx(0, abs=0.001), entry.id
        if entry.surface == 1:
            assert landing(colliders, 0.01, 0.01, height + 0.01) == pytest.approx(height, abs=0.001), entry.id


def test_beds_hold_a_ball_and_tables_leave_room_for_knees():
    for entry in DESIGNS.values():
        colliders = CATALOGUE.colliders(piece_of(entry)) if entry.label in ("bed", "desk", "table") else ()
        if entry.label == "bed" and entry.surface:
            for x in (-0.3, 0.3):
                assert landing(colliders, x, -0.1, 1) == pytest.approx(
                    entry.surface * entry.size[2], abs=0.002
                )
        elif entry.label == "desk" or (entry.label, entry.kind) == ("table", "dining"):
            assert landing(colliders, 0.1, 0.2 - entry.size[1] / 2, 0.62) < 0.06, entry.id


def test_sinks_and_baths_are_hollow():
    for entry in (entry for entry in DESIGNS.values() if entry.label in ("sink", "bathtub")):
        sized, triangles = piece_of(entry), []
        for part in CATALOGUE.parts(sized, None):
            triangles.append(part.vertices[part.faces].astype(float))
        triangles, at = np.concatenate(triangles), np.array([0.031, -0.05])
        (a, b, c), up = (triangles[..., :2] - at).transpose(1, 0, 2), triangles[..., 2]
        weights = np.stack([p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0] for p, q in ((b, c), (c, a), (a, b))], 1)
        floor = ((weights * up).sum(1)[under := (weights > 0).all(1)] / weights[under].sum(1)).max()
        assert landing(CATALOGUE.colliders(sized), *at, entry.size[2]) == pytest.approx(floor, abs=0.012), (
            entry.id
        )


@pytest.mark.parametrize(
    ("design", "least", "most"),
    [("chair-spindle", 2, 8), ("sofa-track", 25, 70), ("wardrobe", 50, 130), ("washer", 45, 90)],
)
def test_masses_are_plausible(design, least, most):
    assert least < sum(CATALOGUE.masses(piece(design)).values()) < most


def test_a_look_covers_the_same_surface_when_a_piece_opens():
    for entry in OPENING[::5]:
        covered = []
        for opening in (False, True):
            parts = CATALOGUE.parts(piece_of(entry), None, opening=opening)
            dressed = with_look(parts, Look(material="oak"))
            assert [part.joint for part in dressed] == [part.joint for part in parts]
            covered.append({old.material for old, new in zip(parts, dressed, strict=True) if old is not new})
        assert covered[0] == covered[1], entry.id


def test_an_unknown_model_is_one_box():
    (box,) = CATALOGUE.colliders(Piece("bed", "bed", "gone/bed", (0, 0, 0), (1.6, 2.0, 0.5)))
    assert box.shape == "box"
    assert (*box.half, box.matrix[2, 3]) == pytest.approx((0.8, 1.0, 0.25, 0.25))


def test_an_imported_table_keeps_its_legs_apart_and_a_flat_top_gains_thickness():
    legs = [trimesh.creation.cylinder(0.02, 0.7).apply_translation((x, 0, 0.35)) for x in (-0.5, 0.5)]
    top = trimesh.Trimesh([(-0.6, -0.4, 0.7), (0.6, -0.4, 0.7), (0, 0.4, 0.7)], [(0, 1, 2)])
    colliders = part_colliders((part_of(*legs), part_of(top)))
    assert len(colliders) == 3
    assert landing(colliders, 0, 0, 1) == pytest.approx(0.7, abs=0.001)
    assert landing(colliders, 0, 0, 0.68) == 0


def test_an_imported_model_has_a_bounded_number_of_hulls_and_corners():
    ball, places = trimesh.creation.icosphere(2, 0.02), np.random.default_rng(0).uniform(0, 1, (100, 3))
    colliders = part_colliders((part_of(*(ball.copy().apply_translation(at) for at in places)),))
    assert len(colliders) == MOST_HULLS
    assert max(len(collider.points) for collider in colliders) <= MOST_CORNERS
    assert is_solid(planes_of(colliders), places).mean() > 0.9
