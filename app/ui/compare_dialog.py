"""Two to four designs side by side, over a strip from which to pick them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QDialog, QGridLayout, QSizePolicy, QWidget

from app.controllers.controller import Controller
from app.controllers.gallery import Gallery, Tile
from app.controllers.thumbnails import Thumbnails
from app.state.draft import PIN_NAMES, Cancelled
from app.ui.controls import (
    STRETCH,
    Segments,
    button,
    column,
    draw_fitted,
    icon_button,
    label,
    named,
    row,
    rule,
)
from app.ui.theme import current
from app.ui.tiles import Card, Tiles
from engine.home import Home
from engine.scene import Scene

if TYPE_CHECKING:
    from app.state.comparison import Summary

MOST = 4
PICTURE_SIZE = (360, 290)
SOURCES = {
    "ideas": ("Ideas", ""),
    "similar": ("More like this", ""),
    "history": ("History", ""),
    "favourites": ("Favourites", ""),
    "pins": ("On screen and pinned", ""),
}


class _Drawing(QWidget):
    """Its size never depends on what it shows, so that all plans keep one scale."""

    def __init__(self, name: str) -> None:
        super().__init__()
        named(self, name).setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(120, 90)


class _Picture(_Drawing):
    def __init__(self, thumbnails: Thumbnails, scene: Scene | Home, azimuth: float) -> None:
        super().__init__("Picture")
        self.picture = partial(thumbnails.of_scene, scene, azimuth, PICTURE_SIZE)
        thumbnails.arrived.connect(self.update)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if picture := self.picture():
                draw_fitted(painter, picture, QRectF(self.rect()))
            else:
                painter.setPen(QColor(current().muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")


class _Plan(_Drawing):
    def __init__(self) -> None:
        super().__init__("Plan")
        self.svg = QSvgRenderer(self)
        self.svg.repaintNeeded.connect(self.update)

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.svg.isValid():
            area = QRectF(self.rect())
            area.setSize(self.svg.viewBoxF().size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(QRectF(self.rect()).center())
            with QPainter(self) as painter:
                self.svg.render(painter, area)


class _Column:
    """The widgets of one design, from top to bottom."""

    def __init__(self, dialog: CompareDialog, tile: Tile, picture: _Picture) -> None:
        self.picture, self.plan = picture, _Plan()
        self.floor, self.differences = label(wrap=True), label(role="muted", wrap=True)
        self.faults = label(role="fault", wrap=True)
        self.remove = icon_button("close", "Leave this one out", partial(dialog.toggle, tile))
        self.take = button("Take this design", partial(dialog.take, tile), icon="check")
        header, facts = QWidget(), QWidget()
        header.setLayout(row((label(tile.caption, "heading", clip=True), 1), self.remove))
        facts.setLayout(column(self.floor, self.differences, self.faults, STRETCH, spacing=4))
        self.widgets = (header, picture, self.plan, facts, self.take)
        for widget in (header, facts):  # a long name must not widen its column
            policy = widget.sizePolicy()
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
            widget.setSizePolicy(policy)

    def show(self, summary: Summary) -> None:
        self.plan.svg.load(summary.plan)
        self.floor.setText(summary.floor + "\nNo faults" * (not summary.faults))
        for part, text in ((self.differences, summary.differences), (self.faults, summary.faults)):
            part.setText(text)
            part.setVisible(bool(text))


class CompareDialog(QDialog):
    """It starts with the design on screen and `other`; with no other, with the pins or else an idea."""

    def __init__(
        self,
        controller: Controller,
        gallery: Gallery,
        thumbnails: Thumbnails,
        parent: QWidget,
        source: str,
        other: Tile | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare designs")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._gallery, self._thumbnails = controller, gallery, thumbnails
        state, draft = controller.state, controller.draft
        self._on_screen = Tile("On screen", state.subject)
        self._azimuth = state.building.azimuth if state.whole and state.building else draft.azimuth
        pins = [Tile(f"Pin {n}", pin.scene, pin) for n, pin in zip(PIN_NAMES, draft.pins, strict=True) if pin]
        self._at_hand = [self._on_screen, *pins]
        self.compared: dict[Scene | Home, Tile] = {}
        self.columns: list[_Column] = []
        self.sources = Segments(SOURCES)
        self.sources.chosen.connect(self._open_source)
        self.advice = label(role="small", clip=True)
        self.turn = button("Turn the pictures", self._turn, icon="turn", role="quiet")
        self.tiles = Tiles("Designs to compare", thumbnails, QSize(100, 84), wrap=False)
        self.tiles.setFixedHeight(92)
        self.tiles.empty_text = "There are none yet."
        self.tiles.chosen.connect(lambda number: self.toggle(self._offered()[number]))
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(18)
        self._grid.setRowStretch(1, 1)
        self._grid.setRowStretch(2, 1)
        tools = row(self.sources, 6, (self.advice, 1), self.turn, button("Close", self.reject))
        self.setLayout(column((self._grid, 1), rule(), tools, self.tiles, spacing=8, margins=(16, 10, 16, 4)))
        self.resize(parent.window().size() * 0.96)
        gallery.changed.connect(self._show_offered)
        self.finished.connect(self._stop)

        for tile in (self._on_screen, *([other] if other else pins)):
            self._add(tile)
        for tile in (*gallery.sections[source], *gallery.sections["ideas"]):
            if len(self.compared) < 2:
                self._add(tile)
        self._open_source(source)
        self._show_columns()

    def toggle(self, tile: Tile) -> None:
        """Put it in the comparison, or take it out."""
        if tile.scene and not self.compared.pop(self._gallery.styled(tile), None):
            self._add(tile)
        self._show_columns()
        self._show_offered()

    def take(self, tile: Tile) -> None:
        self.accept()
        if tile is not self._on_screen:
            self._gallery.choose(tile)

    def _add(self, tile: Tile) -> None:
        if tile.scene and len(self.compared) < MOST:
            self.compared.setdefault(self._gallery.styled(tile), tile)

    def _turn(self) -> None:
        self._azimuth += 90
        self._show_columns()

    def _open_source(self, source: str) -> None:
        self._source = source
        self.sources.show_choice(source)
        self._show_offered()

    def _offered(self) -> Sequence[Tile]:
        return self._at_hand if self._source == "pins" else self._gallery.sections[self._source]

    def _show_offered(self) -> None:
        def card(tile: Tile) -> Card:
            picture = partial(self._gallery.picture, self._thumbnails, tile)
            compared = bool(tile.scene) and self._gallery.styled(tile) in self.compared
            return Card(tile.caption, picture, current=compared, placeholder="orbit")

        self.tiles.show_cards([card(tile) for tile in self._offered()])
        self.sources.buttons["similar"].setVisible(bool(self._gallery.sections["similar"]))
        full = len(self.compared) == MOST
        self.advice.setText("Leave one out to add another." if full else "Click designs below to add them.")

    def _show_columns(self) -> None:
        for widget in (widget for each in self.columns for widget in each.widgets):
            self._grid.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self.columns = [
            _Column(self, tile, _Picture(self._thumbnails, scene, self._azimuth % 360))
            for scene, tile in self.compared.items()
        ]
        for number in range(MOST):
            self._grid.setColumnStretch(number, int(number < len(self.columns)))
        for number, each in enumerate(self.columns):
            for place, widget in enumerate(each.widgets):
                self._grid.addWidget(widget, place, number)
        scenes, controller = list(self.compared), self._controller
        imperial = controller.state.settings.imperial

        def work(_: Cancelled) -> list[Summary]:
            from app.state.comparison import summarise  # brings in scipy

            return summarise(scenes, controller.backend, imperial) if scenes else []

        controller.engine.submit("export", work, self._show_summaries, key="comparison")

    def _show_summaries(self, summaries: Sequence[Summary]) -> None:
        for each, summary in zip(self.columns, summaries, strict=True):
            each.show(summary)

    def _stop(self) -> None:
        self._controller.engine.cancel("export", "comparison")
