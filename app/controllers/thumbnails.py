"""Thumbnails, drawn on the engine's thread when a widget first asks for them."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from PIL.Image import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage, QPixmap

from app.controllers.controller import Controller
from app.render.software_render import model_thumbnail, room_thumbnail
from app.render.views import best_azimuth
from app.state.camera import azimuth_of
from engine.catalogue.entry import Entry
from engine.editing.rugs import is_rug
from engine.home import Home, changed
from engine.scene import DEFAULT_CLUTTER, Piece, Prop, Scene

ROOM_SIZE = (106, 84)
MODEL_SIZE = (100, 74)
REMEMBERED = 400
MOST_WAITING = 60


def to_pixmap(image: Image) -> QPixmap:
    data = image.convert("RGBA").tobytes()
    return QPixmap.fromImage(QImage(data, *image.size, QImage.Format.Format_RGBA8888).copy())


class Thumbnails(QObject):
    """Each getter gives None until `arrived` says that it is worth asking again."""

    arrived = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.scale = 1.0  # device pixels to a logical one
        self._controller = controller
        self._made: OrderedDict[Hashable, QPixmap] = OrderedDict()
        self._waiting: dict[Hashable, None] = {}
        controller.document.watch(lambda state: state.info, lambda _: self._made.clear())

    def of_scene(
        self, scene: Scene | Home, azimuth: float | None = None, size: tuple[int, int] = ROOM_SIZE
    ) -> QPixmap | None:
        backend = self._controller.backend

        def draw(size: tuple[int, int]) -> Image:
            from engine.building.assembly import assemble

            nodes = assemble(scene, backend.designer.catalogue, decor=is_large_enough)
            if isinstance(scene, Home):
                return room_thumbnail(nodes, scene, azimuth_of(scene) if azimuth is None else azimuth, size)
            return room_thumbnail(
                nodes, scene.room, best_azimuth(scene) if azimuth is None else azimuth, size
            )

        if size == ROOM_SIZE:  # too small to show more, so the slider need not draw them all again
            scene = changed(scene, lambda each: replace(each, clutter=each.clutter and DEFAULT_CLUTTER))
        is_large_enough = isinstance(scene, Scene) or size != ROOM_SIZE  # for props to be seen
        drawn = replace(scene, recipe=None) if isinstance(scene, Scene) else scene
        return self._get((drawn, azimuth, size), size, draw)

    def of_model(self, entry: Entry) -> QPixmap | None:
        scene, backend = self._controller.draft.scene, self._controller.backend
        style = scene.style if scene else None

        def draw(size: tuple[int, int]) -> Image:
            from engine.building.prop_meshes import prop_parts

            if is_rug(entry):
                rug = Prop("rug", "rug", "", (0, 0, 0), entry.size)
                return model_thumbnail(prop_parts(rug, style, backend.designer.catalogue), size)
            piece = Piece(
                entry.id, entry.label, entry.id, (0, 0, 0), entry.size, 0, entry.footprint, entry.kind
            )
            return model_thumbnail(backend.designer.catalogue.parts(piece, style), size)

        return self._get((entry.id, style), MODEL_SIZE, draw)

    def _get(
        self, key: Hashable, size: tuple[int, int], draw: Callable[[tuple[int, int]], Image]
    ) -> QPixmap | None:
        if key in self._made:
            self._made.move_to_end(key)
            return self._made[key]
        if key not in self._waiting and self._controller.started:
            pixels = (round(size[0] * self.scale), round(size[1] * self.scale))
            self._waiting[key] = None
            store, fail = partial(self._store, key), partial(self._fail, key)
            self._controller.engine.submit("thumbnail", lambda _: draw(pixels), store, key=key, failed=fail)
            if len(self._waiting) > MOST_WAITING:  # scrolled past long ago
                oldest = next(iter(self._waiting))
                del self._waiting[oldest]
                self._controller.engine.cancel("thumbnail", oldest)
        return None

    def _store(self, key: Hashable, image: Image | None) -> None:
        self._waiting.pop(key, None)
        self._made[key] = to_pixmap(image) if image else QPixmap()
        if len(self._made) > REMEMBERED:
            self._made.popitem(last=False)
        self.arrived.emit()

    def _fail(self, key: Hashable, error: Exception) -> None:
        self._controller.report(error)
        self._store(key, None)
