"""The commands that make and show view sets."""

from dataclasses import asdict
from importlib import import_module
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError
from engine.io.command_line import progress_bar, say
from engine.io.files import real_path, write_atomically
from engine.tables.reading import plain_name
from trainer.commands.options import RoomSeed, SyntheticType, ViewsArgument

if TYPE_CHECKING:
    from trainer.data.view_set import ViewSet
    from trainer.importing.preview import Exhibit

SOURCES = ("layouts", "structured3d", "matterport3d", "nyuv2", "folder", "photos")
PREVIEW, CLASSES = "preview.png", "classes.toml"

Out = Annotated[Path, typer.Option(help="The folder to write the view set into.")]
GridOption = Annotated[
    str | None, typer.Option(help="32, or 64 for voxels of half the size (paper preset only). [default: 32]")
]
Force = Annotated[bool, typer.Option("--force", help="Replace a view set that is already there.")]


def synth(
    room_type: SyntheticType,
    out: Out,
    rooms: Annotated[int, typer.Option(min=1, max=1_000_000, help="Rooms to furnish.")] = 30_000,
    views: Annotated[int, typer.Option(min=1, max=16, help="Views of each room.")] = 3,
    grid: GridOption = None,
    seed: RoomSeed = 0,
    force: Force = False,
) -> None:
    """Furnish synthetic rooms by rule, and keep only depth-and-label views of them."""
    from engine.voxels.volume import grid_named
    from trainer.data.view_set import claim_folder, save_view_set
    from trainer.synth.rooms import rules_for
    from trainer.synth.views import held_out_count, synthesise

    rules_for(room_type := plain_name(room_type))
    voxels = grid_named(grid or "32")
    claim_folder(out, force=force)
    with progress_bar() as bar:
        task = bar.add_task("Furnishing", total=rooms + held_out_count(rooms))
        view_set = synthesise(room_type, rooms, views, seed, lambda done: bar.advance(task, done), voxels)
    save_view_set(out, view_set)
    typer.echo(f"{len(view_set.training)} training and {len(view_set.held_out)} held-out views in {out}")


def import_(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=f"One of {', '.join(SOURCES)}.")],
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A folder or file; zips are read in place.")],
    room_type: Annotated[str, typer.Option("--type", help="A room type, such as bedroom, or your own.")],
    out: Out,
    classes: Annotated[
        str | None, typer.Option(help="A class table: a built-in name or a TOML file.")
    ] = None,
    stride: Annotated[
        float | None, typer.Option(min=0.05, max=1, help="Metres a voxel. [default: to fit the rooms]")
    ] = None,
    grid: GridOption = None,
    like: Annotated[
        Path | None, typer.Option(help="Take the classes, stride and grid of this view set.")
    ] = None,
    held_out: Annotated[float, typer.Option(min=0, max=0.5, help="The share of rooms to hold out.")] = 0.1,
    depth_scale: Annotated[float | None, typer.Option(min=1e-6, help="Stored depth units a metre.")] = None,
    depth_kind: Annotated[str | None, typer.Option(help="z (along the optical axis) or ray.")] = None,
    label_offset: Annotated[
        int | None, typer.Option(min=-65535, max=65535, help="Added to every stored label.")
    ] = None,
    categories: Annotated[Path | None, typer.Option(help="matterport3d: its category_mapping.tsv.")] = None,
    views: Annotated[int | None, typer.Option(min=1, max=4096, help="layouts: views of each room.")] = None,
    fov: Annotated[
        float | None, typer.Option(min=20, max=150, help="photos: degrees along the longer side.")
    ] = None,
    depth_model: Annotated[str | None, typer.Option(help="photos: a hub name or a folder.")] = None,
    label_model: Annotated[str | None, typer.Option(help="photos: a hub name or a folder.")] = None,
    device: Annotated[str | None, typer.Option(help="photos: auto, cpu, cuda or cuda:N.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=256, help="Threads. [default: one a core]")] = None,
    seed: RoomSeed = 0,
    force: Force = False,
) -> None:
    """Make a view set from a data set, your own captures, photographs or scene files."""
    if (source := source.strip().lower()) not in SOURCES:
        raise InputError(f"There is no source {source!r}; choose {', '.join(SOURCES)}.")
    if (depth_kind := depth_kind and depth_kind.lower()) not in (None, "z", "ray"):
        raise InputError(f"There is no depth kind {depth_kind!r}; choose z or ray.")
    if not all(isfinite(number) for number in (stride, held_out, depth_scale, fov) if number is not None):
        raise InputError("--stride, --held-out, --depth-scale and --fov take finite numbers.")
    if like and (classes or stride or grid):
        raise InputError(
            "--like sets the classes, stride and grid, so leave out --classes, --stride and --grid."
        )
    from engine.voxels.volume import GRID, grid_named, labels_among
    from trainer.data.view_set import claim_folder, load_view_set, save_view_set
    from trainer.importing.classes import choose_table, table_of
    from trainer.importing.pipeline import import_views
    from trainer.importing.preparation import ImportSettings
    from trainer.importing.records import Options

    room_type, reader = plain_name(room_type), import_module(f"trainer.importing.sources.{source}")
    of_depth_images = depth_scale, depth_kind, label_offset
    options = Options(room_type, *of_depth_images, categories, fov, depth_model, label_model, device, views)
    for name, value in asdict(options).items():
        if value is not None and name not in ("room_type", *reader.OPTIONS):
            raise InputError(f"--{name.replace('_', '-')} does not apply to {source}.")
    if like:
        subject, voxels = (other := load_view_set(like)).subject, other.grid
        # Only a layout gives a piece's size, which tells its kind.
        names = subject.classes if source == "layouts" else labels_among(subject.classes)
        table, stride = table_of(names, subject.stride, room_type), subject.stride
    else:
        table, voxels = choose_table(classes, source, room_type), grid_named(grid or "32")
    claim_folder(out, force=force)

    with progress_bar() as bar:
        task = bar.add_task("Importing", total=None)
        imported = import_views(
            reader.open_source(path, options),
            f"{source}: {real_path(path).name}",
            ImportSettings(room_type, table, stride or table.stride * GRID[0] / voxels[0], seed, voxels),
            fit_stride=stride is None,
            held_out=held_out,
            threads=jobs,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    if not (out / CLASSES).exists():  # one that is there may have been edited
        write_atomically(out / CLASSES, table.as_toml().encode())
    save_view_set(out, imported.view_set)
    _show(imported.view_set, out / PREVIEW, imported.exhibits)
    if imported.skipped.counts:
        say("Skipped:")
    for line in imported.skipped.lines():
        say(line, indent=2)
    for note in imported.notes:
        say(note)
    say(f"The view set is in {out}. Look at {out / PREVIEW} before training.")


def merge(
    view_sets: Annotated[list[Path], typer.Argument(metavar="VIEWS...", help="Two or more view sets.")],
    out: Out,
    force: Force = False,
) -> None:
    """Join view sets of one room type, stride and set of classes."""
    from trainer.data.view_set import claim_folder, load_view_set, save_view_set
    from trainer.importing.collection import merge_view_sets

    if len(set(view_sets)) < max(2, len(view_sets)):
        raise InputError("Name two or more view sets, each of them once.")
    merged = merge_view_sets({str(path): load_view_set(path) for path in view_sets})
    claim_folder(out, force=force)
    save_view_set(out, merged)
    _show(merged, out / PREVIEW)
    say(f"The view set is in {out}.")


def inspect(
    views: ViewsArgument,
    sheet: Annotated[
        Path | None, typer.Option(help="Also draw some of its views into this PNG file.")
    ] = None,
) -> None:
    """Show what a view set holds."""
    from trainer.data.view_set import load_view_set

    if sheet and sheet.suffix.lower() != ".png":
        raise InputError(f"The sheet is a PNG file, so {sheet} should end in .png.")
    _show(load_view_set(views), sheet)


def _show(view_set: "ViewSet", sheet: Path | None, exhibits: "list[Exhibit] | None" = None) -> None:
    """Describe it, and draw the exhibits, or else its first views, into `sheet`."""
    from trainer.data.sheets import save_png
    from trainer.importing.collection import describe
    from trainer.importing.preview import exhibits_of, preview_sheet

    for line in describe(view_set):
        say(line)
    if sheet:
        exhibits = exhibits or exhibits_of(view_set.training, view_set.subject)
        save_png(preview_sheet(exhibits, view_set.subject), sheet)
