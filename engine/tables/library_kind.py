"""The keys of a `library` table in `resources/classes/`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import exp, log

from engine.tables.rule import Mount

Sizes = tuple[float, float, float]  # least, typical and most, in metres
Box = tuple[float, float, float]  # width, depth and height


@dataclass(frozen=True, eq=False)
class LibraryKind:
    """How to know a model of a user's library, and how large it should be."""

    label: str
    kind: str
    width: Sizes
    depth: Sizes
    height: Sizes
    words: tuple[str, ...] = ()  # phrases that name it, in the singular
    words_in: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # these win in such a category
    usual: bool = False  # what its shared words mean when size leaves it open
    mount: Mount = "floor"
    surface: bool = False  # things may stand on it
    made_to_measure: bool = False  # repeated along its width
    notched: bool = False  # its plan is an L
    block: bool = False  # a volume shows it as a plain block, so retrieval compares its box
    series: str = ""  # a library's kinds that share this word count as one design

    @property
    def ranges(self) -> tuple[Sizes, Sizes, Sizes]:
        return self.width, self.depth, self.height

    @cached_property
    def _weights(self) -> tuple[float, ...]:
        """A side that hardly varies, such as a bed's length, says the most."""
        return tuple(log(most / least) ** -2 for least, _, most in self.ranges)

    def holds(self, size: Box) -> bool:
        (w, d, h), (width, depth, height) = self.ranges, size
        return w[0] <= width <= w[2] and d[0] <= depth <= d[2] and h[0] <= height <= h[2]

    def oddness(self, size: Box) -> float:
        (w, d, h), (width, depth, height) = self.ranges, size
        return log(width / w[1]) ** 2 + log(depth / d[1]) ** 2 + log(height / h[1]) ** 2

    def natural_scale(self, extent: Box) -> float:
        """The factor that brings a model of unknown scale nearest to the typical size."""
        (w, d, h), (x, y, z), (a, b, c) = self.ranges, extent, self._weights
        best = exp((a * log(w[1] / x) + b * log(d[1] / y) + c * log(h[1] / z)) / (a + b + c))
        return min(max(best, w[0] / x, d[0] / y, h[0] / z), w[2] / x, d[2] / y, h[2] / z)
