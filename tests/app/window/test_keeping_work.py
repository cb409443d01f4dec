"""No edit of the room, and no move of λ, loses what the user placed, locked, pinned or saved."""

from dataclasses import replace

from app.controllers import designing, editing, furnishing
from app.state.draft import Saved
from engine.editing import outline
from engine.editing.pieces import changed_pieces
from engine.room import Opening, Room
from engine.scene import Piece, Scene
from engine.scene_file import scene_to_text
from tests.app.window.driver import wait_until
from tests.app.window.monkey import check_screen


def models(scene):
    return [(piece.name, piece.model) for piece in scene.pieces]


def add_armchair(user):
    entries = user.state.info.entries.values()
    furnishing.add(user.controller, next(entry for entry in entries if entry.kind == "armchair"))
    user.settle()
    return user.scene.pieces[-1]


def set_side(user, axis, text):
    user.type(user.window.room_panel.sides[axis], text)
    user.settle()
    user.leave_fields()
    check_screen(user)


def test_a_new_door_keeps_the_furniture_and_turns_what_is_in_its_way_red(user):
    chair, bed, plan = add_armchair(user), user.first("bed"), user.window.room_panel.plan
    editing.toggle_lock(user.controller, bed.name)
    before = user.scene
    user.click(user.window.room_panel.tools["door"])
    user.click(plan, plan.paper.at(bed.to_room(0, bed.size[1] / 2)))
    user.settle()
    assert (user.scene.pieces, user.piece(chair.name)) == (before.pieces, chair)
    assert set(before.room.openings) < set(user.scene.room.openings)
    assert bed.name in user.state.faulty
    user.press("Ctrl+Z")
    user.settle()
    assert (user.scene, user.state.faulty) == (before, frozenset())


def test_only_a_design_that_is_as_generated_is_drawn_again(user, tmp_path):
    first = user.scene
    set_side(user, 2, "2.75")
    assert (models(user.scene), user.scene.style) == (models(first), first.style)
    set_side(user, 0, "5.5")
    assert user.scene == user.controller.backend.designer.design(user.controller.draft.request).scene

    def save():
        user.window.files.save(tmp_path / "mine.json")
        wait_until(lambda: user.window.files.path)

    def delete():
        user.select(user.scene.pieces[-1].name)
        user.press("Del")

    for number, keep in enumerate((save, delete, lambda: user.press("F"), lambda: user.press("P"))):
        user.press("G")
        user.settle()
        keep()
        user.settle()
        kept = user.scene
        set_side(user, 0, ("4.4", "5.5")[number % 2])
        assert models(user.scene) == models(kept)


def test_pins_follow_the_room_and_still_blend(user):
    a, b = user.pin_two()
    set_side(user, 2, "2.65")
    set_side(user, 1, "4")
    pins = user.controller.draft.pins[:2]
    assert [models(pin.scene) for pin in pins] == [models(a.scene), models(b.scene)]
    assert (models(user.scene), user.scene.style) == (models(b.scene), b.scene.style)
    scrubber = user.window.blend_panel.scrubber
    user.click(scrubber, scrubber.spot((0.5, 0)))
    user.settle()
    assert (user.scene.recipe.seed, user.controller.draft.problem) == (None, None)
    assert (*outline.extent(user.scene.room), user.scene.room.height) == (4.2, 4, 2.65)


def test_a_wall_that_is_dragged_in_and_back_leaves_everything_as_it_was(user):
    add_armchair(user)
    user.press("6")
    before, plan = user.scene, user.window.canvas.plan
    room = user.controller.draft.request.room
    for inward in (0.5, 1.5, 2.0, 0.1, -0.3):
        designing.set_room(user.controller, outline.wall_moved(room, 1, inward), "Move a wall", "outline")
    user.controller.end_gesture()
    user.settle()
    long_way = user.scene
    user.press("Ctrl+Z")
    assert user.scene == before
    user.drag(plan, plan.paper.at((4.2, 0.15)), plan.paper.at((4.5, 0.15)))
    user.settle()
    assert user.scene == long_way


def test_another_type_or_model_keeps_locks_edits_and_pins(user):
    user.press("P")
    chair, bed = add_armchair(user), user.first("bed")
    editing.toggle_lock(user.controller, bed.name)
    room, pins = user.controller.draft.request.room, user.controller.draft.pins
    for _ in range(2):
        designing.design_with(user.controller, "living_room")
        user.settle()
        assert user.controller.draft.request.room == replace(room, type="living_room")
        assert {chair, replace(bed, locked=True)} <= set(user.scene.pieces)
        assert user.controller.draft.pins == pins
    check_screen(user)


def test_another_type_and_back_keeps_the_style_on_screen_and_not_the_pins(user):
    user.press("P")
    other = next(style for style in user.state.info.styles if style != user.scene.style)
    add_armchair(user)
    for style in (other, None):
        designing.set_style(user.controller, style)
    for room_type in ("office", "bedroom"):
        designing.set_room_type(user.controller, room_type)
        user.settle()
        assert user.scene.style == other


def test_lambda_works_after_an_edit_a_new_size_and_reopening(user, tmp_path):
    chair = add_armchair(user)
    set_side(user, 0, "4.6")
    user.window.files.save(tmp_path / "mine.json")
    wait_until(lambda: user.window.files.path)
    saved = user.scene
    user.window.files.new()
    user.drop(tmp_path / "mine.json")
    assert user.controller.draft.edited == {chair.name}
    user.slide(user.window.design_panel.weight, 1.0)
    user.settle()
    assert [piece.name for piece in user.scene.pieces] == [piece.name for piece in saved.pieces]
    assert user.scene.pieces[-1] == saved.pieces[-1]
    assert changed_pieces(saved, user.scene)


def test_a_room_edit_that_overtakes_the_opening_of_a_file_loses_nothing(user):
    scene = user.scene
    user.window.files.load(Saved(scene, (scene,)), None)
    designing.change_room(user.controller, "Resize", lambda room: outline.resized(room, 5, 4))
    user.settle()
    assert models(user.scene) == models(user.controller.draft.pins[0].scene) == models(scene)
    assert user.controller.draft.has_volume


def test_notes_are_shown_while_they_hold(user, tmp_path):
    (tmp_path / "bare.json").write_text('{"type": "bedroom", "outline": [[0,0],[4,0],[4,4],[0,4]], "yak": 1}')
    user.drop(tmp_path / "bare.json")
    assert "yak" in user.notices
    box = Piece("chest", "cabinet", "", (4.1, 2, 0), (0.8, 0.4, 0.8), locked=True)
    user.window.files.load(Saved(Scene(user.scene.room, (box,))), None)
    user.settle()
    assert ("outside" in user.notices, user.state.faulty) == (True, {"chest"})
    user.select("chest")
    editing.nudge(user.controller, (-2.0, 0.0))
    user.settle()
    assert ("outside" in user.notices, user.state.faulty) == (False, set())


def test_a_fixed_piece_stays_until_it_is_freed_and_notes_are_shown(user, tmp_path):
    radiator = Piece("radiator", "radiator", "", (2, 3.54, 0), (1, 0.12, 0.6), fixed=True)
    room = replace(
        Room.rectangle("bedroom", 4.2, 3.6), openings=(Opening("door", (3, 0), (3.8, 0), 0, 2.05),)
    )
    (tmp_path / "room.json").write_text(
        scene_to_text(Scene(room, (radiator,))).replace("{", '{"zebra": 1,', 1)
    )
    user.drop(tmp_path / "room.json")
    assert "zebra" in user.notices
    user.select("radiator")
    user.leave_fields()
    user.press("G")
    user.settle()
    assert user.piece("radiator") == radiator
    assert user.first("bed")
    assert user.state.selection == "radiator"
    user.press("L")
    assert not user.piece("radiator").fixed
