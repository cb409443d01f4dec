"""Favourites on disk: a scene file for each, which may have a `name` at its top."""

import json
import time
import uuid
from pathlib import Path

from app.state.settings import data_folder
from engine.export.common import one_line
from engine.io.files import write_atomically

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
    from engine.io.json_input import naming, read_json  # brings in pydantic

    with naming(path):
        return tidy_name(read_json(path).get("name"))


def write_name(path: Path, name: str) -> None:
    """All else stays as it is, whichever release wrote it."""
    from engine.io.json_input import naming, read_json

    with naming(path):
        data = read_json(path)
    write_atomically(path, json.dumps(data | {"name": name}).encode())
