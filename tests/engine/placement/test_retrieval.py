import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.spatial.distance import cdist

from benchmarks.known_furniture import rasterise, turn_between
from engine.errors import InputError
from engine.placement.furnish import furnish
from engine.placement.site import make_piece
from engine.retrieval.matching import ModelBank, VoxelModel
from engine.retrieval.retrieve import retrieve
from engine.retrieval.voxel_models import touched_voxels, turned_models, voxelise_diagonally, voxelise_model
from engine.room import Room
from engine.scene import Scene
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

ROOM = Room.rectangle("bedroom", 4.0, 4.0)


def plain_terms(voxels, filled, touched, anchor, others):
    """Equation 3 for one model, as the paper writes it."""
    gaps = cdist(voxels, np.argwhere(filled) + anchor - (filled.shape[0] // 2, filled.shape[1] // 2, 0))
    low = np.array(anchor) - (touched.shape[0] // 2, touched.shape[1] // 2, 0)
    around = np.argwhere(others)
    around = {tuple(v) for v in around[((around >= low) & (around < low + touched.shape)).all(1)]}
    own = {tuple(point) for point in np.argwhere(touched) + low}
    return gaps.min(0).mean() + gaps.min(1).mean(), len(own & around) / len(own | around)


@pytest.mark.parametrize("room_type", ["bedroom", "living_room", "kitchen"])
def test_equation_3_equals_a_plain_loop_over_models_and_rotations(catalogue, room_type):
    volume = voxelise(sample_room(room_type, np.random.default_rng(3)))
    stride = volume.frame.stride
    for match in {match.instance.label: match for match in retrieve(volume, catalogue).matches}.values():
        blob, turns = match.instance, match.stock.turns
        box = np.subtract(blob.high, blob.low)
        anchor = np.add(blob.low, (box[0] // 2, box[1] // 2, 0))
        others = (volume.labels > 0) & (volume.labels != volume.classes.index(blob.label) + 1)
        assert turns == (8 if blob.label in {"chair", "table", "lamp"} else 4)
        for row, entry in enumerate(catalogue.entries(blob.label)):
            for turn in range(turns):
                size = entry.size
                if entry.made_to_measure:
                    height = box[2] * stride if blob.label == "curtain" else size[2]
                    size = (box[turn % 2] * stride, size[1], height)
                quarters, askew = divmod(turn * 4, turns)
                upright = (voxelise_diagonally if askew else voxelise_model)(
                    catalogue.shapes([entry])[0], size, stride
                )
                touched = upright if askew else touched_voxels(upright, size, stride)
                turned = np.rot90(upright, quarters), np.rot90(touched, quarters)
                expected = plain_terms(blob.voxels, *turned, anchor, others)
                assert (match.chamfer[row, turn], match.collision[row, turn]) == pytest.approx(
                    expected, abs=1e-4
                )


masks = arrays(bool, array_shapes(min_dims=3, max_dims=3, max_side=6)).filter(np.any)
cells = st.tuples(*[st.integers(0, 7)] * 3)


@given(
    st.lists(masks, min_size=1, max_size=4), st.lists(st.tuples(masks, cells, cells), min_size=2, max_size=3)
)
def test_any_models_against_any_blobs_in_any_order(models, blobs):
    bank = ModelBank([VoxelModel(model, model) for model in models])
    others = np.random.default_rng(0).random((9, 9, 9)) < 0.3
    for blob, corner, anchor in blobs:
        expected = [plain_terms(np.argwhere(blob) + corner, model, model, anchor, others) for model in models]
        assert np.transpose(bank.match(blob, corner, anchor, others)) == pytest.approx(
            np.array(expected), abs=1e-4
        )


def test_turns_go_counter_clockwise():
    back = np.zeros((16, 16, 16), bool)
    back[:, 12:] = True
    for turn, (voxels, _) in enumerate(turned_models(back, (1.6, 1.6, 0.2), 0.2, 8)):
        x, y, _ = np.argwhere(voxels).mean(0) + 0.5 - np.array(voxels.shape) / 2
        assert turn_between(np.degrees(np.arctan2(y, x)), 90 + 45 * turn) < 1


def test_a_model_touches_the_voxels_that_it_was_rounded_out_of():
    assert touched_voxels(np.ones((2, 2, 2), bool), (0.47, 0.38, 0.46), 0.2).shape == (4, 2, 3)


def tallest(catalogue, label, kind):
    return max((e for e in catalogue.entries(label) if e.kind == kind), key=lambda entry: entry.size[2])


def best_of(catalogue, pieces, method, label):
    matches = retrieve(rasterise(Scene(ROOM, tuple(pieces)), catalogue), catalogue, method=method).matches
    return next(match for match in matches if match.instance.label == label).best()


@pytest.mark.parametrize(("label", "kind"), [("bed", "double"), ("chair", "armchair")])
def test_shape_finds_a_facing_that_a_box_cannot(catalogue, label, kind):
    entry, right = tallest(catalogue, label, kind), {"shape": 0, "box": 0}
    for yaw in (0, 90, 180, 270):
        piece = make_piece(entry, (2.0, 2.0, 0.0), entry.size, yaw)
        for method in right:
            right[method] += best_of(catalogue, [piece], method, label)[1] == yaw
    assert right["shape"] == 4
    assert right["box"] <= 2


def test_only_shape_tells_a_unit_that_holds_a_television_from_a_solid_one(catalogue, paint):
    solid = [("cabinet", 4, 16, 0, 3, 0, 10)]
    holding = [*solid, (None, 6, 14, 0, 3, 2, 8), ("television", 7, 13, 1, 2, 2, 6)]

    def kinds(method):
        matches = (retrieve(paint(ROOM, *b), catalogue, method=method).matches[0] for b in (solid, holding))
        return [match.best()[0].kind for match in matches]

    assert kinds("shape") == ["wardrobe", "media_unit"]
    assert kinds("box") == ["wardrobe", "wardrobe"]


def test_only_shape_sees_that_a_chair_under_a_desk_is_no_collision(catalogue, paint):
    blocks = (
        ("desk", 4, 11, 0, 3, 0, 4),
        (None, 5, 10, 0, 3, 0, 3),
        ("chair", 6, 9, 1, 4, 0, 2),
        ("chair", 6, 9, 3, 4, 2, 5),
    )
    collision = {}
    for method in ("shape", "box"):
        desk = next(
            m
            for m in retrieve(paint(ROOM, *blocks), catalogue, method=method).matches
            if m.instance.label == "desk"
        )
        collision[method] = desk.collision.ravel()[desk.scores(1.0).argmin()]
    assert collision["shape"] == 0 < collision["box"]


def test_a_greater_weight_chooses_models_that_collide_less(catalogue):
    rng, changed = np.random.default_rng(0), 0
    for _ in range(24):
        scene = sample_room("bedroom", rng)
        retrieval = retrieve(voxelise(scene), catalogue)
        loose, strict = (
            sum(
                own.collision
                for own, *_ in furnish(
                    retrieval, scene.room, catalogue, collision_weight=weight
                ).alternatives.values()
            )
            for weight in (0, 10)
        )
        assert strict <= loose
        changed += strict < loose
    assert changed >= 8


def test_an_unknown_method_is_refused(catalogue, paint):
    with pytest.raises(InputError, match="shape or box"):
        retrieve(paint(ROOM), catalogue, method="nearest")
