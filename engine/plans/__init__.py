"""Open any file that holds rooms: our own, a phone scan, a Sweet Home 3D home or a drawing."""

from importlib import import_module
from pathlib import Path

from engine.io.json_input import naming
from engine.plans.plan import Plan

__all__ = ["READERS", "Plan", "open_plan"]

# The module whose `read(path, level)` opens each suffix. It is imported only when it is needed.
READERS = {".json": "json_files", ".sh3d": "sweet_home", ".dxf": "dxf", ".dwg": "dxf"}


def open_plan(path: Path | str, level: str | None = None) -> Plan:
    """The level of that name, or else the one with the most rooms. Any unknown suffix is read as JSON.

    Raises InputError, which names the file and the cause.
    """
    path = Path(path)
    reader = import_module(f"{__name__}.{READERS.get(path.suffix.lower(), READERS['.json'])}")
    with naming(path):
        return reader.read(path, level)
