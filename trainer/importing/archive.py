"""A folder and the zip files in it, read as one tree without unpacking anything."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

import numpy as np
from PIL import Image

from engine.errors import InputError
from trainer.importing.records import Floats, Integers, Omission, Reason, Skip, noting, reading

MAX_BYTES = 1_000_000_000
MAX_PIXELS = 64_000_000
OPEN_ZIPS = 32


class Archive:
    """Lists the files whose paths match `wanted`. Paths have forward slashes, and a zip is a folder."""

    def __init__(self, path: Path, wanted: str) -> None:
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}.")
        self.omissions: list[Omission] = []
        self._places: dict[str, tuple[Path, str | None]] = {}
        self._zip = lru_cache(OPEN_ZIPS)(ZipFile)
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

    def read(self, name: str) -> bytes:
        file, member = self._places[name]
        size = file.stat().st_size if member is None else self._zip(file).getinfo(member).file_size
        if size > MAX_BYTES:
            raise Skip(Reason.UNREADABLE, f"larger than {MAX_BYTES // 10**6} MB")
        try:
            return file.read_bytes() if member is None else self._zip(file).read(member)
        except RuntimeError as error:
            raise Skip(Reason.UNREADABLE, "encrypted, or compressed in an unknown way") from error

    def text(self, name: str) -> str:
        return self.read(name).decode("utf-8-sig")

    def numbers(self, name: str) -> Floats:
        return np.array(self.text(name).replace(",", " ").split(), float)

    def image(self, name: str) -> Image.Image:
        image = Image.open(BytesIO(self.read(name)))
        if image.width * image.height > MAX_PIXELS:
            raise Skip(Reason.UNREADABLE, f"more than {MAX_PIXELS // 10**6} million pixels")
        return image

    def array(self, name: str) -> Floats | Integers:
        """An image's own numbers (for a palette image, its indices), or a .npy file's."""
        if name.lower().endswith(".npy"):
            return np.load(BytesIO(self.read(name)), allow_pickle=False)
        return np.asarray(self.image(name))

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
        if (real := Path(folder).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        for name in sorted(names):
            yield (Path(folder).relative_to(path) / name).as_posix(), Path(folder, name)


def folder_of(match: re.Match[str]) -> str:
    """What stands before a match of `Archive.find`: empty, or ending in a slash."""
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
    picks = [((np.arange(n) + 0.5) * had / n).astype(int) for n, had in ((rows, height), (columns, width))]
    return labels[np.ix_(*picks)].astype(np.int32)
