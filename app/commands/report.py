"""Failures as one line and an exit code."""

import typer

from engine.errors import CannotFurnishError

CANNOT_FURNISH, BAD_INPUT = 1, 2


def say(text: str, *, indent: int = 0, err: bool = False) -> None:
    """Print one line. Names from files may hold line breaks or terminal escapes."""
    typer.echo(" " * indent + "".join(letter if letter.isprintable() else " " for letter in text), err=err)


def report(error: Exception, subject: str | None = None) -> int:
    """Print `error` on standard error and return the exit code that it stands for."""
    message = str(error)
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}."
    say(": ".join(filter(None, ("roomsmith", subject, message))), err=True)
    return CANNOT_FURNISH if isinstance(error, CannotFurnishError) else BAD_INPUT
