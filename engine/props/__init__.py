"""Rugs, plants and small things. They are laid around and on the pieces; what the user edits then stays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import count

from engine.geometry.footprints import covers
from engine.props.bodies import prop_colliders, prop_mass
from engine.props.floor import house_plant_for, rugs_for
from engine.props.moving import block_of, carrying_props, rested_on, stack_moved, stack_on, stands_on
from engine.props.small_things import automatic_things
from engine.props.sorts import is_small
from engine.props.surfaces import meet
from engine.scene import Piece, Prop, Scene

__all__ = [
    "carrying_props",
    "floor_props",
    "is_small",
    "landed",
    "prop_colliders",
    "prop_mass",
    "props_of",
    "renaming_props",
    "with_prop",
    "without_prop",
]


@lru_cache(maxsize=64)
def props_of(scene: Scene) -> tuple[Prop, ...]:
    """Every prop in the room: `floor_props`, then small things. No two share a name, nor any a piece's."""
    large = floor_props(scene)
    own = [prop for prop in scene.props if is_small(prop)]
    return (*large, *_named_apart([*own, *_automatic(scene, own)], (*scene.pieces, *large)))


def floor_props(scene: Scene) -> tuple[Prop, ...]:
    """Those that plans and lists show: rugs, then house plants, but no small things."""
    found = [prop for prop in scene.props if not is_small(prop)]
    if scene.clutter and "rug" in scene.automatic_props:
        found += (replace(rug, look=scene.looks.rug) for rug in rugs_for(scene.room, scene.pieces))
    if scene.clutter and "plant" in scene.automatic_props:
        found += house_plant_for(scene.room, scene.pieces)
    return in_order(_named_apart(found, scene.pieces))


def with_prop(scene: Scene, prop: Prop) -> Scene:
    """`prop` takes the place of the one of its name, or is added. What stood on that one goes with it."""
    shown = {each.name: each for each in props_of(scene)}
    old = shown.get(prop.name)
    if old == prop:
        return scene
    if not is_small(prop):
        return _holding(scene, prop.label, (shown | {prop.name: prop}).values())
    stack = stack_moved(stack_on(old, shown.values()), prop) if old else [prop]
    # What it stands on must outlast a change of clutter.
    for other in sorted(shown.values(), key=lambda other: -other.bottom):
        if other.name != prop.name and is_small(other) and stands_on(stack[0], other):
            stack.insert(0, other)
    return replace(scene, props=in_order({each.name: each for each in (*scene.props, *stack)}.values()))


def without_prop(scene: Scene, name: str) -> Scene:
    """No other is laid in its place. What stood on it goes too."""
    shown = {each.name: each for each in props_of(scene)}
    if not (gone := shown.pop(name, None)):
        return scene
    if not is_small(gone):
        return _holding(scene, gone.label, shown.values())
    names = {each.name for each in stack_on(gone, shown.values())}
    own = tuple(prop for prop in scene.props if prop.name not in names)
    return replace(scene, props=own, removed_props=tuple(sorted(names.union(scene.removed_props))))


def renaming_props(scene: Scene, old: Piece, name: str) -> Scene:
    """With a prop renamed; or, for a piece, with its props ready for it to take that name."""
    if isinstance(old, Prop):
        others = stack_on(old, props_of(scene))[1:] if is_small(old) else []
        return reduce(with_prop, [replace(old, name=name), *others], without_prop(scene, old.name))

    def new_name(own: str) -> str:
        return name + own.removeprefix(old.name) if own.startswith(f"{old.name}_") else own

    props = (replace(p, name=new_name(p.name), host=name) if p.host == old.name else p for p in scene.props)
    removed = tuple(sorted(map(new_name, scene.removed_props)))
    return replace(scene, props=tuple(props), removed_props=removed)


def landed(scene: Scene, prop: Prop) -> Prop:
    """A small thing that was moved, at rest: on the piece that it is over, or else on the floor.

    Of several surfaces it takes the nearest in height. Automatic things that are in its way give way.
    """
    shown = props_of(scene)
    going = {each.name for old in shown if old.name == prop.name for each in stack_on(old, shown)}
    if any(stands_on(prop, other) for other in shown if is_small(other) and other.name not in going):
        return prop
    others = [other for other in scene.props if is_small(other) and other.name not in going]
    over = [piece for piece in scene.pieces if covers(piece, prop.position)]
    places = filter(None, (rested_on(piece, prop, scene, others) for piece in over))
    on_floor = replace(prop, position=(*prop.position[:2], 0.0), host=None, inside=None)
    return min(places, key=lambda place: abs(place.bottom - prop.bottom), default=on_floor)


def in_order(props: Iterable[Prop]) -> tuple[Prop, ...]:
    """Rugs first and small things last, as files list them."""
    return tuple(sorted(props, key=lambda prop: (is_small(prop), prop.label != "rug")))


def _automatic(scene: Scene, own: Sequence[Prop]) -> list[Prop]:
    """The small things that the user has not changed, removed, crowded out or left with nothing beneath."""
    if not (own or scene.removed_props):
        return [prop for prop, _ in automatic_things(scene)]
    hosts, taken = {piece.name: piece for piece in scene.pieces}, defaultdict(list)
    for prop in own:
        if prop.host in hosts:
            taken[prop.host].append(block_of(prop, hosts[prop.host]))
    shown, removed, found = {prop.name: prop for prop in own}, set(scene.removed_props), []
    for prop, under in automatic_things(scene):
        if prop.name in shown or prop.name in removed:
            continue
        if under and not (under.name in shown and stands_on(prop, shown[under.name])):
            continue
        if prop.host and prop.host in taken:
            a, b, low, c, d, high = block_of(prop, hosts[prop.host])
            if any(meet((a, b, low + 0.001, c, d, high - 0.001), other) for other in taken[prop.host]):
                continue
        shown[prop.name] = prop
        found.append(prop)
    return found


def _named_apart(props: Sequence[Prop], others: Iterable[Piece]) -> list[Prop]:
    taken, named = {other.name for other in others}, []
    for prop in props:
        free = (name for n in count(2) if (name := f"{prop.name}_{n}") not in taken)
        named.append(replace(prop, name=next(free)) if prop.name in taken else prop)
        taken.add(named[-1].name)
    return named


def _holding(scene: Scene, label: str, shown: Iterable[Prop]) -> Scene:
    automatic = tuple(other for other in scene.automatic_props if other != label)
    large = [prop for prop in shown if not is_small(prop) and prop.label not in automatic]
    return replace(scene, props=in_order([*large, *filter(is_small, scene.props)]), automatic_props=automatic)
