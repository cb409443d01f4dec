"""A box in which a kind of furniture is picked from a list, or typed in everyday words."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QComboBox, QCompleter

from app.state.messages import kind_title
from engine.catalogue.entry import Entry
from engine.errors import InputError
from engine.rules.words import everyday_words, meaning_of
from engine.tables.classes import rule_for
from engine.tables.reading import plain_name
from engine.tables.room_types import RoomType


class KindPicker(QComboBox):
    """The room's own kinds come first, and it starts at the main one."""

    def __init__(self, entries: Iterable[Entry], room_type: RoomType | None) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=20)
        self._models: dict[str, list[Entry]] = {}
        for entry in entries:
            if not rule_for(entry.label, entry.kind).building:
                self._models.setdefault(kind_title(entry.label, entry.kind), []).append(entry)
        titles, usual = sorted(self._models, key=str.lower), room_type.classes if room_type else ()
        self.addItems([title for title in titles if self._models[title][0].label in usual])
        self.insertSeparator(self.count())
        self.addItems([title for title in titles if self._models[title][0].label not in usual])
        main = room_type and room_type.main and self._commonest(room_type.main[0], None)
        self.setCurrentIndex(self.findText(main or titles[0]))
        words = {word.lower(): word.capitalize() for word in everyday_words() if self._title_for(word)}
        self._offered = sorted((words | {title.lower(): title for title in titles}).values(), key=str.lower)
        completer = QCompleter(self._offered, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(completer)
        self.setMinimumContentsLength(16)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """The start of a word is enough."""
        typed = self.currentText().strip().lower()
        if typed and event.reason() != Qt.FocusReason.PopupFocusReason and not self.usual_model():
            self.setCurrentText(
                next((w for w in self._offered if w.lower().startswith(typed)), self.currentText())
            )
        super().focusOutEvent(event)

    def usual_model(self) -> Entry | None:
        """One of middling size, if the text names a kind that has models."""
        some = self._models.get(self._title_for(self.currentText()), [])
        return sorted(some, key=lambda entry: entry.size)[len(some) // 2] if some else None

    def label_and_kind(self) -> tuple[str, str | None]:
        """A "cupboard" has no kind yet, and a "piano" is a label of its own. Raises InputError."""
        if title := self._listed_as(self.currentText()):
            return self._models[title][0].label, self._models[title][0].kind
        label, kind = meaning_of(plain_name(self.currentText()))
        if not label:
            raise InputError("Choose or type the kind of piece.")
        if label.removesuffix("s") in ("rug", "carpet"):
            raise InputError("A rug is not arranged. Put one in the room with Add, and type its size there.")
        if rule_for(label, kind).building:
            raise InputError("That is part of the building: draw it on the plan.")
        return label, kind

    def _listed_as(self, text: str) -> str:
        return next((title for title in self._models if plain_name(title) == plain_name(text)), "")

    def _title_for(self, text: str) -> str:
        return self._listed_as(text) or self._commonest(*meaning_of(text))

    def _commonest(self, label: str, kind: str | None) -> str:
        fitting = (
            title
            for title, (first, *_) in self._models.items()
            if first.label == label and kind in (None, first.kind)
        )
        return max(fitting, key=lambda title: len(self._models[title]), default="")
