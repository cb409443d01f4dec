"""What is asked of the designer, and what it answers. Light to import: no torch."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from engine.errors import CannotFurnishError, InputError
from engine.home import Home
from engine.room import Room
from engine.scene import DEFAULT_CLUTTER, Piece, Recipe, RetrievalMethod, Scene
from engine.voxels.volume import PackedVolume, Volume
from engine.wishes import Wish

if TYPE_CHECKING:
    from engine.catalogue.catalogue import Catalogue
    from engine.placement.furnish import Furnishing
    from engine.retrieval.retrieve import Retrieval
    from engine.rules.faults import Fault
    from engine.view import View

MAX_SEED = 2**53 - 1  # the largest whole number that every JSON reader keeps exactly
MAX_COLLISION_WEIGHT = 1000.0


@dataclass(frozen=True)
class Request:
    """Equal requests give equal designs. λ, the method and the style never change the volume."""

    room: Room
    seed: int = 0
    wishes: tuple[Wish, ...] = ()
    keep: tuple[Piece, ...] = ()  # never moved; the rest is generated around them
    orientation: int | None = None  # hold one of the eight turns and mirrors
    like: Recipe | None = None  # vary this design instead of starting afresh
    strength: float = 0.35  # of the variation: 0 is the same latent, 1 an unrelated one
    view: View | None = None  # agree with this depth-and-label view of the room
    collision_weight: float = 1.0  # the paper's λ
    method: RetrievalMethod = "shape"
    style: str | None = None  # None lets the seed pick
    rearrange: bool = field(default=False, kw_only=True)  # exactly `keep`; all but the locked and fixed move
    clutter: float = field(default=DEFAULT_CLUTTER, kw_only=True)  # of props; it changes no furniture

    def holding(self, pinned: Design) -> Request:
        """The same request with the orientation and openings of `pinned`, so that the two blend well."""
        recipe = pinned.scene.recipe
        return replace(self, room=pinned.scene.room, orientation=recipe.orientation if recipe else None)


@dataclass(frozen=True, eq=False)
class Design:
    """A scene with the steps that led to it, which are None only if it was reopened with no volume."""

    scene: Scene
    volume: Volume | None
    retrieval: Retrieval | None
    furnishing: Furnishing | None
    faults: tuple[Fault, ...]
    notes: tuple[str, ...] = ()  # plain sentences for the user, such as "A box stands in for ..."
    catalogue: Catalogue | None = None  # that the retrieval searched
    raw: bool = False  # one latent with no choosing, from which nothing is left out for its looks

    def storing_volume(self) -> Design:
        """With its volume packed into its scene, so that a file of that scene holds it."""
        packed = PackedVolume.of(self.volume) if self.volume else self.scene.volume
        return replace(self, scene=replace(self.scene, volume=packed))

    def drawn(self) -> tuple[Recipe, Volume]:
        """Its recipe and volume, or an InputError that says why there are none."""
        if self.scene.recipe is None or self.volume is None:
            raise InputError(
                "This design has no volume: it was made elsewhere, or its layout model is not loaded."
            )
        return self.scene.recipe, self.volume


@dataclass(frozen=True)
class HomeRequest:
    """Each room holds its fixed, locked and owned pieces. Equal requests give equal homes."""

    home: Home
    seed: int = 0
    wishes: tuple[Wish, ...] = ()  # for the home as a whole
    collision_weight: float = 1.0
    method: RetrievalMethod = "shape"
    style: str | None = None  # None lets the seed pick
    rearrange: bool = False  # each room holds exactly the pieces that it has
    only: frozenset[str] | None = None  # furnish these rooms; the others stay as they are, and count
    clutter: float = DEFAULT_CLUTTER


@dataclass(frozen=True, eq=False)
class HomeDesign:
    """A furnished home. A room with no model, or with a problem, is as it was given."""

    home: Home
    designs: Mapping[str, Design]  # of the rooms that were furnished
    requests: Mapping[str, Request]  # of the rooms that have a model, with their part in the household
    problems: Mapping[str, str]  # why a room could not be furnished
    notes: tuple[str, ...] = ()

    @property
    def volume(self) -> Mapping[str, Volume]:
        """Those of the furnished rooms, by name."""
        return {name: design.volume for name, design in self.designs.items() if design.volume}


class NoDesignError(CannotFurnishError):
    """The search spent its budget. The message says which part failed; `closest` is the best that it saw."""

    def __init__(self, message: str, closest: Design | None = None) -> None:
        super().__init__(message)
        self.closest = closest
