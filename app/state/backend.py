"""The engine as the window uses it. Only the engine's thread may touch a `Backend`."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.camera import Eye, azimuth_of
from app.state.doors import opening_nodes
from app.state.draft import Cancelled, Draft
from app.state.entrance import eye_at_entrance, first_eye
from app.state.home_draft import HomeDraft, Work
from app.state.home_tasks import run_home
from app.state.memory import count_within_budget
from app.state.messages import error_text, record, short_name
from engine.catalogue.entry import Entry
from engine.design import Design, HomeDesign, HomeRequest, Request
from engine.editing.looks import with_looks_of
from engine.errors import CancelledError, RoomsmithError
from engine.geometry.mesh import Node
from engine.home import MAX_ROOMS, Home
from engine.room import Room
from engine.rules.faults import Fault, find_faults, find_oddities
from engine.scene import DEFAULT_CLUTTER, Scene
from engine.tables.room_types import RoomType, room_types

if TYPE_CHECKING:
    from engine.designer import Designer
    from engine.view import View

REMEMBERED = 24  # designs, so that choosing one from the gallery costs nothing
REMEMBERED_ROOMS = 80  # of whole homes: a page of ideas for a flat
MISFITS = ("outside", "blocks a door", "hides a window", "collision")  # red even if locked or fixed


@dataclass(frozen=True, eq=False)
class EngineInfo:
    """What the engine has to offer, copied out for the GUI thread."""

    room_types: Mapping[str, RoomType] = field(default_factory=room_types)
    wish_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)
    styles: Mapping[str, str] = field(default_factory=dict)  # their titles
    models: Mapping[str, Path] = field(default_factory=dict)  # the user's own, by room type
    libraries: tuple[Path, ...] = ()  # that opened
    registered: tuple[Path, ...] = ()
    problems: tuple[str, ...] = ()  # with users' models and libraries


@dataclass(frozen=True, eq=False)
class Drawable:
    """A design made ready to draw."""

    design: Design
    azimuth: float
    nodes: tuple[Node, ...]
    faults: tuple[Fault, ...]
    device: str
    device_note: str | None
    entrance: Eye | None  # the best place to stand, if the layout is new
    opening: frozenset[str] = frozenset()  # the nodes that have doors or drawers

    @property
    def scene(self) -> Scene:
        return self.design.scene

    @property
    def place(self) -> Room:
        return self.scene.room

    @property
    def subject(self) -> Scene:
        return self.scene


@dataclass(frozen=True, eq=False)
class Building:
    """A home made ready to draw."""

    place: Home
    azimuth: float
    nodes: tuple[Node, ...]
    faults: Mapping[str, tuple[Fault, ...]]  # by room
    unreached: frozenset[str]  # rooms to which no way leads from the entrance
    device: str
    device_note: str | None
    entrance: Eye | None  # None if it has no rooms
    opening: frozenset[str] = frozenset()  # the nodes that have doors or drawers

    @property
    def subject(self) -> Home:
        return self.place


@lru_cache(maxsize=MAX_ROOMS)  # an edit of a home leaves most of its rooms as they were
def faults_of(scene: Scene) -> tuple[Fault, ...]:
    """Those that the window shows."""
    return *find_faults(scene), *(odd for odd in find_oddities(scene) if odd.kind in MISFITS)


class Backend:
    def __init__(self) -> None:
        self._designer: Designer | None = None
        self._designs: OrderedDict[Request, Design] = OrderedDict()
        self._homes: OrderedDict[HomeRequest, HomeDesign] = OrderedDict()

    @property
    def designer(self) -> Designer:
        if not self._designer:
            raise RoomsmithError("The engine could not be started; the log file says why.")
        return self._designer

    def start(self, models: Sequence[Path], cancelled: Cancelled) -> EngineInfo:
        """Load the engine with the user's models and libraries, leaving out any that will not open."""
        import torch

        from engine.catalogue.builtin import builtin_library
        from engine.catalogue.styles import style_names, style_title
        from engine.designer import Designer
        from engine.libraries.registry import open_library, registrations

        def check(*_: int) -> None:
            if cancelled():
                raise CancelledError

        @contextmanager
        def or_left_out(path: Path) -> Iterator[None]:
            try:
                yield
            except CancelledError:
                raise
            except Exception as error:  # of any kind, or the window would never start again to remove it
                record(error)
                problems.append(f"{short_name(path)} was left out. {error_text(error)}")

        torch.set_num_threads(1)  # as in `generate`, so that a seed gives the same room
        designer, wanted, own, libraries = Designer(), tuple(registrations().values()), {}, []
        problems: list[str] = []
        for path in models:
            with or_left_out(path):
                own[designer.add_model(path).name] = path
        for path in wanted:
            with or_left_out(path):
                designer.add_library(open_library(path, check))
                libraries.append(path)
        self._designer = designer
        self._designs.clear()
        self._homes.clear()
        types, offered = dict(designer.room_types), (*designer.libraries, builtin_library())
        return EngineInfo(
            types,
            {name: designer.wish_names(name) for name in types},
            {entry.id: entry for library in offered for entry in library.entries},
            {name: style_title(name) for name in style_names()},
            own,
            tuple(libraries),
            wanted,
            tuple(problems),
        )

    def design(self, request: Request, cancelled: Cancelled) -> Design:
        """At the default clutter, so that another costs no search: `run_tasks` gives it the draft's."""
        request = replace(request, clutter=DEFAULT_CLUTTER)
        design = self._designs.pop(request, None) or self.designer.design(request, cancelled=cancelled)
        self._designs[request] = design
        while len(self._designs) > min(REMEMBERED, count_within_budget(reversed(self._designs.values()))):
            self._designs.popitem(last=False)
        return design

    def design_home(self, request: HomeRequest, cancelled: Cancelled) -> HomeDesign:
        made = self._homes.pop(request, None) or self.designer.design_home(request, cancelled=cancelled)
        self._homes[request] = made
        while sum(len(each.home.rooms) for each in self._homes.values()) > REMEMBERED_ROOMS:
            self._homes.popitem(last=False)
        return made

    def run_tasks(self, draft: Draft, cancelled: Cancelled) -> Draft:
        """Carry out a draft's tasks. One that cannot be met leaves its reason, and the design as it was."""
        if any(pin and pin.tasks for pin in draft.pins):
            draft = replace(draft, pins=tuple(pin and self.run_tasks(pin, cancelled) for pin in draft.pins))
        earlier = draft.scene
        for task in draft.tasks:
            try:
                draft = task.run(self, draft, cancelled)
            except CancelledError:
                raise
            except RoomsmithError as error:
                draft = replace(draft, problem=str(error))
        if draft.scene and draft.request.style not in (None, draft.scene.style):  # chosen while it waited
            draft = draft.with_scene(replace(draft.scene, style=draft.request.style))
        draft = draft.with_clutter(draft.request.clutter)
        if earlier and (design := draft.design):
            scene = with_looks_of(design.scene, earlier)
            draft = draft if scene == design.scene else replace(draft, design=replace(design, scene=scene))
        return replace(draft, tasks=()) if draft.tasks else draft

    def finish(self, work: Work, cancelled: Cancelled, in_hand: str | None = None) -> Work:
        """`run_tasks`, for a room or a home."""
        if isinstance(work, HomeDraft):
            return run_home(self, work, in_hand, cancelled)
        return self.run_tasks(work, cancelled)

    def drawable(self, design: Design, azimuth: float, *, new: bool) -> Drawable:
        from engine.building.assembly import assemble

        designer, scene = self.designer, design.scene
        nodes = assemble(scene, designer.catalogue, ceiling=True)
        entrance = first_eye(scene, nodes) if new else None
        device, opening = (
            (designer.device, designer.device_note),
            opening_nodes(scene, nodes, designer.catalogue),
        )
        return Drawable(design, azimuth, nodes, faults_of(scene), *device, entrance, opening)

    def building(self, home: Home) -> Building:
        from engine.building.assembly import assemble
        from engine.rules.home_check import unreached

        device = self.designer.device, self.designer.device_note
        if not home.rooms:
            return Building(home, Draft.azimuth, (), {}, frozenset(), *device, None)
        nodes = assemble(home, self.designer.catalogue, ceiling=True, open_doors=True)
        faults = {name: faults_of(scene) for name, scene in home.rooms.items()}
        cut_off, entrance = frozenset(unreached(home)), eye_at_entrance(home)
        opening = opening_nodes(home, nodes, self.designer.catalogue)
        return Building(home, azimuth_of(home), nodes, faults, cut_off, *device, entrance, opening)

    def view(self, design: Design, eye: Eye) -> View:
        """What the discriminator would see from there."""
        from engine.projection import Camera

        return self.designer.look(design, Camera(eye.position(design.scene.room), eye.yaw, eye.pitch))
