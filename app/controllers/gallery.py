"""Other designs to choose from: ideas, variations, history, favourites and the filmstrip."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPixmap

from app.batches import seeds_from
from app.controllers import designing, homes
from app.controllers.controller import Controller
from app.controllers.files import Stored, as_work, read_saved, write_saved
from app.controllers.thumbnails import Thumbnails
from app.state import favourites
from app.state.document import Notice, State
from app.state.draft import Cancelled, Draft, Saved, same_shape
from app.state.home_draft import HomeDraft, SavedHome, Work, shelved
from app.state.home_edits import furnished_anew
from app.state.memory import count_within_budget, without_volume
from app.state.messages import record
from app.state.tasks import Blend, Sample
from engine.design import MAX_SEED, Request
from engine.editing.looks import with_looks_of
from engine.errors import InputError
from engine.home import Home, changed
from engine.scene import Scene

PAGE = 8
HISTORY = 40
FRAMES = (0.25, 0.5, 0.75)
SETTLE_MS = 250
STRENGTHS = {"Subtle": 0.18, "Moderate": 0.35, "Bold": 0.6}


@dataclass(frozen=True, eq=False)
class Tile:
    caption: str
    scene: Scene | Home | None = None  # None until it arrives, or if it cannot be made
    draft: Draft | None = None
    home: HomeDraft | None = None  # in place of `draft`, in the history
    request: Request | None = None  # of a sample
    path: Path | None = None  # of a favourite
    name: str = ""  # that the user gave a favourite


def _layout_of(scene: Scene | Home | None) -> object:
    """Equal for scenes that came from one volume, however they were edited."""
    if isinstance(scene, Home):
        return [_layout_of(each) if each.recipe else each.room.outline for each in scene.rooms.values()]
    recipe = scene and scene.recipe
    return (scene.room.outline, recipe.draws) if scene and recipe else scene


def _layout_inputs(work: Work) -> object:
    """What, of a request, decides the layouts that its seeds give."""
    if isinstance(work, HomeDraft):
        return [(name, each.request.room, each.kept) for name, each in work.rooms.items()]
    request = work.sample_request()
    return Request(
        request.room, 0, request.wishes, request.keep, request.orientation, rearrange=request.rearrange
    )


def _seed_of_pin_a(draft: Draft) -> int | None:
    """As an idea it would come back as a near copy of A."""
    pin, recipe = draft.pins[0], draft.guide and draft.guide.scene.recipe
    return recipe.seed if pin and recipe and not pin.request.like else None


def _favourite(path: Path, scene: Scene | Home, name: str = "") -> Tile:
    kind = "home" if isinstance(scene, Home) else scene.room.type
    return Tile(name or kind.replace("_", " ").capitalize(), scene, path=path, name=name)


def _stored(scene: Scene | Home) -> Stored:
    return SavedHome(scene) if isinstance(scene, Home) else Saved(scene)


def _belongs(tile: Tile, state: State) -> bool:
    """The history shows homes beside a whole home, and beside a room in hand only that room's designs."""
    if not isinstance(tile.scene, Scene):
        return state.whole
    return not state.home or (not state.whole and tile.scene.room.outline == state.draft.request.room.outline)


class Gallery(QObject):
    changed = Signal(str)  # the section
    document_chosen = Signal(object)  # a room or a home that has no place in the present document

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.sections: dict[str, list[Tile]] = {
            name: [] for name in ("ideas", "similar", "history", "favourites", "filmstrip")
        }
        self.strength = STRENGTHS["Moderate"]
        self._original: Draft | None = None  # that the similar designs vary
        self._history: list[Tile] = []  # of every room and home; the section has those that belong
        self._refill = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._refill.timeout.connect(self._fill_ideas)
        watch = controller.document.watch
        watch(
            lambda state: (_layout_inputs(state.work), _seed_of_pin_a(state.draft), state.info),
            lambda _: self._forget_samples(),
        )
        watch(lambda state: (state.draft.request.seed, state.working), lambda _: self._follow_seed())
        watch(lambda state: state.draft.pins[:2], lambda _: self._fill_filmstrip())
        watch(self._settled, self._remember)
        watch(lambda state: (state.whole, state.room), lambda _: self._show_history())
        controller.ready.connect(self.load_favourites)

    @property
    def idle(self) -> bool:
        return not self._refill.isActive()

    def close(self) -> None:
        self._refill.stop()

    def is_current(self, tile: Tile) -> bool:
        shown = self._controller.state.subject
        if tile.path:
            return tile.scene == shown
        return tile.scene is not None and _layout_of(tile.scene) == _layout_of(shown)

    def styled(self, tile: Tile) -> Scene | Home:
        """Its scene as choosing it would show it."""
        assert tile.scene
        if not tile.request:
            return tile.scene
        draft = self._controller.draft
        style, clutter = draft.request.style, draft.request.clutter
        made = changed(tile.scene, lambda scene: replace(scene, style=style or scene.style, clutter=clutter))
        return with_looks_of(made, draft.scene) if draft.scene and isinstance(made, Scene) else made

    def picture(self, thumbnails: Thumbnails, tile: Tile) -> QPixmap | None:
        azimuth = tile.draft.azimuth if tile.draft else None
        return thumbnails.of_scene(self.styled(tile), azimuth) if tile.scene else None

    def choose(self, tile: Tile) -> None:
        if tile.request:
            designing.choose(self._controller, tile.request)
        elif earlier := tile.draft or tile.home:
            self._restore(earlier, "Go back to a design")
        elif tile.scene:
            self._restore(as_work(_stored(tile.scene)), "Open a favourite")

    def _restore(self, work: Work, text: str) -> None:
        """One undo step, unless a room would take a home's place, or a home a room's."""
        controller, home = self._controller, self._controller.home
        if isinstance(work, Draft) and home:
            outlines = {each.request.room.outline: name for name, each in home.rooms.items()}
            if name := outlines.get(work.request.room.outline):
                controller.take(name)
                designing.restore(controller, work, text)
            else:
                self.document_chosen.emit(work)
        elif isinstance(work, Draft):
            designing.restore(controller, work, text)
        elif home:
            homes.restore(controller, work, text)
        else:
            self.document_chosen.emit(work)

    def fits_room(self, tile: Tile) -> bool:
        """Whether it can be blended with designs of the present room, as far as its scene tells."""
        state, scene = self._controller.state, tile.scene
        if state.whole or not isinstance(scene, Scene):
            return False
        return bool(scene.recipe and same_shape(scene.room, state.draft.request.room))

    def pin(self, slot: int, tile: Tile) -> None:
        """A favourite, or an old design of the history, first has its volume drawn again."""
        assert isinstance(tile.scene, Scene)
        controller, draft = self._controller, tile.draft or designing.reopened(Saved(tile.scene))

        def arrive(made: Draft) -> None:
            if designing.can_pin(controller, made):
                designing.pin(controller, slot, made)
            else:
                reason = "it is of another room" if made.has_volume else "the model that drew it is not here"
                controller.tell(Notice(f"{tile.caption} cannot be pinned: {reason}.", alarming=True))

        if draft.tasks:
            work = partial(controller.backend.run_tasks, draft)
            controller.engine.submit("probe", work, arrive, key=("pin", slot))
        else:
            arrive(draft)

    def _put(self, section: str, tiles: list[Tile]) -> None:
        self.sections[section] = tiles
        self.changed.emit(section)

    # Ideas and variations

    def more(self, section: str) -> None:
        """The next page of samples."""
        last = self.sections[section][-1].request if self.sections[section] else None
        if last:
            self._fill(section, replace(last, seed=(last.seed + 1) % (MAX_SEED + 1)))

    def vary(self, *, again: bool = False) -> None:
        """Fill the similar section with variations of this design, or `again` of the last one varied."""
        if not again:
            self._original = self._controller.draft
        scene = self._original.scene if self._original else None
        if scene and scene.recipe:
            request = self._controller.draft.request
            self._fill("similar", replace(request, seed=0, like=scene.recipe, strength=self.strength))

    def _forget_samples(self) -> None:
        for section in ("ideas", "similar"):
            self._controller.engine.cancel(section)
            self._put(section, [])
        self._original = None
        self._refill.start()

    def _follow_seed(self) -> None:
        draft, ideas = self._controller.draft, self.sections["ideas"]
        covered = {_seed_of_pin_a(draft), *(tile.request.seed for tile in ideas if tile.request)}
        if not ideas or not (draft.request.seed in covered or draft.request.like):
            self._refill.start()

    def _fill_ideas(self) -> None:
        state = self._controller.state
        if self._controller.started and not state.working and (state.subject or not state.whole):
            self._fill("ideas", replace(self._controller.draft.request, like=None))

    def _fill(self, section: str, first: Request) -> None:
        work, draft, backend = self._controller.state.work, self._controller.draft, self._controller.backend
        left_out = None if first.like else _seed_of_pin_a(draft)
        seeds = [seed for seed in seeds_from(first.seed, PAGE + 1) if seed != left_out][:PAGE]
        requests = [
            replace(draft.request, seed=seed, like=first.like, strength=first.strength) for seed in seeds
        ]
        tiles = [Tile(f"Variation {r.seed + 1}" if r.like else f"Seed {r.seed}", request=r) for r in requests]

        def draw(index: int, cancelled: Cancelled) -> tuple[int, Work]:
            if isinstance(work, HomeDraft):
                return index, backend.finish(furnished_anew(work, seeds[index]), cancelled)
            return index, backend.run_tasks(
                replace(draft, request=requests[index], tasks=(Sample(),)), cancelled
            )

        def arrive(result: tuple[int, Work]) -> None:
            index, made = result
            if isinstance(made, HomeDraft):
                tiles[index] = replace(tiles[index], scene=made.home)
            elif made.problem:
                tiles[index] = replace(tiles[index], caption="No design", draft=made.snapshot())
            else:
                tiles[index] = replace(tiles[index], scene=made.scene, draft=made.snapshot())
            self.changed.emit(section)

        self._put(section, tiles)
        self._controller.engine.submit(section, [partial(draw, index) for index in range(len(tiles))], arrive)

    def _fill_filmstrip(self) -> None:
        draft, backend = self._controller.draft, self._controller.backend
        self._controller.engine.cancel("filmstrip")
        self._put("filmstrip", [])

        def arrive(made: Draft) -> None:
            self._put("filmstrip", [*self.sections["filmstrip"], Tile("", made.scene)])

        if all(draft.pins[:2]):
            steps = [partial(backend.run_tasks, replace(draft, tasks=(Blend((x, 0.0)),))) for x in FRAMES]
            self._controller.engine.submit("filmstrip", steps, arrive)

    # History

    def _settled(self, state: State) -> Work | None:
        return None if state.working or state.draft.problem or self._controller.gesture else state.work

    def _remember(self, work: Work | None) -> None:
        """One tile for each layout seen, newest first, with its latest edits."""
        if isinstance(work, HomeDraft) and work.rooms:
            light = work.with_rooms({name: shelved(each.snapshot()) for name, each in work.rooms.items()})
            tile = Tile("Home" if work.seed is None else f"Home, seed {work.seed}", work.home, home=light)
        elif isinstance(work, Draft) and work.scene:
            seed = work.scene.recipe.seed if work.scene.recipe else None
            caption = "Blend" if seed is None else "Variation" if work.request.like else f"Seed {seed}"
            tile = Tile(caption, work.scene, work.snapshot())
        else:
            return
        tiles = self._history
        if any(map(self.is_current, tiles)):
            tiles = [tile if self.is_current(other) else other for other in tiles]
        else:
            tiles = [tile, *tiles][:HISTORY]
        whole = count_within_budget(each.draft.design if each.draft else None for each in tiles)
        older = [replace(each, draft=each.draft and without_volume(each.draft)) for each in tiles[whole:]]
        self._history = [*tiles[:whole], *older]
        self._show_history()

    def _show_history(self) -> None:
        self._put("history", [tile for tile in self._history if _belongs(tile, self._controller.state)])

    # Favourites

    def favourite_of(self, scene: Scene | Home | None) -> Tile | None:
        return next((tile for tile in self.sections["favourites"] if tile.scene == scene), None)

    def toggle_favourite(self, scene: Scene | Home | None) -> None:
        tiles = self.sections["favourites"]
        if (known := self.favourite_of(scene)) and (path := known.path):
            self._store([tile for tile in tiles if tile is not known], partial(path.unlink, missing_ok=True))
        elif scene:
            if (saved := self._controller.state.work.saved) and saved[0] == scene:
                scene = saved[0]
                self._controller.mark_kept()
            file = favourites.new_path()
            self._store([_favourite(file, scene), *tiles], partial(write_saved, file, _stored(scene)))

    def name_favourite(self, scene: Scene | Home, name: str) -> None:
        """With no name, it goes by its type of room again."""
        if (known := self.favourite_of(scene)) and (path := known.path):
            named = _favourite(path, known.scene or scene, favourites.tidy_name(name))
            tiles = [named if tile is known else tile for tile in self.sections["favourites"]]
            self._store(tiles, partial(favourites.write_name, path, named.name))

    def _store(self, tiles: list[Tile], write: Callable[[], object]) -> None:
        """The favourites change at once, and go back if the disk refuses."""

        def failed(error: Exception) -> None:
            self._controller.report(error, "The favourites could not be changed.")
            self.load_favourites()

        disk = self._controller.disk
        disk.cancel("read", "favourites")  # it would bring the section as it was
        self._put("favourites", tiles)
        disk.submit("write", lambda _: write(), key=write, finished=self.load_favourites, failed=failed)

    def load_favourites(self) -> None:
        """Catch up with the folder, which other running copies change too."""
        known = {tile.path: tile.scene for tile in self.sections["favourites"]}

        def read(_: Cancelled) -> list[Tile]:
            tiles = []
            for path in favourites.paths():
                try:
                    scene = known.get(path) or read_saved(path)[0]
                    tiles.append(_favourite(path, scene, favourites.read_name(path)))
                except InputError as error:
                    record(error)
            return tiles

        self._controller.disk.submit("read", read, partial(self._put, "favourites"), key="favourites")
