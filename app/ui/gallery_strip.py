"""The gallery along the bottom of the window."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QInputDialog, QLineEdit, QMenu, QWidget

from app.controllers.controller import Controller
from app.controllers.gallery import STRENGTHS, Gallery, Tile
from app.controllers.thumbnails import Thumbnails
from app.state.draft import PIN_NAMES
from app.state.favourites import LONGEST_NAME
from app.ui.compare_dialog import CompareDialog
from app.ui.controls import STRETCH, Segments, button, column, describe, label, row
from app.ui.tiles import Card, Tiles
from engine.home import Home
from engine.scene import Scene

SECTIONS = {
    "ideas": ("Ideas", "Other designs for this room or home"),
    "similar": ("More like this", "Variations of the design on screen"),
    "history": ("History", "The designs that you have looked at"),
    "favourites": ("Favourites", "Starred designs, kept from one day to the next"),
}
EMPTY_TEXTS = {
    "ideas": "",
    "similar": "Click More like this for variations of the design on screen.",
    "history": "The designs that you look at gather here.",
    "favourites": "Star a design to keep it here. Right-click one to name, pin or compare it.",
}


class GalleryStrip(QWidget):
    def __init__(
        self, controller: Controller, gallery: Gallery, thumbnails: Thumbnails, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._controller, self._gallery, self._thumbnails = controller, gallery, thumbnails
        self.section = "ideas"
        self.tabs = Segments(SECTIONS)
        self.tabs.chosen.connect(self.open_section)
        self.strength = describe(QComboBox(), "Strength of the variations")
        self.strength.addItems(list(STRENGTHS))
        self.strength.setCurrentText("Moderate")
        self.strength.activated.connect(self._set_strength)
        self.more = button(
            "More", lambda: gallery.more(self.section), icon="more", tip="Show the next designs", role="quiet"
        )
        self._bound = label(role="small", clip=True)
        self.tiles = Tiles("Gallery", thumbnails, QSize(118, 108), wrap=False)
        self.tiles.setFixedHeight(116)
        self.tiles.chosen.connect(lambda number: gallery.choose(gallery.sections[self.section][number]))
        self.tiles.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tiles.customContextMenuRequested.connect(self._show_menu)
        header = row(self.tabs, STRETCH, self._bound, self.strength, self.more, margins=(3, 0, 3, 0))
        self.setLayout(column(header, self.tiles, spacing=5))
        gallery.changed.connect(lambda section: self._show() if section == self.section else None)
        actions["similar"].triggered.connect(lambda: self.open_section("similar"))
        controller.document.watch(
            lambda state: (state.draft.design, state.whole and state.building),
            lambda _: self._show(reveal=True),
        )
        controller.document.watch(lambda state: state.whole, self._offer_variations)

    def _offer_variations(self, whole: bool) -> None:
        """They are of one room."""
        self.tabs.buttons["similar"].setHidden(whole)
        if whole and self.section == "similar":
            self.open_section("ideas")

    def open_section(self, section: str) -> None:
        self.section = section
        self.tabs.show_choice(section)
        if section == "similar":
            self._gallery.vary()
        elif section == "favourites":
            self._gallery.load_favourites()
        self._show()
        self.tiles.horizontalScrollBar().setValue(0)

    def _set_strength(self) -> None:
        self._gallery.strength = STRENGTHS[self.strength.currentText()]
        self._gallery.vary(again=True)

    def _card(self, tile: Tile) -> Card:
        problem = (tile.draft.problem or "") if tile.draft else ""
        icon = "warning" if problem else "orbit"
        picture = partial(self._gallery.picture, self._thumbnails, tile)
        return Card(tile.caption, picture, problem or tile.name, self._gallery.is_current(tile), icon)

    def _show(self, *, reveal: bool = False) -> None:
        cards = [self._card(tile) for tile in self._gallery.sections[self.section]]
        self.tiles.empty_text = EMPTY_TEXTS[self.section]
        self.tiles.show_cards(cards)
        self.more.setVisible(self.section in ("ideas", "similar"))
        draft = self._controller.draft
        borrowed = not draft.request.rearrange and draft.sample_request().room != draft.request.room
        bound = "Around the locks" if draft.locks else "With A's openings" if borrowed else ""
        self._bound.setText(bound if self.section == "ideas" else "")
        self.strength.setVisible(self.section == "similar")
        for number, card in enumerate(cards):
            if reveal and card.current:
                self.tiles.scrollToItem(self.tiles.item(number))

    def compare(self, other: Tile | None = None) -> None:
        """With the design on screen."""
        CompareDialog(self._controller, self._gallery, self._thumbnails, self, self.section, other).open()

    def _show_menu(self, position: QPoint) -> None:
        gallery, number = self._gallery, self.tiles.indexAt(position).row()
        tile = gallery.sections[self.section][number] if number >= 0 else None
        if not tile or not tile.scene:
            return
        menu, scene = QMenu(self, toolTipsVisible=True), gallery.styled(tile)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Compare…", partial(self.compare, tile))
        menu.addSeparator()
        for slot, name in enumerate(PIN_NAMES):
            action = menu.addAction(f"Pin as {name}", partial(gallery.pin, slot, tile))
            if not gallery.fits_room(tile):
                action.setEnabled(False)
                action.setToolTip("Only generated designs of the room on screen can be blended")
        menu.addSeparator()
        if known := gallery.favourite_of(scene):
            menu.addAction("Rename…" if known.name else "Name…", partial(self._ask_name, scene, known.name))
        text = "Remove from favourites" if known else "Add to favourites"
        menu.addAction(text, partial(gallery.toggle_favourite, scene))
        menu.popup(self.tiles.viewport().mapToGlobal(position))

    def _ask_name(self, scene: Scene | Home, name: str) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Name the favourite")
        dialog.setLabelText("Name")
        dialog.setTextValue(name)
        for field in dialog.findChildren(QLineEdit):
            field.setMaxLength(LONGEST_NAME)
        dialog.textValueSelected.connect(partial(self._gallery.name_favourite, scene))
        dialog.open()
