"""Which pieces of a file `generate` holds on to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.rules.supports import with_supports
from engine.rules.words import is_called
from engine.scene import Piece, Scene
from engine.tables.reading import plain_name


def pieces_kept(
    scenes: Mapping[str, Scene], words: Sequence[str], rearrange: bool
) -> dict[str, tuple[Piece, ...]]:
    """By room, the pieces that `--keep` names, or else the locked ones; always the fixed and owned ones.

    In a home, a word may also be a room's name or `<room>_<piece>`. A rearrangement holds all the others too.
    """
    chosen = {
        name: {piece for piece in scene.pieces if piece.fixed or (piece.locked and not words)}
        for name, scene in scenes.items()
    }
    for word in set(map(plain_name, words)) - {"none"}:
        matches = [
            (name, piece)
            for name, scene in scenes.items()
            for piece in scene.pieces
            if word in ("all", *map(plain_name, (piece.name, name, f"{name}_{piece.name}")))
            or is_called(piece, word)
        ]
        if not matches and word != "all":
            raise InputError(f"--keep: no piece has the name or label '{word}'.")
        for name, piece in matches:
            chosen[name].add(piece)
    return {
        name: _held(scene, with_supports(chosen[name], scene), rearrange) for name, scene in scenes.items()
    }


def _held(scene: Scene, staying: Sequence[Piece], rearrange: bool) -> tuple[Piece, ...]:
    return tuple(
        replace(piece, locked=piece in staying and (piece.locked or not piece.fixed))
        for piece in scene.pieces
        if rearrange or piece.owned or piece in staying
    )
