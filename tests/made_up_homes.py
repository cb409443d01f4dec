"""Small homes for tests."""

from engine.home import Home
from engine.room import Room


def box(room_type, x0, y0, x1, y1, openings=None, height=2.6):
    return Room(room_type, ((x0, y0), (x1, y0), (x1, y1), (x0, y1)), height, openings)


def bare_flat():
    """A hall between two rows of rooms, with no openings."""
    return Home.empty(
        {
            "Main": box("bedroom", 0, 0, 4.2, 3.6),
            "Spare": box("bedroom", 4.3, 0, 7.3, 3.6),
            "Hall": box("hall", 0, 3.7, 7.3, 5.0),
            "Bath": box("bathroom", 0, 5.1, 2.3, 7.7),
            "Living": box("living_room", 2.4, 5.1, 7.3, 9.6),
            "Balcony": box("balcony", 3.0, 9.9, 7.0, 11.2),
        }
    )
