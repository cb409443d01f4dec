"""The kinds that a model may be, and their sizes (`resources/library_kinds.toml`)."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import exp, log

from engine.catalogue.entry import Mount
from engine.room import Point3
from engine.tables import read_table

Range = tuple[float, float, float]  # least, typical, most
_OPTIONAL = ("mount", "surface", "made_to_measure", "notched", "block", "series", "usual")


@dataclass(frozen=True, eq=False)
class Kind:
    label: str
    kind: str
    ranges: tuple[Range, Range, Range]  # width, depth, height
    mount: Mount = "floor"
    surface: bool = False
    made_to_measure: bool = False
    notched: bool = False
    block: bool = False
    series: str = ""
    usual: bool = False

    @cached_property
    def _weights(self) -> tuple[float, ...]:
        """A side that hardly varies, such as a bed's length, says the most."""
        return tuple(log(most / least) ** -2 for least, _, most in self.ranges)

    def holds(self, size: Point3) -> bool:
        (w, d, h), (width, depth, height) = self.ranges, size
        return w[0] <= width <= w[2] and d[0] <= depth <= d[2] and h[0] <= height <= h[2]

    def oddness(self, size: Point3) -> float:
        (w, d, h), (width, depth, height) = self.ranges, size
        return log(width / w[1]) ** 2 + log(depth / d[1]) ** 2 + log(height / h[1]) ** 2

    def natural_scale(self, extent: Point3) -> float:
        """The factor that brings a model of unknown scale nearest to the typical size."""
        (w, d, h), (x, y, z), (a, b, c) = self.ranges, extent, self._weights
        best = exp((a * log(w[1] / x) + b * log(d[1] / y) + c * log(h[1] / z)) / (a + b + c))
        return min(max(best, w[0] / x, d[0] / y, h[0] / z), w[2] / x, d[2] / y, h[2] / z)


@cache
def known_kinds() -> dict[str, Kind]:
    return {
        name: Kind(
            row["label"],
            row.get("kind", row["label"]),
            (tuple(row["width"]), tuple(row["depth"]), tuple(row["height"])),
            **{key: row[key] for key in _OPTIONAL if key in row},
        )
        for name, row in read_table("library_kinds")["kinds"].items()
    }


def own_kind(label: str) -> Kind:
    """A user's own class, of which nothing is known but that it fits in a room."""
    side = (0.002, 1.0, 6.0)
    return Kind(label, label, (side, side, side))


def kinds_of_label(label: str) -> tuple[Kind, ...]:
    return tuple(kind for kind in known_kinds().values() if kind.label == label)


def suits_elevation(kind: Kind, elevation: float) -> bool:
    least, most = read_table("library_kinds")["elevations"][kind.mount]
    return least <= elevation <= most
