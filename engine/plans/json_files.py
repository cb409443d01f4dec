"""Tell the kinds of JSON file apart by what they hold."""

from pathlib import Path

from engine.io.files import check_size, read_at_most
from engine.io.json_input import MAX_BYTES, parse_json
from engine.plans.plan import Plan, chosen_level
from engine.plans.roomplan import is_scan, plan_of_scan
from engine.scene_file import pins_from_dict, scene_from_dict
from engine.scene_file.homes import MAX_HOME_BYTES, home_from_dict, is_home, pins_of_home


def read(path: Path, level: str | None) -> Plan:
    """A scene, a room, a home or a RoomPlan scan."""
    text = read_at_most(path, MAX_HOME_BYTES)
    data = parse_json(text, MAX_HOME_BYTES)
    if is_scan(data):
        return plan_of_scan(data, level)
    chosen_level({"": 1}, level)
    if is_home(data):
        home = home_from_dict(data)
        return Plan(home, notes=home.notes, pins=pins_of_home(data, home))
    check_size("It", len(text), MAX_BYTES)
    scene = scene_from_dict(data)
    return Plan(scene, notes=scene.notes, pins=pins_from_dict(data))
