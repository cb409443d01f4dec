"""Choose a model to add to the room."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from app.controllers import furnishing
from app.controllers.controller import Controller
from app.controllers.thumbnails import Thumbnails
from app.ui.controls import STRETCH, button, column, label, named, row, size_text
from app.ui.tiles import Card, Tiles
from engine.catalogue.entry import Entry
from engine.editing.rugs import rug_entries
from engine.tables.classes import kind_for

MOST_SHOWN = 500


class CatalogueDialog(QDialog):
    def __init__(self, controller: Controller, thumbnails: Thumbnails, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add furniture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._thumbnails = controller, thumbnails
        info = controller.state.info
        room_type = info.room_types.get(controller.draft.request.room.type)
        usual = (*(room_type.classes if room_type else ()), "rug")
        scene = controller.draft.scene
        self._offered = [*info.entries.values(), *(rug_entries(scene) if scene else ())]
        self._unusual = room_type.placement.without if room_type else ()
        # The classes of this kind of room come first.
        self._labels = sorted(
            {entry.label for entry in self._offered}, key=lambda name: (name not in usual, name)
        )
        self.entries: list[Entry] = []
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search")
        self.classes = named(QListWidget(), "Classes")
        self.classes.addItems([name.replace("_", " ").capitalize() for name in self._labels])
        self.classes.setFixedWidth(140)
        self.tiles = Tiles("Models", thumbnails, QSize(132, 112), wrap=True)
        self.tiles.empty_text = "Nothing matches."
        self._count = label(role="muted")
        footer = row(self._count, STRETCH, button("Cancel", self.reject))
        self.setLayout(column(self.search, row(self.classes, self.tiles), footer, spacing=10, margins=(14,)))
        self.resize(720, 540)
        self.search.textChanged.connect(self._show)
        self.classes.currentRowChanged.connect(
            lambda: self.search.clear() if self.search.text() else self._show()
        )
        self.tiles.chosen.connect(self._add)
        self.classes.setCurrentRow(0)

    def _show(self) -> None:
        state, words = self._controller.state, self.search.text().casefold().split()
        chosen = self._labels[self.classes.currentRow()]

        def matches(entry: Entry) -> bool:
            if not words:
                return entry.label == chosen
            everyday = (*kind_for(entry.label).words, *kind_for(entry.label, entry.kind).words)
            text = " ".join((entry.title, entry.label, entry.kind, entry.id, *everyday))
            text = text.replace("_", " ").casefold()
            return all(word in text for word in words)

        found = list(filter(matches, self._offered))
        present = {piece.kind for piece in state.draft.scene.pieces} if state.draft.scene else set()
        found.sort(key=lambda entry: (entry.kind not in present, entry.kind in self._unusual))
        self.entries = found[:MOST_SHOWN]
        self.tiles.show_cards([self._card(entry) for entry in self.entries])
        self.tiles.scrollToTop()
        too_many = f"The first {MOST_SHOWN} of {len(found):,}: search to narrow them."
        self._count.setText(too_many if len(found) > MOST_SHOWN else "Click a model to add it.")

    def _card(self, entry: Entry) -> Card:
        size = size_text(entry.size, self._controller.state.settings.imperial)
        return Card(f"{entry.title}\n{size}", partial(self._thumbnails.of_model, entry), entry.title)

    def _add(self, number: int) -> None:
        furnishing.add(self._controller, self.entries[number])
        self.accept()
