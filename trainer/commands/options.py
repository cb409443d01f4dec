"""What the trainer's commands share."""

from pathlib import Path
from typing import Annotated

import typer

ViewsArgument = Annotated[Path, typer.Argument(metavar="VIEWS", help="A view set's folder.")]
DeviceOption = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
SettingsOption = Annotated[Path | None, typer.Option("--settings", help="A TOML file of settings to change.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting. Repeat it for more."),
]
SeedOption = Annotated[int | None, typer.Option(min=0, max=2**32 - 1, help="[default: 0]")]
RoomSeed = Annotated[int, typer.Option(min=0, max=2**32 - 1)]
SyntheticType = Annotated[str, typer.Option("--type", help="bedroom, living_room or kitchen.")]
