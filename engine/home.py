"""A home: scenes in one frame, on one floor. The gaps between their outlines are the walls."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from engine.room import Point2, Room
from engine.scene import Scene

MAX_ROOMS = 200


@dataclass(frozen=True)
class Underlay:
    """A picture that lies under the plan, to be traced."""

    image: bytes = field(repr=False)  # a PNG or JPEG file
    corner: Point2  # where its top left corner lies
    width: float  # metres
    opacity: float = 0.6


@dataclass(frozen=True)
class Home:
    """An opening between two rooms appears in both. A room whose type has no model stays empty."""

    rooms: Mapping[str, Scene]  # by name, in order
    notes: tuple[str, ...] = field(default=(), compare=False)  # on the file that it was read from
    underlay: Underlay | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "rooms", dict(self.rooms))

    def __hash__(self) -> int:
        return hash(frozenset(self.rooms.items()))

    @classmethod
    def empty(cls, rooms: Mapping[str, Room]) -> "Home":
        """With no furniture."""
        return cls({name: Scene(room, ()) for name, room in rooms.items()})

    @property
    def plan(self) -> tuple[tuple[str, Room], ...]:
        """The rooms without their furniture: a key under which to remember what depends on walls alone."""
        return tuple((name, scene.room) for name, scene in self.rooms.items())

    def with_scene(self, name: str, scene: Scene) -> "Home":
        """`scene` takes the place of the room of that name, or is added."""
        return replace(self, rooms={**self.rooms, name: scene})

    def without(self, name: str) -> "Home":
        """The openings that led to that room stay in its neighbours."""
        return replace(self, rooms={other: scene for other, scene in self.rooms.items() if other != name})


def scenes_of(subject: Scene | Home) -> Mapping[str, Scene]:
    """A home's rooms by name; or the one scene, under the name ""."""
    return subject.rooms if isinstance(subject, Home) else {"": subject}


def changed(subject: Scene | Home, change: Callable[[Scene], Scene]) -> Scene | Home:
    """With that done to the scene, or to each room of the home."""
    if isinstance(subject, Home):
        return replace(subject, rooms={name: change(scene) for name, scene in subject.rooms.items()})
    return change(subject)
