"""The fixed series of candidates that a seed stands for."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from engine.catalogue.styles import style_names
from engine.networks.drawing import ORIENTATIONS, Leaning, as_latent, varied
from engine.networks.model_file import LayoutModel
from engine.networks.quantiles import with_angles
from engine.room import Opening
from engine.scene import Draw
from engine.tables.room_types import room_type_for

# Millionths of the way round the room from one seed to the next, for each main piece: fractions that are far
# from all simple ones, so that any run of seeds covers the room evenly.
SPREAD, MILLION = (618_034, 414_214, 732_051, 324_718), 10**6
DRIFT = 0.006  # of the way round the room, with each further candidate
DRIFT_AROUND_LOCKS = 0.04  # as a lock may rule out a seed's places
WIDENING = 32  # candidates after which a search about a latent has doubled its reach
LEANING = 3  # candidates for the nearest design that prefer the original's places
DISTANCE_COST = 12.0  # cost of ending up at an unrelated latent when the nearest was asked for


@dataclass(frozen=True)
class Candidate:
    draw: Draw
    penalty: float = 0.0  # added to every cost of it
    leanings: tuple[Leaning, ...] = ()
    leans_partly: bool = False
    is_spread: bool = True  # its main pieces take unlikely places too, for the sake of variety


Series = Iterator[Candidate]


def fresh(
    seed: int,
    model: LayoutModel,
    orientation: int | None,
    openings: tuple[Opening, ...] | None,
    *,
    has_locks: bool = False,
) -> Series:
    """Independent latents, but for the places of the main pieces, over which consecutive seeds are spread.

    Only a long search strays from a seed's places, or else the best place in the room would always win. A
    model with no planner knows rooms of one orientation, so its seeds are spread over the orientations.
    """
    rng, classes, own = np.random.default_rng(seed), model.card.classes, model.card.architecture.latent_size
    row = room_type_for(model.card.room_type)  # what follows a lock, as a stove does a sink, is free
    main = [classes.index(name) for name in (row.leading if has_locks else row.main) if name in classes]
    for index in count():
        latent, turn = rng.standard_normal(model.latent_size), (seed + index // 2) % ORIENTATIONS
        if model.generator.planner:
            straying = (DRIFT_AROUND_LOCKS if has_locks else DRIFT) * index * rng.standard_normal(len(main))
            places = [
                seed * step % MILLION / MILLION + off for step, off in zip(SPREAD, straying, strict=False)
            ]
            latent[own:], turn = with_angles(latent[own:], dict(zip(main, places, strict=False))), 0
        yield Candidate(Draw(as_latent(latent), turn if orientation is None else orientation, openings))


def likely(seed: int, model: LayoutModel, openings: tuple[Opening, ...] | None) -> Series:
    """Independent latents, with every piece where the planner is surest. A home's many rooms vary enough."""
    rng = np.random.default_rng(seed)
    for index in count(seed):
        turn = 0 if model.generator.planner else index % ORIENTATIONS
        latent = as_latent(rng.standard_normal(model.latent_size))
        yield Candidate(Draw(latent, turn, openings), is_spread=False)


def variations(
    seed: int,
    original: Draw,
    strength: float,
    openings: tuple[Opening, ...] | None,
    main: Collection[str] = (),
) -> Series:
    """Latents at one distance from the original; only a long search goes further.

    A small step of a latent can take a sofa to another wall, so some kinds also prefer their boxes in the
    original's sketch: fewer with more strength, and the `main` ones the longest.
    """
    sketch = original.sketch or ()
    rng = np.random.default_rng([seed, 1])
    # A generator that is told of openings for the first time draws another room, so at first it is not.
    as_before = None if original.openings is None else openings
    for index in count():
        late = max(0.0, index / WIDENING - 0.5)
        reach = min(1.0, strength + late * max(strength, 0.2))
        latent = varied(original.latent, rng.standard_normal(len(original.latent)), reach)
        shown = openings if late and index % 2 else as_before
        names = dict.fromkeys(box.name for box in sketch)
        held = [name for name in names if rng.random() >= reach ** (2 if name in main else 0.5)]
        leanings = tuple((name, low[:2] + high[:2], 1.0) for name, low, high in sketch if name in held)
        draw = Draw(latent, original.orientation, shown)
        yield Candidate(draw, DISTANCE_COST * (reach - strength) / 4, leanings, leans_partly=True)


def neighbours(original: Draw, openings: tuple[Opening, ...] | None, leanings: tuple[Leaning, ...]) -> Series:
    """The original, then latents ever further from it, at a growing penalty.

    A latent alone gives neither a blend's sketch nor an exact mirror image, so the first few have `leanings`.
    """
    rng = np.random.default_rng(0)
    for index in count():
        reach = min(1.0, 0.1 * index**0.5)
        latent = varied(original.latent, rng.standard_normal(len(original.latent)), reach)
        shown = openings if index % 2 or original.openings is not None else None
        draw = Draw(latent, original.orientation, shown)
        yield Candidate(draw, DISTANCE_COST * reach, leanings if index < LEANING else ())


def style_of_seed(seed: int) -> str:
    """The style of a request that names none."""
    return style_names()[np.random.default_rng([seed, 2]).integers(len(style_names()))]
