"""Favourites on disk: a scene or home file for each, which may have a `name` at its top."""

import json
import time
import uuid
from pathlib import Path
from typing import Any

from app.state.settings import data_folder
from engine.export.common import one_line
from engine.io.files import read_at_most, write_atomically

LONGEST_NAME = 60


def paths() -> list[Path]:
    """The newest first."""
    return sorted(data_folder("favourites").glob("*.json"), reverse=True)


def new_path() -> Path:
    return data_folder("favourites") / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.json"


def tidy_name(name: object) -> str:
    return one_line(name[:LONGEST_NAME]) if isinstance(name, str) else ""


def read_name(path: Path) -> str:
    """Empty if it has none. Raises InputError."""
    return tidy_name(_read(path).get("name"))


def write_name(path: Path, name: str) -> None:
    """All else stays as it is, whichever release wrote it."""
    write_atomically(path, json.dumps(_read(path) | {"name": name}).encode())


def _read(path: Path) -> dict[str, Any]:
    """The JSON of a scene or a home."""
    from engine.io.json_input import naming, parse_json  # brings in pydantic
    from engine.scene_file.homes import MAX_HOME_BYTES

    with naming(path):
        return parse_json(read_at_most(path, MAX_HOME_BYTES), MAX_HOME_BYTES)
