"""A home furnished as a whole: what each room is asked for, given what the others have."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from engine.design import MAX_SEED, Design, HomeDesign, HomeRequest, NoDesignError, Request
from engine.errors import CannotFurnishError, InputError
from engine.home import Home
from engine.rules.faults import missing_labels
from engine.rules.home_check import entrance_of, unreached
from engine.rules.supports import locked_pieces
from engine.scene import Piece
from engine.search.candidates import style_of_seed
from engine.search.loop import IN_A_CORRIDOR, IN_A_HOME, ON_TRIAL, REARRANGING, Patience
from engine.tables.classes import label_and_kind
from engine.tables.household import OneOf, Role, household
from engine.tables.room_types import name_meant, room_type_for
from engine.wishes import Wish

SEEDS_APART = 1009  # so that rooms of one shape differ, and each still gets consecutive seeds
GUEST_ROOM_ODDS = 0.35  # that a home with one spare bedroom keeps it for guests

Designs = Callable[[Request, Patience], Design]


def furnish_home(
    request: HomeRequest, names_in: Mapping[str, Collection[str]], design: Designs
) -> HomeDesign:
    """`request.home` is joined. `names_in` has the wish names of each room type that has a model."""
    home = request.home
    style = request.style or style_of_seed(request.seed)
    plain = {
        name: _plain_request(request, number, name, style)
        for number, (name, room) in enumerate(home.plan)
        if name_meant(room.type) in names_in
    }
    asked = {name: each for name, each in plain.items() if request.only is None or name in request.only}
    others = [piece for name, scene in home.rooms.items() if name not in asked for piece in scene.pieces]
    rooms = _Rooms(asked, others, names_in, design)
    for name, role in _roles(home, plain, request.seed):
        if name in asked:
            rooms.give_role(name, household().roles[role])
    for wish in request.wishes:
        rooms.share(wish)
    for single in household().one_of:
        if all(wish.name != single.name for wish in request.wishes):
            rooms.have_one(single)
    rooms.finish()
    scenes, designs = dict(home.rooms), {}
    for name, old in home.rooms.items():
        if found := rooms.designs.get(name):
            scenes[name] = replace(found.scene, looks=old.looks)
            designs[name] = replace(found, scene=scenes[name])
        elif request.only is None or name in request.only:
            scenes[name] = replace(old, style=style, clutter=request.clutter)
    notes = [f"{name}: {note}" for name, found in designs.items() for note in found.notes]
    if cut_off := unreached(home):
        notes.append(f"No door or passage leads from the entrance to {', '.join(cut_off)}.")
    return HomeDesign(replace(home, rooms=scenes), designs, rooms.requests, rooms.problems, tuple(notes))


def _plain_request(request: HomeRequest, number: int, name: str, style: str) -> Request:
    scene, stays = request.home.rooms[name], request.only is not None and name not in request.only
    keep = scene.pieces if request.rearrange or stays else locked_pieces(scene)
    return Request(
        replace(scene.room, type=name_meant(scene.room.type)),
        (request.seed + SEEDS_APART * number) % (MAX_SEED + 1),
        keep=keep,
        collision_weight=request.collision_weight,
        method=request.method,
        style=style,
        rearrange=request.rearrange,
        clutter=request.clutter,
    )


def _roles(home: Home, rooms: Mapping[str, Request], seed: int) -> Iterator[tuple[str, str]]:
    """The largest bedroom is the main one, unless the owner's double bed is elsewhere."""

    def claim(name: str) -> tuple[int, float]:
        beds = [piece.size[0] for piece in rooms[name].keep if piece.label == "bed"]
        return (max(beds) > 1.3) - (max(beds) <= 1.3) if beds else 0, rooms[name].room.polygon.area

    bedrooms = sorted(
        (n for n, each in rooms.items() if each.room.type == "bedroom"), key=claim, reverse=True
    )
    spare = len(bedrooms) - 1
    has_guests = np.random.default_rng([seed, 3]).random() < GUEST_ROOM_ODDS * spare
    yield from zip(bedrooms, ["main", *["child"] * (spare - has_guests), "guest"], strict=False)
    bathrooms, words = (
        [n for n, each in rooms.items() if each.room.type == "bathroom"],
        room_type_for("bathroom").words,
    )
    wcs = [name for name in bathrooms if {*re.findall("[a-z]+", name.lower())} & {*words}]
    yield from ((name, "wc") for name in wcs if wcs != bathrooms)
    yield from ((n, "shower_room") for n in bathrooms if "shower" in n.lower() and "bath" not in n.lower())
    if (entrance := entrance_of(home)) and home.rooms[entrance[0]].room.type == "hall":
        yield from (
            (n, "inner_hall") for n, each in rooms.items() if each.room.type == "hall" and n != entrance[0]
        )


class _Rooms:
    """The rooms' requests as they are settled, and the designs that have been made for them."""

    def __init__(
        self,
        requests: Mapping[str, Request],
        elsewhere: Collection[Piece],
        names_in: Mapping[str, Collection[str]],
        design: Designs,
    ) -> None:
        self.requests, self._names_in, self._design = dict(requests), names_in, design
        self._elsewhere = elsewhere
        self.designs: dict[str, Design] = {}
        self.problems: dict[str, str] = {}
        self._hopes: dict[str, list[Wish]] = {name: [] for name in requests}
        self._singles: list[OneOf] = []

    def _is_open(self, name: str, piece: str) -> bool:
        """Whether the room's model draws such pieces, and nothing is settled about them yet."""
        request = self.requests[name]
        spoken_of = any(wish.name == piece for wish in request.wishes) or Wish(piece).count(request.keep)
        return piece in self._names_in[request.room.type] and not (request.rearrange or spoken_of)

    def _ask(self, name: str, wish: Wish) -> None:
        request = self.requests[name]
        others = (other for other in request.wishes if other.name != wish.name)
        self.requests[name] = replace(request, wishes=(*others, wish))

    def forbid(self, name: str, pieces: Collection[str]) -> None:
        for piece in pieces:
            if self._is_open(name, piece):
                self._ask(name, Wish.forbid(piece))

    def give_role(self, name: str, role: Role) -> None:
        """The room may do without what the role requires, if that does not suit it."""
        request = self.requests[name]
        self.forbid(name, role.forbid)
        for need in role.require:
            label = label_and_kind(need.name)[0]
            if request.room.polygon.area > need.over and self._is_open(name, label):
                self._hopes[name] += [Wish(need.name)] * self._is_open(name, need.name)

    def share(self, wish: Wish) -> None:
        """The user's wish: a limit holds in every room, and a need goes to the largest that can have it."""
        able = [name for name, each in self.requests.items() if wish.name in self._names_in[each.room.type]]
        if not able and wish.least:
            raise InputError(f"No room of this home can have furniture called '{wish.name}'.")
        able.sort(key=lambda name: -self.requests[name].room.polygon.area)
        for name in able:
            self._hopes[name] = [hope for hope in self._hopes[name] if hope.name != wish.name]
            if name == able[0] or wish.most is not None:
                self._ask(name, wish if name == able[0] else replace(wish, least=0))

    def have_one(self, single: OneOf) -> None:
        """It is hoped for in one room, and forbidden in the others; `finish` passes it on if that fails."""
        hosts = [] if self._has(single.name) else self._hosts(single)
        for name, request in self.requests.items():
            if name in hosts[:1]:
                self._hopes[name].append(Wish(single.name, 1, 1))
            elif not any(host.type == request.room.type and not host.over for host in single.rooms):
                self.forbid(name, [single.name])
        self._singles += [single] * (len(hosts) > 1)

    def _has(self, piece: str) -> bool:
        held = (
            self.designs[n].scene.pieces if n in self.designs else r.keep for n, r in self.requests.items()
        )
        return any(map(Wish(piece).count, (*held, self._elsewhere)))

    def _hosts(self, single: OneOf) -> list[str]:
        areas = {n: r.room.polygon.area for n, r in self.requests.items() if not r.rearrange}
        found = (
            name
            for host in single.rooms
            for name in sorted(areas, key=lambda name: -areas[name])
            if self.requests[name].room.type == host.type and areas[name] > host.over
        )
        return list(dict.fromkeys(found))

    def finish(self) -> None:
        """Design every room. One that cannot be furnished gets a problem instead."""
        for name, request in self.requests.items():
            if request.rearrange and all(piece.stays for piece in request.keep):
                continue
            try:
                if not (self._hopes[name] and self._try(name, self._hopes[name])):
                    usual = IN_A_CORRIDOR if room_type_for(request.room.type).aims.is_corridor else IN_A_HOME
                    self.designs[name] = self._design(request, REARRANGING if request.rearrange else usual)
            except (CannotFurnishError, InputError) as error:
                if closest := self._good_enough(error):
                    self.designs[name] = closest
                else:
                    self.problems[name] = str(error)
        for single in self._singles:
            for name in self._hosts(single)[1:]:
                if name in self.designs and not self._has(single.name):
                    self._try(name, [Wish(single.name, 1, 1)])

    def _good_enough(self, error: Exception) -> Design | None:
        """The closest design, if all that it lacks is in another room, as a toilet is in the WC."""
        if not (isinstance(error, NoDesignError) and (closest := error.closest)):
            return None
        lacking = missing_labels(closest.scene.room.type, closest.scene.pieces)
        if lacking and len(closest.faults) == len(lacking) and all(map(self._has, lacking)):
            return replace(closest, notes=(f"It has no space for a {lacking[0]}; another room has one.",))
        return None

    def _try(self, name: str, hopes: Collection[Wish]) -> bool:
        old = self.requests[name]
        for hope in hopes:
            self._ask(name, hope)
        with suppress(CannotFurnishError):
            self.designs[name] = self._design(self.requests[name], ON_TRIAL)
            return True
        self.requests[name] = old
        return False
