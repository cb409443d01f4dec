"""Keeps memory flat. A volume takes megabytes, and undo and the history hold well over a hundred designs."""

import ctypes
import platform
from collections.abc import Iterable
from dataclasses import replace

from app.state.draft import Draft
from app.state.tasks import Redraw
from engine.design import Design

VOLUME_BYTES = 20_000_000  # for each list of designs


def count_within_budget(designs: Iterable[Design | None]) -> int:
    """How many of them, from the first, may keep their volumes. At least one."""
    sizes, count = {}, 0
    for design in designs:
        if design and (volume := design.volume):
            sizes[volume] = sum(each.probabilities.nbytes for each in (volume, volume.by_kind) if each)
            if count and sum(sizes.values()) > VOLUME_BYTES:
                break
        count += 1
    return count


def without_volume(draft: Draft) -> Draft:
    """The same scene, with a task to draw its volume again when it is next shown. So too its pins."""
    if not draft.design or not draft.has_volume:
        return draft
    design = replace(draft.design, volume=None, retrieval=None, furnishing=None)
    pins = tuple(pin and without_volume(pin) for pin in draft.pins)
    return replace(draft.as_furnished(), design=design, tasks=(Redraw(), *draft.tasks), pins=pins)


def return_free_memory() -> None:
    """glibc keeps what each thread has freed, unless it is asked."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
