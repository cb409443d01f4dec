"""Commands that change what is asked of the engine: the room, the seed, wishes, λ, style and pins."""

from collections.abc import Callable
from dataclasses import replace

from app.controllers import homes
from app.controllers.controller import Controller, default_room, guarded
from app.state.document import Notice
from app.state.draft import PIN_NAMES, Draft, Saved, Task, request_of, same_shape
from app.state.home_draft import for_each_room
from app.state.home_edits import all_weighted, furnished_anew
from app.state.rooms import in_room, resampled
from app.state.tasks import Blend, Keep, Rearrange, Reopen, Sample, Swap, Turn, sampled, weighted
from engine.design import MAX_SEED, Design, Request
from engine.errors import InputError
from engine.room import Point2, Room
from engine.scene import Scene
from engine.wishes import Wish


def _with_task(draft: Draft, task: Task) -> Draft:
    return replace(draft, tasks=(*draft.tasks, task))


def fresh(room: Room, seed: int = 0) -> Draft:
    return Draft(Request(room, seed), tasks=(Sample(),), as_generated=True)


def reopened(saved: Saved) -> Draft:
    """A saved design exactly as it was. A bare room is furnished."""
    if not (saved.scene.pieces or saved.scene.recipe):
        return fresh(saved.scene.room)

    def opened(scene: Scene) -> Draft:
        names = frozenset(piece.name for piece in scene.pieces)  # until the engine knows better
        return Draft(request_of(scene), Design(scene, None, None, None, ()), (Reopen(),), names)

    pins = [opened(scene) if scene else None for scene in saved.pins]
    return replace(opened(saved.scene), pins=(*pins, *Draft.pins[len(pins) :]))


def generate(controller: Controller, draft: Draft | None = None, text: str = "") -> None:
    """A seed that has not been shown yet. Locked pieces stay, and owned ones are placed anew."""
    if controller.state.whole:
        _choose_for_home(controller, controller.next_seed, "Generate")
        return
    draft = replace(draft or controller.draft, arranged=())
    text = text or ("Redo the rest" if any(piece.locked for piece in draft.locks) else "Generate")
    _go_to(controller, text, sampled(draft, seed=controller.next_seed, like=None, rearrange=False))


def rearrange(controller: Controller, draft: Draft | None = None, text: str = "Rearrange") -> None:
    """Exactly the pieces of `draft`, or of the present one, in new places; and so on until Generate."""
    draft = replace(draft or controller.draft, as_generated=False)
    passed = draft.request.seed + 1 if draft.request.rearrange and not draft.request.like else 0
    seed = max(controller.next_seed, passed) % (MAX_SEED + 1)
    _go_to(controller, text, sampled(draft, Rearrange(), seed=seed, like=None, rearrange=True))


def choose(controller: Controller, request: Request, text: str = "Choose a design") -> None:
    """The sample that `request` names, for the room, wishes and style that are set now."""
    if controller.state.whole:
        _choose_for_home(controller, request.seed, text)
        return
    draft = sampled(controller.draft, seed=request.seed, like=request.like, strength=request.strength)
    _go_to(controller, text, draft)


def _choose_for_home(controller: Controller, seed: int, text: str) -> None:
    if (home := controller.home) and home.rooms:
        controller.next_seed = max(controller.next_seed, seed + 1) % (MAX_SEED + 1)
        controller.commit(text, furnished_anew(home, seed))


def _go_to(controller: Controller, text: str, draft: Draft) -> None:
    if not draft.request.like:
        controller.next_seed = max(controller.next_seed, draft.request.seed + 1) % (MAX_SEED + 1)
    if not (piece := controller.state.selected_piece) or not (piece.stays or piece.owned):
        controller.document.update(selection=None)
    controller.commit(text, draft)


@guarded
def set_seed(controller: Controller, text: str) -> None:
    digits = text.strip().removeprefix("#")
    if not (digits.isdecimal() and len(digits) < 20 and int(digits) <= MAX_SEED):
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    controller.next_seed = 0
    choose(controller, replace(controller.draft.request, seed=int(digits), like=None), "Set the seed")


def restore(controller: Controller, other: Draft, text: str) -> None:
    """Go back to a design as it was left. The pins stay."""
    controller.commit(text, replace(other, pins=controller.draft.pins))


def set_room(controller: Controller, room: Room, text: str, gesture: str | None = None) -> None:
    """Each step of a drag starts from where the drag began, so that nothing sticks to a wall on its way.

    In a home the neighbours' walls and doors follow, or an InputError says why they cannot.
    """
    before, name = controller.work_before(gesture), controller.state.room
    if room == controller.draft.request.room:
        return
    if isinstance(before, Draft):
        controller.commit(text, in_room(before, room), gesture)
    elif name:
        from engine.editing.homes import with_room

        homes.apply(controller, text, with_room(before.home, name, room), gesture)


@guarded
def change_room(controller: Controller, text: str, change: Callable[[Room], Room]) -> None:
    set_room(controller, change(controller.draft.request.room), text)


def set_room_type(controller: Controller, name: str) -> None:
    """A room that the user has neither shaped nor put anything into takes the usual size of the new type."""
    draft, types = controller.draft, controller.state.info.room_types
    room = draft.request.room
    if controller.home:
        homes.retype(controller, controller.state.room or "", name)
    if controller.home or name == room.type or name not in types:
        return
    untouched = room.type in types and room == default_room(types[room.type])
    empty = not (draft.kept or draft.edited or any(isinstance(task, Swap) for task in draft.tasks))
    room = default_room(types[name]) if untouched and empty else replace(room, type=name)
    request = replace(draft.request, room=room, wishes=(), like=None, rearrange=False)
    controller.prefer(room_type=name)
    controller.commit("Change the room type", resampled(replace(draft, request=request)))


def design_with(controller: Controller, room_type: str) -> None:
    """A design from the model that has just taken over `room_type`. A home keeps its types."""
    draft = controller.draft
    if controller.home and room_type != draft.request.room.type:
        return
    if room_type != draft.request.room.type:
        set_room_type(controller, room_type)
    else:
        controller.commit(
            "Use the new model", resampled(replace(draft, request=replace(draft.request, like=None)))
        )


def set_wish(controller: Controller, name: str, wish: Wish | None) -> None:
    wishes = [other for other in controller.draft.request.wishes if other.name != name] + (
        [wish] if wish else []
    )
    draft = replace(controller.draft, assigned=tuple(w for w in controller.draft.assigned if w.name != name))
    controller.commit("Change a wish", sampled(draft, wishes=tuple(wishes), rearrange=False))


def drop_assigned(controller: Controller) -> None:
    """The room in hand is furnished as if it stood alone."""
    draft = controller.draft
    own = tuple(wish for wish in draft.request.wishes if wish not in draft.assigned)
    controller.commit("Drop its part in the home", sampled(replace(draft, assigned=()), wishes=own))


def set_style(controller: Controller, style: str | None) -> None:
    """None lets each seed pick its own. In a home, it is for every room."""
    if home := controller.home:
        controller.commit("Change the style", replace(home, style=style).in_style(style))
        return
    draft = replace(controller.draft, request=replace(controller.draft.request, style=style))
    if style and draft.scene:
        draft = draft.with_scene(replace(draft.scene, style=style))
    controller.commit("Change the style", draft)


def set_collision_weight(controller: Controller, weight: float) -> None:
    home = controller.home if controller.state.whole else None
    controller.commit(
        "Change λ", all_weighted(home, weight) if home else weighted(controller.draft, weight), "λ"
    )


def set_clutter(controller: Controller, clutter: float) -> None:
    """Of the room on screen, or of every room of a home that is seen whole."""
    work = controller.state.work
    if (changed := for_each_room(work, lambda draft: draft.with_clutter(clutter))) is not work:
        controller.commit("Change the clutter", changed, "clutter")


def turn(controller: Controller, *, mirror: bool = False) -> None:
    draft = _with_task(controller.draft, Turn(0 if mirror else 1, mirror))
    controller.commit("Mirror the layout" if mirror else "Turn the layout", draft)


def pin(controller: Controller, slot: int, design: Draft | None) -> None:
    """Pin a design at A, B, C or D, or with None clear that pin."""
    pins = list(controller.draft.pins)
    pins[slot] = replace(design.snapshot(), as_generated=False) if design else None
    text = f"{'Pin' if design else 'Unpin'} {PIN_NAMES[slot]}"
    point = (float(slot % 2), float(slot // 2)) if design is controller.draft else None
    as_generated = controller.draft.as_generated and not (design and design.scene == controller.draft.scene)
    controller.commit(
        text, replace(controller.draft, pins=tuple(pins), point=point, as_generated=as_generated)
    )


def can_pin(controller: Controller, design: Draft) -> bool:
    same_room = same_shape(design.request.room, controller.draft.request.room)
    return same_room and design.has_volume and not design.tasks


def pin_next(controller: Controller) -> None:
    """Pin this design in the first free place; when all are taken, at B."""
    if can_pin(controller, controller.draft):
        free = (slot for slot, pinned in enumerate(controller.draft.pins) if not pinned)
        pin(controller, next(free, 1), controller.draft)


@guarded
def browse(controller: Controller, point: Point2) -> None:
    """The seed, λ and style on show become those of the nearest pin."""
    from engine.search.mixing import pad_weights  # brings in torch

    draft, weights = controller.draft, pad_weights(*point)
    nearest = draft.pins[weights.index(max(weights))]
    pins = [pin for pin, weight in zip(draft.pins, weights, strict=True) if pin and weight > 0]
    if nearest and not all(same_shape(pin.request.room, nearest.request.room) for pin in pins):
        raise InputError("These pins are designs of different rooms, so there is nothing between them.")
    if nearest and (point != draft.point or not controller.gesture):
        request = replace(nearest.request, clutter=draft.request.clutter)
        controller.commit(
            "Blend", replace(draft, request=request, tasks=(Blend(point),), point=point), "blend"
        )


def keep(controller: Controller) -> None:
    controller.commit("Keep the blend", _with_task(replace(controller.draft, as_generated=False), Keep()))
    faulty = controller.state.drawable and controller.state.drawable.faults
    text = "Moving to the nearest design with no faults." if faulty else "Kept. It is in the history too."
    controller.tell(Notice(text))
