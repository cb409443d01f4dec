"""The list of a scene's furniture, which plans number their pieces by, and its CSV file."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

from engine.export.common import one_line
from engine.home import Home, scenes_of
from engine.io.lengths import INCH
from engine.props import floor_props
from engine.scene import Piece, Prop, Scene
from engine.tables.classes import kind_for

LONGEST_TITLE = 40  # letters, on a plan
_CUT = 1.2  # a plan looks down from this height; what hangs above it is dashed
_THIN = 0.15  # unless it is this shallow, and so hides nothing
# What a spreadsheet would run, or turn into a number, a date or a truth value; and the apostrophe itself.
_NOT_TEXT = re.compile(r"\s*([=+\-@'#].*|true|false|[\W\d_e]*)\s*", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Item:
    """Pieces of one name, kind and size: a row of the list."""

    number: int
    pieces: tuple[Piece, ...]

    @property
    def name(self) -> str:
        """What the user called it, or nothing."""
        return given_name(self.pieces[0])

    @property
    def kind(self) -> str:
        return kind_for(self.pieces[0].label, self.pieces[0].kind).title

    @property
    def title(self) -> str:
        """Its name, or else its kind, short enough for a plan."""
        return shortened(one_line(self.name.replace("_", " ")) or self.kind)

    @property
    def note(self) -> str:
        return ", ".join(["mine"] * self.pieces[0].owned + ["fixed"] * self.pieces[0].fixed)

    def sides(self, imperial: bool) -> list[str]:
        """Width, depth and height in centimetres or inches; to a tenth, if the user measured them."""
        piece, unit = self.pieces[0], INCH if imperial else 0.01
        return [f"{round(side / unit, int(piece.owned)):g}" for side in piece.size]

    def size_text(self, imperial: bool) -> str:
        return f"{' × '.join(self.sides(imperial))} {_unit(imperial)}"


def shortened(title: str) -> str:
    """Short enough for a plan."""
    return title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1]}…"


def _unit(imperial: bool) -> str:
    return "in" if imperial else "cm"


def given_name(piece: Piece) -> str:
    """Its name, unless that only says what it is, as "cabinet_2" or "wardrobe" does."""
    return "" if re.sub(r"_\d+$", "", piece.name) in {piece.label, piece.kind, *piece.names} else piece.name


def is_overhead(piece: Piece) -> bool:
    """Whether a plan shows it dashed."""
    return piece.bottom >= _CUT and piece.size[1] > _THIN


def items_of(scene: Scene, first: int = 1) -> list[Item]:
    """Numbered from `first`: standing pieces, those overhead, then rugs and plants; large before small."""
    alike: defaultdict[object, list[Piece]] = defaultdict(list)
    things = (*scene.pieces, *floor_props(scene))
    for piece in sorted(things, key=lambda p: (isinstance(p, Prop), is_overhead(p), -p.polygon.area)):
        own = Item(0, (piece,))
        alike[own.name, own.kind, own.note, own.size_text(False)].append(piece)
    return [Item(number, tuple(pieces)) for number, pieces in enumerate(alike.values(), first)]


def items_by_room(subject: Scene | Home) -> dict[str, list[Item]]:
    """By the names of `scenes_of`. The numbers run on from room to room."""
    lists, first = {}, 1
    for name, scene in scenes_of(subject).items():
        lists[name] = items_of(scene, first)
        first += len(lists[name])
    return lists


def encode_csv(subject: Scene | Home, imperial: bool = False) -> bytes:
    """UTF-8 with a byte order mark, without which Excel reads accents in the system's code page."""
    sides = [f"{side} ({_unit(imperial)})" for side in ("Width", "Depth", "Height")]
    writer = csv.writer(file := io.StringIO())
    in_home = isinstance(subject, Home)
    writer.writerow([*["Room"] * in_home, "Name", "Kind", *sides, "Count", "Mine", "Fixed", "Number on plan"])
    for room, items in items_by_room(subject).items():
        for item in items:
            flags = ("yes" if flag else "no" for flag in (item.pieces[0].owned, item.pieces[0].fixed))
            names = map(_as_text, (*[room] * in_home, item.name or item.kind, item.kind))
            writer.writerow([*names, *item.sides(imperial), len(item.pieces), *flags, item.number])
    return file.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: str) -> str:
    """Quotes do not stop a spreadsheet from reading a formula; a leading apostrophe does."""
    return f"'{cell}" if _NOT_TEXT.fullmatch(unicodedata.normalize("NFKC", cell)) else cell
