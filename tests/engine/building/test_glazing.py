import json
from collections import Counter
from dataclasses import replace

import pytest
import shapely

from engine.building.glazing import glazed_doors
from engine.building.shell import wall_nodes
from engine.geometry.gaps import gap_of
from engine.room import Opening, Room
from engine.scene_file import scene_from_dict


def door(start, end, **how):
    return Opening("door", start, end, 0, 2.05, **how)


WAY_IN, WINDOW = door((0.2, 0), (1.1, 0)), Opening("window", (0.1, 4), (1.5, 4), 0.9, 2.1)
PATIO = door((5, 1), (5, 3.2))


def room_with(*openings):
    return replace(Room.rectangle("living_room", 5, 4), openings=openings)


@pytest.mark.parametrize(
    ("other", "windows", "glazed"),
    [
        (PATIO, [WINDOW], True),
        (door((3, 4), (3.9, 4)), [WINDOW], True),
        (door((0, 3), (0, 3.9)), [WINDOW], True),
        (door((5, 1), (5, 2.4)), [], True),
        (door((5, 1), (5, 2.4)), [WINDOW], False),
        (door((5, 1), (5, 1.9)), [], False),
        (door((5, 1), (5, 1.9), swing="slide"), [WINDOW], False),
    ],
    ids=["patio", "in line", "adjoining", "the only daylight", "double", "plain", "pocket"],
)
def test_a_door_is_glazed_where_it_clearly_leads_outside(other, windows, glazed):
    room = room_with(WAY_IN, other, *windows)
    assert glazed_doors(room) == (other,) * glazed
    with_glass = [
        node.name
        for node in wall_nodes(room, None)
        if node.role == "door" and any(part.material.opacity < 1 for part in node.parts)
    ]
    assert with_glass == ["door_2"] * glazed


def test_the_way_in_is_never_glazed():
    beside = door((3, 4), (3.9, 4))
    assert glazed_doors(room_with(beside, WINDOW)) == ()
    assert glazed_doors(room_with(PATIO, beside, WINDOW)) == (PATIO,)


def test_most_real_balcony_doors_are_glazed_and_hardly_any_others(shared):
    counts = Counter()
    for line in (shared / "homes" / "flats.jsonl").read_text().splitlines():
        rooms = [scene_from_dict({"room": each["room"]}).room for each in json.loads(line)["rooms"]]
        balconies = shapely.union_all([room.polygon for room in rooms if room.type == "balcony"])
        for room in (room for room in rooms if room.type != "balcony"):
            for each in room.doors:
                sill = gap_of(room, each).sill
                beyond = shapely.LineString([sill.point(sill.length / 2, out) for out in (-0.01, -0.8)])
                counts[balconies.intersects(beyond), each in glazed_doors(room)] += 1
    print(counts)
    assert counts[True, True] > 1.5 * counts[True, False]
    assert counts[False, True] < 0.01 * counts[False, False]
