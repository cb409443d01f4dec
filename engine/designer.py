"""The façade that the window, the command line and Python users call. docs/python.md has examples."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.building.columns import is_masonry
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Library
from engine.catalogue.styles import style_names
from engine.design import Design, HomeDesign, HomeRequest, NoDesignError, Request
from engine.errors import RoomsmithError
from engine.joining import joined
from engine.networks.drawing import Leaning, RoomSampler, cross_faded, leaning_to, turned
from engine.networks.layout_models import LayoutModels
from engine.networks.model_file import LayoutModel
from engine.pipeline import belongings_in, furnish_volume, refurnish_volume
from engine.projection import IMAGE_SIZE, Camera, view_volume
from engine.room import Room
from engine.rules.faults import find_faults, find_oddities
from engine.rules.supports import locked_pieces, riders
from engine.rules.words import understood
from engine.scene import Draw, Piece, Recipe, RetrievalMethod, Scene
from engine.search import candidates
from engine.search.arrangements import arrangement, turns_on_own_pieces
from engine.search.brief import brief_for, suitability
from engine.search.choosing import Chooser
from engine.search.furnishing import Furnisher, with_the_homeless
from engine.search.household import furnish_home
from engine.search.lived_in import choose_or_leave_in_place
from engine.search.loop import FOR_A_VIEW, FOR_ONE, NEAREST, REARRANGING, USUAL, Cancelled, Patience
from engine.search.mixing import leanings, recipe_between, shares_of
from engine.search.request_check import check_home_request, check_request, check_retrieval
from engine.search.verdict import judge
from engine.search.vocabulary import vocabulary
from engine.tables.classes import kind_name, rule_for
from engine.tables.room_types import RoomType, name_meant
from engine.view import View
from engine.voxels.gridding import unpack
from engine.voxels.volume import Frame, Volume
from engine.wishes import Wish

__all__ = ["Design", "Designer", "HomeDesign", "HomeRequest", "NoDesignError", "Request"]

AT_A_PIN = 1 - 1e-9  # of a blend's weight


class Designer:
    """Holds the models and the catalogue. Use it from one thread at a time."""

    def __init__(
        self,
        *,
        device: str = "auto",
        models: Sequence[Path | str] = (),
        libraries: Sequence[Library | Path | str] = (),
    ) -> None:
        self._models = LayoutModels(device)
        for path in models:
            self.add_model(path)
        self.set_libraries(libraries)

    # Models and furniture

    @property
    def device(self) -> str:
        return self._models.device

    @property
    def device_note(self) -> str | None:
        """A sentence, once the GPU has failed and the work has moved to the CPU."""
        return self._models.device_note

    @property
    def room_types(self) -> dict[str, RoomType]:
        return self._models.room_types

    @property
    def added_types(self) -> tuple[str, ...]:
        """The room types of the user's own models."""
        return tuple(self._models.added_types)

    def room_type(self, name: str) -> RoomType:
        """Forgives "Living Room"; raises InputError if no model has that type."""
        return self._models.room_type(name)

    def add_model(self, path: Path | str) -> RoomType:
        """The model takes over its room type."""
        return self._models.add(Path(path))

    def remove_model(self, path: Path | str) -> None:
        self._models.remove(Path(path))

    def set_libraries(self, libraries: Sequence[Library | Path | str]) -> None:
        self.libraries = tuple(map(_opened, libraries))
        self.catalogue = Catalogue(self.libraries)
        self._vocabulary = cache(partial(vocabulary, catalogue=self.catalogue))

    def add_library(self, library: Library | Path | str) -> Library:
        added = _opened(library)
        self.set_libraries([*(known for known in self.libraries if known.name != added.name), added])
        return added

    def wish_names(self, room_type: str) -> tuple[str, ...]:
        """Labels first, then finer kinds such as "wardrobe"."""
        return tuple(self._vocabulary(self.room_type(room_type)))

    # Designing

    def check(self, request: Request) -> RoomType:
        """Raise what `design` would raise before it starts to search."""
        room_type = self.room_type(request.room.type)
        check_request(request, room_type, self._vocabulary(room_type))
        if like := request.like:
            self._models.run(lambda: self._model_of(like, room_type.name))
        return room_type

    def design(self, request: Request, *, cancelled: Cancelled | None = None) -> Design:
        """The seed's best candidate. It meets the wishes, and its notes say what is odd about locked pieces.

        It has no faults but those of pieces that are kept without being locked or fixed.
        """
        for_a_view = request.view and not request.like
        patience = REARRANGING if request.rearrange else FOR_A_VIEW if for_a_view else USUAL
        return self._search(request, patience, cancelled)

    def design_home(self, request: HomeRequest, *, cancelled: Cancelled | None = None) -> HomeDesign:
        """Every room furnished in one style, as parts of one household.

        A room that cannot be furnished stays as it was, and `problems` says why.
        """
        check_home_request(request)
        home = joined(request.home)
        types = {name_meant(room.type) for _, room in home.plan} & self.room_types.keys()
        names = {name: self.wish_names(name) for name in types}
        return furnish_home(
            replace(request, home=home), names, partial(self._search, cancelled=cancelled, in_a_home=True)
        )

    def _search(
        self, request: Request, patience: Patience, cancelled: Cancelled | None, in_a_home: bool = False
    ) -> Design:
        room_type = self.check(request)
        request = self._spelt_out(request, room_type)
        room, like, seed = request.room, request.like, request.seed

        def work() -> Design:
            model = self._model_of(like, room.type) if like else self._models.for_room(room.type)
            if like:
                series = candidates.variations(
                    seed, like.draws[0], request.strength, room.openings, room_type.main
                )
            elif in_a_home:
                series = candidates.likely(seed, model, room.openings)
            elif request.rearrange:
                return arrangement(request, model, patience, self.catalogue, cancelled)
            else:
                if turns_on_own_pieces(request):
                    with suppress(NoDesignError):
                        return arrangement(request, model, patience, self.catalogue, cancelled)
                main = {*room_type.main}
                has_locks = any(
                    piece.locked or (piece.fixed and piece.names & main) for piece in request.keep
                )
                series = candidates.fresh(
                    seed, model, request.orientation, room.openings, has_locks=has_locks
                )
            return choose_or_leave_in_place(request, model, series, patience, self.catalogue, cancelled)

        design = self._models.run(work)
        return replace(design, notes=(*design.notes, *_odd_notes(design.scene)))

    def rearrange(self, scene: Scene, seed: int = 0, *, cancelled: Cancelled | None = None) -> Design:
        """Exactly the scene's pieces, in new places. Locked and fixed ones stay."""
        request = Request(scene.room, seed, keep=scene.pieces, style=scene.style, rearrange=True)
        found = self.design(request, cancelled=cancelled)
        return replace(found, scene=replace(found.scene, looks=scene.looks, clutter=scene.clutter))

    def place(self, scene: Scene, piece: Piece, *, cancelled: Cancelled | None = None) -> Piece:
        """One more piece, where the planner would put it. Raises CannotFurnishError if it fits nowhere."""
        request = self._beside(scene, piece)
        model = self._models.for_room(self.check(request).name)
        series = candidates.fresh(0, model, None, scene.room.openings, has_locks=True)
        found = self._models.run(
            lambda: Chooser(request, model, self.catalogue).choose(series, FOR_ONE, cancelled)
        )
        placed = found.scene.pieces[-1]
        return replace(piece, position=placed.position, yaw=placed.yaw)

    def suitability(self, scene: Scene, piece: Piece) -> tuple[Frame, NDArray[np.float64]] | None:
        """The room's grid, and for each column from 0 to 1 how well the piece's centre would suit there.

        None if the model has no planner, or plans no such piece.
        """
        request = self._beside(scene, piece)

        def work() -> tuple[Frame, NDArray[np.float64]] | None:
            furnisher = Furnisher(request, self._models.for_room(scene.room.type), self.catalogue)
            odds = suitability(furnisher.sampler, furnisher.own)
            return None if odds is None else (furnisher.sampler.frame, odds)

        return self._models.run(work)

    def _beside(self, scene: Scene, piece: Piece) -> Request:
        """To place that piece alone, among the scene's others."""
        gone = {piece.name, *(rider.name for rider in riders(scene.pieces, piece.name))}
        others = (replace(other, locked=True) for other in scene.pieces if other.name not in gone)
        room = replace(scene.room, type=self.room_type(scene.room.type).name)
        return Request(
            room, keep=(*others, replace(piece, locked=False, fixed=False, owned=True)), rearrange=True
        )

    def raw(self, room: Room, seed: int, keep: Sequence[Piece] = ()) -> Design:
        """The seed's first candidate, with no choosing. It may have faults."""
        room = replace(room, type=self.check(Request(room, seed)).name)

        def work() -> Design:
            model = self._models.for_room(room.type)
            series = candidates.fresh(seed, model, None, room.openings)
            furnisher = Furnisher(Request(room, seed, keep=tuple(keep)), model, self.catalogue, raw=True)
            return next(furnisher.designs(series))[0]

        return self._models.run(work).storing_volume()

    def refurnish(
        self,
        design: Design,
        collision_weight: float | None = None,
        *,
        method: RetrievalMethod | None = None,
        keep: Sequence[Piece] | None = None,
        skip: Collection[int] = (),
    ) -> Design:
        """The same volume furnished again around `keep` (the locked pieces), without the `skip` instances."""
        old, _ = design.drawn()
        weight = old.collision_weight if collision_weight is None else collision_weight
        check_retrieval(weight, method or old.method)
        kept = locked_pieces(design.scene) if keep is None else tuple(keep)
        return refurnish_volume(design, self.catalogue, weight, method or old.method, kept, skip)

    def edited(self, design: Design, scene: Scene) -> Design:
        """The user's edit of `design.scene`, with its faults found again."""
        return replace(design, scene=scene, faults=find_faults(scene))

    def turn(
        self,
        design: Design,
        quarter_turns: int = 1,
        *,
        mirror: bool = False,
        room: Room | None = None,
        wishes: Sequence[Wish] | None = None,
        cancelled: Cancelled | None = None,
    ) -> Design:
        """The same latent mirrored, then turned anticlockwise; or the nearest one that is sound that way.

        The openings stay where they are, unless `room` is the same room with `openings=None`.
        """
        return self._nearest(design, quarter_turns, mirror, room or design.scene.room, wishes, cancelled)

    def nearest_sound(
        self, design: Design, *, wishes: Sequence[Wish] | None = None, cancelled: Cancelled | None = None
    ) -> Design:
        """The design itself if nothing is wrong with it. `wishes` default to those that it was made with."""
        recipe, _ = design.drawn()
        if not judge(design, recipe.wishes if wishes is None else wishes).failures:
            return design
        return self._nearest(design, 0, False, design.scene.room, wishes, cancelled)

    # Browsing and reopening

    def blend(
        self,
        pins: Sequence[Design],
        weights: Sequence[float],
        *,
        previous: Design | None = None,
        collision_weight: float | None = None,
    ) -> Design:
        """A point between pins, with the openings, style and locks of the nearest. It may have faults.

        `previous` is the point shown last: its models are kept where they still fit, against flicker.
        """
        nearest, shares = shares_of(pins, weights)
        if max(shares) > AT_A_PIN:
            return nearest
        recipe, volume = self._between(pins, shares, nearest.scene)
        if collision_weight is not None:
            check_retrieval(collision_weight, recipe.method)
            recipe = replace(recipe, collision_weight=collision_weight)
        old = nearest.scene
        start = Scene(old.room, locked_pieces(old), old.style, recipe, looks=old.looks, clutter=old.clutter)
        before = previous.furnishing if previous else None
        design = furnish_volume(start, volume, self.catalogue, previous=before)
        if (whole := with_the_homeless(design.scene, start.pieces)) != design.scene:
            design = self.edited(design, whole)
        return design.storing_volume()

    def blend_volume(self, pins: Sequence[Design], weights: Sequence[float]) -> Volume:
        nearest, shares = shares_of(pins, weights)
        if max(shares) > AT_A_PIN:
            return nearest.drawn()[1]
        return self._between(pins, shares, nearest.scene)[1]

    def reopen(self, scene: Scene) -> Design:
        """A design whose scene is exactly `scene`. Its notes say what could not be found."""
        notes = [*scene.notes, *_odd_notes(scene)]
        boxes = (piece for piece in scene.pieces if not self.catalogue.entry_of(piece, scene.room.type))
        if missing := ", ".join(piece.name for piece in boxes if not is_masonry(piece)):
            notes.append(f"A box stands in for each piece whose model is in no library: {missing}.")
        design, volume = Design(scene, None, None, None, ()), None
        if scene.recipe:
            try:
                self.check(Request(scene.room, like=scene.recipe))
                _, volume = self._drawn(scene.recipe, scene)
            except RoomsmithError as error:
                volume = unpack(scene.volume, scene.room) if scene.volume else None
                lost = "The design cannot be" if volume else "The volume cannot be shown, nor the design"
                notes.append(f"{lost} varied. {error}")
        if volume:
            design = furnish_volume(replace(scene, pieces=locked_pieces(scene)), volume, self.catalogue)
        return replace(self.edited(design, scene), notes=tuple(notes)).storing_volume()

    def look(self, design: Design, camera: Camera, size: tuple[int, int] = IMAGE_SIZE) -> View:
        """The depth and label images of the design's volume, as a discriminator would see them."""
        _, volume = design.drawn()
        depth, labels = view_volume(volume, camera, size)
        return View(depth.numpy(), labels.argmax(-1).byte().numpy(), volume.classes, camera)

    def _spelt_out(self, request: Request, room_type: RoomType) -> Request:
        """With everyday words read, and a kept piece's kind stated where a wish or a rule turns on it."""
        wished, keep = {wish.name for wish in request.wishes}, []
        for given in request.keep:
            piece = given if given.label in room_type.classes else understood(given)
            entry = self.catalogue.entry_of(piece, room_type.name) if not piece.kind else None
            is_meant = entry and kind_name(piece.label, entry.kind) in wished - {piece.label}
            is_basin = entry and request.rearrange and rule_for(piece.label, entry.kind).standing_room
            keep.append(replace(piece, kind=entry.kind) if entry and (is_meant or is_basin) else piece)
        return replace(request, room=replace(request.room, type=room_type.name), keep=tuple(keep))

    def _nearest(
        self,
        design: Design,
        quarter_turns: int,
        mirror: bool,
        room: Room,
        wishes: Sequence[Wish] | None,
        cancelled: Cancelled | None,
    ) -> Design:
        scene, (recipe, volume) = design.scene, design.drawn()
        draw = replace(recipe.draws[0], orientation=turned(recipe.orientation, quarter_turns, mirror))
        leaning = leaning_to(volume, turned(0, quarter_turns, mirror))
        request = Request(
            room,
            recipe.seed or 0,
            () if recipe.rearranged else recipe.wishes if wishes is None else tuple(wishes),
            locked_pieces(scene),
            like=recipe,
            collision_weight=recipe.collision_weight,
            method=recipe.method,
            rearrange=recipe.rearranged,
        )
        request = replace(
            self._spelt_out(request, self.check(request)), style=scene.style or style_names()[0]
        )
        room = request.room

        def work() -> Design:
            model = self._model_of(recipe, room.type)
            series = candidates.neighbours(draw, room.openings, leaning)
            return Chooser(request, model, self.catalogue).choose(series, NEAREST, cancelled)

        found = self._models.run(work)
        recipe = replace(found.drawn()[0], seed=recipe.seed)
        return replace(
            found, scene=replace(found.scene, recipe=recipe, looks=scene.looks, clutter=scene.clutter)
        )

    def _drawn(self, recipe: Recipe, scene: Scene, leaning: Sequence[Leaning] = ()) -> tuple[Recipe, Volume]:
        """The recipe with its sketches, and its volume in the scene's room."""

        def drawn(draw: Draw) -> tuple[Draw, Volume]:
            sampler = RoomSampler(self._models.for_draw(draw, recipe, scene.room.type), scene.room)
            held = Scene(scene.room, locked_pieces(scene), recipe=recipe)
            keep = belongings_in(held, sampler.model.card.classes, self.catalogue).stand_ins
            sampler.brief = brief_for(
                sampler, self.catalogue, keep, recipe.wishes, adds=not recipe.rearranged
            )
            draw = sampler.sketched(draw, leaning)
            return draw, sampler.volume(draw)

        parts = self._models.run(lambda: list(map(drawn, recipe.draws)))
        first, *others = (draw for draw, _ in parts)
        volume = cross_faded([(volume, draw.weight) for draw, volume in parts])
        return replace(recipe, sketch=first.sketch, faded_in=tuple(others)), volume

    def _between(
        self, pins: Sequence[Design], shares: Sequence[float], nearest: Scene
    ) -> tuple[Recipe, Volume]:
        return self._drawn(recipe_between(pins, shares), nearest, list(leanings(pins, shares)))

    def _model_of(self, recipe: Recipe, room_type: str) -> LayoutModel:
        return self._models.for_draw(recipe.draws[0], recipe, room_type)


def _odd_notes(scene: Scene) -> list[str]:
    return [f"Left as it is: {oddity.message}" for oddity in find_oddities(scene)]


def _opened(library: Library | Path | str) -> Library:
    if not isinstance(library, Path | str):
        return library
    from engine.libraries.registry import open_library  # brings in the mesh readers

    return open_library(Path(library))
