"""Models, view sets and checkpoints are safetensors files with a JSON header in their metadata."""

import json
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from engine.errors import InputError
from engine.io.files import write_atomically


def write_tensors(path: Path, format: str, version: int, header: dict, tensors: dict[str, Tensor]) -> None:
    """Atomically, from any device."""
    tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    text = json.dumps({"format": format, "version": version, **header})
    write_atomically(path, safetensors.torch.save(tensors, {"roomsmith": text}))


def read_header(path: Path, expected: str, version: int) -> dict[str, Any]:
    """The header of a file of the `expected` format, up to that `version`. Raises InputError."""
    name = expected.removeprefix("roomsmith-").replace("-", " ")
    if not path.is_file():
        raise InputError(f"There is no {name} file at {path}.")
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["roomsmith"])
        found, newer = header.pop("format"), header.pop("version") > version
    except (SafetensorError, KeyError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a Roomsmith {name} file, or it is damaged.") from error
    if found != expected:
        raise InputError(f"{path} is a {found} file, not a {name} file.")
    if newer:
        raise InputError(f"{path} was made by a newer Roomsmith; upgrade to open it.")
    return header
