"""The plans that a home can start from: the home files in `resources/homes`, named ORDER-TITLE.json."""

from functools import cache

from engine.home import Home
from engine.scene_file.homes import read_home
from engine.tables.reading import RESOURCES


@cache
def built_in_homes() -> dict[str, Home]:
    """By title, such as "One-bedroom flat", the smallest first. They have no furniture."""
    paths = sorted(RESOURCES.glob("homes/*.json"))
    return {f"{path.stem.partition('-')[2].capitalize()} flat": read_home(path) for path in paths}
