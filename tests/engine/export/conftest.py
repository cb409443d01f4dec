import pytest

from engine.catalogue.catalogue import Catalogue
from engine.room import Opening, Room
from engine.scene import Piece, Scene


@pytest.fixture(scope="session")
def catalogue():
    return Catalogue()


@pytest.fixture(scope="session")
def scene(catalogue):
    """An L-shaped bedroom, wound clockwise and away from the origin, with twins and a turned chair."""

    def piece(name, kind, position, yaw):
        label = name.rpartition("_")[0]
        entry = next(entry for entry in catalogue.entries(label) if entry.kind == kind)
        return Piece(name, label, entry.id, position, entry.size, yaw, kind=kind)

    outline = ((10, 20), (10, 24), (15, 24), (15, 21), (14, 21), (14, 20))
    openings = (
        Opening("door", (11.1, 20), (10.2, 20), 0, 2.05),
        Opening("window", (15, 22), (15, 23.2), 0.9, 2.2),
    )
    pieces = (
        piece("bed_1", "double", (12.5, 22.9, 0), 0),
        piece("night_stand_1", "night_stand", (11.3, 23.75, 0), 0),
        piece("night_stand_2", "night_stand", (13.7, 23.75, 0), 0),
        piece("cabinet_1", "wardrobe", (10.35, 22, 0), 90),
        piece("chair_1", "armchair", (13.2, 20.7, 0), 210),
        piece("picture_1", "picture", (12.5, 23.98, 1.4), 0),
        piece("lamp_1", "pendant", (12.5, 21.5, 2.0), 0),
    )
    return Scene(Room("bedroom", outline, 2.7, openings), pieces)
