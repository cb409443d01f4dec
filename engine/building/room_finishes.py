"""What the floor and each wall are finished in: the style's choice, or the user's."""

from collections.abc import Container

from engine.catalogue.looks import chosen_finish
from engine.catalogue.styles import Finish
from engine.geometry.footprints import distance_to_wall
from engine.geometry.walls import straight_runs
from engine.room import Point2, Room
from engine.scene import Look, Scene
from engine.tables.household import is_outdoors
from engine.tables.room_types import room_type_for


def run_at(room: Room, point: Point2) -> tuple[int, ...]:
    """The straight run of wall that is nearest to a point, as indices into `Room.walls`."""
    runs = straight_runs(room)
    return runs[min(runs, key=lambda line: distance_to_wall(line, point))]


def wall_looks(scene: Scene) -> tuple[Look | None, ...]:
    """The user's choice for each of `Room.walls`."""
    single = {index: each.look for each in scene.looks.single_walls for index in run_at(scene.room, each.at)}
    return tuple(single.get(index, scene.looks.walls) for index in range(len(scene.room.walls)))


def wall_finishes(scene: Scene, feature: Container[int] = ()) -> tuple[Finish, ...]:
    """For the inner face of each of `Room.walls`. Those that the user left alone may be `feature` walls."""
    usual = room_type_for(scene.room.type).wall
    return tuple(
        chosen_finish(
            scene.style, "feature_wall" if index in feature and look in (None, Look()) else usual, look
        )
        for index, look in enumerate(wall_looks(scene))
    )


def floor_finish(scene: Scene) -> Finish:
    """That of the room's type, unless the user chose another."""
    usual = "decking" if is_outdoors(scene.room.type) else room_type_for(scene.room.type).floor
    return chosen_finish(scene.style, usual, scene.looks.floor)
