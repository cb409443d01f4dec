"""Rugs and plants. Those of a label are laid around the pieces until the user edits one; then they stay."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from engine.props.bodies import prop_colliders, prop_mass
from engine.props.floor import house_plant_for, rugs_for
from engine.scene import Prop, Scene

__all__ = ["floor_props", "prop_colliders", "prop_mass", "props_of", "with_prop", "without_prop"]


def props_of(scene: Scene) -> tuple[Prop, ...]:
    """Every prop in the room, rugs first. No two have one name, nor has any that of a piece."""
    found = list(scene.props)
    if scene.clutter and "rug" in scene.automatic_props:
        found += (replace(rug, look=scene.looks.rug) for rug in rugs_for(scene.room, scene.pieces))
    if scene.clutter and "plant" in scene.automatic_props:
        found += house_plant_for(scene.room, scene.pieces)
    taken = {piece.name for piece in scene.pieces}
    for index, prop in enumerate(found):
        if prop.name in taken:
            name = next(name for n in count(2) if (name := f"{prop.name}_{n}") not in taken)
            found[index] = replace(prop, name=name)
        taken.add(found[index].name)
    return _rugs_first(found)


def floor_props(scene: Scene) -> tuple[Prop, ...]:
    """Those that plans and lists show: rugs and house plants, but no small things."""
    return props_of(scene)


def with_prop(scene: Scene, prop: Prop) -> Scene:
    """`prop` takes the place of the one of its name, or is added."""
    shown = {each.name: each for each in props_of(scene)}
    if shown.get(prop.name) == prop:
        return scene
    return _holding(scene, prop.label, list((shown | {prop.name: prop}).values()))


def without_prop(scene: Scene, name: str) -> Scene:
    """No other is laid in its place."""
    shown = {each.name: each for each in props_of(scene)}
    gone = shown.pop(name, None)
    return _holding(scene, gone.label, list(shown.values())) if gone else scene


def _holding(scene: Scene, label: str, props: Sequence[Prop]) -> Scene:
    automatic = tuple(other for other in scene.automatic_props if other != label)
    own = _rugs_first(prop for prop in props if prop.label not in automatic)
    return replace(scene, props=own, automatic_props=automatic)


def _rugs_first(props: Iterable[Prop]) -> tuple[Prop, ...]:
    return tuple(sorted(props, key=lambda prop: prop.label != "rug"))
