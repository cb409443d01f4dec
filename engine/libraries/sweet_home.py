"""Sweet Home 3D furniture libraries (.sh3f)."""

import posixpath
import re
from itertools import count, takewhile

import javaproperties
import numpy as np

from engine.catalogue.entry import Credit
from engine.errors import InputError
from engine.libraries import limits
from engine.libraries.listing import Listing, Model, Problem, rotation_for
from engine.libraries.names import kinds_mentioned, kinds_named
from engine.libraries.storage import Storage
from engine.tables.library_kind import LibraryKind

_CATALOGUE = "PluginFurnitureCatalog.properties"


def list_sweet_home(archive: Storage) -> Listing:
    """The furniture that its catalogue names, with sizes in metres."""
    if not archive.stamp(_CATALOGUE):
        raise InputError(f"It is not a Sweet Home 3D furniture library: it has no {_CATALOGUE}.")
    data = archive.read(_CATALOGUE, limits.LISTING_BYTES)
    try:
        # Java reads these as ISO-8859-1, and so does `loads`.
        rows = {key: value.strip() for key, value in javaproperties.loads(data).items()}
    except javaproperties.InvalidUEscapeError as error:
        raise InputError(f"Its {_CATALOGUE} is damaged: {error}.") from error
    listing, licence = Listing("Sweet Home 3D"), _licence(rows, archive)
    for number in takewhile(lambda n: f"name#{n}" in rows or f"ignored#{n}" in rows, count(1)):
        piece = _Piece(rows, number)
        if piece.is_set("ignored"):
            continue
        kinds = () if piece.is_set("doorOrWindow") else kinds_named(piece["name"], piece["category"])
        if not kinds:
            listing.unclassified.append(piece["name"])
            continue
        try:
            listing.models.append(_model(piece, kinds, licence))
        except ValueError:
            listing.skipped.append(Problem(piece["name"], "Its size or elevation is not a number."))
    return listing


class _Piece:
    def __init__(self, rows: dict[str, str], number: int) -> None:
        self._rows, self._number = rows, number

    def __getitem__(self, key: str) -> str:
        return self._rows.get(f"{key}#{self._number}", "")

    def is_set(self, key: str) -> bool:
        return self[key].lower() == "true"


def _model(piece: _Piece, kinds: tuple[LibraryKind, ...], licence: str) -> Model:
    path = piece["model"].lstrip("/")
    width, depth, height = (round(float(piece[side]) / 100, 4) for side in ("width", "depth", "height"))
    try:
        own = np.array(piece["modelRotation"].split(), float).reshape(3, 3)
    except ValueError:  # Sweet Home 3D takes anything but nine numbers for no rotation
        own = np.eye(3)
    return Model(
        id=piece["id"].rpartition("#")[2] or posixpath.splitext(path)[0],
        path=path,
        title=piece["name"],
        kinds=kinds,
        other_kinds=kinds_mentioned(piece["name"], piece["category"]),
        rotation=tuple((np.reshape(rotation_for("+y", "+z"), (3, 3)) @ own).ravel().tolist()),
        size=(width, depth, height),
        elevation=float(piece["elevation"] or 0) / 100,
        credit=Credit(piece["name"], piece["creator"] or "an unnamed author", piece["license"] or licence),
    )


def _licence(rows: dict[str, str], archive: Storage) -> str:
    """Most libraries name their licence only in a text file, by its Creative Commons address."""
    text = archive.read("LICENSE.TXT").decode("latin-1") if archive.stamp("LICENSE.TXT") else ""
    addresses = re.findall(r"https?://creativecommons\.org/\S+", text)
    return ", ".join(filter(None, [rows.get("license"), *addresses[:1]])) or "see the library's own terms"
