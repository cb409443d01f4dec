"""What every source hands to the shared preparation. Metres throughout."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.room import Point3, Room
from engine.scene import Scene
from trainer.importing.capture import Capture
from trainer.importing.omissions import Omission


@dataclass(frozen=True)
class Visit:
    """Frames whose poses share a world, or one frame with no pose. They are read when they are needed."""

    place: str  # equal for visits to one room, which are held out together
    frames: dict[str, Callable[[], Capture]]
    room: Room | None = None  # in the poses' world, with its floor at z = 0
    size: Point3 | None = None  # of a room that is known, but not in the poses' world
    held_out: bool = False  # by the data set's own split


@dataclass(frozen=True)
class Layout:
    """A furnished room to take `views` views of."""

    place: str
    scene: Scene
    views: int


Find = Visit | Layout | Omission


@dataclass(frozen=True)
class Source:
    """`jobs` each read a share of the source, and may run at the same time."""

    jobs: Sequence[tuple[str, Callable[[], Iterable[Find]]]]
    omissions: Sequence[Omission] = ()
    notes: Sequence[str] = ()
    depth_scale: float | None = None  # the stored units to a metre that were assumed


def jobs_of(visits: Iterable[Visit]) -> list[tuple[str, Callable[[], Iterable[Find]]]]:
    """One job for each visit."""
    return [(visit.place, (visit,).__iter__) for visit in visits]


@dataclass(frozen=True)
class Options:
    """What a user may tell a source. None leaves it to the source."""

    room_type: str
    depth_scale: float | None = None
    depth_kind: str | None = None
    label_offset: int | None = None
    categories: Path | None = None
    fov: float | None = None
    depth_model: str | None = None
    label_model: str | None = None
    device: str | None = None
    views: int | None = None
