"""What both commands share: a failure is one line and an exit code, and long work shows a bar."""

import glob
import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import typer

from engine.errors import InputError, RoomsmithError

if TYPE_CHECKING:
    from rich.progress import Progress

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def new_program(**options: Any) -> typer.Typer:
    """A command with plain help, and -h for it."""
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        **options,
    )


def say(text: str, *, indent: int = 0, err: bool = False) -> None:
    """Print one line. Names from files may hold line breaks or terminal escapes."""
    typer.echo(" " * indent + "".join(letter if letter.isprintable() else " " for letter in text), err=err)


def progress_bar() -> "Progress":
    """Drawn on standard error while it runs, if that is a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


def usable_cores() -> int:
    """Those that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def report(error: Exception, subject: str | None = None, *, program: str = "roomsmith") -> int:
    """Print `error` on standard error and return the exit code that it stands for."""
    message = str(error)
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}."
    say(": ".join(filter(None, (program, subject, message))), err=True)
    return BAD_INPUT if isinstance(error, InputError | OSError) else FAILED


def run_program(cli: typer.Typer, program: str, words: Sequence[str]) -> int:
    """Run it with the arguments `words`, and return the exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows gives a pipe a code page that lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":  # its shells leave *.json to the program
        words = [path for word in words for path in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
    try:
        return cli(list(words), prog_name=program, standalone_mode=False) or 0
    except (RoomsmithError, OSError) as error:
        return report(error, program=program)
    except MemoryError:
        return report(RoomsmithError("There is not enough memory."), program=program)
    except typer.Abort:
        return INTERRUPTED
    except typer.TyperException as error:
        return report(InputError(error.format_message()), program=program)
