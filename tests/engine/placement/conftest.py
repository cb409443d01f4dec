import numpy as np
import pytest

from engine.catalogue.catalogue import Catalogue
from engine.placement.furnish import furnish
from engine.retrieval.retrieve import retrieve
from engine.scene import Scene
from engine.tables.room_types import room_types
from engine.voxels.gridding import floor_plan, frame_for
from engine.voxels.volume import INSIDE, Volume


@pytest.fixture(scope="session")
def catalogue():
    return Catalogue()


@pytest.fixture(scope="session")
def paint():
    """A volume from (label, x0, x1, y0, y1, z0, z1) blocks; later ones paint over, and None erases."""

    def volume(room, *blocks, classes=None):
        kind = room_types().get(room.type, room_types()["bedroom"])
        classes, frame = classes or kind.classes, frame_for(room, kind.stride)
        labels, plan = np.zeros(frame.shape, np.uint8), floor_plan(room, frame)
        for label, x0, x1, y0, y1, z0, z1 in blocks:
            labels[x0:x1, y0:y1, z0:z1] = classes.index(label) + 1 if label else 0
        labels[plan & INSIDE == 0] = 0
        return Volume.of_labels(labels, classes, frame, plan)

    return volume


@pytest.fixture(scope="session")
def furnished(catalogue, paint):
    """The scene that some blocks become, and its furnishing."""

    def both(room, *blocks, classes=None, **options):
        furnishing = furnish(
            retrieve(paint(room, *blocks, classes=classes), catalogue), room, catalogue, **options
        )
        return Scene(furnishing.room, furnishing.pieces), furnishing

    return both


@pytest.fixture(scope="session")
def paint_kinds(paint):
    """As `paint`, from blocks of kinds."""

    def volume(room, *blocks):
        kinds = tuple(dict.fromkeys(name for name, *_ in blocks if name))
        return paint(room, *blocks, classes=kinds).merged(room_types()[room.type].classes)

    return volume
