"""The files of a library, in a folder or an archive. Nothing outside it can be read through these."""

import io
import os
import posixpath
import re
import unicodedata
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import Protocol

from PIL import Image

from engine.errors import InputError
from engine.libraries import limits

# Pillow's other decoders are rarely met in models, and one of them starts Ghostscript.
_IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "TGA")


class Storage(Protocol):
    """Paths are relative to the library and use forward slashes."""

    def read(self, path: str, limit: int | None = None) -> bytes:
        """Letter case is ignored where it has to be. Raises InputError."""
        ...

    def stamp(self, path: str) -> str:
        """Text that changes when the file does; empty if there is no such file."""
        ...


def folded(name: str) -> str:
    """A name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).casefold()


def _check_size(path: str, size: int, limit: int | None) -> None:
    limit = limit or limits.FILE_BYTES
    if size > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 10**6} MB.")


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def read(self, path: str, limit: int | None = None) -> bytes:
        steps = posixpath.normpath(path).split("/")
        if ".." in steps or "\0" in path:
            raise InputError(f"{path} lies outside the library.")
        try:
            file = self.root
            for step in steps:
                file = self._child(file, step).resolve()
                if not file.is_relative_to(self.root):
                    raise InputError(f"{path} links to a place outside the library.")
            if not file.is_file():
                raise InputError(f"{path} is missing.")
            _check_size(path, file.stat().st_size, limit)
            return file.read_bytes()
        except (OSError, RuntimeError) as error:  # RuntimeError: a loop of links
            raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error

    @staticmethod
    def _child(folder: Path, name: str) -> Path:
        if (folder / name).exists() or not folder.is_dir():
            return folder / name
        return min(
            (file for file in folder.iterdir() if folded(file.name) == folded(name)), default=folder / name
        )

    def stamp(self, path: str) -> str:
        if "/../" in f"/{path}/":
            return ""
        try:
            status = os.stat(f"{self.root}/{path}")  # noqa: PTH116 (once a model, and twice as fast)
        except (OSError, ValueError):
            return ""
        return f"{status.st_size}:{status.st_mtime_ns}"


class Archive:
    def __init__(self, path: Path) -> None:
        try:
            self._zip = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError("It is not a zip archive, or it is damaged.") from error
        members = self._zip.infolist()
        allowed = max(limits.FILE_BYTES, limits.ARCHIVE_RATIO * path.stat().st_size)
        if sum(member.file_size for member in members) > allowed:
            raise InputError(f"It would unpack to more than {limits.ARCHIVE_RATIO} times its size.")
        self._members = {folded(member.filename): member for member in members}
        self._members |= {member.filename: member for member in members}

    def _member(self, path: str) -> zipfile.ZipInfo | None:
        return self._members.get(path) or self._members.get(folded(path))

    def read(self, path: str, limit: int | None = None) -> bytes:
        member = self._member(path)
        if member is None:
            raise InputError(f"{path} is missing.")
        _check_size(path, member.file_size, limit)
        # zipfile bounds its output only for these two, which are also all that Sweet Home 3D reads.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path} is packed by a method other than deflate.")
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
            raise InputError(f"{path} is damaged or encrypted in the archive.") from error

    def stamp(self, path: str) -> str:
        member = self._member(path)
        return f"{member.file_size}:{member.CRC}" if member else ""


class Companions:
    """Reads the files that a model names, and notes the trouble that does not make it unusable."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.notes: list[str] = []
        self._images: dict[str, Image.Image | None] = {}
        self._bytes = self._pixels = 0

    def find(self, reference: str, named_in: str) -> str:
        """Exporters often write the author's own absolute path, so those are sought beside the file."""
        reference = reference.strip().strip('"').replace("\\", "/")
        folder = posixpath.dirname(named_in)
        if re.match("/|[A-Za-z][A-Za-z0-9+.-]*:", reference):
            reference = posixpath.basename(reference)
        return posixpath.normpath(posixpath.join(folder, reference))

    def optional(self, path: str) -> bytes | None:
        try:
            if self._bytes > limits.COMPANIONS * limits.FILE_BYTES:
                raise InputError("The files that it names are too large together.")
            data = self.storage.read(path)
        except InputError as error:
            self.notes.append(str(error))
            return None
        self._bytes += len(data)
        return data

    def image(self, path: str) -> Image.Image | None:
        """Only its header is decoded here."""
        if path not in self._images:
            data = self.optional(path)
            self._images[path] = None if data is None else self._open_image(data, path)
        return self._images[path]

    def _open_image(self, data: bytes, name: str) -> Image.Image | None:
        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                image = Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
        except (OSError, ValueError, Image.DecompressionBombError):
            self.notes.append(f"{name} is not a readable image.")
            return None
        return self.allowed(image, name)

    def allowed(self, image: Image.Image, name: str) -> Image.Image | None:
        if image.format not in _IMAGE_FORMATS:
            self.notes.append(f"{name} is not a readable image.")
        elif image.width * image.height > limits.IMAGE_PIXELS:
            self.notes.append(f"{name} has more than the limit of {limits.IMAGE_PIXELS:,} pixels.")
        elif self._pixels + image.width * image.height > limits.COMPANIONS * limits.IMAGE_PIXELS:
            self.notes.append("Its textures have too many pixels together.")
        else:
            self._pixels += image.width * image.height
            return image
        return None
