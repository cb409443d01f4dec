"""The `roomsmith` command. Commands import the engine when they run, so that --help is quick."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from app.commands.export import export_command
from app.commands.generate import generate_command
from app.commands.library import library_app
from app.commands.photograph import photograph_command
from app.commands.render import render_command
from engine.errors import InputError
from engine.io.command_line import new_program, run_program

cli = new_program(subcommand_metavar="[SCENE.json | COMMAND ...]")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"roomsmith {version('roomsmith')}")
        raise typer.Exit


@cli.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Give it a room and it furnishes it. With no command, the application opens."""


@cli.command("open")
def open_command(
    scene: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A scene, a home, a RoomPlan scan, or a .sh3d or .dxf plan."),
    ] = None,
) -> None:
    """Open the application; the word 'open' may be left out."""
    if scene and not scene.is_file():
        raise InputError(f"'{scene}' is neither a file nor a command; see roomsmith --help.")
    from app.launch import run

    raise typer.Exit(run(scene))


cli.command("generate")(generate_command)
cli.command("export")(export_command)
cli.command("render")(render_command)
cli.command("photograph")(photograph_command)
cli.add_typer(library_app, name="library")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. Expected failures are one line on standard error."""
    # On our small matrices, numpy's threads only spin on cores that a batch or the window needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = list(sys.argv[1:] if arguments is None else arguments)
    commands = {command.name for command in cli.registered_commands} | {g.name for g in cli.registered_groups}
    if not words or not (words[0] in commands or words[0].startswith("-")):
        words.insert(0, "open")
    return run_program(cli, "roomsmith", words)


if __name__ == "__main__":
    sys.exit(main())
