"""The credits that the licences of a scene's models ask for."""

from engine.catalogue.catalogue import Catalogue
from engine.export.common import one_line
from engine.scene import Scene


def credit_lines(scene: Scene, catalogue: Catalogue) -> list[str]:
    """One line for each credited model in the scene. Built-in furniture needs none."""
    entries = (catalogue.entry(piece.model) for piece in scene.pieces)
    credits = {entry.credit for entry in entries if entry and entry.credit}
    # CC BY asks that changes be mentioned, and placement stretches models.
    return sorted(one_line(f'"{c.title}" by {c.creator}, resized. Licence: {c.licence}') for c in credits)
