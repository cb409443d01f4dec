"""What both commands share: a failure is one line and an exit code."""

from collections.abc import Sequence

import typer

from engine.errors import InputError, RoomsmithError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def new_program(**options: str) -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        **options,  # type: ignore[arg-type]
    )


def say(text: str, *, indent: int = 0, err: bool = False) -> None:
    """Print one line. Names from files may hold line breaks or terminal escapes."""
    typer.echo(" " * indent + "".join(letter if letter.isprintable() else " " for letter in text), err=err)


def report(error: Exception, subject: str | None = None, *, program: str = "roomsmith") -> int:
    """Print `error` on standard error and return the exit code that it stands for."""
    message = str(error)
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}."
    say(": ".join(filter(None, (program, subject, message))), err=True)
    return BAD_INPUT if isinstance(error, InputError | OSError) else FAILED


def run_program(cli: typer.Typer, program: str, words: Sequence[str]) -> int:
    try:
        return cli(list(words), prog_name=program, standalone_mode=False) or 0
    except (RoomsmithError, OSError) as error:
        return report(error, program=program)
    except typer.Abort:
        return INTERRUPTED
    except typer.TyperException as error:
        return report(InputError(error.format_message()), program=program)
