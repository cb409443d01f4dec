"""The layout models that a designer knows, and the device that runs them."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

import torch

from engine.errors import InputError
from engine.networks.devices import choose_device, full_precision
from engine.networks.model_file import LayoutModel, load_model, shipped_model_path
from engine.scene import Draw, Recipe
from engine.tables.reading import RESOURCES, plain_name
from engine.tables.room_types import RoomType, name_meant, room_type_for, room_types

T = TypeVar("T")
# Models that earlier releases shipped, each named after its identity, for the scenes that they made.
EARLIER = RESOURCES / "models" / "earlier"
_GPU_TROUBLE = re.compile(r"cuda|cudnn|cublas|nvidia|out of memory|find an engine", re.IGNORECASE)


class LayoutModels:
    """Shipped models load on first use. A model that the user adds takes over its room type."""

    def __init__(self, device: str = "auto") -> None:
        self.device_note: str | None = None
        self._added: dict[Path, LayoutModel] = {}
        self._shipped: dict[Path, LayoutModel] = {}
        self.device = str(choose_device(device))

    def run(self, work: Callable[[], T]) -> T:
        """Do `work` in full float32; if the GPU fails, do it again, and all that follows, on the CPU."""
        try:
            with full_precision(self.device):
                return work()
        except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
            if self.device == "cpu" or not _GPU_TROUBLE.search(str(error)):
                raise
            logging.getLogger(__name__).warning("The GPU failed", exc_info=True)
            cause = "ran out of memory" if isinstance(error, torch.OutOfMemoryError) else "failed"
        self.device, self.device_note = "cpu", f"The GPU {cause}, so the work goes on on the CPU."
        # After a CUDA error even copying weights off the device fails, so they are read again.
        self._shipped.clear()
        self._added = {path: load_model(path) for path in self._added}
        return self.run(work)

    def add(self, path: Path) -> RoomType:
        model = self.run(lambda: load_model(path, self.device))
        self.remove(path)
        self._added[path.resolve()] = model
        return room_type_of(model)

    def remove(self, path: Path) -> None:
        self._added.pop(path.resolve(), None)

    @property
    def added_types(self) -> dict[str, RoomType]:
        return {model.card.room_type: room_type_of(model) for model in self._added.values()}

    @property
    def room_types(self) -> dict[str, RoomType]:
        """The types that have a model, shipped or added."""
        shipped = {name: known for name, known in room_types().items() if shipped_model_path(name).is_file()}
        return shipped | self.added_types

    def room_type(self, name: str) -> RoomType:
        known = self.room_types
        by_plain_name = {plain_name(key): kind for key, kind in known.items()}
        if found := known.get(name) or by_plain_name.get(plain_name(name)) or known.get(name_meant(name)):
            return found
        raise InputError(f"There is no model for the room type '{name}': choose from {', '.join(known)}.")

    def for_room(self, room_type: str) -> LayoutModel:
        return next(self._of_type(self.room_type(room_type).name))

    def for_draw(self, draw: Draw, recipe: Recipe, room_type: str) -> LayoutModel:
        """The model that made one of a recipe's draws."""
        identity = draw.model or recipe.model
        known = chain(self._of_type(room_type), self._earlier(identity))
        model = next((m for m in known if (m.identity, m.card.room_type) == (identity, room_type)), None)
        if model is None:
            raise InputError(f"The design was made with the layout model '{identity}', which is not loaded.")
        if len(draw.latent) != (size := model.latent_size):
            raise InputError(f"The design's latent does not have the {size} numbers of its model.")
        return model

    def _of_type(self, name: str) -> Iterator[LayoutModel]:
        yield from (model for model in reversed(self._added.values()) if model.card.room_type == name)
        if name in room_types() and shipped_model_path(name).is_file():
            yield self._load(shipped_model_path(name))

    def _earlier(self, identity: str) -> Iterator[LayoutModel]:
        # An identity comes from a scene file, so it is compared with names and never made into a path.
        yield from (self._load(path) for path in EARLIER.glob("*.safetensors") if path.stem == identity)

    def _load(self, path: Path) -> LayoutModel:
        if path not in self._shipped:
            self._shipped[path] = load_model(path, self.device)
        return self._shipped[path]


def room_type_of(model: LayoutModel) -> RoomType:
    """What the card says, over what the type's table does if it has one."""
    card = model.card
    known = room_types().get(card.room_type)
    least, most = card.sides
    usual = known.default_size if known else (least + 0.5 * (most - least), least + 0.3 * (most - least))
    width, depth = (min(max(round(side, 1), least), most) for side in usual)
    return replace(
        room_type_for(card.room_type),
        name=card.room_type,
        title=known.title if known else card.room_type.replace("_", " ").capitalize(),
        stride=card.stride,
        sides=card.sides,
        heights=card.heights,
        default_size=(width, depth),
        classes=model.labels,
        kinds=card.classes,
        any_shape=bool(model.generator.planner),
    )
