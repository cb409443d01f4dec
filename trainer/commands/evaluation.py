"""The commands that measure: `evaluate`, and the paper's experiments."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from engine.io.command_line import progress_bar, say
from engine.io.files import write_together
from engine.tables.reading import plain_name
from trainer.commands import options
from trainer.commands.train import changes_of, run_with_progress, widen_kernel_cache

TABLE, NUMBERS = "comparison.md", "comparison.json"


def evaluate(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model file.")],
    views: options.ViewsArgument,
    out: Annotated[Path | None, typer.Option(help="[default: 'evaluation' beside the model]")] = None,
    rooms: Annotated[int, typer.Option(min=2, max=5000, help="Rooms to furnish for each column.")] = 500,
    device: options.DeviceOption = "auto",
) -> None:
    """Measure a model against held-out views and rooms; write report.json and plots."""
    from rich.console import Console
    from rich.table import Table

    from engine.networks.devices import working_device
    from trainer.evaluation import report

    out, device = out or model.parent / "evaluation", str(working_device(device))
    with Console(stderr=True).status("Loading") as status:
        columns = report.evaluate(model, views, out, rooms=rooms, device=device, stage=status.update)
    table = Table("measure", *columns, box=None)
    for name in dict.fromkeys(name for column in columns.values() for name in column):
        table.add_row(name, *(f"{column[name]:.3g}" if name in column else "" for column in columns.values()))
    Console().print(table)
    typer.echo(f"The report and its plots are in {out}")


def compare(
    views: options.ViewsArgument,
    out: Annotated[Path, typer.Option(help="The folder for the runs and the table.")],
    steps: Annotated[int | None, typer.Option(min=1, help="The budget of each run.")] = None,
    minutes: Annotated[float | None, typer.Option(min=0.01, help="The same, in time.")] = None,
    rows: Annotated[str | None, typer.Option(help="Such as paper,single_view. [default: all]")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=20, help="Runs for each row.")] = 1,
    rooms: Annotated[int, typer.Option(min=2, max=768, help="Rooms to furnish for each run.")] = 200,
    settings_file: options.SettingsOption = None,
    assignments: options.SetOption = None,
    seed: options.SeedOption = None,
    device: options.DeviceOption = "auto",
) -> None:
    """Train the variants of the paper's table 2, and the other presets, on one budget, and tabulate them.

    Settings are those of the paper preset. Give the command again to go on after a break.
    """
    widen_kernel_cache()
    from engine.voxels.volume import GRID
    from trainer.data.view_set import load_view_set
    from trainer.experiments.comparison import ROWS, VARIANTS, plan_comparison
    from trainer.experiments.comparison_table import Measures, as_markdown, measure
    from trainer.training.loop import DivergedError
    from trainer.training.team import joined_team

    changes, view_set = changes_of(settings_file, assignments, seed=seed), load_view_set(views)
    chosen = re.findall(r"[^\s,;]+", (rows or "").lower().replace("-", "_"))
    chosen = chosen or list(ROWS if view_set.grid == GRID else VARIANTS)
    trials, diverged = plan_comparison(out, view_set, chosen, changes, seeds, steps, minutes), []
    with joined_team(device) as team:
        for trial in trials:
            team.share(trial.state.settings.batch)  # refuse now, not hours in
        for trial in (trial for trial in trials if trial.state.progress < 1):
            if team.leads:
                say(f"{trial.folder.name}:", err=True)
            try:
                run_with_progress(trial.folder, view_set, trial.state, team)
            except DivergedError:
                diverged.append(trial.row)
    if not team.leads:
        return
    measures: dict[str, list[Measures]] = {row: [] for row in chosen}
    with progress_bar() as bar:
        for trial in bar.track(trials, description="Measuring"):
            measures[trial.row].append(measure(trial, view_set, rooms, str(team.device)))
    table = as_markdown(measures, diverged)
    write_together({out / TABLE: table.encode(), out / NUMBERS: json.dumps(measures, indent=2).encode()})
    typer.echo(table)
    say(f"The table is {out / TABLE}")


def heat_map(
    out: Annotated[Path, typer.Option(help="A PNG file. Its numbers go beside it, as JSON.")],
    layouts: Annotated[
        Path | None, typer.Argument(metavar="[LAYOUTS]", help="Scene files. [default: synthetic rooms]")
    ] = None,
    room_type: options.SyntheticType = "bedroom",
    rooms: Annotated[int, typer.Option(min=2, max=100_000, help="The most rooms to look at.")] = 1000,
    seed: options.RoomSeed = 0,
) -> None:
    """The paper's figure 3: how many random views, how wide, best stand in for a whole room."""
    if out.suffix.lower() != ".png":
        raise InputError(f"The heat map is a PNG file, so {out} should end in .png.")
    if (numbers := out.with_suffix(".json")).is_file() and b'"differences"' not in numbers.read_bytes():
        raise InputError(f"The heat map's numbers would replace {numbers}: give it another name.")
    import numpy as np

    from trainer.experiments import view_configuration as figure

    rng, room_type = np.random.default_rng(seed), plain_name(room_type)
    volumes = (
        figure.volumes_in(layouts, room_type, rooms)
        if layouts
        else figure.synthetic_volumes(room_type, rooms, rng)
    )
    with progress_bar() as bar:
        found = figure.heat_map(bar.track(volumes, total=rooms, description="Taking panoramas"), rng)
    figure.write_heat_map(out, found)
    say("In {} rooms, the best combination is {} views of {}°.".format(found.rooms, *found.best))
    say(f"The heat map is {out}")
