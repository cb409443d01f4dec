"""`library.json`: what the user says about a folder of meshes."""

import posixpath
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from engine.io.json_input import MAX_BYTES, Length, Record, naming, parse_json, validate
from engine.libraries.storage import Storage, folded
from engine.tables.rule import Mount

MANIFEST = "library.json"


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _signed(value: Any) -> Any:
    return f"+{_lower(value)}" if _lower(value) in ("x", "y", "z") else _lower(value)


_Axis = Annotated[Literal["+x", "-x", "+y", "-y", "+z", "-z"], BeforeValidator(_signed)]
_Side = Annotated[Length, Field(gt=0)]


class _Settings(Record):
    # A misspelt key would silently leave a model on its side.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, populate_by_name=True)

    up: _Axis | None = None
    front: _Axis | None = None
    unit: Annotated[Literal["m", "cm", "mm", "in", "ft"], BeforeValidator(_lower)] | None = None
    scale: Annotated[float, Field(ge=1e-9, le=1e9)] | None = None
    size: tuple[_Side, _Side, _Side] | None = None
    label: str | None = None
    kind: str | None = None
    mount: Annotated[Mount, BeforeValidator(_lower)] | None = None
    title: str | None = None
    creator: str | None = None
    licence: str | None = Field(None, alias="license")


class _Document(_Settings):
    name: str | None = None
    models: dict[str, _Settings] = Field(default_factory=dict)


class Manifest:
    """Empty for a library that has none. `unused` holds the keys of `models` that no file has matched yet."""

    def __init__(self, storage: Storage, *, present: bool) -> None:
        with naming(Path(MANIFEST)):
            document = validate(_Document, parse_json(storage.read(MANIFEST, MAX_BYTES) if present else "{}"))
        self.name = document.name
        self._shared = document.model_dump(exclude_none=True, exclude={"name", "models"})
        self._rules = {
            folded(posixpath.normpath(key.replace("\\", "/")).strip("/")): rule.model_dump(exclude_none=True)
            for key, rule in document.models.items()
        }
        self.unused = set(self._rules)

    def settings(self, path: str) -> dict[str, Any]:
        """Those of the library, overridden by those of each folder down to the file."""
        settings, steps = dict(self._shared), folded(path).split("/")
        for depth in range(1, len(steps) + 1):
            key = "/".join(steps[:depth])
            settings |= self._rules.get(key, {})
            self.unused.discard(key)
        return settings
