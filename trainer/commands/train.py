"""The commands that train."""

import os
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Event, current_thread, main_thread
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import InputError
from engine.io.command_line import progress_bar, say
from trainer.commands.options import DeviceOption, SeedOption, SetOption, SettingsOption, ViewsArgument

if TYPE_CHECKING:
    from engine.networks.model_file import LayoutModel
    from trainer.data.view_set import ViewSet
    from trainer.training.run_state import RunState
    from trainer.training.team import Team

DEFAULT_PRESET = "planned"
PresetOption = Annotated[str | None, typer.Option(help="planned, compact or paper. [default: planned]")]


def train(
    views: ViewsArgument,
    out: Annotated[Path, typer.Option(help="The run's folder: model, checkpoint, previews and logs.")],
    preset: PresetOption = None,
    settings_file: SettingsOption = None,
    assignments: SetOption = None,
    steps: Annotated[int | None, typer.Option(min=1, help="The run's length. [default: 8000]")] = None,
    minutes: Annotated[float | None, typer.Option(min=0.01, help="The run's length, in time.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the run's checkpoint.")] = False,
    start: Annotated[Path | None, typer.Option("--from", help="Fine-tune this model.")] = None,
    seed: SeedOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Train a layout model on a view set. Start it with torchrun to use several GPUs or machines."""
    widen_kernel_cache()
    from engine.networks.model_file import load_model
    from trainer.data.view_set import load_view_set
    from trainer.training import loop
    from trainer.training.checkpoint import read_run_state
    from trainer.training.fine_tuning import check_base, settings_for
    from trainer.training.settings_input import changed, preset_named
    from trainer.training.team import joined_team

    changes = changes_of(settings_file, assignments, preset=preset, seed=None if resume else seed)
    base = load_model(start) if start and not resume else None
    settings = preset_named(changes.get("preset", base.card.architecture.network if base else DEFAULT_PRESET))
    if base:
        settings = settings_for(base, settings)
    if resume:
        kept = read_run_state(out / loop.CHECKPOINT).settings
        settings = kept if "preset" not in changes or kept.preset == settings.preset else settings
    settings, view_set = changed(settings, changes), load_view_set(views)
    if base:
        check_base(base, view_set, settings)
    state = loop.plan_run(out, view_set, settings, steps, minutes, resume=resume)
    loop.check_same_settings(out, state.settings, settings)
    with joined_team(device) as team:
        run_with_progress(out, view_set, state, team, base)
    if team.leads:
        say(f"The model is {out / loop.MODEL}")


def settings(
    preset: PresetOption = None, settings_file: SettingsOption = None, assignments: SetOption = None
) -> None:
    """Print a preset's settings and their limits, as a file for `train --settings`."""
    from trainer.training.settings_input import as_toml, changed, preset_named

    changes = changes_of(settings_file, assignments, preset=preset)
    typer.echo(as_toml(changed(preset_named(changes.get("preset", DEFAULT_PRESET)), changes)), nl=False)


def changes_of(path: Path | None, assignments: list[str] | None, **options: object) -> dict[str, Any]:
    """Options override `--set`, which overrides the file."""
    from trainer.training.settings_input import read_changes

    given = {name: value for name, value in options.items() if value is not None}
    return read_changes(path, assignments or ()) | given


def widen_kernel_cache() -> None:
    """Batches come in dozens of sizes, and oneDNN's default cache is too small for all their kernels."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "8192")


def run_with_progress(
    folder: Path, views: "ViewSet", state: "RunState", team: "Team", base: "LayoutModel | None" = None
) -> None:
    """`loop.train` with a progress bar, and plain words for Ctrl-C and a lack of memory."""
    import torch

    from trainer.training import loop
    from trainer.training.checkpoint import read_run_state

    bar = progress_bar()
    bar.disable |= not team.leads
    with bar, interruptions() as interrupted:
        task = bar.add_task(f"Training on {f'{team.size} × ' * (team.size > 1)}{team.device.type}", total=1)

        def show(state: "RunState", figures: Mapping[str, float]) -> None:
            bar.update(task, completed=state.progress)
            if figures:
                bar.print(f"step {state.step}:", ", ".join(f"{k} {v:.3g}" for k, v in figures.items()))

        try:
            loop.train(folder, views, state, team, show, interrupted, base)
        except KeyboardInterrupt:
            if team.leads and (folder / loop.CHECKPOINT).exists():
                saved = read_run_state(folder / loop.CHECKPOINT).step
                bar.print(f"Stopped after step {saved}. The run in {folder} can be resumed from there.")
            raise
        except RuntimeError as error:
            if not isinstance(error, torch.OutOfMemoryError) and "allocate memory" not in str(error):
                raise
            raise InputError(
                f"A batch of {state.settings.batch} does not fit in memory: use --set batch=N with fewer."
            ) from error


@contextmanager
def interruptions() -> Iterator[Callable[[], bool]]:
    """Whether Ctrl-C, or a scheduler's SIGTERM, has come. A second Ctrl-C stops at once."""
    asked = Event()

    def note(*_: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signals = (signal.SIGINT, signal.SIGTERM) if current_thread() is main_thread() else ()
    earlier = {number: signal.signal(number, note) for number in signals}
    try:
        yield asked.is_set
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
