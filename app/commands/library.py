"""`roomsmith library`: the user's own furniture."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.command_line import progress_bar, report, say
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.libraries.index import Progress
    from engine.libraries.library import UserLibrary

_PROBLEMS_SHOWN = 20

library_app = typer.Typer(help="Add, list and remove furniture libraries.", rich_markup_mode=None)


@library_app.command()
def add(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH ...", help="A .sh3f file, ShapeNetCore, 3D-FUTURE or a folder of classes."
        ),
    ],
) -> None:
    """Index libraries and use them from now on."""
    from engine.libraries.registry import add_library

    code = 0
    for path in paths:
        try:
            _describe(_with_progress(add_library, path), _PROBLEMS_SHOWN)
        except InputError as error:
            code = report(error)
    raise typer.Exit(code)


@library_app.command("list")
def list_libraries(
    problems: Annotated[
        bool, typer.Option("--problems", help="Name every skipped model, with the reason.")
    ] = False,
) -> None:
    """Show the added libraries and what they hold."""
    from engine.libraries.registry import open_library, registrations

    known = registrations()
    if not known:
        say("No libraries yet. Add one with: roomsmith library add PATH")
    for name, path in known.items():
        try:
            _describe(_with_progress(open_library, path), None if problems else 0)
        except InputError as error:
            say(f"{name}: not available. {error}")


@library_app.command()
def remove(names: Annotated[list[str], typer.Argument(metavar="NAME ...", help="A name or a path.")]) -> None:
    """Stop using libraries. Their own files are left alone."""
    from engine.libraries.registry import remove_library

    for name in names:
        say(f"Removed {remove_library(name)} from the libraries. Its files are still there.")


def open_libraries(extra: Iterable[Path] = ()) -> list[UserLibrary]:
    """The `extra` libraries, which have to open, then the added ones that still do."""
    from engine.libraries.registry import distinct, open_library, registrations

    libraries = distinct(_with_progress(open_library, path, name_problems=True) for path in extra)
    for name, path in registrations().items():
        if name not in {library.name for library in libraries}:
            try:
                libraries.append(_with_progress(open_library, path, name_problems=True))
            except InputError as error:
                say(f"Going on without the library {name}. {error}", err=True)
    return libraries


def _with_progress(
    opener: Callable[[Path, Progress], UserLibrary], path: Path, *, name_problems: bool = False
) -> UserLibrary:
    bar = progress_bar()
    task = bar.add_task(f"Indexing {path.name}", total=None)

    def advance(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()

    try:
        library = opener(path, advance)
    finally:
        if bar.live.is_started:
            bar.stop()
    if name_problems and bar.tasks[0].total:  # once, when it is indexed, and not on every run
        _name_problems(library, _PROBLEMS_SHOWN, err=True)
    return library


def _describe(library: UserLibrary, shown: int | None) -> None:
    counts = Counter(entry.label for entry in library.entries)
    say(f"{library.name}: {library.layout}, {library.path}")
    held = ", ".join(f"{label} {count}" for label, count in counts.most_common())
    say(f"Models: {counts.total()} ({held})" if counts else "Models: none that furnish a room", indent=2)
    if library.unclassified:
        say(f"Of other classes, so not used: {library.unclassified}", indent=2)
    _name_problems(library, shown)


def _name_problems(library: UserLibrary, shown: int | None, *, err: bool = False) -> None:
    for title, problems in (("Skipped", library.skipped), ("Warnings", library.warnings)):
        if problems:
            more = shown is not None and len(problems) > shown
            hint = " ('roomsmith library list --problems' names all, for added libraries)" if more else ""
            say(f"{title} in {library.name}: {len(problems)}{hint}", indent=2, err=err)
            for problem in problems[:shown]:
                say(str(problem), indent=4, err=err)
