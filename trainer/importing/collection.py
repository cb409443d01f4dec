"""Merge and describe view sets."""

from collections.abc import Mapping
from dataclasses import replace

import torch

from engine.errors import InputError
from engine.tables.classes import label_and_kind
from engine.tables.room_types import room_type_for
from engine.voxels.volume import DOOR, labels_among
from trainer.data.view_set import Views, ViewSet


def relabelled(views: Views, old: tuple[str, ...], new: tuple[str, ...]) -> Views:
    """With the channels of `new`. A kind that it lacks takes its class's, or else none."""
    names = [name if name in new else label_and_kind(name)[0] for name in old]
    channels = [0, *(new.index(name) + 1 if name in new else 0 for name in names)]
    return replace(views, labels=torch.tensor(channels, dtype=torch.uint8)[views.labels.int()])


def merge_view_sets(sets: Mapping[str, ViewSet]) -> ViewSet:
    """By name. Classes must be the same, in any order: a class that one set lacks is empty space there.

    Unless all have the same kinds, those become whole classes.
    """
    (first_name, first), *_ = sets.items()
    subject, seen = first.subject, dict[str, str]()
    if any(set(view_set.subject.classes) != set(subject.classes) for view_set in sets.values()):
        subject = replace(subject, classes=labels_among(subject.classes))
    for name, view_set in sets.items():
        other, again = view_set.subject, f"Import it again with --like {first_name}."
        if (twin := seen.setdefault(view_set.fingerprint(), name)) != name:
            raise InputError(f"{twin} and {name} hold the same views.")
        if other.room_type != subject.room_type:
            raise InputError(
                f"{name} is of type {other.room_type}, but {first_name} is of {subject.room_type}."
            )
        if abs(other.stride - subject.stride) > 1e-6:
            raise InputError(f"{name} has a stride of {other.stride:g} m, not {subject.stride:g} m. {again}")
        if (side := view_set.grid[0]) != first.grid[0]:
            raise InputError(f"{name} has a grid of {side} voxels a side, not {first.grid[0]}. {again}")
        if odd := ", ".join(sorted(set(labels_among(other.classes)) ^ set(labels_among(subject.classes)))):
            raise InputError(f"{name} and {first_name} differ in these classes: {odd}. {again}")

    def joined(split: str) -> Views:
        parts = [relabelled(getattr(s, split), s.subject.classes, subject.classes) for s in sets.values()]
        views = Views.join(parts)
        return views[torch.randperm(len(views), generator=torch.Generator().manual_seed(0))]

    subjects = [view_set.subject for view_set in sets.values()]
    sides = min(s.sides[0] for s in subjects), max(s.sides[1] for s in subjects)
    heights = min(s.heights[0] for s in subjects), max(s.heights[1] for s in subjects)
    source, handed = " + ".join(dict.fromkeys(s.source for s in subjects)), all(s.handed for s in subjects)
    merged = replace(subject, sides=sides, heights=heights, source=source, handed=handed)
    return ViewSet(merged, joined("training"), joined("held_out"))


def describe(view_set: ViewSet) -> list[str]:
    """Lines for the user: its rooms, its cameras and how often each class shows."""
    subject, views = view_set.subject, view_set.training

    def span(values: torch.Tensor, digits: int) -> str:
        return " to ".join(dict.fromkeys(f"{value:.{digits}f}" for value in (values.min(), values.max())))

    _, _, eye, _, pitch, fov = views.cameras.unbind(1)
    doors = (views.plans & DOOR).flatten(1).any(1).float().mean()
    lines = [
        f"{len(views)} training and {len(view_set.held_out)} held-out views of type {subject.room_type}, "
        f"from {subject.source}",
        f"Rooms: sides {subject.sides[0]:g} to {subject.sides[1]:g} m, ceilings {subject.heights[0]:g} to "
        f"{subject.heights[1]:g} m, stride {subject.stride:g} m, grid {view_set.grid[0]}, "
        f"doors known in {doors:.0%}",
        f"Cameras: {span(eye * subject.stride, 2)} m high, pitch {span(pitch, 0)}°, {span(fov, 0)}° wide",
    ]
    width = max(map(len, (*subject.classes, "class")))
    lines.append(f"{'class':<{width}}  in views  of pixels")
    unseen = set(room_type_for(subject.room_type).essential)
    for channel, name in enumerate(subject.classes, 1):
        pixels = (views.labels == channel).flatten(1)
        in_views, share = pixels.any(1).sum() / len(views), pixels.count_nonzero() / pixels.numel()
        lines.append(f"{name:<{width}}  {in_views:8.1%}  {share:9.1%}")
        if pixels.any():
            unseen.discard(label_and_kind(name)[0])
    if unseen:
        lines.append(
            f"No training view shows: {', '.join(sorted(unseen))}. A sound room of this type needs that, "
            "so a model of these views alone cannot furnish one."
        )
    return lines
