"""Rooms made into one building."""

from collections.abc import Collection

from engine.home import Home
from engine.joining.new_openings import with_doors, with_windows
from engine.joining.swings import Stated, with_doors_hung
from engine.joining.twins import with_twins


def joined(home: Home, stated: Collection[Stated] | None = None) -> Home:
    """The home with each opening of a party wall in both of its rooms, and each door swinging into one.

    Rooms whose `openings` are None get doors, so that they can be reached, and windows in their outer walls.
    Where the two sides of a door disagree, one that is `stated` wins. Given that, the other doors
    are hung so that their open leaves bar no way. A joined home comes back as it is.
    """
    unplanned = [name for name, room in home.plan if room.openings is None]
    home = with_twins(home)
    decided = {name: len(room.openings or ()) * (stated is None) for name, room in home.plan}
    if unplanned:
        home = with_windows(with_doors(home, unplanned), unplanned)
    undecided = {
        (name, n) for name, room in home.plan for n in range(decided[name], len(room.openings or ()))
    }
    return with_doors_hung(home, stated or (), undecided)
