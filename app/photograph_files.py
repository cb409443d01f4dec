"""A photograph as a file, for the command line and the window."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import InputError
from engine.io.files import write_atomically

if TYPE_CHECKING:
    from PIL.Image import Image

_JPEG = {"format": "JPEG", "quality": 90, "subsampling": 0, "optimize": True}
FORMATS: dict[str, dict[str, Any]] = {".png": {"format": "PNG"}, ".jpg": _JPEG, ".jpeg": _JPEG}


def check_suffix(path: Path) -> None:
    """Raises InputError unless it names one of `FORMATS`."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path} must end in {', '.join(FORMATS)}.")


def write_photograph(path: Path, picture: Image) -> None:
    """In the format that its suffix names."""
    check_suffix(path)
    picture.save(file := io.BytesIO(), **FORMATS[path.suffix.lower()])
    write_atomically(path, file.getvalue())
