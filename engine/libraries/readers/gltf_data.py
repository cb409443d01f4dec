"""The bytes of a glTF 2.0 file: its container, buffers and accessors."""

import base64
import json
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import meshopt
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from engine.errors import InputError
from engine.io.files import check_size
from engine.libraries import limits
from engine.libraries.readers.draco import decode_draco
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
        self._unpacked: dict[int, memoryview] = {}
        self._unpacked_bytes = 0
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

    def primitive(self, row: Json) -> Callable[[str], NDArray[Any] | None]:
        """What gives its "indices", or an attribute by name, as `values` does. None if it has no such."""
        accessors, decoded = row["attributes"] | {"indices": row.get("indices")}, {}
        if draco := row.get("extensions", {}).get("KHR_draco_mesh_compression"):
            faces, by_id = decode_draco(bytes(self._view(draco["bufferView"])))
            self._count(sum(map(len, by_id.values())))
            decoded = {name: by_id[number] for name, number in draco["attributes"].items()}
            decoded["indices"] = faces.reshape(-1, 1)

        def read(name: str) -> NDArray[Any] | None:
            if (index := accessors.get(name)) is None:
                return decoded.get(name)
            if name in decoded:
                return _normalised(decoded[name], self.item("accessors", index))
            return self.values(index)

        return read

    def values(self, index: int) -> NDArray[Any]:
        """[count, width]; integers marked as normalised become shares of their range."""
        accessor = self.item("accessors", index)
        shape = max(accessor["count"], 0), _WIDTHS[accessor["type"]]
        limits.check_triangles(shape[0] // 3)
        self._count(shape[0])
        dtype = np.dtype(_COMPONENTS[accessor["componentType"]])
        values = self._array(accessor, shape, dtype) if "bufferView" in accessor else np.zeros(shape, dtype)
        if sparse := accessor.get("sparse"):
            count = min(sparse["count"], shape[0])
            index_type = _COMPONENTS[sparse["indices"]["componentType"]]
            rows = self._array(sparse["indices"], (count, 1), np.dtype(index_type))[:, 0]
            values[rows] = self._array(sparse["values"], (count, shape[1]), dtype)
        return _normalised(values, accessor)

    def image(self, index: int) -> Image | None:
        if index not in self._images:
            row, name = self.item("images", index), f"Image {index}"
            if "bufferView" in row or row["uri"].startswith("data:"):
                data = memoryview(b"")
                with suppress(ValueError):  # its buffer is missing, or is not base64
                    data = self._view(row["bufferView"]) if "bufferView" in row else self._fetch(row["uri"])
                found = self._companions.embedded(data, name)
            else:
                found = self._companions.image(self._beside(row["uri"]))
            self._images[index] = found
        return self._images[index]

    def _count(self, elements: int) -> None:
        self._elements += elements
        limits.check_triangles(self._elements // _ELEMENTS_A_TRIANGLE)

    def _array(self, source: Json, shape: tuple[int, int], dtype: np.dtype[Any]) -> NDArray[Any]:
        stride = self.item("bufferViews", source["bufferView"]).get("byteStride") or shape[1] * dtype.itemsize
        data = self._view(source["bufferView"])[source.get("byteOffset", 0) :]
        if min(*shape, stride) < 1 or (shape[0] - 1) * stride + shape[1] * dtype.itemsize > len(data):
            raise InputError("An accessor is empty, or reaches past the end of its buffer.")
        return np.ndarray(shape, dtype, data, strides=(stride, dtype.itemsize)).copy()

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        extensions = view.get("extensions", {})
        if not (
            packed := extensions.get("EXT_meshopt_compression", extensions.get("KHR_meshopt_compression"))
        ):
            return self._bytes(view)
        if index not in self._unpacked:
            count, stride = packed["count"], packed["byteStride"]
            self._unpacked_bytes += abs(int(count) * int(stride))
            check_size("Its unpacked data", self._unpacked_bytes, limits.FILE_BYTES)
            rows = meshopt.decode_gltf_buffer(
                bytes(self._bytes(packed)), count, stride, packed["mode"], packed.get("filter")
            )
            self._unpacked[index] = memoryview(rows.tobytes())
        return self._unpacked[index]

    def _bytes(self, view: Json) -> memoryview:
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


def _normalised(values: NDArray[Any], accessor: Json) -> NDArray[Any]:
    if accessor.get("normalized") and values.dtype.kind != "f":
        return np.maximum(values / np.iinfo(values.dtype).max, -1)
    return values


def _check_version(version: str) -> None:
    if version.partition(".")[0] != "2":
        raise InputError(f"It is glTF version {version[:10]}: save it as glTF 2.0.")
