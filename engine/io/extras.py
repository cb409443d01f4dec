"""Heavy libraries that are installed only on request."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import InputError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Put it round the import of a library of that extra, so that its absence is explained."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs {error.name}, which is optional. In Roomsmith's folder and environment, "
            f'run: pip install ".[{extra}]"'
        ) from error
