"""The façade that the window, the command line and Python users call. docs/python.md has examples."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Library
from engine.catalogue.styles import style_names
from engine.design import Design, NoDesignError, Request
from engine.errors import InputError, RoomsmithError
from engine.faults import find_faults
from engine.finishing import finish, with_supports
from engine.layout_models import LayoutModels, room_type_of
from engine.model_file import LayoutModel
from engine.projection import IMAGE_SIZE, Camera, view_volume
from engine.request_check import check_request, check_retrieval
from engine.room import Room
from engine.scene import Draw, Piece, Recipe, RetrievalMethod, Scene
from engine.search import candidates
from engine.search.drawing import Canvas, turned
from engine.search.goal import RequestGoal, Vocabulary, vocabulary, with_implied
from engine.search.mixing import mix
from engine.search.ranking import GUIDED_ROUNDS, ROUNDS, Cancelled, search
from engine.search.verdict import explain_failure, judge
from engine.tables import RoomType
from engine.view import View
from engine.volume import Volume
from engine.wishes import Wish

__all__ = ["Design", "Designer", "NoDesignError", "Request"]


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
        self._vocabularies: dict[tuple[str, tuple[str, ...], float], Vocabulary] = {}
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
        self._vocabularies.clear()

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
        if request.like:
            self._model_of(request.like, room_type.name)
        return room_type

    def design(self, request: Request, *, cancelled: Cancelled | None = None) -> Design:
        """The seed's best candidate. It meets the wishes, and has no faults but those of kept pieces."""
        request = replace(request, room=replace(request.room, type=self.check(request).name))
        room, like = request.room, request.like

        def work() -> Design:
            if like:
                model = self._model_of(like, room.type)
                series = candidates.variations(request.seed, like.draws[0], request.strength, room.openings)
            else:
                model = self._models.for_room(room.type)
                series = candidates.fresh(request.seed, model.latent_size, request.orientation, room.openings)
            return self._search(request, model, series, cancelled)

        return self._models.run(work)

    def raw(self, room: Room, seed: int) -> Design:
        """The seed's first candidate, with no choosing. It may have faults."""
        room = replace(room, type=self.check(Request(room, seed)).name)

        def work() -> Design:
            model = self._models.for_room(room.type)
            draw = next(candidates.fresh(seed, model.latent_size, None, room.openings)).draw
            recipe = Recipe(model.identity, draw.latent, draw.orientation, seed, openings=draw.openings)
            scene = Scene(room, (), _style_of(seed), recipe)
            return finish(scene, self._volume(scene), self.catalogue)

        return self._models.run(work)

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
        scene, old = design.scene, _recipe_of(design)
        weight = old.collision_weight if collision_weight is None else collision_weight
        recipe = replace(old, collision_weight=weight, method=method or old.method)
        check_retrieval(weight, recipe.method)
        assert design.volume is not None
        start = replace(scene, pieces=_locked(scene) if keep is None else tuple(keep), recipe=recipe)
        current = recipe.method == old.method and design.catalogue is self.catalogue
        return finish(
            start, design.volume, self.catalogue, retrieval=design.retrieval if current else None, skip=skip
        )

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
        draw = _recipe_of(design).draws[0]
        draw = replace(draw, orientation=turned(draw.orientation, quarter_turns, mirror))
        return self._nearest(design, draw, room or design.scene.room, wishes, cancelled)

    def nearest_sound(
        self, design: Design, *, wishes: Sequence[Wish] | None = None, cancelled: Cancelled | None = None
    ) -> Design:
        """The design itself if nothing is wrong with it. `wishes` default to those that it was made with."""
        if not judge(design, _recipe_of(design).wishes if wishes is None else wishes).failures:
            return design
        return self._nearest(design, _recipe_of(design).draws[0], design.scene.room, wishes, cancelled)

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
        start = _between(pins, weights)
        if isinstance(start, Design):
            return start
        if collision_weight is not None and start.recipe:
            check_retrieval(collision_weight, start.recipe.method)
            start = replace(start, recipe=replace(start.recipe, collision_weight=collision_weight))
        return finish(
            start, self._volume(start), self.catalogue, previous=previous.furnishing if previous else None
        )

    def blend_volume(self, pins: Sequence[Design], weights: Sequence[float]) -> Volume:
        start = _between(pins, weights)
        return self._volume(start) if isinstance(start, Scene) else start.volume or self._volume(start.scene)

    def reopen(self, scene: Scene) -> Design:
        """A design whose scene is exactly `scene`. Its notes say what could not be found."""
        notes = []
        if missing := [piece.name for piece in scene.pieces if not self.catalogue.entry(piece.model)]:
            notes.append(
                f"A box stands in for each piece whose model is in no library: {', '.join(missing)}."
            )
        design = Design(scene, None, None, None, ())
        if scene.recipe:
            try:
                self.check(Request(scene.room, like=scene.recipe))
                design = finish(replace(scene, pieces=_locked(scene)), self._volume(scene), self.catalogue)
            except RoomsmithError as error:
                notes.append(f"The volume cannot be shown, nor the design varied. {error}")
        return replace(self.edited(design, scene), notes=tuple(notes))

    def look(self, design: Design, camera: Camera, size: tuple[int, int] = IMAGE_SIZE) -> View:
        """The depth and label images of the design's volume, as a discriminator would see them."""
        _recipe_of(design)
        assert design.volume is not None
        depth, labels = view_volume(design.volume, camera, size)
        return View(depth.numpy(), labels.argmax(-1).byte().numpy(), design.volume.classes, camera)

    def _search(
        self, request: Request, model: LayoutModel, series: candidates.Series, cancelled: Cancelled | None
    ) -> Design:
        canvas, wishes = Canvas(model, request.room), with_implied(request)
        style = request.style or _style_of(request.seed)

        def furnished(draw: Draw, volume: Volume) -> Design:
            # Always at the default λ and method, so that the user's never change which volume wins.
            recipe = Recipe(
                model.identity,
                draw.latent,
                draw.orientation,
                request.seed,
                openings=draw.openings,
                wishes=wishes,
            )
            return finish(Scene(request.room, request.keep, style, recipe), volume, self.catalogue)

        goal = RequestGoal(request, canvas, self._vocabulary(room_type_of(model.card)), furnished)
        rounds = GUIDED_ROUNDS if (request.view or request.keep) and not request.like else ROUNDS
        verdicts = search(canvas, series, goal, rounds, cancelled or (lambda: False))
        best = verdicts[0].design
        if verdicts[0].failures:
            raise NoDesignError(explain_failure(verdicts, bool(request.keep)), best)
        if (request.collision_weight, request.method) == (1, "shape"):
            return best
        asked = self.refurnish(best, request.collision_weight, method=request.method, keep=request.keep)
        if judge(asked, wishes, goal.excused).failures:
            return replace(
                best, notes=("The room is furnished by shape at λ = 1: as asked, it was not sound.",)
            )
        return asked

    def _nearest(
        self,
        design: Design,
        draw: Draw,
        room: Room,
        wishes: Sequence[Wish] | None,
        cancelled: Cancelled | None,
    ) -> Design:
        scene, recipe = design.scene, _recipe_of(design)
        request = Request(
            room,
            recipe.seed or 0,
            recipe.wishes if wishes is None else tuple(wishes),
            _locked(scene),
            like=recipe,
            collision_weight=recipe.collision_weight,
            method=recipe.method,
            style=scene.style or style_names()[0],
        )

        def work() -> Design:
            series = candidates.neighbours(draw, room.openings)
            return self._search(request, self._model_of(recipe, room.type), series, cancelled)

        found = self._models.run(work)
        return replace(found, scene=replace(found.scene, recipe=replace(_recipe_of(found), seed=recipe.seed)))

    def _volume(self, scene: Scene) -> Volume:
        recipe = scene.recipe
        assert recipe is not None
        return self._models.run(
            lambda: Canvas(self._model_of(recipe, scene.room.type), scene.room).mixed_volume(recipe.draws)
        )

    def _model_of(self, recipe: Recipe, room_type: str) -> LayoutModel:
        model = self._models.with_identity(recipe.model, room_type)
        if model is None:
            raise InputError(
                f"The design was made with the layout model '{recipe.model}', which is not loaded."
            )
        if any(len(draw.latent) != model.latent_size for draw in recipe.draws):
            raise InputError(
                f"The design's latent does not have the {model.latent_size} numbers of its model."
            )
        return model

    def _vocabulary(self, room_type: RoomType) -> Vocabulary:
        key = room_type.name, room_type.classes, room_type.stride
        if key not in self._vocabularies:
            self._vocabularies[key] = vocabulary(room_type, self.catalogue)
        return self._vocabularies[key]


def _opened(library: Library | Path | str) -> Library:
    if not isinstance(library, Path | str):
        return library
    from engine.libraries.registry import open_library  # brings in the mesh readers

    return open_library(Path(library))


def _style_of(seed: int) -> str:
    return style_names()[np.random.default_rng([seed, 2]).integers(len(style_names()))]


def _locked(scene: Scene) -> tuple[Piece, ...]:
    return with_supports([piece for piece in scene.pieces if piece.locked], scene)


def _recipe_of(design: Design) -> Recipe:
    if design.scene.recipe is None or design.volume is None:
        raise InputError(
            "This design has no volume: it was made elsewhere, or its layout model is not loaded."
        )
    return design.scene.recipe


def _between(pins: Sequence[Design], weights: Sequence[float]) -> Design | Scene:
    """The pin that has all the weight, or else the scene to furnish: its locks, and a mixed recipe."""
    if len(pins) != len(weights) or not (
        all(0 <= weight < np.inf for weight in weights) and sum(weights) > 0
    ):
        raise InputError("A blend needs one weight for each pin, none below zero and not all zero.")
    shares = np.divide(weights, sum(weights)).tolist()
    nearest = pins[int(np.argmax(shares))]
    if max(shares) > 1 - 1e-9:
        return nearest
    recipes = [_recipe_of(pin) for pin in pins]
    if (
        len(
            {
                (r.model, pin.scene.room.outline, pin.scene.room.height)
                for r, pin in zip(recipes, pins, strict=True)
            }
        )
        > 1
    ):
        raise InputError("Only designs of one room, made with one layout model, can be blended.")
    main, *others = mix(recipes, shares)
    recipe = replace(
        _recipe_of(nearest),
        latent=main.latent,
        orientation=main.orientation,
        openings=main.openings,
        faded_in=tuple(others),
        seed=None,
    )
    return replace(nearest.scene, pieces=_locked(nearest.scene), recipe=recipe)
