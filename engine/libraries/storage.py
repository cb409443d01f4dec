"""The files of a library, in a folder or an archive. Nothing outside it can be read through these."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol
from zipfile import ZipInfo

from PIL.Image import Image

from engine.errors import InputError
from engine.io import images
from engine.io.archives import check_expansion, open_zip, read_member
from engine.io.files import check_size, real_path
from engine.libraries import limits
from engine.libraries.listing import Problem


class Storage(Protocol):
    """Paths are relative to the library and use forward slashes."""

    def read(self, path: str, limit: int | None = None) -> bytes:
        """Letter case is ignored where it has to be. Raises InputError."""
        ...

    def stamp(self, path: str) -> str:
        """Text that changes when the file does; empty if there is no such file."""
        ...


def is_hidden(name: str) -> bool:
    """macOS leaves ._chair.obj and __MACOSX beside what it copies."""
    return name.startswith((".", "__MACOSX"))


def folded(name: str) -> str:
    """A name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).casefold()


class Folder:
    """Implements `Storage` for a folder."""

    def __init__(self, root: Path) -> None:
        self.root = real_path(root)

    def files(self, skipped: list[Problem]) -> Iterator[str]:
        """Every file that is not hidden. Folders that cannot be entered are added to `skipped`."""

        def unreadable(error: OSError) -> None:
            name = Path(error.filename).relative_to(self.root).as_posix()
            if name == ".":
                raise error
            skipped.append(Problem(name, f"Cannot read it: {error.strerror}."))

        for folder, children, names in os.walk(self.root, onerror=unreadable):
            children[:] = sorted(name for name in children if not is_hidden(name))
            prefix = "".join(f"{step}/" for step in Path(folder).relative_to(self.root).parts)
            for name in children:
                if Path(folder, name).is_symlink():
                    skipped.append(Problem(prefix + name, "Links to folders are not followed."))
            yield from (prefix + name for name in sorted(names) if not is_hidden(name))

    def read(self, path: str, limit: int | None = None) -> bytes:
        steps = posixpath.normpath(path).split("/")
        # On Windows a step may hold a drive, or a server that would be asked whether the file exists.
        if ".." in steps or "\0" in path or any(Path(step).name != step for step in steps):
            raise InputError(f"{path} lies outside the library.")
        try:
            file = self.root
            for step in steps:
                file = real_path(self._child(file, step))
                if not file.is_relative_to(self.root):
                    raise InputError(f"{path} links to a place outside the library.")
            if not file.is_file():
                raise InputError(f"{path} is missing.")
            check_size(path, file.stat().st_size, limit or limits.FILE_BYTES)
            return file.read_bytes()
        except (OSError, UnicodeError) as error:
            raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error

    @staticmethod
    def _child(folder: Path, name: str) -> Path:
        if (folder / name).exists() or not folder.is_dir():
            return folder / name
        return min(
            (file for file in folder.iterdir() if folded(file.name) == folded(name)), default=folder / name
        )

    def stamp(self, path: str) -> str:
        if "/../" in f"/{path}/".replace("\\", "/"):
            return ""
        try:
            status = os.stat(f"{self.root}/{path}")  # noqa: PTH116 (once a model, and twice as fast)
        except (OSError, ValueError):
            return ""
        return f"{status.st_size}:{status.st_mtime_ns}"


class Archive:
    """Implements `Storage` for a zip file."""

    def __init__(self, path: Path) -> None:
        self._zip = open_zip(path)
        members = self._zip.infolist()
        check_expansion("It", path.stat().st_size, sum(member.file_size for member in members))
        self._members = {folded(member.filename): member for member in members}
        self._members |= {member.filename: member for member in members}

    def files(self, skipped: list[Problem]) -> Iterator[str]:
        """Every file that is not hidden."""
        names = sorted({member.filename for member in self._members.values() if not member.is_dir()})
        return (name for name in names if not any(map(is_hidden, name.split("/"))))

    def _member(self, path: str) -> ZipInfo | None:
        return self._members.get(path) or self._members.get(folded(path))

    def read(self, path: str, limit: int | None = None) -> bytes:
        member = self._member(path)
        if member is None:
            raise InputError(f"{path} is missing.")
        return read_member(self._zip, member, limit or limits.FILE_BYTES)

    def stamp(self, path: str) -> str:
        member = self._member(path)
        return f"{member.file_size}:{member.CRC}" if member else ""


class Companions:
    """Reads the files that a model names, and notes the trouble that does not make it unusable."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.notes: list[str] = []
        self._images: dict[str, Image | None] = {}
        self._files = self._bytes = self._pixels = 0

    def find(self, reference: str, named_in: str) -> str:
        """Exporters often write the author's own absolute path, so those are sought beside the file."""
        reference = reference.strip().strip('"').replace("\\", "/")
        folder = posixpath.dirname(named_in)
        if re.match("/|[A-Za-z][A-Za-z0-9+.-]*:", reference):
            reference = posixpath.basename(reference)
        return posixpath.normpath(posixpath.join(folder, reference))

    def read(self, path: str) -> bytes:
        self._files += 1
        data = self.storage.read(path)
        self._bytes += len(data)
        self._check_sum()
        return data

    def optional(self, path: str) -> bytes | None:
        try:
            return self.read(path)
        except InputError as error:
            self._check_sum()
            self.notes.append(str(error))
            return None

    def image(self, path: str) -> Image | None:
        """Only its header is decoded here."""
        if path not in self._images:
            data = self.optional(path)
            self._images[path] = None if data is None else self._opened(data, path)
        return self._images[path]

    def embedded(self, data: memoryview, name: str) -> Image | None:
        """An image that lies in the model's own file."""
        self._bytes += len(data)
        self._check_sum()
        return self._opened(bytes(data), name)

    def _check_sum(self) -> None:
        if self._files > limits.NAMED_FILES:
            raise InputError(f"It names more than the limit of {limits.NAMED_FILES:,} other files.")
        check_size("All that it names together", self._bytes, limits.COMPANIONS * limits.FILE_BYTES)

    def _opened(self, data: bytes, name: str) -> Image | None:
        try:
            image = images.open_image(data, name)
        except InputError as error:
            self.notes.append(str(error))
            return None
        if self._pixels + image.width * image.height > limits.COMPANIONS * images.MAX_PIXELS:
            self.notes.append("Its textures have too many pixels together.")
            return None
        self._pixels += image.width * image.height
        return image
