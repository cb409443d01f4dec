"""What the trainer's commands share."""

from pathlib import Path
from typing import Annotated

import typer

ViewsArgument = Annotated[Path, typer.Argument(metavar="VIEWS", help="A view set's folder.")]
DeviceOption = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
GridOption = Annotated[
    str | None, typer.Option(help="32, or 64 for voxels of half the size (paper preset only). [default: 32]")
]
