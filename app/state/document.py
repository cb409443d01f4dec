"""Everything that the window shows, in one place that announces its changes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from app.state.backend import Building, Drawable, EngineInfo
from app.state.camera import Eye
from app.state.draft import Draft
from app.state.glide import Glide
from app.state.home_draft import HomeDraft, Work, subject_of
from app.state.settings import UserSettings
from app.state.volume_display import VoxelOptions
from engine.editing.clearances import Clearance
from engine.editing.groups import gaps_around
from engine.editing.pieces import find
from engine.home import Home
from engine.room import Opening
from engine.scene import Piece, Scene
from engine.voxels.volume import Frame

T = TypeVar("T")
Content = Literal["furnished", "volume", "ghost", "split"]
Viewpoint = Literal["orbit", "plan", "inside"]
Choice = tuple[str, Callable[[], object]]  # a button's title, and what it does


@dataclass(frozen=True, eq=False)
class Notice:
    """A sentence for the user, with buttons."""

    text: str
    alarming: bool = False
    choices: tuple[Choice, ...] = ()
    stays: bool = False  # until it is dismissed, as one with choices does

    @property
    def fades(self) -> bool:
        return not (self.choices or self.stays)


@dataclass(frozen=True, eq=False)
class Suitability:
    """How well a piece's centre would suit each column of the room's grid."""

    frame: Frame
    odds: NDArray[np.float64]  # [X, Y], from 0 to 1


@dataclass(frozen=True, eq=False)
class State:
    draft: Draft  # of the single room, or of the room in hand; with a home seen whole, its `overview`
    settings: UserSettings
    home: HomeDraft | None = None
    room: str | None = None  # of the home: the one in hand
    pointed_room: str | None = None
    building: Building | None = None  # the home as it was last seen whole
    drawable: Drawable | None = None  # trails `draft` while the engine is at work
    glide: Glide = field(default_factory=Glide)  # pieces that are not yet where the scene has them
    working: bool = True
    milliseconds: float = 0.0  # that the engine last took
    info: EngineInfo = field(default_factory=EngineInfo)
    selection: str | Opening | None = None  # a piece goes by its name
    group: frozenset[str] = frozenset()  # several selected pieces; it counts while `selection` is among them
    hover: str | None = None
    changed: frozenset[str] | None = None  # by the latest move of λ
    tool: str | None = None  # on the plan: "door", "window", "ruler" or the name of a fixture
    suitability: Suitability | None = None  # of the piece that is being dragged
    content: Content = "furnished"
    viewpoint: Viewpoint = "orbit"
    voxels: VoxelOptions = field(default_factory=VoxelOptions)
    bearing: float | None = None  # from the room to the orbiting camera
    eye: Eye | None = None  # the camera that stands in the room
    show_eye: bool = False
    notices: tuple[Notice, ...] = ()
    theme_serial: int = 0  # goes up whenever colours change

    @property
    def whole(self) -> bool:
        """Whether it is a home, with no room in hand."""
        return self.home is not None and self.room is None

    @property
    def names(self) -> Collection[str]:
        """Of the home's rooms."""
        return self.home.rooms.keys() if self.home else ()

    @property
    def work(self) -> Work:
        """What is on screen: the home if it is seen whole, and otherwise one room."""
        return self.home if self.home and self.whole else self.draft

    @property
    def subject(self) -> Scene | Home | None:
        """What Generate, the star and the gallery are about."""
        return subject_of(self.work)

    @property
    def shown(self) -> Drawable | Building | None:
        """What the 3D view draws."""
        return self.drawable or (self.building if self.building and self.building.place.rooms else None)

    @property
    def selected_piece(self) -> Piece | None:
        return find(self.draft.scene, self.selection)

    @property
    def selected_names(self) -> frozenset[str]:
        if not isinstance(self.selection, str):
            return frozenset()
        return self.group if self.selection in self.group else frozenset([self.selection])

    @property
    def selected_pieces(self) -> tuple[Piece, ...]:
        return tuple(piece for name in sorted(self.selected_names) if (piece := find(self.draft.scene, name)))

    @cached_property
    def gaps(self) -> list[Clearance]:
        """Around the selection."""
        scene, chosen = self.draft.scene, self.selected_pieces
        return gaps_around(scene, chosen) if scene and chosen else []

    @property
    def probe(self) -> Eye | None:
        """The camera whose depth and label images are on show."""
        return self.eye if self.show_eye and self.content != "furnished" else None

    @property
    def eye_on_plan(self) -> Eye | None:
        return self.eye if self.viewpoint == "inside" else self.probe

    @property
    def faulty(self) -> frozenset[str]:
        faults = self.drawable.faults if self.drawable else ()
        return frozenset(name for fault in faults for name in fault.pieces)


@dataclass
class _Watch:
    select: Callable[[State], Any]
    react: Callable[[Any], object]
    seen: Any


class Document:
    def __init__(self, state: State) -> None:
        self.state = state
        self._watches: list[_Watch] = []

    def watch(self, select: Callable[[State], T], react: Callable[[T], object]) -> None:
        """Call `react` with the selected value now, and whenever it changes."""
        watch = _Watch(select, react, select(self.state))
        self._watches.append(watch)
        react(watch.seen)

    def follow(self, select: Callable[[State], object], show: Callable[[State], object]) -> None:
        """Like `watch`, for a reaction that needs the whole state."""
        self.watch(select, lambda _: show(self.state))

    def update(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        for watch in self._watches:
            value = watch.select(self.state)  # a reaction may have updated the state again
            if value is not watch.seen and value != watch.seen:
                watch.seen = value
                watch.react(value)

    def close(self) -> None:
        self._watches.clear()
