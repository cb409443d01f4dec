"""Preferences, kept as JSON where appdirs says."""

import json
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import appdirs

from engine.io.files import write_atomically

APP_NAME = "roomsmith"
THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
log = logging.getLogger(__name__)


def settings_path() -> Path:
    return Path(appdirs.user_config_dir(APP_NAME, False)) / "settings.json"


def data_folder(name: str) -> Path:
    return Path(appdirs.user_data_dir(APP_NAME, False)) / name


def cache_folder() -> Path:
    return Path(appdirs.user_cache_dir(APP_NAME, False))


def log_path() -> Path:
    return Path(appdirs.user_log_dir(APP_NAME, False)) / "roomsmith.log"


@dataclass(frozen=True)
class UserSettings:
    theme: str = "system"
    imperial: bool = False
    room_type: str = "bedroom"
    folder: str = ""  # where the last file went
    export_suffix: str = ".glb"
    geometry: str = ""  # Qt's own encodings, in base 64
    splitters: list[str] = field(default_factory=list)
    hidden_panels: list[str] = field(default_factory=list)
    recent: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=list)  # users' own layout models


def read_settings() -> UserSettings:
    """Whatever is missing or damaged takes its default."""
    try:
        stored = dict(json.loads(settings_path().read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        return UserSettings()
    except (OSError, ValueError, TypeError, RecursionError) as error:
        log.warning("Starting with default settings: %s", error)
        return UserSettings()
    defaults = asdict(UserSettings())
    if stored.get("theme") not in list(THEMES):
        stored.pop("theme", None)
    return UserSettings(
        **{name: stored[name] for name in defaults if _like(stored.get(name), defaults[name])}
    )


def _like(value: Any, default: Any) -> bool:
    if type(value) is not type(default):
        return False
    if isinstance(value, list):
        return all(_like(item, "") for item in value)
    return not (isinstance(value, str) and "\0" in value)  # which no path can hold


def write_settings(settings: UserSettings) -> None:
    write_atomically(settings_path(), json.dumps(asdict(settings), indent=1).encode())
