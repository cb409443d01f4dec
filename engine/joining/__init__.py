"""Rooms made into one building."""

from collections.abc import Collection

from engine.home import Home
from engine.joining.new_openings import with_doors, with_windows
from engine.joining.twins import Stated, with_doors_hung, with_twins


def joined(home: Home, stated: Collection[Stated] = ()) -> Home:
    """The home with each opening of a party wall in both of its rooms, and each door swinging into one.

    Rooms whose `openings` are None get doors, so that they can be reached, and windows in their outer walls.
    Where the two sides of a door disagree, one that is `stated` wins. A joined home comes back as it is.
    """
    unplanned = [name for name, room in home.plan if room.openings is None]
    home = with_twins(home)
    if unplanned:
        home = with_windows(with_doors(home, unplanned), unplanned)
    return with_doors_hung(home, stated)
