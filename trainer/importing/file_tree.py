"""A folder and the zip files in it, read as one tree without unpacking anything."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from math import prod
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from engine.errors import InputError
from engine.io.archives import open_zip, read_member
from engine.io.files import check_size, decode_text, real_path
from engine.io.images import check_pixels, open_image
from engine.projection import resampled
from trainer.importing.capture import Floats, Integers
from trainer.importing.omissions import Omission, Reason, Skip, noting, reading

MAX_BYTES = 1_000_000_000
MAX_TABLE_BYTES = 8_000_000  # of a pose, a list of cameras or a table of classes
OPEN_ZIPS = 32

Files = dict[str, str]  # paths in a tree, by the part that each plays


class FileTree:
    """Lists the files whose paths match `wanted`. Paths have forward slashes, and a zip is a folder."""

    def __init__(self, path: Path, wanted: str) -> None:
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}.")
        self.omissions: list[Omission] = []
        self._places: dict[str, tuple[Path, str | None]] = {}
        self._zip = lru_cache(OPEN_ZIPS)(open_zip)
        pattern = re.compile(wanted, re.IGNORECASE)
        for name, file in _walk(path):
            found: list[tuple[str, str | None]] = [(name, None)]
            if file.suffix.lower() == ".zip":
                with noting(self.omissions, name), reading():
                    found = [(f"{name}/{_tidy(member)}", member) for member in self._zip(file).namelist()]
            for inner, member in found:
                if pattern.search(inner) and not re.search(r"(^|/)(\.|__MACOSX)", inner):
                    self._places[inner] = file, member

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        """Files whose path ends in `pattern`, from the start of a name. `.string` is the whole path."""
        ending = re.compile(rf"(?:^|(?<=/))(?:{pattern})$", re.IGNORECASE)
        return filter(None, map(ending.search, sorted(self._places)))

    def by_folder(self, pattern: str) -> Files:
        """The paths that `find` gives, by `folder_of`."""
        return {folder_of(match): match.string for match in self.find(pattern)}

    def read(self, name: str, limit: int = MAX_BYTES) -> bytes:
        """Raises InputError."""
        file, member = self._places[name]
        try:
            if member is not None:
                return read_member(self._zip(file), self._zip(file).getinfo(member), limit)
            check_size("It", file.stat().st_size, limit)
            return file.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read it: {error.strerror}.") from error

    def text(self, name: str, limit: int = MAX_TABLE_BYTES) -> str:
        return decode_text(self.read(name, limit))

    def numbers(self, name: str) -> Floats:
        """As numpy, JSON or a spreadsheet writes a matrix. Without points, commas are decimal ones."""
        text = re.sub("#.*", "", self.text(name))
        words = [word.strip(",") for word in re.findall(r"""[^\s;"'()[\]]+""", text)]
        is_decimal = "." not in text and all(word.count(",") < 2 for word in words)
        return np.array(" ".join(words).replace(",", "." if is_decimal else " ").split(), float)

    def image(self, name: str) -> Image.Image:
        return open_image(self.read(name), posixpath.basename(name))

    def array(self, name: str) -> Floats | Integers:
        """An image's own numbers (for a palette image, its indices), or a .npy file's."""
        if not name.lower().endswith(".npy"):
            return np.asarray(self.image(name))
        file, npy = BytesIO(self.read(name)), np.lib.format
        version_1 = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if version_1 else npy.read_array_header_2_0)(file)
        check_pixels(prod(shape), posixpath.basename(name))
        if dtype.kind not in "iuf":
            raise Skip(Reason.UNREADABLE, "its array does not hold plain numbers")
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)

    def depth(self, name: str, scale: float | None) -> Floats:
        """Metres. With no `scale`, whole numbers are millimetres and others metres."""
        stored = np.squeeze(self.array(name))
        if stored.ndim != 2 or stored.itemsize == 1:
            raise Skip(Reason.UNREADABLE, "depth must be one channel of 16 bits or more, not a picture of it")
        if stored.dtype.kind == "f":
            return stored.astype(np.float32) / (scale or 1)
        return np.where(stored == 65535, 0, stored).astype(np.float32) / (scale or 1000)


def _tidy(member: str) -> str:
    return str(PurePosixPath(member.replace("\\", "/"))).lstrip("/")


def _walk(path: Path) -> Iterator[tuple[str, Path]]:
    if path.is_file():
        yield path.name, path
    seen = set()
    for folder, folders, names in os.walk(path, followlinks=True):
        # Large data sets are often linked in from other disks; a link may also lead in a circle.
        if (real := real_path(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        for name in sorted(names):
            if (file := Path(folder, name)).is_file() or not file.exists():  # reading a pipe would never end
                yield file.relative_to(path).as_posix(), file


def folder_of(match: re.Match[str]) -> str:
    """What stands before a match of `FileTree.find`: empty, or ending in a slash."""
    return match.string[: match.start()]


def sized_like(labels: np.ndarray, depth: Floats) -> Integers:
    """Label ids at the depth image's size, by nearest neighbour."""
    labels = np.squeeze(labels)
    if labels.ndim == 3 and (labels[..., :3] == labels[..., :1]).all():
        labels = labels[..., 0]
    if labels.ndim != 2 or labels.dtype.kind not in "iu":
        raise Skip(Reason.UNREADABLE, "labels must be one channel of class numbers, not colours")
    (height, width), (rows, columns) = labels.shape, depth.shape
    if abs(width / height * rows / columns - 1) > 0.02:
        raise Skip(Reason.UNREADABLE, f"labels of {width}x{height} do not cover depth of {columns}x{rows}")
    return resampled(labels, depth.shape).astype(np.int32)
