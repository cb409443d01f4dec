from dataclasses import replace

import pytest
import torch

from engine.networks.drawing import RoomSampler
from engine.networks.model_file import load_model, shipped_model_path
from engine.projection import Camera, view_volume
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from engine.search import terms
from engine.view import View
from trainer.synth.voxelise import voxelise

OPENINGS = (
    Opening("door", (0.2, 0.0), (1.0, 0.0), 0.0, 2.0),
    Opening("window", (4.2, 1.0), (4.2, 2.4), 0.9, 2.2),
)
ROOM = replace(Room.rectangle("bedroom", 4.2, 3.6, 2.6), openings=OPENINGS)
BED = Piece("bed_1", "bed", "", (2.0, 2.6, 0.0), (1.6, 2.0, 1.0))
WARDROBE = Piece("cabinet_1", "cabinet", "", (2.6, 0.3, 0.0), (1.2, 0.6, 2.2), 180)
CURTAIN = Piece("curtain_1", "curtain", "", (4.1, 1.7, 0.0), (1.8, 0.15, 2.4), 270)


@pytest.fixture(scope="module")
def sampler():
    return RoomSampler(load_model(shipped_model_path("bedroom")), ROOM)


def costs(term, *rooms):
    volumes = [torch.from_numpy(voxelise(Scene(ROOM, pieces)).probabilities) for pieces in rooms]
    return term(terms.Drawn(torch.stack(volumes).transpose(-1, -2))).tolist()


def moved(piece, x, y, yaw=None):
    return replace(piece, position=(x, y, 0.0), yaw=piece.yaw if yaw is None else yaw)


def test_doors(sampler):
    clear, blocked = costs(terms.clear_doors(sampler), (BED, WARDROBE), (BED, moved(WARDROBE, 0.8, 0.3)))
    assert clear == 0
    assert blocked > 2


def test_windows(sampler):
    rooms = (BED, WARDROBE, CURTAIN), (moved(WARDROBE, 3.9, 1.7, 270),), (moved(CURTAIN, 0.1, 1.7),)
    fine, hidden, stray = costs(terms.clear_windows(sampler), *rooms)
    assert fine == 0
    assert min(hidden, stray) > 0.5


def test_a_kept_piece_is_best_drawn_where_it_stands(sampler):
    there, nothing, clash = costs(terms.around(BED, sampler), (BED,), (), (moved(WARDROBE, 2.0, 3.0),))
    assert there == pytest.approx(0, abs=1e-5)
    assert there < nothing < clash
    assert costs(terms.nowhere_else("bed", [BED], sampler), (BED,), (moved(BED, 3.2, 1.0),))[1] > 4


def test_a_fuller_room_is_never_worse_for_being_fuller():
    fullness = terms.fullness(torch.full((9,), 10.0), torch.full((9,), 2.0), 9)
    bare, full = costs(
        lambda drawn: fullness(drawn) + terms.tidiness(drawn), (BED,), (BED, WARDROBE, CURTAIN)
    )
    assert full < bare - 0.5


@pytest.mark.parametrize("size", [(32, 18), (160, 120)])
def test_a_view_agrees_best_with_its_own_room(sampler, size):
    volume, camera = voxelise(Scene(ROOM, (BED, CURTAIN))), Camera((0.5, 0.7, 1.5), 40, -12)
    depth, labels = view_volume(volume, camera, size)
    term = terms.agreement(
        View(depth.numpy(), labels.argmax(-1).byte().numpy(), volume.classes, camera), sampler
    )
    same, shifted, without = costs(term, (BED, CURTAIN), (moved(BED, 2.6, 2.6), CURTAIN), (CURTAIN,))
    assert same < 1
    assert same + 1 < shifted < without


def test_pieces_are_counted_by_patches_not_by_area():
    wide, two = (replace(WARDROBE, size=(2.4, 0.6, 2.2)),), (WARDROBE, moved(WARDROBE, 1.0, 3.3))
    assert costs(terms.apart(1, 2, 1.0), wide, two) == [0.5, 0]


def test_the_first_volumes_inventory_is_liked_and_a_lack_costs_most():
    def like_the_first(drawn):
        first = drawn.pieces(torch.full((9,), 6.0))[0]
        return terms.inventory(first, torch.full((9,), 6.0), torch.full((9,), 2.0), torch.ones(9))(drawn)

    rooms = (BED, WARDROBE), (BED, moved(WARDROBE, 1.8, 0.3)), (BED, WARDROBE, CURTAIN), (BED,)
    first, same, more, fewer = costs(like_the_first, *rooms)
    assert first == same == 0 < more < fewer
