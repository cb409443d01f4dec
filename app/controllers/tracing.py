"""Commands on the picture that lies under a home's plan."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import shapely

from app.controllers.controller import Controller, default_room
from app.state.draft import Draft
from app.state.home_draft import HomeDraft
from app.state.home_edits import as_home
from app.state.rooms import may_be_redrawn
from engine.editing.underlay import PlanPicture, laid, read_picture
from engine.home import Underlay
from engine.io.json_input import naming


def read(controller: Controller, path: Path, page: int, then: Callable[[PlanPicture], object]) -> None:
    """On the disk's thread. A later call takes this one's place."""

    def work(_: object) -> PlanPicture:
        with naming(path):
            return read_picture(path, page)

    controller.disk.submit("read", work, then, key="picture")


def lay(controller: Controller, picture: PlanPicture) -> None:
    """Under the rooms that there are. A single room that holds no work of the user's makes way for it."""
    work = controller.work
    is_unused = isinstance(work, Draft) and may_be_redrawn(work) and not (any(work.pins) or work.kept)
    is_usual = controller.draft.request.room in map(default_room, controller.state.info.room_types.values())
    home = HomeDraft({}) if is_unused and is_usual else as_home(work)
    floors = shapely.GeometryCollection([room.polygon for _, room in home.home.plan])
    centre = floors.envelope.centroid.coords[0] if home.rooms else (0.0, 0.0)
    controller.commit("Add a picture", replace(home, underlay=laid(picture, centre)))


def set_picture(
    controller: Controller, text: str, underlay: Underlay | None, gesture: str | None = None
) -> None:
    """One undo step, if it changes anything."""
    if (home := controller.home) and home.underlay != underlay:
        controller.commit(text, replace(home, underlay=underlay), gesture)
