"""Open libraries, and remember those that the user has added."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import appdirs

from engine.errors import InputError
from engine.io.files import real_path, write_atomically
from engine.io.json_input import naming
from engine.libraries import limits
from engine.libraries.data_sets import list_future, list_shapenet
from engine.libraries.index import Progress, index_path, measurements, sheet_path
from engine.libraries.library import UserLibrary
from engine.libraries.listing import Listing
from engine.libraries.manifest import MANIFEST
from engine.libraries.sorted_folder import list_meshes
from engine.libraries.storage import Archive, Folder, Storage, folded
from engine.libraries.sweet_home import list_sweet_home


def open_library(path: Path | str, progress: Progress | None = None) -> UserLibrary:
    """A .sh3f file, a folder or .zip of meshes, or the folder of ShapeNetCore or 3D-FUTURE.

    `progress` is called only when there is something to index. Work that it cancels is kept.
    """
    return _open(Path(path), progress, adding=False)


def add_library(path: Path | str, progress: Progress | None = None) -> UserLibrary:
    """Open a library and remember it. Models that had trouble before are read again."""
    library = _open(Path(path), progress, adding=True)
    write_atomically(_folder() / f"{library.name}.path", os.fsencode(library.path))
    return library


def remove_library(name_or_path: Path | str) -> Path:
    """Forget a library and its index. Its own files stay. Returns its path."""
    known = registrations()
    for name, path in known.items():
        if name == _slug(str(name_or_path)) or path == _located(name_or_path):
            (_folder() / f"{name}.path").unlink(missing_ok=True)
            index_path(path).unlink(missing_ok=True)
            sheet_path(path).unlink(missing_ok=True)
            return path
    raise InputError(f"No library is called {name_or_path}. Added so far: {', '.join(known) or 'none'}.")


def registrations() -> dict[str, Path]:
    """The added libraries by name. Each has its own file, so running copies cannot undo each other."""
    found = {}
    for file in sorted(_folder().glob("*.path")):
        with suppress(OSError):
            path = Path(os.fsdecode(file.read_bytes()))
            if path.is_absolute() and "\0" not in str(path):
                found[file.stem] = path
    return found


def distinct(libraries: Iterable[UserLibrary]) -> list[UserLibrary]:
    """Each library once. Two of one name are refused, since scenes could not tell their models apart."""
    by_name: dict[str, UserLibrary] = {}
    for library in libraries:
        other = by_name.setdefault(library.name, library)
        if other.path != library.path:
            raise InputError(f"{library.path}: {_clash(library.name, other.path)}")
    return list(by_name.values())


def _folder() -> Path:
    return Path(appdirs.user_config_dir("roomsmith", False)) / "libraries"


def _located(given: Path | str) -> Path:
    return real_path(os.path.expanduser(given))  # noqa: PTH111 (pathlib raises for an unknown ~name)


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", folded(text)).strip("-")[:60] or "library"


def _clash(name: str, other: Path) -> str:
    return f"The library at {other} is also called {name}. Rename one, or give it a name in {MANIFEST}."


def _open(given: Path, progress: Progress | None, *, adding: bool) -> UserLibrary:
    path = _located(given)
    with naming(given):
        try:
            storage, listing = _listed(path)
        except OSError as error:
            raise InputError(f"Cannot read it: {error.strerror}.") from error
        if len(listing.models) > limits.MODELS:
            raise InputError(f"It has more than the limit of {limits.MODELS:,} models.")
        name = _slug(listing.name or (path.name if path.is_dir() else path.stem))
        if name == "builtin":
            raise InputError("The name builtin belongs to the built-in furniture: rename the library.")
        other = registrations().get(name, path) if adding else path
        if other != path and other.exists():  # one that has moved is simply replaced
            raise InputError(_clash(name, other))
    measured = measurements(path, storage, listing.models, progress, retry=adding)
    return UserLibrary(name, path, storage, listing, measured)


def _listed(path: Path) -> tuple[Storage, Listing]:
    if path.is_dir():
        folder = Folder(path)
        return folder, list_future(folder) or list_shapenet(folder) or list_meshes(folder, path.name)
    if not path.exists():
        raise InputError("There is no such file or folder.")
    if path.suffix.lower() not in (".sh3f", ".zip") or not path.is_file():
        raise InputError("A library is a folder, a .zip or a .sh3f file. For a mesh, give its folder.")
    archive = Archive(path)
    is_zip = path.suffix.lower() == ".zip"
    return archive, list_meshes(archive, path.stem) if is_zip else list_sweet_home(archive)
