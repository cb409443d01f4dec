"""The semantic volume: its legend, its colours, a height slice, its sketch, and the discriminator's view."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from app.controllers.controller import Controller
from app.controllers.thumbnails import to_pixmap
from app.render.voxel_mesh import palette
from app.state import volume_display
from app.state.camera import Eye
from app.state.document import State
from app.ui.controls import STRETCH, Segments, check_box, clear, column, describe, label, row, rule, slider
from engine.design import Design
from engine.io.lengths import format_length
from engine.tables.classes import label_colour
from engine.voxels.volume import LARGE_GRID

if TYPE_CHECKING:
    from engine.view import View

COLOURINGS = {
    "class": ("Class", "Colour each voxel by its likeliest class"),
    "instance": ("Instance", "Give each blob that becomes a piece its own colour"),
    "confidence": ("Confidence", "Red where the generator is unsure, blue where it is sure"),
}
DEPTH_RAMP = np.array([(250, 250, 245), (120, 140, 160), (18, 22, 34)])  # near to far
IMAGE_SIZE = (116, 65)
SKETCH_TIP = "Outline the boxes that the planner placed, from which the generator drew this volume"
NO_SKETCH_TIP = "This volume has no sketch: its model has no planner, or is not loaded"


class Legend(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.boxes: dict[str, QCheckBox] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(3)
        self._grid.setHorizontalSpacing(10)
        self._grid.setColumnStretch(0, 1)
        controller.document.watch(lambda state: state.draft.design, self._show)

    def _show(self, design: Design | None) -> None:
        counts = volume_display.class_counts(design) if design else {}
        if list(counts) != list(self.boxes):
            self._rebuild(list(counts))
        for number, pair in enumerate(counts.values(), 1):
            for place, count in enumerate(pair, 1):
                self._numbers[number, place].setText(str(count) if count else "–")

    def _rebuild(self, classes: list[str]) -> None:
        clear(self._grid)
        self.boxes, self._numbers, right = {}, {}, Qt.AlignmentFlag.AlignRight
        for place, title in enumerate(("Class", "Blobs", "Voxels")):
            self._grid.addWidget(
                label(title, "small"), 0, place, right if place else Qt.AlignmentFlag.AlignLeft
            )
        for number, name in enumerate(classes, 1):
            swatch = QPixmap(10, 10)
            swatch.fill(QColor(*label_colour(name)))
            box = self.boxes[name] = check_box(name.replace("_", " ").capitalize(), "Show this class")
            box.setIcon(QIcon(swatch))
            box.setChecked(name not in self._controller.state.voxels.hidden)
            box.clicked.connect(partial(self._toggle, name))
            self._grid.addWidget(box, number, 0)
            for place in (1, 2):
                self._numbers[number, place] = label(role="muted")
                self._grid.addWidget(self._numbers[number, place], number, place, right)

    def _toggle(self, name: str, _: bool = False) -> None:
        options = self._controller.state.voxels
        self._controller.document.update(voxels=replace(options, hidden=options.hidden ^ {name}))


class VolumePanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.colouring = Segments(COLOURINGS)
        self.colouring.chosen.connect(lambda key: self._set(colouring=key))
        self._scale = label("Red is 40% sure or less; blue is certain.", "small")
        self.legend = Legend(controller)
        self.slice = slider("Height slice", "Hide the voxels above a height", 1, LARGE_GRID[2])
        self.slice.valueChanged.connect(
            lambda n: self._set(layers=LARGE_GRID[2] if n == self.slice.maximum() else n)
        )
        self._height = label(role="muted")
        self._height.setMinimumWidth(46)
        self._height.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.specks = check_box("Dropped specks", "Show the blobs that were too small to become a piece")
        self.specks.clicked.connect(lambda on: self._set(specks=on))
        self.sketch = check_box("Sketch", SKETCH_TIP)
        self.sketch.clicked.connect(self._show_sketch)
        self.camera = check_box(
            "The discriminator's view",
            "The depth and label images that training sees from a camera in the room",
        )
        self.camera.clicked.connect(lambda on: self._reveal(show_eye=on))
        self.images = {"Depth": label(), "Labels": label()}
        for name, image in self.images.items():
            image.setFixedSize(*IMAGE_SIZE)
            image.setScaledContents(True)
            image.setAccessibleName(f"{name} image")
        pictures = [column(image, label(name, "small"), spacing=2) for name, image in self.images.items()]
        self._view = QWidget()
        self._view.setLayout(
            column(row(*pictures, STRETCH), label("Drag the camera on the plan.", "small"), spacing=2)
        )
        height = row(label("Up to", "muted"), self.slice, self._height)
        options = (self.colouring, self._scale, height, self.sketch, self.specks, self.camera, self._view)
        self.setLayout(column(*options, rule(), self.legend, STRETCH))
        watch = controller.document.watch
        controller.document.follow(
            lambda state: (state.draft.design, state.voxels, state.settings.imperial), self._show
        )
        watch(lambda state: (state.draft.design, state.probe) if state.probe else None, self._look)

    def _set(self, **changes: Any) -> None:
        self._controller.document.update(voxels=replace(self._controller.state.voxels, **changes))

    def _reveal(self, **changes: Any) -> None:
        """For what shows only with the volume."""
        content = self._controller.state.content
        self._controller.document.update(content="ghost" if content == "furnished" else content, **changes)

    def _show_sketch(self, on: bool) -> None:
        self._reveal(voxels=replace(self._controller.state.voxels, sketch=on))

    def _show(self, state: State) -> None:
        design, options = state.draft.design, state.voxels
        self.setEnabled(state.draft.has_volume)
        self.colouring.show_choice(options.colouring)
        self._scale.setVisible(options.colouring == "confidence")
        has_sketch = bool(design and design.volume and design.volume.sketch)
        self.sketch.setEnabled(has_sketch)
        self.sketch.setChecked(has_sketch and options.sketch)
        describe(self.sketch, "Sketch", SKETCH_TIP if has_sketch else NO_SKETCH_TIP)
        self.specks.setText(
            f"Dropped specks ({len(design.retrieval.specks) if design and design.retrieval else 0})"
        )
        if design and design.volume:
            frame = design.volume.frame
            self.slice.blockSignals(True)
            self.slice.setMaximum(frame.shape[2])
            self.slice.setValue(options.layers)
            self.slice.blockSignals(False)
            self._height.setText(format_length(self.slice.value() * frame.pitch[2], state.settings.imperial))

    def _look(self, subject: tuple[Design | None, Eye | None] | None) -> None:
        self._view.setVisible(subject is not None)
        design, eye = subject or (None, None)
        if design and design.volume and eye:
            self._controller.engine.submit(
                "probe", lambda _: self._controller.backend.view(design, eye), self._show_view
            )
        else:
            self._controller.engine.cancel("probe")
            for image in self.images.values():
                image.clear()

    def _show_view(self, view: View) -> None:
        depth = volume_display.ramp(view.depth / max(float(view.depth.max()), 1e-3), DEPTH_RAMP)
        for image, pixels in zip(
            self.images.values(), (depth, palette(view.classes)[view.labels]), strict=True
        ):
            image.setPixmap(to_pixmap(Image.fromarray(pixels.repeat(8, 0).repeat(8, 1))))
