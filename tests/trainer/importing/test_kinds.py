import pytest

from engine.scene import Piece
from engine.tables.room_types import room_types
from trainer.importing.classes import choose_table, read_class_table
from trainer.importing.preparation import drawable


@pytest.mark.parametrize(
    ("room_type", "label", "kind", "bottom", "size", "name"),
    [
        ("bedroom", "cabinet", None, 0, (1.5, 0.6, 2.1), "wardrobe"),
        ("bedroom", "dresser", None, 0, (1.0, 0.45, 0.9), "chest"),
        ("bedroom", "cabinet", "tv_stand", 0, (1.0, 0.45, 0.9), "tv_stand"),
        ("bedroom", "cabinet", "kitchen_tall", 0, (0.6, 0.6, 2.1), "wardrobe"),
        ("bedroom", "lamp", None, 0.5, (0.3, 0.3, 0.45), "table_lamp"),
        ("bedroom", "lamp", None, 0, (0.3, 0.3, 1.5), "floor_lamp"),
        ("bedroom", "lamp", None, 2.0, (0.3, 0.3, 0.6), "pendant_lamp"),
        ("bedroom", "tv", None, 1.0, (1.1, 0.05, 0.65), "wall_television"),
        ("living_room", "table", None, 0, (1.1, 0.6, 0.4), "coffee_table"),
        ("living_room", "table", None, 0, (1.6, 0.9, 0.75), "dining_table"),
        ("kitchen", "counter", None, 0, (3.0, 0.6, 0.9), "kitchen_base"),
        ("kitchen", "drawer", None, 0.4, (0.6, 0.6, 0.2), "kitchen_base"),
        ("kitchen", "cabinet", None, 1.45, (0.6, 0.35, 0.7), "kitchen_wall"),
    ],
)
def test_a_kind_is_given_or_told_by_size_and_height(room_type, label, kind, bottom, size, name):
    piece = Piece("it", label, "", (1, 1, bottom), size, kind=kind)
    (found,) = drawable([piece], choose_table(None, "layouts", room_type), 2.6)
    assert name in found.names


def test_a_small_lamp_on_a_desk_is_not_on_the_wall():
    desk = Piece("desk", "desk", "", (1, 1, 0), (1.2, 0.6, 0.8))
    lamp = Piece("lamp", "lamp", "", (1, 1, 0.8), (0.2, 0.2, 0.3))
    assert drawable([desk, lamp], choose_table(None, "layouts", "bedroom"))[0].kind == "table"


def test_only_layouts_get_kinds_and_their_table_reads_back(tmp_path):
    row, table = room_types()["bedroom"], choose_table(None, "layouts", "bedroom")
    assert (table.classes, choose_table(None, "folder", "bedroom").classes) == (
        row.kinds,
        row.classes,
    )
    (path := tmp_path / "classes.toml").write_text(table.as_toml())
    assert read_class_table(path, "bedroom").classes_for("cabinet") == table.classes_for("cabinet")
