import pytest

from engine.home import Home
from engine.joining import joined
from engine.plans import open_plan
from engine.plans.furniture import recognised
from engine.plans.guessing import guessed_types, type_named
from engine.room import Opening, Room
from engine.scene import Scene
from engine.scene_file import write_scene

NAMES = {
    "bedroom": ("Bedrom #3", "MSTR BR", "Chambre d'amis", "Elternschlafzimmer", "Dormitorio 2", "slaapkamer"),
    "bathroom": ("W.C.", "SdB", "Gäste-WC", "Master bath", "Cuarto de baño", "Bagno", "badkamer"),
    "living_room": ("livingRoom", "Séjour / cuisine", "Wohnen/Essen", "Salón", "Soggiorno"),
    "dining_room": ("Salle à manger", "Sala da pranzo"),
    "closet": ("Bedroom closet", "Ankleide"),
    "balcony": ("Terrasse",),
    None: ("008", "Room 2", "unidentified", ""),
}


def test_names_give_types():
    assert {name: type_named(name) for names in NAMES.values() for name in names} == {
        name: meant for meant, names in NAMES.items() for name in names
    }


@pytest.mark.parametrize(
    ("name", "bottom", "size", "meant"),
    [
        ("Fridge & Freezer", 0, (0.6, 0.66, 1.85), ("refrigerator", None, True)),
        ("Table basse", 0, (1.1, 0.6, 0.4), ("table", "coffee", False)),
        ("Cabinet", 1.4, (0.6, 0.3, 0.7), ("cabinet", "kitchen_wall", True)),
        ("Cabinet", 0, (1.5, 0.6, 2.1), ("cabinet", "wardrobe", False)),
        ("Doppelbett", 0, (1.8, 2.1, 0), ("bed", "double", False)),
        ("Heizkörper", 0.15, (1, 0.1, 0.6), ("radiator", None, True)),
        ("Toilet paper", 0.7, (0.1, 0.1, 0.1), None),
        ("Bed", 0, (0.3, 0.5, 0.2), None),
        ("Plant", 0.75, (0.3, 0.3, 0.4), None),
    ],
)
def test_things_are_known_by_name_and_size(name, bottom, size, meant):
    piece = recognised(name, (0, 0, bottom), size, 0)
    assert (piece and (piece.label, piece.kind, piece.fixed)) == meant


def test_empty_rooms_are_told_by_their_sizes_and_doors():
    def room(left, right, bottom, top, *openings):
        return Room("", ((left, bottom), (right, bottom), (right, top), (left, top)), 2.5, openings)

    def hole(kind, x, y):
        return Opening(kind, (x, y), (x + 0.8, y), 0.9 * (kind == "window"), 2.05)

    rooms = {
        "hall": room(0, 11, -1.3, -0.1, *(hole("door", x, -0.1) for x in (1, 6, 9.5))),
        "living_room": room(0, 5, 0, 4, hole("window", 1, 4), hole("door", 3, 4)),
        "bedroom": room(5.1, 9, 0, 4, hole("window", 6, 4)),
        "bathroom": room(9.1, 11, 0, 2),
        "balcony": room(0, 5, 4.3, 6),
    }
    assert guessed_types(joined(Home.empty(rooms)).rooms) == {name: name for name in rooms}


def test_our_own_file_keeps_its_pins_and_may_be_saved_over(tmp_path):
    scene = Scene(Room.rectangle("office", 3, 4), ())
    write_scene(tmp_path / "a.json", scene, [None, scene])
    plan = open_plan(tmp_path / "a.json")
    assert (plan.subject, plan.pins, plan.imported) == (scene, (None, scene), False)
