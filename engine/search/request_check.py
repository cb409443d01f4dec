"""Refuse at once a request that no search could meet."""

from collections import Counter
from collections.abc import Collection
from typing import get_args

import shapely

from engine.catalogue.styles import style_names
from engine.design import MAX_COLLISION_WEIGHT, MAX_SEED, HomeRequest, Request
from engine.errors import CannotFurnishError, InputError
from engine.room import Room
from engine.rules.home_check import check_home
from engine.rules.room_check import check_room
from engine.scene import Piece, RetrievalMethod
from engine.tables.classes import furniture_classes, label_and_kind
from engine.tables.room_types import RoomType
from engine.wishes import Wish


def check_request(request: Request, room_type: RoomType, wish_names: Collection[str]) -> None:
    """Raises InputError for a malformed request, and CannotFurnishError for an impossible one."""
    check_room(request.room, room_type)
    _check_choices(request)
    if not 0 <= request.strength <= 1:
        raise InputError(f"The strength must be from 0 to 1, not {request.strength:g}.")
    if request.orientation not in (None, *range(8)):
        raise InputError(f"An orientation must be from 0 to 7, not {request.orientation}.")
    for name, count in Counter(piece.name for piece in request.keep).items():
        if count > 1:
            raise InputError(f"{count} locked pieces are named '{name}'; each needs a name of its own.")
    if request.view:
        x, y, z = request.view.camera.position
        if not (shapely.contains_xy(request.room.polygon, x, y) and 0 < z < request.room.height):
            raise InputError(f"The view's camera, at ({x:g}, {y:g}, {z:g}), is outside the room.")
    for piece in request.keep:
        if piece.seeks_place or (request.rearrange and not piece.stays):
            _check_owned(piece, request.room)
    if request.rearrange and all(piece.stays for piece in request.keep):
        raise InputError("There is nothing to rearrange: the room has no piece that is not locked or fixed.")
    if request.rearrange and request.wishes:
        raise InputError("A rearrangement holds exactly the pieces that it is given, so it takes no wishes.")
    for wish in request.wishes:
        _check_wish(wish, request, room_type, wish_names)


def check_home_request(request: HomeRequest) -> None:
    """Raises InputError. What concerns one room alone is found when that room is designed."""
    check_home(request.home)
    _check_choices(request)
    for wish in request.wishes:
        if label_and_kind(wish.name)[0] not in furniture_classes():
            raise InputError(f"There is no furniture called '{wish.name}'.")


def _check_choices(request: Request | HomeRequest) -> None:
    check_retrieval(request.collision_weight, request.method)
    if not 0 <= request.seed <= MAX_SEED:
        raise InputError(f"A seed must be a whole number from 0 to {MAX_SEED}.")
    if not 0 <= request.clutter <= 1:
        raise InputError(f"The clutter must be from 0 to 1, not {request.clutter:g}.")
    if request.style not in (None, *style_names()):
        raise InputError(f"There is no style '{request.style}': choose from {', '.join(style_names())}.")


def check_retrieval(collision_weight: float, method: str) -> None:
    """Raises InputError for a λ or a method that retrieval does not take."""
    if not 0 <= collision_weight <= MAX_COLLISION_WEIGHT:
        raise InputError(f"Lambda must be from 0 to {MAX_COLLISION_WEIGHT:g}, not {collision_weight:g}.")
    if method not in get_args(RetrievalMethod):
        raise InputError(f"There is no retrieval method '{method}': choose shape or box.")


def _check_owned(piece: Piece, room: Room) -> None:
    cannot = f"Cannot find a place for {piece.name}"
    if piece.size[2] > room.height:
        raise CannotFurnishError(f"{cannot}: it is taller than the room.")
    if max(piece.size[:2]) > 2 * shapely.minimum_bounding_radius(room.polygon):
        raise CannotFurnishError(f"{cannot}: it is longer than the room.")


def _check_wish(wish: Wish, request: Request, room_type: RoomType, names: Collection[str]) -> None:
    kept, room = wish.count(request.keep), room_type.title.lower()
    if not (wish.name in names or kept or wish.name in furniture_classes()):
        raise InputError(
            f"There is no furniture called '{wish.name}' in a {room}: choose from {', '.join(names)}."
        )
    if wish.name not in names and wish.least > kept:
        raise CannotFurnishError(
            f"Cannot meet the wish for {wish}: the {room} model knows only {', '.join(room_type.classes)}."
        )
    if wish.most is not None and wish.most < wish.least:
        raise InputError(f"'{wish.name}' is both required and forbidden.")
    if wish.most is not None and kept > wish.most:
        raise CannotFurnishError(f"Cannot meet the wish for {wish}: {kept} of them are locked.")
    if wish.most == 0 and wish.name in room_type.essential:
        raise CannotFurnishError(f"Cannot meet the wish for {wish}: a {room} needs one.")
