"""`roomsmith library`: the user's own furniture."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError, RoomsmithError
from engine.io.command_line import progress_bar, report, say

if TYPE_CHECKING:
    from engine.libraries.index import Progress
    from engine.libraries.library import UserLibrary

_PROBLEMS_SHOWN = 20
_MODELS_SHOWN = 120  # in the table and on the contact sheet
_SHEET_COLUMNS = 6
_TILE = (320, 260)

library_app = typer.Typer(help="Add, list and remove furniture libraries.", rich_markup_mode=None)


@library_app.command()
def add(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH ...", help="A folder or .zip of meshes, a .sh3f file, ShapeNetCore or 3D-FUTURE."
        ),
    ],
    sheets: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Where contact sheets go. By default, into your cache."),
    ] = None,
    no_sheet: Annotated[bool, typer.Option("--no-sheet", help="Draw no contact sheet.")] = False,
) -> None:
    """Index libraries, show what each model became, and use them from now on."""
    from engine.libraries.index import sheet_path
    from engine.libraries.registry import add_library

    code = 0
    for path in paths:
        try:
            library = _with_progress(add_library, path)
        except InputError as error:
            code = report(error)
            continue
        _describe(library, _MODELS_SHOWN, _PROBLEMS_SHOWN)
        if library.entries and not no_sheet:
            sheet = sheets / f"{library.name}.png" if sheets else sheet_path(library.path)
            try:
                _draw_sheet(library, sheet)
            except (RoomsmithError, OSError) as error:  # the library is added all the same
                report(error, "No contact sheet")
    raise typer.Exit(code)


@library_app.command("list")
def list_libraries(
    models: Annotated[
        bool, typer.Option("--models", help="Name every model, with its kind, mount and size.")
    ] = False,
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
            _describe(_with_progress(open_library, path), None if models else 0, None if problems else 0)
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


def _describe(library: UserLibrary, models: int | None, problems: int | None) -> None:
    """`models` and `problems` are how many of each to name; None for all."""
    from engine.libraries.report import model_table, summary

    say(f"{library.name}: {library.layout}, {library.path}")
    for line in summary(library):
        say(line, indent=2)
    if models != 0:
        if others := [name.rpartition("/")[2] for name in library.unclassified[: models and _PROBLEMS_SHOWN]]:
            say(", ".join(others) + ", ..." * (len(others) < len(library.unclassified)), indent=4)
        for line in model_table(library)[: models and models + 1] if library.entries else ():
            say(line, indent=2)
        if models and len(library.entries) > models:
            say("... ('roomsmith library list --models' names all)", indent=2)
    _name_problems(library, problems)


def _draw_sheet(library: UserLibrary, path: Path) -> None:
    """Of a large library it shows the first few models of every kind."""
    from app.render.picture import contact_sheet, render_piece
    from engine.catalogue.catalogue import Catalogue
    from engine.io.files import write_atomically
    from engine.io.images import encode_png
    from engine.libraries.report import kind_text, size_text
    from engine.scene import Piece

    seen, turn = Counter[str](), {}
    for entry in library.entries:
        turn[entry] = seen[kind_text(entry)] = seen[kind_text(entry)] + 1
    shown = sorted(sorted(turn, key=turn.__getitem__)[:_MODELS_SHOWN], key=kind_text)
    catalogue, pictures = Catalogue([library]), []
    with progress_bar() as bar:
        for entry in bar.track(shown, description=f"Drawing {library.name}"):
            piece = Piece("model", entry.label, entry.id, (0, 0, 0), entry.size)
            caption = f"{' '.join(entry.title.split())[:50]}\n{kind_text(entry)}, {size_text(entry)}"
            pictures.append((caption, render_piece(piece, catalogue, size=_TILE)))
    write_atomically(path, encode_png(contact_sheet(pictures, min(len(pictures), _SHEET_COLUMNS))))
    share = f" of {len(shown)} models" if len(shown) < len(library.entries) else ""
    say(f"Contact sheet{share}, each seen from its front right: {path}", indent=2)


def _name_problems(library: UserLibrary, shown: int | None, *, err: bool = False) -> None:
    for title, problems in (("Skipped", library.skipped), ("Warnings", library.warnings)):
        if problems:
            more = shown is not None and len(problems) > shown
            hint = " ('roomsmith library list --problems' names all, for added libraries)" if more else ""
            say(f"{title} in {library.name}: {len(problems)}{hint}", indent=2, err=err)
            for problem in problems[:shown]:
                say(str(problem), indent=4, err=err)
