"""Draco meshes, through DracoPy."""

import io
from typing import Any

import DracoPy
from numpy.typing import NDArray

from engine.errors import InputError
from engine.libraries import limits

_MESH = b"DRACO\x02\x02\x01"  # version 2.2, the one that glTF prescribes


def decode_draco(data: bytes) -> tuple[NDArray[Any], dict[int, NDArray[Any]]]:
    """Faces [M, 3], and attributes [N, width] by their ids."""
    _check_claims(io.BytesIO(data))
    mesh = DracoPy.decode(data)
    return mesh.faces, {each["unique_id"]: each["data"] for each in mesh.attributes}


def _check_claims(stream: io.BytesIO) -> None:
    """The decoder makes room for as many faces and points as the header claims."""
    if stream.read(len(_MESH)) != _MESH:
        raise InputError("Its compressed data is not a Draco 2.2 mesh.")
    edgebreaker, _, flags = stream.read(3)
    if flags & 0x80:
        for _ in range(_number(stream)):  # of each attribute, after its id
            _number(stream)
            _skip_metadata(stream)
        _skip_metadata(stream)
    stream.read(1 if edgebreaker else 0)
    first, second = _number(stream), _number(stream)
    faces, points = (second, first) if edgebreaker else (first, second)
    limits.check_triangles(max(faces, points // 3))


def _skip_metadata(stream: io.BytesIO) -> None:
    for _ in range(_number(stream)):  # a name and a value
        stream.read(stream.read(1)[0])
        stream.read(_number(stream))
    for _ in range(_number(stream)):  # a name and more metadata
        stream.read(stream.read(1)[0])
        _skip_metadata(stream)


def _number(stream: io.BytesIO) -> int:
    """Seven bits a byte, the lowest first."""
    value = 0
    for shift in range(0, 35, 7):
        value |= ((byte := stream.read(1)[0]) & 0x7F) << shift
        if byte < 0x80:
            break
    return value
