"""The bytes of a glTF 2.0 file: its container, buffers and accessors."""

import base64
import json
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from engine.errors import InputError
from engine.libraries import limits
from engine.libraries.storage import Companions

Json = dict[str, Any]

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_ELEMENTS_A_TRIANGLE = (
    20  # one accessor may be named many times, and one with no buffer costs the file nothing
)


class GltfData:
    """Reads only what is asked for. Damage raises whatever Python makes of it."""

    def __init__(self, path: str, companions: Companions) -> None:
        self._path, self._companions, self._elements = path, companions, 0
        self._buffers: dict[int, memoryview] = {}
        self._images: dict[int, Image | None] = {}
        text = data = memoryview(companions.storage.read(path))
        self._binary = data[:0]
        if data[:4] == b"glTF":
            version, _, length = struct.unpack_from("<III", data, 4)
            _check_version(str(version))
            text, self._binary = data[20 : 20 + length], data[28 + length :]
        # A parsed value takes many times the memory of its text.
        if sum(map(bytes(text).count, (b",", b"[", b"{"))) > limits.JSON_VALUES:
            raise InputError(f"Its JSON has more than the limit of {limits.JSON_VALUES:,} values.")
        self.root: Json = json.loads(bytes(text))
        _check_version(str(self.root.get("asset", {}).get("version", "2.0")))

    def item(self, table: str, index: int) -> Json:
        if index < 0:
            raise IndexError(index)
        return self.root[table][index]

    def values(self, index: int) -> NDArray[Any]:
        """[count, width]; integers marked as normalised become shares of their range."""
        accessor = self.item("accessors", index)
        shape = max(accessor["count"], 0), _WIDTHS[accessor["type"]]
        self._elements += shape[0]
        limits.check_triangles(max(shape[0] // 3, self._elements // _ELEMENTS_A_TRIANGLE))
        dtype = np.dtype(_COMPONENTS[accessor["componentType"]])
        values = self._array(accessor, shape, dtype) if "bufferView" in accessor else np.zeros(shape, dtype)
        if sparse := accessor.get("sparse"):
            count, index_type = (
                min(sparse["count"], shape[0]),
                _COMPONENTS[sparse["indices"]["componentType"]],
            )
            rows = self._array(sparse["indices"], (count, 1), np.dtype(index_type))[:, 0]
            values[rows] = self._array(sparse["values"], (count, shape[1]), dtype)
        if accessor.get("normalized") and dtype.kind != "f":
            return np.maximum(values / np.iinfo(dtype).max, -1)
        return values

    def image(self, index: int) -> Image | None:
        if index not in self._images:
            row, name = self.item("images", index), f"Image {index}"
            if "bufferView" in row:
                found = self._companions.embedded(self._view(row["bufferView"]), name)
            elif row["uri"].startswith("data:"):
                found = self._companions.embedded(self._fetch(row["uri"]), name)
            else:
                found = self._companions.image(self._beside(row["uri"]))
            self._images[index] = found
        return self._images[index]

    def _array(self, source: Json, shape: tuple[int, int], dtype: np.dtype[Any]) -> NDArray[Any]:
        stride = self.item("bufferViews", source["bufferView"]).get("byteStride") or shape[1] * dtype.itemsize
        data = self._view(source["bufferView"])[source.get("byteOffset", 0) :]
        if min(*shape, stride) < 1 or (shape[0] - 1) * stride + shape[1] * dtype.itemsize > len(data):
            raise InputError("An accessor is empty, or reaches past the end of its buffer.")
        return np.ndarray(shape, dtype, data, strides=(stride, dtype.itemsize)).copy()

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        if (number := view["buffer"]) not in self._buffers:
            uri = self.item("buffers", number).get("uri")
            self._buffers[number] = self._binary if uri is None else self._fetch(uri)
        return self._buffers[number][view.get("byteOffset", 0) :][: view["byteLength"]]

    def _fetch(self, uri: str) -> memoryview:
        if uri.startswith("data:"):
            return memoryview(base64.b64decode(uri.partition(",")[2]))
        return memoryview(self._companions.read(self._beside(uri)))

    def _beside(self, uri: str) -> str:
        return self._companions.find(unquote(uri), self._path)


def _check_version(version: str) -> None:
    if version.partition(".")[0] != "2":
        raise InputError(f"It is glTF version {version[:10]}: save it as glTF 2.0.")
