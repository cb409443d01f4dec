"""The engine as the window uses it. Only the engine's thread may touch a `Workshop`."""

from __future__ import annotations

import logging
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.camera import Eye
from app.state.draft import Draft
from engine.catalogue.entry import Entry
from engine.design import Design, Request
from engine.errors import CancelledError, InputError, RoomsmithError
from engine.faults import Fault, find_faults
from engine.mesh import Node
from engine.scene import Scene
from engine.tables import RoomType, room_types

if TYPE_CHECKING:
    from engine.designer import Designer
    from engine.view import View

REMEMBERED = 24  # designs, so that choosing one from the gallery costs nothing
log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Inventory:
    """What the engine has to offer, copied out for the GUI thread."""

    room_types: Mapping[str, RoomType] = field(default_factory=room_types)
    wish_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)
    styles: Mapping[str, str] = field(default_factory=dict)  # their titles
    libraries: tuple[Path, ...] = ()  # that opened
    registered: tuple[Path, ...] = ()
    problems: tuple[str, ...] = ()  # with users' models and libraries


@dataclass(frozen=True, eq=False)
class Look:
    """A design made ready to draw."""

    design: Design
    azimuth: float
    nodes: tuple[Node, ...]
    faults: tuple[Fault, ...]
    device: str
    device_note: str | None

    @property
    def scene(self) -> Scene:
        return self.design.scene


class Workshop:
    def __init__(self) -> None:
        self._designer: Designer | None = None
        self._designs: OrderedDict[Request, Design] = OrderedDict()

    @property
    def designer(self) -> Designer:
        if not self._designer:
            raise RoomsmithError("The engine could not be started; the log file says why.")
        return self._designer

    def start(self, models: Sequence[Path], cancelled: Callable[[], bool]) -> Inventory:
        """Load the engine with the user's models and libraries, leaving out any that will not open."""
        import torch

        from engine.catalogue.builtin import builtin_library
        from engine.catalogue.styles import style_names, style_title
        from engine.designer import Designer
        from engine.libraries.registry import open_library, registered

        def check(*_: int) -> None:
            if cancelled():
                raise CancelledError

        torch.set_num_threads(
            1
        )  # as in `generate`, so that a seed gives the same room; and drawing needs cores
        designer, problems, wanted, libraries = Designer(), [], registered(), []
        for path in (*models, *wanted):
            try:
                if path in models:
                    designer.add_model(path)
                else:
                    designer.add_library(open_library(path, check))
                    libraries.append(path)
            except (InputError, OSError) as error:
                log.warning("Left out %s: %s", path, error)
                problems.append(f"{path.name} was left out. {error}")
        self._designer = designer
        self._designs.clear()
        types = dict(designer.room_types)
        return Inventory(
            types,
            {name: designer.wish_names(name) for name in types},
            {
                entry.id: entry
                for library in (*designer.libraries, builtin_library())
                for entry in library.entries
            },
            {name: style_title(name) for name in style_names()},
            tuple(libraries),
            wanted,
            tuple(problems),
        )

    def design(self, request: Request, cancelled: Callable[[], bool]) -> Design:
        design = self._designs.pop(request, None) or self.designer.design(request, cancelled=cancelled)
        self._designs[request] = design
        if len(self._designs) > REMEMBERED:
            self._designs.popitem(last=False)
        return design

    def fulfil(self, draft: Draft, cancelled: Callable[[], bool]) -> Draft:
        """Carry out a draft's orders. One that cannot be met leaves its reason, and the design as it was."""
        for order in draft.orders:
            try:
                draft = order.run(self, draft, cancelled)
            except CancelledError:
                raise
            except RoomsmithError as error:
                draft = replace(draft, problem=str(error))
        if draft.scene and draft.request.style not in (None, draft.scene.style):  # chosen while it waited
            draft = draft.with_scene(replace(draft.scene, style=draft.request.style))
        return replace(draft, orders=()) if draft.orders else draft

    def look(self, design: Design, azimuth: float) -> Look:
        from engine.assembly import assemble

        designer, scene = self.designer, design.scene
        nodes = assemble(scene, designer.catalogue, ceiling=True)
        return Look(design, azimuth, nodes, find_faults(scene), designer.device, designer.device_note)

    def view(self, design: Design, eye: Eye) -> View:
        """What the discriminator would see from there."""
        from engine.projection import Camera

        return self.designer.look(design, Camera(eye.position(design.scene.room), eye.yaw, eye.pitch))
