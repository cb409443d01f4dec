"""The `roomsmith-trainer` command. Each command imports what it needs, so `train` runs on a bare server."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from engine.io.command_line import new_program, progress_bar, run_program
from trainer.commands import experiments as paper_commands
from trainer.commands import train, views
from trainer.commands.options import DeviceOption, GridOption, ViewsArgument

cli = new_program(help="Make view sets, train layout models on them, and evaluate the models.")


@cli.command()
def synth(
    room_type: Annotated[str, typer.Option("--type", help="bedroom, living_room or kitchen.")],
    out: Annotated[Path, typer.Option(help="The folder to write the view set into.")],
    rooms: Annotated[int, typer.Option(min=1, max=1_000_000, help="Rooms to furnish.")] = 30_000,
    views: Annotated[int, typer.Option(min=1, max=16, help="Views of each room.")] = 3,
    grid: GridOption = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace a view set that is already there.")] = False,
) -> None:
    """Furnish synthetic rooms by rule, and keep only depth-and-label views of them."""
    from engine.tables.reading import plain_name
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


cli.command("import")(views.import_)
cli.command()(views.merge)
cli.command()(views.inspect)
cli.command()(train.train)
cli.command()(train.settings)


@cli.command()
def evaluate(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model file.")],
    views: ViewsArgument,
    out: Annotated[Path | None, typer.Option(help="[default: 'evaluation' beside the model]")] = None,
    rooms: Annotated[int, typer.Option(min=2, max=5000, help="Rooms to furnish for each column.")] = 500,
    device: DeviceOption = "auto",
) -> None:
    """Measure a model against held-out views and rooms; write report.json and plots."""
    from rich.console import Console
    from rich.table import Table

    from engine.networks.devices import working_device
    from trainer.evaluation import report

    out = out or model.parent / "evaluation"
    with Console(stderr=True).status("Loading") as status:
        columns = report.evaluate(
            model, views, out, rooms=rooms, device=str(working_device(device)), stage=status.update
        )
    table = Table("measure", *columns, box=None)
    for name in dict.fromkeys(name for column in columns.values() for name in column):
        table.add_row(name, *(f"{column[name]:.3g}" if name in column else "" for column in columns.values()))
    Console().print(table)
    typer.echo(f"The report and its plots are in {out}")


cli.command()(paper_commands.compare)
cli.command()(paper_commands.heat_map)


def main(arguments: Sequence[str] | None = None) -> int:
    return run_program(
        cli, "roomsmith-trainer", (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    )


if __name__ == "__main__":
    sys.exit(main())
