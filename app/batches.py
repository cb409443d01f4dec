"""One request designed at many seeds and written to files, for the command line and the window."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.design import MAX_SEED, Design, HomeDesign, HomeRequest, Request
from engine.export.formats import encode
from engine.io.files import write_together

if TYPE_CHECKING:
    from engine.designer import Designer


def seeds_from(first: int, count: int) -> range:
    return range(first, min(first + count, MAX_SEED + 1))


@dataclass(frozen=True)
class SeedBatch:
    """Its files are <folder>/<name>-<seed><suffix>."""

    request: Request | HomeRequest
    folder: Path
    name: str
    suffixes: tuple[str, ...]
    paper: str | None = None  # of a PDF
    walls: bool = True
    ceiling: bool = False

    def paths(self, seed: int) -> list[Path]:
        return [self.folder / f"{self.name}-{seed}{suffix}" for suffix in self.suffixes]

    def write(
        self,
        seed: int,
        designer: Designer,
        keep_others: bool,
        cancelled: Callable[[], bool] | None = None,
        **options: Any,
    ) -> Design | HomeDesign:
        """All of a seed's files or none, as in `write_together`. Raises CannotFurnishError."""
        request = replace(self.request, seed=seed)
        design: Design | HomeDesign
        if isinstance(request, HomeRequest):
            design = designer.design_home(request, cancelled=cancelled)
        else:
            design = designer.design(request, cancelled=cancelled)
        options = {"paper": self.paper, "walls": self.walls, "ceiling": self.ceiling} | options
        options["volume"] = design.volume
        files: dict[Path, bytes] = {}
        for path in self.paths(seed):
            files |= encode(
                path,
                design.home if isinstance(design, HomeDesign) else design.scene,
                designer.catalogue,
                **options,
            )
        write_together(files, keep_others=keep_others)
        return design
