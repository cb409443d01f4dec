"""Small things that the user has placed: where they come to rest, and how they go with their hosts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.catalogue.blueprint import Block
from engine.geometry.footprints import covers, to_local
from engine.props.groups import Thing
from engine.props.packing import Packer
from engine.props.sorts import is_small, seat_height
from engine.props.surfaces import (
    blocks_about,
    blocks_of,
    drawers_of,
    moved_blocks,
    shape_of,
    shelves_of,
    tops_of,
    with_kind,
)
from engine.scene import Piece, Prop, Scene

RESTING = 0.001  # metres


def stands_on(prop: Prop, other: Prop) -> bool:
    """As a book does on another, or fruit in a dish."""
    return (
        other.bottom < prop.bottom
        and abs(prop.bottom - seat_height(other)) < RESTING
        and covers(other, prop.position)
    )


def stack_on(base: Prop, props: Iterable[Prop]) -> list[Prop]:
    """`base` and all that stands on it, from the bottom up."""
    stack = [base]
    for prop in sorted((p for p in props if p.host == base.host and is_small(p)), key=lambda p: p.bottom):
        if prop.name != base.name and any(stands_on(prop, lower) for lower in stack):
            stack.append(prop)
    return stack


def taken_along(prop: Prop, old: Piece, new: Piece) -> Prop:
    """Where the prop is when `old`, which it lies on, has moved to where `new` is."""
    if (old.position, old.yaw) == (new.position, new.yaw):
        return prop
    position = (*new.to_room(*to_local(old, prop.position)), prop.bottom + new.bottom - old.bottom)
    return replace(prop, position=position, yaw=(prop.yaw + new.yaw - old.yaw) % 360)


def stack_moved(stack: Sequence[Prop], new: Prop) -> list[Prop]:
    """The stack with `new` as its base."""
    base = stack[0]
    raised = replace(new, position=(*new.position[:2], base.bottom + seat_height(new) - seat_height(base)))
    return [
        new,
        *(replace(taken_along(p, base, raised), host=new.host, inside=new.inside) for p in stack[1:]),
    ]


def block_of(prop: Prop, frame: Piece) -> Block:
    """The box round a prop, up to where others stand on it, in the frame of a piece."""
    x, y, _ = prop.size
    return moved_blocks([(-x / 2, -y / 2, 0, x / 2, y / 2, seat_height(prop) - prop.bottom)], prop, frame)[0]


def rested_on(host: Piece, prop: Prop, scene: Scene, others: Iterable[Prop]) -> Prop | None:
    """On the surface of `host` nearest in height that has room for it nearby, clear of `others`."""
    room, shape = scene.room, shape_of(host)
    if not with_kind(host, room.type):
        return None
    blocks = [*blocks_of(shape, room.type), *blocks_about(host, scene.pieces, room.type)]
    blocks += [block_of(other, host) for other in others if other.host == host.name]
    point, z = to_local(host, prop.position), prop.bottom - host.bottom
    things = [Thing("box", prop.size, "", turn=prop.yaw - host.yaw)]

    def remoteness(space: Block) -> float:
        return abs(space[2] - z) + max(space[0] - point[0], 0, point[0] - space[3])

    surfaces = [each for find in (tops_of, shelves_of, drawers_of) for each in find(shape, room.type)]
    # What was in plain view is never shut away.
    for surface in sorted(
        (s for s in surfaces if prop.inside or not s.inside), key=lambda s: remoteness(s.space)
    ):
        packer = Packer(surface, blocks)
        for thing in packer.put(things, packer.around(things, point)):
            if (bottom := host.bottom + thing.at[2]) + prop.size[2] <= room.height:
                return replace(
                    prop,
                    position=(*host.to_room(*thing.at[:2]), bottom),
                    host=host.name,
                    inside=surface.inside,
                )
    return None


def carrying_props(before: Scene, after: Scene) -> Scene:
    """`after`, in which pieces have changed, with the user's small things where their hosts have taken them.

    On a host that was resized or swapped, each finds the nearest place. One that finds none goes, as do all
    on a host that is gone. Automatic props need none of this.
    """
    old, new = ({piece.name: piece for piece in scene.pieces} for scene in (before, after))
    changed = {name for name in old if old[name] != new.get(name)}
    going = [prop for prop in after.props if is_small(prop) and prop.host in changed]
    moved: dict[str, Prop | None] = {}
    for prop in sorted(going, key=lambda prop: prop.bottom):
        was, host = old[prop.host or ""], new.get(prop.host or "")
        if prop.name in moved:
            continue
        if host and (was.model, was.size) == (host.model, host.size):
            moved[prop.name] = taken_along(prop, was, host)
            continue
        stack = stack_on(prop, going)
        moved |= dict.fromkeys(each.name for each in stack)
        if host and (
            base := rested_on(host, _stretched(prop, was, host), after, filter(None, moved.values()))
        ):
            moved |= {each.name: each for each in stack_moved(stack, base)}
    gone = tuple(f"{name}_" for name in old.keys() - new.keys())
    return replace(
        after,
        props=tuple(filter(None, (moved.get(prop.name, prop) for prop in after.props))),
        removed_props=tuple(name for name in after.removed_props if not name.startswith(gone)),
    )


def _stretched(prop: Prop, old: Piece, new: Piece) -> Prop:
    own = (*to_local(old, prop.position), prop.bottom - old.bottom)
    x, y, z = (at * after / before for at, before, after in zip(own, old.size, new.size, strict=True))
    return replace(
        prop, position=(*new.to_room(x, y), new.bottom + z), yaw=(prop.yaw + new.yaw - old.yaw) % 360
    )
