"""What the trainer's commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

ViewsArgument = Annotated[Path, typer.Argument(metavar="VIEWS", help="A view set's folder.")]
DeviceOption = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
GridOption = Annotated[
    str | None, typer.Option(help="32, or 64 for voxels of half the size (paper preset only). [default: 32]")
]


def progress_bar(*, shown: bool = True) -> "Progress":
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True, quiet=not shown)
    return progress.Progress(progress.TextColumn("{task.description}"), *columns, console=console)
