"""Stretches of a line or a wall, in metres along it."""

from collections.abc import Iterable, Sequence

from engine.room import Point2, Wall

Corners = Sequence[Point2]
Span = tuple[float, float]  # from and to, along a line


def clamp(value: float, low: float, high: float) -> float:
    """`high` wins where the bounds cross."""
    return min(max(value, low), high)


def overlap(a: Span, b: Span) -> float:
    """The length that two spans share; negative when they are apart."""
    return min(a[1], b[1]) - max(a[0], b[0])


def widened(span: Span, margin: float) -> Span:
    """By `margin` at each end."""
    return span[0] - margin, span[1] + margin


def span_within(corners: Corners, wall: Wall, near: float, far: float) -> Span | None:
    """The stretch of `wall` beside the part of an outline that lies `near` to `far` metres out from it."""
    (x0, y0), (dx, dy) = wall.start, wall.direction
    outs = [(y - y0) * dx - (x - x0) * dy for x, y in corners]
    if min(outs) >= far or max(outs) <= near:
        return None
    alongs = [(x - x0) * dx + (y - y0) * dy for x, y in corners]
    found = []
    a0, o0 = alongs[-1], outs[-1]
    for a1, o1 in zip(alongs, outs, strict=True):
        if near <= o1 <= far:
            found.append(a1)
        if (o0 < near) != (o1 < near):
            found.append(a0 + (a1 - a0) * (near - o0) / (o1 - o0))
        if (o0 < far) != (o1 < far):
            found.append(a0 + (a1 - a0) * (far - o0) / (o1 - o0))
        a0, o0 = a1, o1
    return min(found), max(found)


def spans_within(outlines: Iterable[Corners], wall: Wall, near: float, far: float) -> list[Span]:
    """`span_within` for those outlines that have one."""
    return [span for corners in outlines if (span := span_within(corners, wall, near, far))]


def free_spans(whole: Span, taken: Iterable[Span]) -> list[Span]:
    """What `taken` leaves of `whole`, in order."""
    spans, (start, end) = [], whole
    for low, high in sorted(taken):
        if min(low, end) > start:
            spans.append((start, min(low, end)))
        start = max(start, high)
    return [*spans, (start, end)] if end > start else spans
