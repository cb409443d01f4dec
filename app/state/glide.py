"""Pieces on their way from one step of a blend to the next. The caller keeps the time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import dist

from engine.editing.pieces import carried_by, yaw_difference
from engine.rules.supports import support_of
from engine.scene import Piece, Scene

SECONDS = 0.2
OTHER_KIND = 1.0  # metres added to a match between kinds, such as a wardrobe and a chest of drawers
NEAR = 0.5  # metres: a step of a voxel or two
NEARLY_SQUARE = 15.0  # degrees


@dataclass(frozen=True, eq=False)
class Glide:
    """`starts` maps each piece of a scene that is under way to the same piece where it set out."""

    starts: Mapping[Piece, Piece] = field(default_factory=dict)
    progress: float = 0.0  # 0..1

    def towards(self, before: Scene, after: Scene) -> "Glide":
        """The glide to `after`, from where this one shows the pieces of `before`."""
        matches = _matched(self.shown(before).pieces, after.pieces)
        starts = {new: replace(new, position=old.position, yaw=old.yaw) for new, old in matches.items()}
        for piece in sorted(after.pieces, key=lambda piece: piece.bottom):
            if piece not in starts and (host := support_of(piece, after.pieces)) and host in starts:
                starts[piece] = carried_by(piece, host, starts[host])  # or it would wait in mid-air
        return Glide({piece: start for piece, start in starts.items() if start != piece})

    def advanced(self, seconds: float) -> "Glide":
        """That much later. Once it has arrived, nothing is under way."""
        progress = self.progress + seconds / SECONDS
        return replace(self, progress=progress) if progress < 1 else Glide()

    def posed(self, piece: Piece) -> Piece:
        """Where the piece is now. It turns the short way round."""
        if not (start := self.starts.get(piece)):
            return piece
        # It sets out at full speed: easing in would stall it each time that a step interrupts.
        left = (1 - self.progress) ** 2
        x, y, z = (end + (at - end) * left for at, end in zip(start.position, piece.position, strict=True))
        turn = (start.yaw - piece.yaw + 180) % 360 - 180
        return replace(piece, position=(x, y, z), yaw=(piece.yaw + turn * left) % 360)

    def shown(self, scene: Scene) -> Scene:
        """The scene with its pieces where they are now."""
        return replace(scene, pieces=tuple(map(self.posed, scene.pieces))) if self.starts else scene

    @property
    def far(self) -> frozenset[str]:
        """The names of the pieces that are not nearly there yet."""
        return frozenset(
            end.name
            for end, now in zip(self.starts, map(self.posed, self.starts), strict=True)
            if dist(now.position, end.position) > NEAR or yaw_difference(now, end) > NEARLY_SQUARE
        )


def _matched(before: Sequence[Piece], after: Sequence[Piece]) -> dict[Piece, Piece]:
    """New pieces, each with an old one of its class, nearest first. No floor lamp flies to the ceiling."""
    gaps = {
        (new, old): dist(new.position, old.position) + OTHER_KIND * (new.kind != old.kind)
        for new in after
        for old in before
        if new.label == old.label and (new.kind == old.kind or abs(new.bottom - old.bottom) < NEAR)
    }
    matches: dict[Piece, Piece] = {}
    for new, old in sorted(gaps, key=gaps.__getitem__):
        if new not in matches and old not in matches.values():
            matches[new] = old
    return matches
