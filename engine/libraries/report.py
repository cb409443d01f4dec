"""What became of a library's models, in words for the command line and the window."""

from collections import Counter
from math import isclose

from engine.catalogue.entry import Entry
from engine.io.lengths import METRES
from engine.libraries.library import UserLibrary

_MOUNTS = {
    "floor": "on the floor",
    "surface": "on furniture",
    "wall": "on a wall",
    "ceiling": "on the ceiling",
}
_SKIPPED_SHOWN, _LINE = 3, 140


def summary(library: UserLibrary) -> list[str]:
    """A line each for the models by class, their scale, and those that were passed over for no fault."""
    counts = Counter(entry.label.replace("_", " ") for entry in library.entries)
    held = ", ".join(f"{label} {count}" for label, count in counts.most_common())
    lines = [f"Models: {counts.total()} ({held})" if counts else "Models: none that furnish a room"]
    if library.scales:
        scales = ", ".join(_scale_text(scale) for scale, _ in library.scales.most_common(4))
        lines.append(f"Scale: {scales}")
    if library.resized:
        lines.append(f"Resized to suit their kind: {len(library.resized)}")
    if library.copies:
        lines.append(f"Copies in other formats, counted once: {len(library.copies)}")
    if library.unclassified:
        lines.append(f"Of other classes, so not used: {len(library.unclassified)}")
    return lines


def brief(library: UserLibrary) -> str:
    """The summary and the first few models that were skipped, as a few lines."""
    lines = summary(library)
    if library.skipped:
        lines.append(f"Skipped: {len(library.skipped):,}")
        lines += [f"  {problem}"[:_LINE] for problem in library.skipped[:_SKIPPED_SHOWN]]
    return "\n".join(lines)


def kind_text(entry: Entry) -> str:
    """Such as "lamp (table)"."""
    return (entry.label if entry.kind == entry.label else f"{entry.label} ({entry.kind})").replace("_", " ")


def size_text(entry: Entry) -> str:
    """Width, depth and height."""
    return " x ".join(f"{side:.2f}" for side in entry.size) + " m"


def model_table(library: UserLibrary) -> list[str]:
    """A heading, then a line for each model, by kind."""
    rows = [("Model", "Kind", "Mount", "Width x depth x height")]
    for entry in sorted(library.entries, key=kind_text):
        size = size_text(entry) + ("  resized" if entry.id in library.resized else "")
        rows.append((entry.id.partition("/")[2], kind_text(entry), _MOUNTS[entry.mount], size))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _scale_text(scale: float) -> str:
    unit = next((unit for unit, metres in METRES.items() if isclose(scale, metres)), None)
    return f"in {unit}" if unit else f"{scale:g} m to a unit"
