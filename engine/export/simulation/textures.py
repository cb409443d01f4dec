"""Textures as files that are named by their content."""

import hashlib
from collections.abc import Callable

from PIL.Image import Image

from engine.export.common import EncodedImage


class TextureFiles:
    """A later export never changes a picture that an earlier one points to."""

    def __init__(self, folder: str, encode: Callable[[Image], EncodedImage]) -> None:
        self.files: dict[str, bytes] = {}
        self._folder, self._encode = folder, encode
        self._paths: dict[int, str] = {}

    def path_of(self, image: Image) -> str:
        """Its relative path in `files`. The image must outlive this object."""
        if id(image) not in self._paths:
            data, suffix, _ = self._encode(image)
            self._paths[id(image)] = f"{self._folder}/{hashlib.sha256(data).hexdigest()[:16]}{suffix}"
            self.files[self._paths[id(image)]] = data
        return self._paths[id(image)]
