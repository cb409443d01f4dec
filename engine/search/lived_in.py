"""A room that its owner has filled, as a scan shows it, may have no layout but its own."""

from contextlib import suppress
from dataclasses import replace
from math import dist

import shapely

from engine.catalogue.catalogue import Catalogue
from engine.design import Design, NoDesignError, Request
from engine.networks.model_file import LayoutModel
from engine.rules.faults import find_faults
from engine.search.candidates import Series
from engine.search.choosing import Chooser
from engine.search.loop import FEWEST, Cancelled, Patience

FILLED = 4  # owned pieces, with which a long search seldom finds what a short one did not
OVERHANG = 0.15  # metres by which a scanned piece may enter a wall
LEFT = "No new layout holds all of your furniture, so it is where it stood."


def choose_or_leave_in_place(
    request: Request,
    model: LayoutModel,
    series: Series,
    patience: Patience,
    catalogue: Catalogue,
    cancelled: Cancelled | None,
) -> Design:
    """`Chooser.choose`; failing that, the room furnished around the owned pieces, if they have places."""
    owned, chooser = (
        [piece for piece in request.keep if piece.seeks_place],
        Chooser(request, model, catalogue),
    )
    if not owned or request.rearrange or not _have_places(request):
        return chooser.choose(series, patience, cancelled)
    try:
        return chooser.choose(series, patience[: FEWEST if len(owned) >= FILLED else None], cancelled)
    except NoDesignError:
        keep = tuple(replace(piece, locked=True) if piece in owned else piece for piece in request.keep)
        with suppress(NoDesignError):
            found = Chooser(replace(request, keep=keep), model, catalogue).choose(series, patience, cancelled)
            unlocked = replace(found.scene, pieces=(*request.keep, *found.scene.pieces[len(keep) :]))
            if find_faults(unlocked):
                return replace(found, notes=(f"{LEFT} It is locked there.", *found.notes))
            return replace(found, scene=unlocked, notes=(LEFT, *found.notes))
        raise


def _have_places(request: Request) -> bool:
    """A file's pieces that have no position all stand in mid-room."""
    floor, middle = request.room.polygon.buffer(OVERHANG), request.room.polygon.representative_point()
    return all(
        shapely.contains(floor, piece.polygon) and dist(piece.position[:2], (middle.x, middle.y)) > 1e-6
        for piece in request.keep
        if piece.seeks_place
    )
